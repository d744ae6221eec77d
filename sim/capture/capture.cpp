#include "sim/capture/capture.hpp"

#include <fmt/ranges.h>

#include <set>

#include "sim/support/demangle.hpp"

namespace warpsim::capture {
namespace {
namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  if (!fs::is_regular_file(path)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

Journal read_launches(const fs::path& folder) {
  Journal journal = read_journal(folder);
  if (!journal.launches.empty()) return journal;
  const std::vector<std::string> reasons = gaps(journal);
  throw InputError("{}: the capture holds no launch{}{}", folder.string(), reasons.empty() ? "" : ": ",
                   fmt::join(reasons, "; "));
}

}  // namespace

bool recognises(const fs::path& path) {
  std::error_code ignored;
  const auto has = [&](const fs::path& file) { return fs::is_regular_file(file, ignored); };
  if (fs::is_directory(path, ignored)) return has(journal_path(path)) || has(store_path(path));
  const fs::path folder = path.parent_path();
  return (path == journal_path(folder) || path == store_path(folder)) && has(journal_path(folder)) &&
         has(store_path(folder));
}

std::vector<fs::path> files_of(const fs::path& path) {
  return {journal_path(folder_of(path)), store_path(folder_of(path))};
}

std::string describe(const Miss& miss) {
  if (miss.number == 0) return fmt::format("{} was not captured: {}", miss.symbol, miss.reason);
  return fmt::format("launch {}, {}, was not captured: {}", miss.number, demangle(miss.symbol), miss.reason);
}

std::vector<std::string> gaps(const Journal& journal) {
  std::vector<std::string> sentences;
  sentences.reserve(journal.misses.size());
  for (const Miss& miss : journal.misses) sentences.push_back(describe(miss));
  if (!journal.stopped_because.empty())
    sentences.push_back("the capture stopped: " + journal.stopped_because);
  if (!journal.has_ended)
    sentences.emplace_back("the program failed or was killed, so later launches may be missing");
  return sentences;
}

Capture::Capture(const fs::path& path)
    : folder(folder_of(path)), journal(read_launches(folder)), store(folder) {}

isa::Cubin Capture::cubin(const Launch& launch) const {
  return {store.read(launch.cubin, isa::Cubin::kMaxBytes), "its code"};
}

void Capture::check_whole() const {
  std::set<ChunkId> seen;
  const auto check = [&](const PageList& list) {
    for (std::size_t index = 0; index < list.pages.size(); ++index) {
      if (seen.insert(list.pages[index]).second) store.page(list, index);
    }
  };
  for (const Launch& launch : journal.launches) {
    if (launch.repeats != 0) continue;
    check(store.list(launch.cubin, 0, isa::Cubin::kMaxBytes));
    check(store.list(launch.parameters, 0, kMaxParameterBytes));
    for (const Region& region : launch.memory) {
      for (const ChunkId id : {region.before, region.after})
        check(store.list(id, region.bytes, region.bytes));
    }
  }
}

}  // namespace warpsim::capture
