// cuRAND's pseudo-random generators and distributions, for the host and the device alike.
// A generator is many streams, which take turns at giving the next few numbers.
#pragma once

#ifdef __CUDACC__
#define WARPSIM_ANYWHERE __host__ __device__
#else
#include <math.h>
#define WARPSIM_ANYWHERE
#endif

namespace warpsim::libraries {

using Count = unsigned long long;

constexpr double kPi = 3.141592653589793, kRootOf2 = 1.4142135623730951;  // NVRTC has no headers

enum class Distribution { Bits, Uniform, Normal, LogNormal };

/// One call's numbers. They begin `skipped` numbers into the turn `first_turn`, of all streams' turns.
struct Draws {
  void *states = nullptr, *output = nullptr;
  Count first_turn = 0, count = 0;
  unsigned skipped = 0, streams = 0;
  double mean = 0, deviation = 1;

  /// That the call has a part in.
  WARPSIM_ANYWHERE Count turns(unsigned width) const { return (skipped + count + width - 1) / width; }
  /// A stream stays where it is after a turn that the call ends in, for the next call to finish.
  WARPSIM_ANYWHERE bool completes(Count turn, unsigned width) const {
    return (turn + 1) * width <= skipped + count;
  }

  template <Distribution kDistribution, class T>
  WARPSIM_ANYWHERE void store(Count place, T value) const {
    if (place < skipped || place - skipped >= count) return;
    if constexpr (kDistribution >= Distribution::Normal) value = T(mean) + T(deviation) * value;
    if constexpr (kDistribution == Distribution::LogNormal) value = exp(value);
    static_cast<T*>(output)[place - skipped] = value;
  }
};

/// Numbers in (0, 1], from a generator of 32 bits.
template <class Engine>
struct FromBits {  // NOLINT(bugprone-crtp-constructor-accessibility): engines must stay aggregates
  WARPSIM_ANYWHERE float uniform(float) { return static_cast<float>(bits()) * 0x1p-32F + 0x1p-33F; }
  WARPSIM_ANYWHERE double uniform(double) {
    const Count low = bits();
    return static_cast<double>(low ^ Count{bits()} << 21) * 0x1p-53 + 0x1p-54;
  }
  WARPSIM_ANYWHERE float angle() {
    constexpr float kStep = 0x1p-32F * 6.2831855F;
    return static_cast<float>(bits()) * kStep + kStep / 2;
  }

 private:
  WARPSIM_ANYWHERE unsigned bits() { return static_cast<Engine*>(this)->next(); }
};

/// Marsaglia's xorshift with a Weyl sequence.
struct Xorwow : FromBits<Xorwow> {
  static constexpr unsigned kWeylStep = 362437, kBatch = 1;
  unsigned words[5], weyl;

  WARPSIM_ANYWHERE unsigned next() {
    const unsigned mixed = words[0] ^ words[0] >> 2;
    for (int i = 0; i < 4; ++i) words[i] = words[i + 1];
    words[4] ^= words[4] << 4 ^ mixed ^ mixed << 1;
    return words[4] + (weyl += kWeylStep);
  }
};

/// L'Ecuyer's combination of two recurrences.
struct Mrg32k3a {
  static constexpr unsigned kBatch = 1;
  static constexpr Count kFirstModulus = 4294967087, kSecondModulus = 4294944443;
  unsigned first[3], second[3];

  WARPSIM_ANYWHERE unsigned step() {
    const unsigned one = (Count{1403580} * first[1] + 810728 * (kFirstModulus - first[0])) % kFirstModulus;
    const unsigned other =
        (Count{527612} * second[2] + 1370589 * (kSecondModulus - second[0])) % kSecondModulus;
    first[0] = first[1], first[1] = first[2], first[2] = one;
    second[0] = second[1], second[1] = second[2], second[2] = other;
    return one > other ? one - other : one - other + kFirstModulus;
  }
  WARPSIM_ANYWHERE unsigned next() { return static_cast<unsigned>(step() * 1.000000048662); }
  template <class T>
  WARPSIM_ANYWHERE T uniform(T) {
    return static_cast<T>(step() * 2.3283065498378288e-10);
  }
  WARPSIM_ANYWHERE float angle() { return uniform(0.F) * 6.2831855F; }
};

/// Salmon and others' Philox 4x32, of ten rounds. A turn takes whole blocks of four words.
struct Philox : FromBits<Philox> {
  static constexpr unsigned kBatch = 4;
  Count key, stream, counter;
  unsigned block[4], used;

  WARPSIM_ANYWHERE void begin_turn() { used = 0; }
  WARPSIM_ANYWHERE unsigned next() {
    if (used % 4 == 0) fill();
    return block[used++ % 4];
  }

 private:
  WARPSIM_ANYWHERE void fill() {
    unsigned a = counter, b = counter >> 32, c = stream, d = stream >> 32, low = key, high = key >> 32;
    for (int round = 0; round < 10; ++round, low += 0x9e3779b9, high += 0xbb67ae85) {
      const Count left = Count{0xd2511f53} * a, right = Count{0xcd9e8d57} * c;
      a = right >> 32 ^ b ^ low, b = right, c = left >> 32 ^ d ^ high, d = left;
    }
    block[0] = a, block[1] = b, block[2] = c, block[3] = d;
    ++counter;
  }
};

/// Box and Muller's pair of normal numbers.
template <class T, class Engine>
WARPSIM_ANYWHERE void draw_normals(Engine& engine, T* pair) {
  const T radius = sqrt(-2 * log(engine.uniform(T())));
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 4) __sincosf(engine.angle(), pair, pair + 1);
  if constexpr (sizeof(T) == 8) sincospi(2 * engine.uniform(T()), pair, pair + 1);
#else
  const T angle = sizeof(T) == 4 ? engine.angle() : 2 * engine.uniform(T()) * kPi;
  pair[0] = sin(angle), pair[1] = cos(angle);
#endif
  pair[0] *= radius, pair[1] *= radius;
}

/// The numbers of one turn.
template <class Engine>
WARPSIM_ANYWHERE constexpr unsigned turn_width(Distribution distribution) {
  return Engine::kBatch == 1 && distribution >= Distribution::Normal ? 2 : Engine::kBatch;
}

/// Takes the call's turn number `turn`, and the later ones of the same stream.
template <class Engine, Distribution kDistribution, class T>
WARPSIM_ANYWHERE void run_stream(const Draws& draws, Count turn) {
  constexpr unsigned kWidth = turn_width<Engine>(kDistribution);
  Engine& state = static_cast<Engine*>(draws.states)[(draws.first_turn + turn) % draws.streams];
  Engine kept = state;
  for (const Count turns = draws.turns(kWidth); turn < turns; turn += draws.streams) {
    Engine engine = kept;
    if constexpr (Engine::kBatch > 1) engine.begin_turn();
    T values[kWidth];
    for (unsigned i = 0; i < kWidth; ++i) {
      if constexpr (kDistribution == Distribution::Bits) {
        values[i] = engine.next();
      } else if constexpr (kDistribution == Distribution::Uniform) {
        values[i] = engine.uniform(T());
      } else if (i % 2 == 0) {
        draw_normals(engine, values + i);
      }
      draws.store<kDistribution>(turn * kWidth + i, values[i]);
    }
    if (draws.completes(turn, kWidth)) kept = engine;
  }
  state = kept;
}

/// Saito and Matsumoto's Mersenne Twister for graphics processors. The numbers of a turn do not depend on
/// each other.
struct Mtgp32 {
  static constexpr unsigned kBatch = 256, kWords = 351, kRing = 1024;
  unsigned pick, left_shift, right_shift, mask, recursion[16], tempering[16];
  unsigned start, ring[kRing];

  WARPSIM_ANYWHERE unsigned bits_at(unsigned place) {
    const auto word = [&](unsigned i) -> unsigned& { return ring[(start + place + i) % kRing]; };
    unsigned fresh = (word(0) & mask) ^ word(1), helper = word(pick - 1);
    fresh ^= fresh << left_shift ^ word(pick) >> right_shift;
    word(kWords) = fresh ^= recursion[fresh % 16];
    helper ^= helper >> 16;
    return fresh ^ tempering[(helper ^ helper >> 8) % 16];
  }

  /// A normal number comes from the inverse of the distribution function.
  template <Distribution kDistribution, class T>
  WARPSIM_ANYWHERE T draw(unsigned place) {
    const unsigned bits = bits_at(place);
    if constexpr (kDistribution == Distribution::Bits) {
      return bits;
    } else if constexpr (kDistribution == Distribution::Uniform) {
      return T(bits) * T(0x1p-32) + T(sizeof(T) == 4 ? 0x1p-33 : 0x1p-32);
    } else {
      const bool is_upper = bits > 0x80000000;
      const T tail = T(is_upper ? ~bits : bits) * T(0x1p-32) + T(0x1p-33);
      return T(is_upper ? kRootOf2 : -kRootOf2) * inverse_erfc(2 * tail);
    }
  }

 private:
  template <class T>
  WARPSIM_ANYWHERE static T inverse_erfc(T value) {
#ifdef __CUDA_ARCH__
    return erfcinv(value);
#else
    // Newton's method on the logarithm, which is concave, from above the root.
    double x = sqrt(-log(double{value}));
    for (int i = 0; i < 6; ++i) x += log(erfc(x) / value) * erfc(x) * exp(x * x) / M_2_SQRTPI;
    return static_cast<T>(x);
#endif
  }
};

}  // namespace warpsim::libraries
