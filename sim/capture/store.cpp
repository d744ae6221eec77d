#include "sim/capture/store.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "sim/support/bits.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/parallel.hpp"

namespace warpsim::capture {
namespace {

constexpr std::string_view kMagic = "\x89WSDATA\n";
constexpr std::uint64_t kDiskReserveMiB = 256;
constexpr std::uint64_t kRemarkBytes = 512;  // for the journal's first and last lines
constexpr int kCompressionLevel = 1;

/// A write past the limit of `ulimit -f` would end the captured program with a signal.
std::uint64_t largest_file() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

bool is_zeros(std::string_view page) {
  return page[0] == 0 && std::memcmp(page.data(), page.data() + 1, page.size() - 1) == 0;
}

std::string pack(std::string_view bytes, std::uint64_t sum) {
  std::string chunk(sizeof(ChunkHeader) + ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t packed =
      ZSTD_compress(chunk.data() + sizeof(ChunkHeader), chunk.size() - sizeof(ChunkHeader), bytes.data(),
                    bytes.size(), kCompressionLevel);
  if (ZSTD_isError(packed) != 0) throw std::runtime_error(ZSTD_getErrorName(packed));
  const ChunkHeader header{sum, static_cast<std::uint32_t>(bytes.size()), static_cast<std::uint32_t>(packed)};
  std::memcpy(chunk.data(), &header, sizeof header);
  chunk.resize(sizeof header + packed);
  return chunk;
}

}  // namespace

std::filesystem::path store_path(const std::filesystem::path& folder) { return folder / "data"; }

StoreWriter::StoreWriter(const std::filesystem::path& folder, std::uint64_t limit, unsigned threads)
    : file_(store_path(folder), O_WRONLY | O_CREAT | O_EXCL),
      size_(kMagic.size()),
      used_(size_ + kRemarkBytes),
      limit_(std::min(limit, largest_file())),
      threads_(threads) {
  file_.append(kMagic);
}

void StoreWriter::extend(PageList& list, std::string_view bytes) {
  std::vector<std::optional<Chunk>> pages(divide_up(bytes.size(), kPageBytes));
  // A thread is worth starting for about a MiB.
  parallel_for(pages.size(), std::min<std::size_t>(threads_, 1 + pages.size() / 16), [&](std::size_t number) {
    const std::string_view page = bytes.substr(number * kPageBytes, kPageBytes);
    if (!is_zeros(page)) pages[number] = prepare(page);
  });
  for (const std::optional<Chunk>& page : pages) list.pages.push_back(page ? append(*page) : kZeros);
  list.bytes += bytes.size();
}

ChunkId StoreWriter::add(const PageList& list) {
  std::vector<std::uint64_t> words{list.bytes};
  words.insert(words.end(), list.pages.begin(), list.pages.end());
  return append(prepare({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(ChunkId)}));
}

ChunkId StoreWriter::add(std::string_view bytes) {
  PageList list;
  extend(list, bytes);
  return add(list);
}

void StoreWriter::make_room(std::uint64_t bytes) {
  if (used_ + bytes > limit_) throw StoreFull("it would pass its size limit of {} bytes", limit_);
  if (file_.free_disk_bytes() < bytes + (kDiskReserveMiB << 20))
    throw StoreFull("it would leave less than {} MiB free on the disk", kDiskReserveMiB);
  used_ += bytes;
}

StoreWriter::Chunk StoreWriter::prepare(std::string_view bytes) const {
  const std::uint64_t sum = checksum(bytes);
  return {sum, by_checksum_.contains(sum) ? "" : pack(bytes, sum)};
}

ChunkId StoreWriter::append(const Chunk& chunk) {
  if (const auto known = by_checksum_.find(chunk.checksum); known != by_checksum_.end()) return known->second;
  make_room(chunk.packed.size());
  try {
    file_.append(chunk.packed);
  } catch (const InputError& error) {
    throw StoreFull("{}", error.what());
  }
  return by_checksum_[chunk.checksum] = std::exchange(size_, size_ + chunk.packed.size());
}

StoreReader::StoreReader(const std::filesystem::path& folder)
    : file_(store_path(folder), O_RDONLY), size_(file_.size()) {
  if (size_ < kMagic.size() || file_.read(0, kMagic.size()) != kMagic)
    throw InputError("{}: this is not the data of a capture", file_.path().string());
}

PageList StoreReader::list(ChunkId id, std::uint64_t least, std::uint64_t most) const {
  const auto list_bytes = [](std::uint64_t bytes) {
    return (1 + divide_up(bytes, kPageBytes)) * sizeof(ChunkId);
  };
  const std::string words = chunk(id, list_bytes(most));
  PageList list;
  std::memcpy(&list.bytes, words.data(), std::min(words.size(), sizeof list.bytes));
  if (list.bytes < least || list.bytes > most || words.size() != list_bytes(list.bytes))
    damaged(id, "is not a list of pages of the right size");
  list.pages.resize(divide_up(list.bytes, kPageBytes));
  std::copy(words.begin() + sizeof list.bytes, words.end(), reinterpret_cast<char*>(list.pages.data()));
  return list;
}

std::string StoreReader::page(const PageList& list, std::size_t index) const {
  const std::uint64_t size = std::min(kPageBytes, list.bytes - index * kPageBytes);
  std::string bytes = list.pages[index] == kZeros ? std::string(size, '\0') : chunk(list.pages[index], size);
  if (bytes.size() != size) damaged(list.pages[index], "is too short for its page");
  return bytes;
}

bool StoreReader::holds(const PageList& list, std::size_t index, std::string_view bytes) const {
  const ChunkId id = list.pages[index];
  return id == kZeros ? is_zeros(bytes) : header_of(id).checksum == checksum(bytes);
}

void StoreReader::fill(const PageList& list, std::span<std::byte> bytes) const {
  for (std::size_t index = 0; index < list.pages.size(); ++index) {
    if (list.pages[index] == kZeros) continue;
    const std::string part = page(list, index);
    std::memcpy(&bytes[index * kPageBytes], part.data(), part.size());
  }
}

std::string StoreReader::read(ChunkId list_id, std::uint64_t most) const {
  const PageList pages = list(list_id, 0, most);
  std::string bytes(pages.bytes, '\0');
  fill(pages, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

ChunkHeader StoreReader::header_of(ChunkId id) const {
  ChunkHeader header;
  if (id > size_ || size_ - id < sizeof header) damaged(id, "lies past the file's end");
  std::memcpy(static_cast<void*>(&header), file_.read(id, sizeof header).data(), sizeof header);
  return header;
}

std::string StoreReader::chunk(ChunkId id, std::uint64_t most) const {
  const ChunkHeader header = header_of(id);
  if (header.packed_bytes > size_ - id - sizeof header) damaged(id, "passes the file's end");
  if (header.bytes > most || header.packed_bytes > ZSTD_compressBound(header.bytes))
    damaged(id, "is too large");
  const std::string packed = file_.read(id + sizeof header, header.packed_bytes);
  std::string bytes(header.bytes, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != bytes.size() ||
      checksum(bytes) != header.checksum) {
    damaged(id, "fails its checksum");
  }
  return bytes;
}

void StoreReader::damaged(ChunkId id, std::string_view cause) const {
  throw InputError("{}: the capture is damaged: the chunk at byte {} {}", file_.path().string(), id, cause);
}

}  // namespace warpsim::capture
