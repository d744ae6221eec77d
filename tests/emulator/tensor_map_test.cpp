#include "sim/emulator/tensor_map.hpp"

#include <map>

#include "sim/support/bits.hpp"
#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim;
using emulator::TensorMap;

namespace {

using Numbers = std::vector<std::int64_t>;

/// From "KIND NAME=N,N NAME=N".
std::map<std::string_view, Numbers> arguments_in(std::string_view text) {
  std::map<std::string_view, Numbers> arguments;
  for (const std::string_view argument : split(text, " ")) {
    const auto parts = split(argument, "=,");
    Numbers& numbers = arguments[parts[0]];
    for (const std::string_view part : std::span(parts).subspan(1))
      numbers.push_back(parse_integer(part).value_or(-1));
  }
  return arguments;
}

TensorMap map_in(std::string_view text) {
  std::array<std::uint32_t, TensorMap::kBytes / 4> words{};
  const auto printed = split(text, " ");
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = std::stoul(std::string(printed.at(i)), nullptr, 16);
  return TensorMap::read(std::as_bytes(std::span(words)));
}

template <class Array>
Numbers first_of(const Array& values, unsigned count) {
  return Numbers(values.begin(), values.begin() + count);
}

Numbers corner_of(const TensorMap& map, std::uint32_t packed) {
  Numbers offsets;
  for (unsigned i = 0; i + 2 < map.rank; ++i)
    offsets.push_back(
        static_cast<std::int32_t>(emulator::extend(packed >> i * map.pixel_bits(), map.pixel_bits(), true)));
  return offsets;
}

}  // namespace

TEST_CASE("a tensor map that NVIDIA's driver wrote reads as the arguments that it was given") {
  // By CUtensorMapDataType.
  constexpr std::array kElementBytes{1U, 2U, 4U, 4U, 8U, 8U, 2U, 4U, 8U, 2U, 4U, 4U, 4U};
  constexpr int kFirstTf32 = 11;
  const std::string text =
      read_file(WARPSIM_SOURCE_DIR "/validation/differential/hopper/tensor_maps.txt", 1 << 20);
  unsigned maps = 0;
  for (const std::string_view line : split(text, "\n")) {
    const auto halves = split(line, ":");
    if (halves.at(1).starts_with("error")) continue;
    INFO(line);
    auto given = arguments_in(halves[0]);
    const TensorMap map = map_in(halves[1]);
    ++maps;
    REQUIRE(first_of(map.sizes, map.rank) == given["sizes"]);
    REQUIRE(map.is_im2col == given.contains("im2col"));
    CHECK(first_of(map.strides, map.rank - 1) == given["strides"]);
    CHECK(first_of(map.steps, map.rank) == given["steps"]);
    CHECK(first_of(map.box, map.is_im2col ? 1 : map.rank) == given["box"]);
    CHECK(map.element_bytes() == kElementBytes.at(given["type"][0]));
    CHECK(map.rounds_to_tf32 == (given["type"][0] >= kFirstTf32));
    CHECK(Numbers{static_cast<std::int64_t>(map.address), map.interleave, map.swizzle, map.l2_promotion,
                  map.fills_with_nan} == Numbers{given["address"][0], given["interleave"][0],
                                                 given["swizzle"][0], given["promotion"][0],
                                                 given["fill"][0]});
    if (!map.is_im2col) continue;
    CHECK(Numbers{map.pixels} == given["pixels"]);
    CHECK(corner_of(map, map.lower_corner) == given["lower"]);
    CHECK(corner_of(map, map.upper_corner) == given["upper"]);
  }
  CHECK(maps > 300);
}
