#include "sim/config/yaml.hpp"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include "sim/support/error.hpp"

namespace warpsim::config {
namespace {

constexpr std::size_t kMaxValues = 100'000, kBytesInValue = 64, kMaxDocuments = 8;

/// Counts values as if every alias were written out, without building any.
class SizeCheck : public YAML::EventHandler {
 public:
  explicit SizeCheck(const std::string& file) : file_(file) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // After a stray comma the parser yields empty documents for ever.
    if (++documents_ > kMaxDocuments) throw YAML::ParserException(mark, "this cannot be read");
    by_anchor_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(mark, by_anchor_[anchor] = 1); }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& text) override {
    add(mark, by_anchor_[anchor] = 1 + text.size() / kBytesInValue);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!by_anchor_.contains(anchor))
      throw InputError("{}:{}: this alias is inside what it names", file_, mark.line + 1);
    add(mark, by_anchor_[anchor]);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    YAML::anchor_t anchor;
    std::size_t values_before;
  };

  void add(const YAML::Mark& mark, std::size_t values) {
    values_ += values;
    if (values_ <= kMaxValues) return;
    throw InputError("{}:{}: with its aliases written out, the file is over the limit of {} values", file_,
                     mark.line + 1, kMaxValues);
  }
  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({anchor, values_});
    add(mark, 1);
  }
  void close() {
    by_anchor_[open_.back().anchor] = values_ - open_.back().values_before;
    open_.pop_back();
  }

  const std::string& file_;
  std::size_t documents_ = 0, values_ = 0;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::size_t> by_anchor_;  // the values of each that has ended
};

/// The parser takes a lone CR for a letter, so a comment would swallow the lines after it.
void refuse_lone_returns(const std::string& text, const std::string& file) {
  const bool is_utf8 = text.find('\0') == std::string::npos;
  for (std::size_t at = 0; is_utf8 && at + 1 < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n')
      throw InputError("{}: lines must end in LF or CRLF, not CR", file);
  }
}

}  // namespace

YAML::Node parse_mapping(const std::string& text, const std::string& file, std::string_view example) {
  refuse_lone_returns(text, file);
  std::vector<YAML::Node> documents;
  try {
    std::istringstream stream(text);
    SizeCheck check(file);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(check);) {
    }
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: {}; YAML is 'key: value' lines, with plain spaces (no tabs)", file,
                     error.mark.line + 1, error.msg);
  }
  // Not erased, since assigning to a node changes what it refers to.
  const auto is_used = [](const YAML::Node& document) { return !document.IsNull(); };
  const auto used = std::ranges::find_if(documents, is_used);
  if (std::ranges::count_if(documents, is_used) != 1 || !used->IsMap())
    throw InputError("{}: it must be one YAML mapping, with lines such as '{}'", file, example);
  return *used;
}

}  // namespace warpsim::config
