// Damaging a sample in the ways that reach furthest into a reader.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace warpsim::fuzz {

/// The files of a folder, by name.
using Sample = std::map<std::string, std::string>;

class Mutator {
 public:
  /// The samples also lend each other words and lines. They must outlive this object.
  explicit Mutator(const std::vector<Sample>& samples) : samples_(samples) {}

  /// The same for the same number.
  Sample make(std::uint64_t number);

 private:
  struct Span {
    std::size_t start, size;
  };

  std::size_t below(std::size_t bound) { return bound == 0 ? 0 : random_() % bound; }
  template <class List>
  auto& one_of(List& list) {
    return *std::next(std::begin(list), static_cast<std::ptrdiff_t>(below(std::size(list))));
  }
  Span run_between(const std::string& text, const char* separators);
  /// Drawn by what comes before it, so that a key which stands once is as likely as one in every line.
  Span number_in(const std::string& text);

  void change_bytes(std::string& bytes);
  void change_text(std::string& text, const std::string& donor);

  const std::vector<Sample>& samples_;
  std::mt19937_64 random_;
};

}  // namespace warpsim::fuzz
