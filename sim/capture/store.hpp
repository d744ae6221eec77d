// The file `data` of a capture: memory, cubins and parameters, cut into pages. Equal pages are stored once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/capture/descriptor.hpp"
#include "sim/support/error.hpp"

namespace warpsim::capture {

inline constexpr std::uint64_t kPageBytes = 64 << 10;
inline constexpr std::uint64_t kMaxStoredBytes = std::uint64_t{1} << 38;

/// Where a chunk starts in the file. It holds one page, or a PageList.
using ChunkId = std::uint64_t;
inline constexpr ChunkId kZeros = 0;

struct ChunkHeader {
  std::uint64_t checksum = 0;  // of the bytes before compression
  std::uint32_t bytes = 0, packed_bytes = 0;
};

/// Some bytes, by their pages. Only the last may be short.
struct PageList {
  std::uint64_t bytes = 0;
  std::vector<ChunkId> pages;
};

/// Nothing more can be stored.
class StoreFull : public InputError {
 public:
  using InputError::InputError;
};

class StoreWriter {
 public:
  /// Makes the file. The capture never grows past `limit` bytes, nor fills the disk.
  StoreWriter(const std::filesystem::path& folder, std::uint64_t limit, unsigned threads = 1);

  // These throw StoreFull.
  /// Adds pages to the end of `list`, whose size must be a multiple of a page.
  void extend(PageList& list, std::string_view bytes);
  ChunkId add(const PageList& list);
  ChunkId add(std::string_view bytes);
  /// Counts bytes that are about to be written to the capture's other file.
  void make_room(std::uint64_t bytes);

 private:
  struct Chunk {
    std::uint64_t checksum = 0;
    std::string packed;  // with its header; empty if it is stored already
  };

  Chunk prepare(std::string_view bytes) const;
  ChunkId append(const Chunk& chunk);

  Descriptor file_;
  std::uint64_t size_, used_, limit_;
  unsigned threads_;
  std::unordered_map<std::uint64_t, ChunkId> by_checksum_;
};

/// All members throw InputError for a damaged file.
class StoreReader {
 public:
  explicit StoreReader(const std::filesystem::path& folder);

  /// Refuses a list of fewer bytes than `least` or more than `most`.
  PageList list(ChunkId id, std::uint64_t least, std::uint64_t most) const;
  std::string page(const PageList& list, std::size_t index) const;
  /// Whether that page has these bytes, going by its checksum.
  bool holds(const PageList& list, std::size_t index, std::string_view bytes) const;
  /// `bytes` must have the list's size, and be zeros.
  void fill(const PageList& list, std::span<std::byte> bytes) const;
  std::string read(ChunkId list_id, std::uint64_t most) const;

 private:
  ChunkHeader header_of(ChunkId id) const;
  std::string chunk(ChunkId id, std::uint64_t most) const;
  [[noreturn]] void damaged(ChunkId id, std::string_view cause) const;

  Descriptor file_;
  std::uint64_t size_;
};

std::filesystem::path store_path(const std::filesystem::path& folder);

}  // namespace warpsim::capture
