#include "frontend/injection/snapshot.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

constexpr std::uint64_t kCopyBytes = 256 * capture::kPageBytes;

std::optional<capture::ChunkId> copy(capture::StoreWriter& store, Range range) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(std::min(range.bytes, kCopyBytes));
  capture::PageList list;
  while (list.bytes < range.bytes) {
    const std::string_view part(buffer.get(), std::min(range.bytes - list.bytes, kCopyBytes));
    if (driver().cuMemcpyDtoH(buffer.get(), range.address + list.bytes, part.size()) != CUDA_SUCCESS)
      return std::nullopt;
    store.extend(list, part);
  }
  return store.add(list);
}

}  // namespace

emulator::FetchMemory gpu_reader() {
  return [context = current_context()](std::uint64_t address, std::span<std::byte> bytes) {
    if (!ignores_calls) work_in(context);
    check(driver().cuMemcpyDtoH(bytes.data(), address, bytes.size()), "its memory cannot be read");
  };
}

std::vector<capture::Region> store_before(capture::StoreWriter& store, const std::vector<Range>& ranges) {
  std::vector<capture::Region> regions;
  for (const Range& range : ranges) {
    if (const auto pages = copy(store, range)) regions.push_back({range.address, range.bytes, *pages});
  }
  return regions;
}

void store_after(capture::StoreWriter& store, std::vector<capture::Region>& regions) {
  for (capture::Region& region : regions) {
    const auto pages = copy(store, {region.address, region.bytes});
    if (!pages) throw InputError("its memory could not be read after it");
    region.after = *pages;
  }
}

}  // namespace warpsim::injection
