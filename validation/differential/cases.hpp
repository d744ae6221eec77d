// The operands that every form runs on, and how its results are kept. The recorder and the test share this.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpsim::differential {

inline constexpr unsigned kBlocks = 16, kThreads = 128, kCases = kBlocks * kThreads;
inline constexpr unsigned kSamples = 128;

/// Three for each case, of the kind that the form's name starts with: every pair of 32 edge values, then
/// seeded random ones.
std::vector<std::uint64_t> operands(std::string_view form);

/// How far a result may be from the hardware's, where it passed through MUFU or a Tensor Core's adder.
struct Bound {
  std::string_view ending;  // of the form's name
  unsigned exponent_bits, fraction_bits;
  unsigned places;  // units in the last place
  double absolute;  // or this much, for results near zero
};

/// Null for a form that must be bit-exact.
const Bound* bound(std::string_view form);
bool within(const Bound& bound, std::uint64_t result, std::uint64_t expected);

/// The case that the `index`th of `count` kept results belongs to.
unsigned sampled_case(unsigned index, unsigned count);
std::uint64_t digest(const std::vector<std::uint64_t>& results);

/// What the record keeps of a form's results: their digest, or kSamples of them if the form has a bound.
std::vector<std::uint64_t> summary(std::string_view form, const std::vector<std::uint64_t>& results);

}  // namespace warpsim::differential
