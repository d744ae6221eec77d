#include "frontend/injection/snapshot.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

constexpr std::uint64_t kCopyBytes = 128 * capture::kPageBytes;
// A pointer may lie at the end of its array, or a halo before it. A large neighbour is not worth that chance.
constexpr std::uint64_t kNearBytes = 4 << 10, kLargestNeighbour = 32 << 20;

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

/// Nothing if the driver will not copy the range, which is then not mapped for kernels either.
template <class Visit>
std::optional<capture::ChunkId> copy(capture::StoreWriter& store, Range range, Visit visit) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(std::min(range.bytes, kCopyBytes));
  capture::PageList list;
  while (list.bytes < range.bytes) {
    const std::string_view part(buffer.get(), std::min(range.bytes - list.bytes, kCopyBytes));
    if (driver().cuMemcpyDtoH(buffer.get(), range.address + list.bytes, part.size()) != CUDA_SUCCESS)
      return std::nullopt;
    visit(part);
    store.extend(list, part);
  }
  return store.add(list);
}

class Search {
 public:
  Search(const std::vector<Range>& allocations, std::vector<Range> roots)
      : allocations_(allocations), is_reached_(allocations.size()), pending_(std::move(roots)) {}

  void scan_parameters(std::string_view bytes) {
    for (std::size_t offset = 0; offset + sizeof(CUdeviceptr) <= bytes.size(); ++offset) {
      const std::uint64_t word = word_at(bytes, offset);
      // The driver also knows of memory that no call has shown us: a graph's, or another module's variable.
      CUdeviceptr start = 0;
      std::size_t size = 0;
      if (word != 0 && !follow(word) && driver().cuMemGetAddressRange(&start, &size, word) == CUDA_SUCCESS)
        pending_.push_back({start, size});
    }
  }

  void scan_memory(std::string_view bytes) {
    if (allocations_.empty()) return;
    const std::uint64_t first = allocations_.front().address - kNearBytes;
    const std::uint64_t span = allocations_.back().end() + kNearBytes - first;
    for (std::size_t offset = 0; offset + sizeof(CUdeviceptr) <= bytes.size();
         offset += sizeof(CUdeviceptr)) {
      if (const std::uint64_t word = word_at(bytes, offset); word - first < span) follow(word);
    }
  }

  std::optional<Range> next() {
    if (pending_.empty()) return std::nullopt;
    const Range range = pending_.back();
    pending_.pop_back();
    return range;
  }

 private:
  /// Whether it points into an allocation.
  bool follow(std::uint64_t pointer) {
    bool is_inside = false;
    auto range = std::ranges::partition_point(
        allocations_, [&](const Range& each) { return each.end() + kNearBytes <= pointer; });
    for (; range != allocations_.end() && range->address <= pointer + kNearBytes; ++range) {
      const bool holds_it = pointer - range->address < range->bytes;
      is_inside |= holds_it;
      const std::size_t index = range - allocations_.begin();
      if (is_reached_[index] || (!holds_it && range->bytes > kLargestNeighbour)) continue;
      is_reached_[index] = true;
      pending_.push_back(*range);
    }
    return is_inside;
  }

  const std::vector<Range>& allocations_;
  std::vector<bool> is_reached_;
  std::vector<Range> pending_;
};

}  // namespace

std::vector<capture::Region> store_before(capture::StoreWriter& store, const std::vector<Range>& allocations,
                                          std::vector<Range> roots, std::string_view parameters) {
  Search search(allocations, std::move(roots));
  search.scan_parameters(parameters);
  // Ranges nest or are apart, and only the outermost are kept.
  std::map<std::uint64_t, capture::Region> by_end;
  while (const std::optional<Range> range = search.next()) {
    const auto around = by_end.lower_bound(range->end());
    if (around != by_end.end() && around->second.address <= range->address) continue;
    const auto pages = copy(store, *range, [&](std::string_view part) { search.scan_memory(part); });
    if (!pages) continue;
    for (auto inner = by_end.upper_bound(range->address);
         inner != by_end.end() && inner->second.address < range->end();)
      inner = by_end.erase(inner);
    by_end[range->end()] = {range->address, range->bytes, *pages};
  }
  std::vector<capture::Region> regions;
  regions.reserve(by_end.size());
  for (const auto& [end, region] : by_end) regions.push_back(region);
  return regions;
}

void store_after(capture::StoreWriter& store, std::vector<capture::Region>& regions) {
  for (capture::Region& region : regions) {
    const auto pages = copy(store, {region.address, region.bytes}, [](std::string_view) {});
    if (!pages) throw InputError("its memory could not be read after it");
    region.after = *pages;
  }
}

}  // namespace warpsim::injection
