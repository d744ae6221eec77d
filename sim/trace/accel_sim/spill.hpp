// A kernel file is read once. Its steps wait here, on disk, until its code is known and they can be recorded.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/support/files.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/encoding.hpp"

namespace warpsim::trace::accel_sim {

/// Records of bytes, written in one go and then read from many places at once.
class Spill {
 public:
  struct Position {
    std::uint32_t chunk = 0, offset = 0;
  };

  class Cursor {
   public:
    Cursor(Spill& spill, Position start) : spill_(&spill), next_chunk_(start.chunk) {
      record().take(start.offset);
    }

    /// Returns the bytes from which to read exactly one record.
    ByteReader& record() {
      if (bytes_.empty()) {
        chunk_ = spill_->load(next_chunk_++);
        bytes_ = ByteReader(*chunk_);
      }
      return bytes_;
    }

   private:
    Spill* spill_;
    std::uint32_t next_chunk_;
    std::shared_ptr<const std::string> chunk_;
    ByteReader bytes_;
  };

  Spill() : writer_(folder_.path() / "steps") {}

  /// Returns the bytes to append one record to.
  std::string& record() {
    if (open_.size() >= kChunkBytes) close_chunk();
    return open_;
  }
  /// Of the next record.
  Position position() {
    const std::size_t offset = record().size();
    return {static_cast<std::uint32_t>(chunks_.size()), static_cast<std::uint32_t>(offset)};
  }
  /// Ends the writing.
  void finish() {
    close_chunk();
    writer_.finish({});
    file_ = std::make_unique<ChunkFile>(folder_.path() / "steps");
  }

 private:
  static constexpr std::size_t kChunkBytes = 64 << 10;

  void close_chunk() {
    chunks_.push_back(writer_.add(open_));
    open_.clear();
  }

  std::shared_ptr<const std::string> load(std::uint32_t chunk) {
    if (!loaded_ || loaded_chunk_ != chunk)
      loaded_ = std::make_shared<std::string>(file_->read(chunks_.at(chunk)));
    loaded_chunk_ = chunk;
    return loaded_;
  }

  TemporaryDirectory folder_;
  ChunkWriter writer_;
  std::string open_;
  std::vector<std::uint64_t> chunks_;
  std::unique_ptr<ChunkFile> file_;
  std::shared_ptr<const std::string> loaded_;
  std::uint32_t loaded_chunk_ = 0;
};

}  // namespace warpsim::trace::accel_sim
