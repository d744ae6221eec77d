#include "sim/emulator/checkpoint.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <utility>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

const std::array<std::byte, Checkpoint::kPieceBytes> kZeroPiece{};

/// Copies those of 64 bytes that `mask` selects.
void copy_masked(std::byte* to, const std::byte* from, u64 mask) {
  if (mask == ~u64{0}) {
    std::memcpy(to, from, 64);
  } else {
    for (const unsigned i : SetBits(mask)) to[i] = from[i];
  }
}

}  // namespace

Checkpoint::Checkpoint(DeviceMemory& memory, SystemCalls& system)
    : memory_(memory),
      system_(system),
      outer_(std::exchange(memory.checkpoint, this)),
      outer_printer_(system.print_with([this](std::string_view text) { printed_ += text; })),
      earlier_system_(system) {}

Checkpoint::~Checkpoint() {
  drop_pieces();
  memory_.checkpoint = outer_;
  if (!printed_.empty()) outer_printer_(printed_);
  system_.print_with(std::move(outer_printer_));
}

void Checkpoint::save_pieces(const Allocation& allocation, u64 address, u64 end) {
  if (allocation.has_other_writers()) return save_patches(allocation, address, end);
  if (&allocation != latest_) {
    latest_ = &allocation;
    latest_pieces_ =
        &saved_.try_emplace(allocation.address, divide_up(allocation.size, kPieceBytes)).first->second;
  }
  const u64 last = std::min(end - allocation.address, allocation.size) - 1;
  for (u64 piece = (address - allocation.address) / kPieceBytes; piece <= last / kPieceBytes; ++piece) {
    if ((*latest_pieces_)[piece]) continue;
    (*latest_pieces_)[piece] = true;
    const u64 offset = piece * kPieceBytes, size = std::min<u64>(kPieceBytes, allocation.size - offset);
    if (outer_ != nullptr)
      outer_->save(allocation, allocation.address + offset, allocation.address + offset + size);
    save({allocation.host + offset, size});
  }
}

void Checkpoint::save_patches(const Allocation& allocation, u64 address, u64 end) {
  if (outer_ != nullptr) outer_->save(allocation, address, end);
  const u64 stop = std::min(end - allocation.address, allocation.size);
  for (u64 offset = address - allocation.address; offset < stop; offset = round_up(offset + 1, 64)) {
    std::byte* piece = allocation.host + offset / kPieceBytes * kPieceBytes;
    Patch& patch = patches_[piece];
    const u64 word = offset % kPieceBytes / 64, count = std::min<u64>(stop - offset, 64);
    const u64 unsaved = ~u64{0} >> (64 - count) << offset % 64 & ~patch.is_saved[word];
    copy_masked(&patch.bytes[word * 64], piece + word * 64, unsaved);
    patch.is_saved[word] |= unsaved;
  }
}

void Checkpoint::save(std::span<std::byte> bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += kPieceBytes) {
    const std::span place = bytes.subspan(offset, std::min(kPieceBytes, bytes.size() - offset));
    Piece& piece = pieces_.emplace_back(Piece{place});
    if (std::memcmp(place.data(), kZeroPiece.data(), place.size()) != 0) {
      if (auto& spare = memory_.spare_buffers; !spare.empty()) {
        piece.bytes = std::move(spare.back());
        spare.pop_back();
      }
      piece.bytes.assign(place.begin(), place.end());
    }
    saved_bytes_ += sizeof piece + piece.bytes.size();
  }
}

void Checkpoint::drop_pieces() {
  constexpr std::size_t kMaxSpare = (64 << 20) / kPieceBytes;
  for (Piece& piece : std::exchange(pieces_, {})) {
    if (!piece.bytes.empty() && memory_.spare_buffers.size() < kMaxSpare)
      memory_.spare_buffers.push_back(std::move(piece.bytes));
  }
}

void Checkpoint::roll_back() {
  for (const auto& [piece, patch] : std::exchange(patches_, {})) {
    for (std::size_t word = 0; word < patch.is_saved.size(); ++word)
      copy_masked(piece + word * 64, &patch.bytes[word * 64], patch.is_saved[word]);
  }
  for (const auto& [place, bytes] : pieces_ | std::views::reverse) {
    const std::byte* earlier = bytes.empty() ? kZeroPiece.data() : bytes.data();
    if (std::memcmp(place.data(), earlier, place.size()) != 0)
      std::memcpy(place.data(), earlier, place.size());
  }
  drop_pieces();
  saved_.clear();
  latest_ = nullptr;
  saved_bytes_ = 0;
  system_ = earlier_system_;
  printed_.clear();
}

}  // namespace warpsim::emulator
