#include "cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace warpsim::differential {
namespace {

using u64 = std::uint64_t;
constexpr unsigned kEdges = 32;
using Edges = std::array<u64, kEdges>;

struct Format {
  unsigned exponent_bits, fraction_bits;

  u64 sign() const { return u64{1} << (exponent_bits + fraction_bits); }
  u64 unit() const { return u64{1} << fraction_bits; }
  u64 infinity() const { return sign() - unit(); }
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  u64 power(int exponent) const {
    return std::min(unit() * std::max(bias() + exponent, 0), infinity() - unit());
  }

  double magnitude(u64 bits) const {
    const int exponent = static_cast<int>(bits % sign() / unit());
    return std::ldexp(static_cast<double>(bits % unit() + (exponent != 0 ? unit() : 0)),
                      std::max(exponent, 1) - bias() - static_cast<int>(fraction_bits));
  }
};

Edges float_edges(Format f) {
  const u64 one = f.power(0), minus = f.sign(), half = f.unit() / 2;
  return {0,
          minus,
          1,
          minus | 3,
          f.unit() - 1,
          minus | half,
          f.unit(),
          minus | (f.unit() + 1),
          one,
          minus | one,
          one + 1,
          one - 1,
          one + half,
          f.power(-1),
          minus | f.power(-1),
          f.power(1) + half / 2,
          f.power(7) + half,
          f.power(15) - 1,
          f.power(16) - 1,
          f.power(31),
          minus | (f.power(31) + 1),
          f.power(32),
          f.power(63),
          minus | f.power(64),
          f.power(-24),
          f.power(-15) + half,
          f.infinity() - 1,
          minus | (f.infinity() - 1),
          f.infinity(),
          minus | f.infinity(),
          f.infinity() + half + 5,
          minus | (f.infinity() + 9)};
}

constexpr Edges kIntegerEdges{0,
                              1,
                              2,
                              3,
                              7,
                              8,
                              31,
                              32,
                              33,
                              63,
                              64,
                              65,
                              127,
                              128,
                              255,
                              256,
                              0x7fff,
                              0x8000,
                              0xffff,
                              0x1000001,
                              0x7f80807f,
                              0x80007fff,
                              0x7fffffff,
                              0x80000000,
                              0xffffffff,
                              0x100000000,
                              0x1fffffffe,
                              0x7fffffffffffffff,
                              0x8000000000000000,
                              0xffffffff80000001,
                              0xffffffffffffff80,
                              0xffffffffffffffff};

/// Mostly of moderate size, so that sums cancel and round.
u64 random_float(Format f, std::mt19937_64& random) {
  const u64 bits = random() & (2 * f.sign() - 1), choice = random();
  if (choice % 4 == 0) return bits;
  const u64 fraction = choice % 4 == 1 ? bits & (f.unit() - f.unit() / 16) : bits % f.unit();
  return (bits & f.sign()) | f.power(static_cast<int>(choice / 4 % 14) - 7) | fraction;
}

u64 random_integer(std::mt19937_64& random) {
  const u64 bits = random(), choice = random();
  return choice % 2 == 0 ? bits : (bits >> choice / 4 % 64) ^ -(choice / 2 % 2);
}

// clang-format off
constexpr std::array<Bound, 6> kBounds{{
    {"_near",    8,  23, 4, 0},
    {"_rough",   8,  23, 256, 0x1p-16},
    {"_near64",  11, 52, 2, 0},
    {"_rough64", 11, 20, 2, 0x1p-40},
    {"_half",    5,  10, 1, 0},
    {"_brain",   8,  7,  1, 0},
}};
// clang-format on

bool is_close(const Bound& bound, u64 a, u64 b) {
  const Format f{bound.exponent_bits, bound.fraction_bits};
  const u64 x = a % f.sign(), y = b % f.sign();
  if (x > f.infinity() || y > f.infinity()) return x > f.infinity() && y > f.infinity();
  const bool opposite = ((a ^ b) & f.sign()) != 0;
  if ((opposite ? x + y : std::max(x, y) - std::min(x, y)) <= bound.places) return true;
  return std::abs(f.magnitude(a) + (opposite ? 1 : -1) * f.magnitude(b)) <= bound.absolute;
}

}  // namespace

std::vector<u64> operands(std::string_view form) {
  const std::string_view kind = form.substr(0, form.find('_'));
  const bool pairs = kind == "h2" || kind == "b2", floats = pairs || kind[0] == 'f';
  const Format format = kind == "f64"  ? Format{11, 52}
                        : kind == "h2" ? Format{5, 10}
                                       : Format{8, pairs ? 7U : 23U};
  const Edges edges = floats ? float_edges(format) : kIntegerEdges;
  std::mt19937_64 random(1);
  std::vector<u64> all;
  for (unsigned index = 0; index < kCases; ++index) {
    for (const unsigned edge : {index, index / kEdges, index * 5 + index / kEdges * 3}) {
      const auto next = [&](unsigned which) {
        if (index < kEdges * kEdges) return edges[which % kEdges];
        return floats ? random_float(format, random) : random_integer(random);
      };
      all.push_back(next(edge));
      if (pairs) all.back() |= next(edge + 11) << 16;
    }
  }
  return all;
}

const Bound* bound(std::string_view form) {
  const auto* found =
      std::ranges::find_if(kBounds, [&](const Bound& each) { return form.ends_with(each.ending); });
  return found == kBounds.end() ? nullptr : found;
}

bool within(const Bound& bound, u64 result, u64 expected) {
  const unsigned bits = 1 + bound.exponent_bits + bound.fraction_bits;
  if (bits == 16 && !is_close(bound, result >> 16, expected >> 16)) return false;
  // A first guess at a double fills only its upper word.
  const unsigned shift = bound.exponent_bits == 11 ? 64 - bits : 0;
  return is_close(bound, result >> shift, expected >> shift);
}

unsigned sampled_case(unsigned index, unsigned count) {
  const unsigned stride = kCases / count;
  return index * stride + index / 2 % stride;
}

u64 digest(const std::vector<u64>& results) {
  u64 hash = 0;
  for (const u64 result : results) {
    hash = (hash ^ result) * 0x9e3779b97f4a7c15 + 1;
    hash ^= hash >> 29;
  }
  return hash;
}

std::vector<u64> summary(std::string_view form, const std::vector<u64>& results) {
  if (bound(form) == nullptr) return {digest(results)};
  std::vector<u64> samples(kSamples);
  for (unsigned index = 0; index < kSamples; ++index) samples[index] = results[sampled_case(index, kSamples)];
  return samples;
}

}  // namespace warpsim::differential
