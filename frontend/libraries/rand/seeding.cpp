#include "frontend/libraries/rand/seeding.hpp"

#include <algorithm>
#include <array>

#if __has_include(<curand_mtgp32dc_p_11213.h>)
#include <curand_mtgp32dc_p_11213.h>
#endif

namespace warpsim::libraries {
namespace {

/// A linear map of an engine's state, given by what it makes of each unit vector.
template <class Space>
struct Jump {
  using Vector = typename Space::Vector;
  std::vector<Vector> columns;

  static Jump one_step() {
    Jump jump;
    for (unsigned i = 0; i < Space::kDimensions; ++i) jump.columns.push_back(Space::step_of_unit(i));
    return jump;
  }
  Vector of(const Vector& vector) const {
    Vector sum{};
    for (unsigned i = 0; i < Space::kDimensions; ++i) Space::add_multiple(sum, columns[i], vector, i);
    return sum;
  }
  Jump twice() const {
    Jump doubled = *this;
    for (Vector& column : doubled.columns) column = of(column);
    return doubled;
  }
};

/// Streams that start 2^`spacing` steps apart, after they have taken `offset` steps in turn.
template <class Space>
std::vector<typename Space::Engine> spread(typename Space::Vector start, unsigned count, unsigned spacing,
                                           Count offset) {
  Jump<Space> jump = Jump<Space>::one_step();
  for (unsigned bit = 0; bit < spacing; ++bit, jump = jump.twice()) {
    if (bit < 64 && (offset / count >> bit & 1) != 0) start = jump.of(start);
  }
  std::vector<typename Space::Engine> streams;
  for (unsigned i = 0; i < count; ++i, start = jump.of(start)) {
    streams.push_back(Space::engine(start));
    if (i < offset % count) streams.back().next();
  }
  return streams;
}

/// 160 bits. The Weyl sequence stays 0 here.
struct XorwowSpace {
  using Engine = Xorwow;
  using Vector = std::array<unsigned, 5>;
  static constexpr unsigned kDimensions = 160;

  static Engine engine(const Vector& v) { return {{}, {v[0], v[1], v[2], v[3], v[4]}, 0}; }
  static Vector step_of_unit(unsigned i) {
    Engine unit{};
    unit.words[i / 32] = 1U << i % 32;
    unit.next();
    return std::to_array(unit.words);
  }
  static void add_multiple(Vector& sum, const Vector& column, const Vector& factors, unsigned i) {
    const unsigned all = 0 - (factors[i / 32] >> i % 32 & 1);
    for (unsigned word = 0; word < sum.size(); ++word) sum[word] ^= column[word] & all;
  }
};

/// Both recurrences side by side, each with its modulus.
struct MrgSpace {
  using Engine = Mrg32k3a;
  using Vector = std::array<unsigned, 6>;
  static constexpr unsigned kDimensions = 6;

  static Count modulus(unsigned i) { return i < 3 ? Engine::kFirstModulus : Engine::kSecondModulus; }
  static Engine engine(const Vector& v) { return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}}; }
  static Vector step_of_unit(unsigned i) {
    Vector unit{};
    unit.at(i) = 1;
    Engine next = engine(unit);
    next.step();
    return {next.first[0], next.first[1], next.first[2], next.second[0], next.second[1], next.second[2]};
  }
  static void add_multiple(Vector& sum, const Vector& column, const Vector& factors, unsigned i) {
    for (unsigned row = i / 3 * 3; row < i / 3 * 3 + 3; ++row)
      sum[row] = (sum[row] + Count{column[row]} * factors[i]) % modulus(row);
  }
};

}  // namespace

// The constants that scramble a seed are those of cuRAND's device interface.

Streams seed_xorwow(Count seed, Count offset) {
  constexpr unsigned kStreams = 4096;
  const unsigned low = (static_cast<unsigned>(seed) ^ 0xaad26b49) * 1099087573;
  const unsigned high = (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  std::vector<Xorwow> streams = spread<XorwowSpace>(
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, kStreams, 67,
      offset);
  for (Xorwow& stream : streams) stream.weyl += 6615241 + low + high + offset / kStreams * Xorwow::kWeylStep;
  return streams;
}

Streams seed_mrg32k3a(Count seed, Count offset, bool is_legacy) {
  const Count factors[]{(seed ^ 0x55555555) & 0xffffffff, seed >> 32 ^ 0xaaaaaaaa};
  MrgSpace::Vector start;
  for (unsigned i = 0; i < start.size(); ++i)
    start[i] = (seed == 0 ? 1 : factors[i % 2]) * 12345 % MrgSpace::modulus(i);
  return spread<MrgSpace>(start, is_legacy ? 4096 : 81920, 76, offset);
}

Streams seed_philox(Count seed, Count offset) {
  constexpr unsigned kStreams = 65536;
  const Count turns = offset / Philox::kBatch;
  std::vector<Philox> streams;
  streams.reserve(kStreams);
  for (unsigned i = 0; i < kStreams; ++i)
    streams.push_back(
        {.key = seed, .stream = i, .counter = turns / kStreams + (i < turns % kStreams ? 1 : 0)});
  return streams;
}

Streams seed_mtgp32([[maybe_unused]] Count seed, [[maybe_unused]] bool is_legacy) {
  std::vector<Mtgp32> streams;
#if __has_include(<curand_mtgp32dc_p_11213.h>)
  for (unsigned number = 0; number < (is_legacy ? 64U : 192U); ++number) {
    const mtgp32_params_fast_t& given = mtgp32dc_params_fast_11213[number];
    Mtgp32 stream{static_cast<unsigned>(given.pos), static_cast<unsigned>(given.sh1),
                  static_cast<unsigned>(given.sh2), given.mask};
    std::ranges::copy(given.tbl, stream.recursion);
    std::ranges::copy(given.tmp_tbl, stream.tempering);
    const unsigned hidden = given.tbl[4] ^ given.tbl[8] << 16, folded = hidden + (hidden >> 16);
    std::fill_n(stream.ring, Mtgp32::kWords, (folded + (folded >> 8)) % 256 * 0x01010101);
    stream.ring[0] = (seed ^ seed >> 32) + number + 1;
    stream.ring[1] = hidden;
    for (unsigned i = 1; i < Mtgp32::kWords; ++i)
      stream.ring[i] ^= 1812433253 * (stream.ring[i - 1] ^ stream.ring[i - 1] >> 30) + i;
    streams.push_back(stream);
  }
#endif
  return streams;
}

}  // namespace warpsim::libraries
