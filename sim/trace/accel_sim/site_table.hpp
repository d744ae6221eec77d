#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "sim/trace/accel_sim/site.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::trace::accel_sim {

/// Rebuilds a kernel's code from the lines that its warps ran.
class SiteTable {
 public:
  static constexpr std::uint32_t kNone = ~0U;

  /// The number of the instruction whose text `words` starts with, and skips. `previous` is the warp's last.
  std::uint32_t find(std::uint32_t previous, std::uint32_t offset, Words& words) {
    if (previous != kNone) {
      const std::uint32_t guess = entries_[previous].successor;
      if (guess != kNone && take(entries_[guess].site, offset, words)) return guess;
    }
    return search(previous, offset, words);
  }

  Site& operator[](std::uint32_t number) { return entries_[number].site; }
  const Site& operator[](std::uint32_t number) const { return entries_[number].site; }

  /// Gives `kernel` its code, with control codes, and returns each site's PC.
  std::vector<std::uint32_t> lay_out(Kernel& kernel);

 private:
  struct Entry {
    Site site;
    unsigned function;  // offsets count from each function's own start
    std::uint32_t successor = kNone;
  };

  static bool take(const Site& site, std::uint32_t offset, Words& words) {
    const std::string_view rest = words.rest();
    const std::size_t size = site.text.size();
    if (site.offset != offset || !rest.starts_with(site.text) || (rest.size() > size && rest[size] > ' '))
      return false;
    words.skip(size);
    return true;
  }

  std::uint32_t search(std::uint32_t previous, std::uint32_t offset, Words& words);
  void settle_barriers(Kernel& kernel);

  std::vector<Entry> entries_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> by_offset_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> transitions_;
  unsigned functions_ = 1;
};

}  // namespace warpsim::trace::accel_sim
