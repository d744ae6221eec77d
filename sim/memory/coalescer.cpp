#include "sim/memory/coalescer.hpp"

#include <algorithm>

#include "sim/support/bits.hpp"

namespace warpsim::memory {
namespace {

constexpr unsigned kLanes = 32;

bool partners_agree(const WarpAccess& access, unsigned distance) {
  for (const unsigned lane : SetBits(access.lanes)) {
    const unsigned partner = lane ^ distance;
    if ((access.lanes >> partner & 1) != 0 && access.offsets[lane] != access.offsets[partner]) return false;
  }
  return true;
}

// The most turns that any bank needs. A wide access takes a row of neighbouring banks, which counts as one.
unsigned deepest_bank(const WarpAccess& access, std::uint32_t lanes, bool share_words, unsigned banks) {
  const unsigned unit_shift = std::countr_zero(std::max(access.bytes, kWordBytes));
  const unsigned rows = std::max(1U, banks * kWordBytes >> unit_shift);
  constexpr std::uint8_t kNone = 0;
  std::array<std::uint8_t, kMaxBanks> latest{};  // lane + 1
  std::array<std::uint8_t, kLanes> earlier, depth;
  unsigned deepest = 0;
  for (const unsigned lane : SetBits(lanes)) {
    const std::uint64_t unit = access.address(lane) >> unit_shift;
    std::uint8_t& head = latest[std::has_single_bit(rows) ? unit & (rows - 1) : unit % rows];
    std::uint8_t same = share_words ? head : kNone;
    while (same != kNone && access.address(same - 1) >> unit_shift != unit) same = earlier[same - 1];
    if (same != kNone) continue;
    earlier[lane] = head;
    depth[lane] = head == kNone ? 1 : depth[head - 1] + 1;
    head = static_cast<std::uint8_t>(lane + 1);
    deepest = std::max<unsigned>(deepest, depth[lane]);
  }
  return deepest;
}

}  // namespace

void coalesce(const WarpAccess& access, bool split_repeats, std::vector<LineAccess>& lines) {
  const std::size_t first = lines.size();
  std::array<std::uint64_t, 4> maybe_seen{};  // spares scattered lanes the search
  for (const unsigned lane : SetBits(access.lanes)) {
    const std::uint64_t address = access.address(lane);
    const LineAccess touched{address / kLineBytes, word_mask(address, access.bytes)};
    const auto hash = static_cast<unsigned>(touched.line * 0x9e3779b97f4a7c15 >> 56);
    std::size_t end = (maybe_seen[hash / 64] & bit(hash % 64)) != 0 ? lines.size() : first;
    maybe_seen[hash / 64] |= bit(hash % 64);
    const auto takes = [&](const LineAccess& other) {
      return other.line == touched.line && (!split_repeats || (other.words & touched.words) == 0);
    };
    while (end > first && !takes(lines[end - 1])) --end;
    if (end == first) {
      lines.push_back(touched);
    } else {
      lines[end - 1].words |= touched.words;
    }
  }
}

unsigned coalesce_copy(const WarpAccess& from, const WarpAccess& to, std::vector<LineAccess>& requests) {
  constexpr unsigned kSectors = kLineBytes / kSectorBytes;
  struct Destination {
    std::uint64_t line;
    std::array<std::uint8_t, kSectors> pieces;  // by source sector; a mask of one, or none yet
  };
  std::array<Destination, kLanes> destinations;
  unsigned pieces = 0;
  requests.clear();
  for (const unsigned lane : SetBits(from.lanes & to.lanes)) {
    const std::uint64_t source = from.address(lane), target = to.address(lane);
    const unsigned sector = source / kSectorBytes % kSectors;
    const auto piece = static_cast<std::uint8_t>(bit(target / kSectorBytes % kSectors));
    std::size_t fitting = requests.size();
    bool is_filled = false;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (requests[i].line != source / kLineBytes || destinations[i].line != target / kLineBytes) continue;
      is_filled |= std::ranges::count(destinations[i].pieces, piece) != 0;
      if ((destinations[i].pieces[sector] & ~piece) == 0) fitting = std::min(fitting, i);
    }
    if (fitting == requests.size()) {
      destinations[fitting] = {target / kLineBytes, {}};
      requests.push_back({source / kLineBytes, 0});
    }
    destinations[fitting].pieces[sector] = piece;
    requests[fitting].words |= word_mask(source, from.bytes);
    pieces += is_filled ? 0 : 1;
  }
  return pieces;
}

// The bank is the sum of the line number's digits, which spreads strides evenly, as the hardware's hash does.
unsigned tag_wavefronts(std::span<const LineAccess> lines, unsigned banks) {
  const unsigned digit_bits = std::max<unsigned>(1, std::bit_width(banks - 1));
  std::array<std::uint8_t, kLanes> depths{};
  unsigned deepest = 0;
  for (const LineAccess& access : lines) {
    unsigned sum = 0;
    for (auto rest = static_cast<std::uint16_t>(access.line); rest != 0; rest >>= digit_bits)
      sum += rest & (bit(digit_bits) - 1);
    deepest = std::max<unsigned>(deepest, ++depths[sum % banks]);
  }
  return deepest;
}

Wavefronts bank_wavefronts(const WarpAccess& access, BankUse use, unsigned banks) {
  unsigned group = kLanes / divide_up(access.bytes, kWordBytes);
  if (use == BankUse::Load && group < kLanes && (partners_agree(access, 1) || partners_agree(access, 2)))
    group *= 2;
  Wavefronts wavefronts;
  for (unsigned first = 0; first < kLanes; first += group) {
    const auto lanes = static_cast<std::uint32_t>(access.lanes & (bit(group) - 1) << first);
    if (lanes == 0) continue;
    wavefronts.actual +=
        use == BankUse::TrySwap ? 2 : deepest_bank(access, lanes, use != BankUse::Serialise, banks);
    ++wavefronts.least;
  }
  return wavefronts;
}

}  // namespace warpsim::memory
