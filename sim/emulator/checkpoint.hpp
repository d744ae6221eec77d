// Lets launches be undone, so that they can run again.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/emulator/memory.hpp"
#include "sim/emulator/system_calls.hpp"

namespace warpsim::emulator {

/// While it lives, it keeps what global memory and the heap held before they were written, and holds back
/// what kernels print. Checkpoints may nest. No allocation that one has saved may be freed before it ends.
class Checkpoint {
 public:
  static constexpr std::size_t kPieceBytes = 4096;

  Checkpoint(DeviceMemory& memory, SystemCalls& system);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

  /// Call before the bytes from `address` up to `end` are written.
  void save(const Allocation& allocation, u64 address, u64 end) {
    const u64 piece = (address - allocation.address) / kPieceBytes;
    const bool is_in_one_piece = piece == (end - 1 - allocation.address) / kPieceBytes;
    if (&allocation != latest_ || !is_in_one_piece || !(*latest_pieces_)[piece])
      save_pieces(allocation, address, end);
  }
  /// The same for the destination of a copy or a fill, until `has_other_writers`.
  void save(std::span<std::byte> bytes);
  void roll_back();

  u64 saved_bytes() const { return saved_bytes_; }
  /// Whether a kernel has written an allocation that host code or another process can write too.
  bool has_other_writers() const { return !patches_.empty(); }

 private:
  struct Piece {
    std::span<std::byte> place;
    std::vector<std::byte> bytes;  // empty for zeros, so that untouched pages cost nothing
  };

  /// Only those bytes of a piece that kernels wrote, so that undoing spares what others wrote beside them.
  struct Patch {
    std::array<std::byte, kPieceBytes> bytes;
    std::array<u64, kPieceBytes / 64> is_saved;  // a bit for each byte
  };

  void save_pieces(const Allocation& allocation, u64 address, u64 end);
  void save_patches(const Allocation& allocation, u64 address, u64 end);
  void drop_pieces();

  DeviceMemory& memory_;
  SystemCalls& system_;
  Checkpoint* outer_;
  SystemCalls::Printer outer_printer_;
  SystemCalls earlier_system_;
  std::string printed_;
  std::map<u64, std::vector<bool>> saved_;  // the pieces of each allocation, by its address
  const Allocation* latest_ = nullptr;
  std::vector<bool>* latest_pieces_ = nullptr;
  std::vector<Piece> pieces_;
  std::unordered_map<std::byte*, Patch> patches_;  // by the start of their piece
  u64 saved_bytes_ = 0;
};

}  // namespace warpsim::emulator
