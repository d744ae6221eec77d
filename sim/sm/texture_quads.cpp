// The tags and banks here are the simplest that explain an H100's rates in validation/microbench/texels.cu.
#include "sim/sm/texture_quads.hpp"

#include <algorithm>
#include <array>

#include "sim/support/bits.hpp"

namespace warpsim::sm {
namespace {

using trace::kTapsPerStep;
using trace::TexelAccess;
using trace::TexelLayout;
using Taps = std::span<const trace::AccessView>;

constexpr unsigned kQuadLanes = 4, kWidestTexel = 16, kBankBytes = 8;

/// Counts the different things that are asked of each bank.
class BankLoads {
 public:
  void add(unsigned bank, std::uint64_t item) {
    if (std::find(items_.begin(), items_.begin() + count_, item) != items_.begin() + count_) return;
    items_[count_++] = item;
    most_ = std::max<unsigned>(most_, ++loads_[bank]);
  }
  unsigned most() const { return most_; }
  unsigned count() const { return count_; }

 private:
  std::array<std::uint64_t, 2 * kQuadLanes * kTapsPerStep> items_;
  std::array<std::uint8_t, memory::kLineBytes / kBankBytes> loads_{};
  unsigned count_ = 0, most_ = 0;
};

struct TexelBanks {
  unsigned tag, data;
};

// The four tags are those of 2 x 2 lines, and the data banks cover 32 bytes of 4 rows.
TexelBanks banks_of(const TexelAccess& texels, std::uint64_t address) {
  const auto line = static_cast<unsigned>(address / memory::kLineBytes);
  const unsigned bank = address % memory::kLineBytes / kBankBytes;
  if (texels.layout == TexelLayout::Linear) return {line % 4, bank};
  if (texels.layout == TexelLayout::Pitched) {
    const unsigned row = address / std::max(texels.pitch, 1U) % 4;
    return {row ^ line % 2 * 2, row * 4 + bank % 4};
  }
  // Bit 0 of the line's number counts down, bit 1 across, and bit 2 through a volume.
  const unsigned lower = (line ^ (texels.layout == TexelLayout::TiledVolume ? line / 4 : 0)) % 2;
  // The widest texels are read by halves, so the banks cover twice as much of a row.
  const unsigned column = texels.bytes == kWidestTexel ? bank / 8 + (bank & 6) + (line & 2) * 4 : bank;
  return {lower + (line & 2), column ^ lower * 8};
}

unsigned conflict_wavefronts(const TexelAccess& texels, Taps taps, isa::LaneMask lanes) {
  BankLoads tags, data;
  for (const trace::AccessView& tap : taps) {
    for (const unsigned lane : SetBits(tap.shape->lanes & lanes)) {
      const std::uint64_t address = tap.address(lane);
      const TexelBanks banks = banks_of(texels, address);
      tags.add(banks.tag, address / memory::kLineBytes);
      data.add(banks.data, address / kBankBytes);
    }
  }
  return std::max(tags.most(), data.most());
}

/// What a step of a quad takes without any conflict.
unsigned least_wavefronts(const TexelAccess& texels) {
  if (texels.layout == TexelLayout::Linear) return 1;
  const unsigned filtering = texels.layout == TexelLayout::TiledVolume ? 4 : 2;
  return (texels.is_filtered && texels.bytes == kWidestTexel ? filtering : 1) * (texels.is_wide ? 2 : 1);
}

/// `steps` are the taps of each slice of one mipmap level.
unsigned level_wavefronts(const TexelAccess& texels, std::span<const Taps> steps, bool pairs_quads) {
  const unsigned least = least_wavefronts(texels) * steps.size();
  unsigned wavefronts = 0;
  for (unsigned first = 0; first < isa::kWarpSize; first += 2 * kQuadLanes) {
    if (pairs_quads && conflict_wavefronts(texels, steps.front(), 0xffU << first) <= 1) {
      ++wavefronts;
      continue;
    }
    for (const unsigned quad : {first, first + kQuadLanes}) {
      unsigned conflicts = 0;
      for (const Taps taps : steps) conflicts += conflict_wavefronts(texels, taps, 0xfU << quad);
      // At worst, each lane goes by itself.
      wavefronts += std::max(least, std::min(conflicts, kQuadLanes));
    }
  }
  return wavefronts;
}

}  // namespace

unsigned texture_wavefronts(const TexelAccess& texels, Taps taps, bool has_whole_coordinates) {
  std::array<Taps, trace::kMaxFilterSteps> steps;
  for (unsigned step = 0; step < steps.size(); ++step) {
    steps[step] = taps.first(
        std::min<std::size_t>(std::popcount(texels.taps >> step * kTapsPerStep & 0xf), taps.size()));
    taps = taps.subspan(steps[step].size());
  }
  // A filter weighs two slices of a volume even where one has no weight.
  const unsigned slices = texels.is_filtered && texels.layout == TexelLayout::TiledVolume ? 2 : 1;
  const bool pairs_quads = has_whole_coordinates && texels.bytes < kWidestTexel;
  const auto level = [&](unsigned number) {
    return level_wavefronts(texels, std::span(steps).subspan(number * slices, slices), pairs_quads);
  };
  return level(0) + (texels.taps >> slices * kTapsPerStep != 0 ? level(1) : 0);
}

unsigned looked_up_sectors(Taps taps, bool has_whole_coordinates) {
  const unsigned lanes_together = has_whole_coordinates ? 2 * kQuadLanes : kQuadLanes;
  unsigned sectors = 0;
  for (std::size_t step = 0; step < taps.size(); step += kTapsPerStep) {
    for (unsigned first = 0; first < isa::kWarpSize; first += lanes_together) {
      BankLoads seen;
      for (const trace::AccessView& tap :
           taps.subspan(step, std::min<std::size_t>(kTapsPerStep, taps.size() - step))) {
        for (const unsigned lane : SetBits(tap.shape->lanes & (bit(lanes_together) - 1) << first))
          seen.add(0, tap.address(lane) / memory::kSectorBytes);
      }
      sectors += seen.count();
    }
  }
  return sectors;
}

void add_texture_lines(const TexelAccess& texels, Taps taps, std::vector<memory::LineAccess>& lines) {
  for (const trace::AccessView& tap : taps) {
    for (const unsigned lane : SetBits(tap.shape->lanes)) {
      const std::uint64_t address = tap.address(lane), number = address / memory::kLineBytes;
      const auto known = std::ranges::find(lines.rbegin(), lines.rend(), number, &memory::LineAccess::line);
      memory::LineAccess& line = known != lines.rend() ? *known : lines.emplace_back(number);
      line.words |= memory::word_mask(address, texels.bytes);
    }
  }
}

}  // namespace warpsim::sm
