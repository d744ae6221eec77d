// cuRAND's host interface.
#include <curand.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "frontend/libraries/launch.hpp"
#include "frontend/libraries/rand/seeding.hpp"
#include "frontend/runtime/substitutes.hpp"

using namespace warpsim::libraries;

struct curandGenerator_st {
  curandRngType_t type;
  bool is_on_host;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  cudaStream_t stream = nullptr;
  Count seed = 0;
  Count offset = 0;  // where a new seeding starts. As in cuRAND, each call adds the turns that it completes

  bool is_seeded = false;
  Count position = 0;  // in turns, or in numbers where a turn can be left half done
  Streams streams;
  std::optional<DeviceMemory> device_streams;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
};

namespace {

template <class Body>
curandStatus_t rand_call(curandGenerator_t generator, Body body) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  try {
    return body(*generator);
  } catch (const RuntimeFailure& failure) {
    return failure.code == cudaErrorMemoryAllocation ? CURAND_STATUS_ALLOCATION_FAILED
                                                     : CURAND_STATUS_LAUNCH_FAILURE;
  }
}

curandStatus_t create_generator(curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  constexpr std::array kPseudo{CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
                               CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10};
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
  if (std::ranges::count(kPseudo, type) == 0 &&
      (type < CURAND_RNG_QUASI_DEFAULT || type > CURAND_RNG_QUASI_SCRAMBLED_SOBOL64))
    return CURAND_STATUS_TYPE_ERROR;
  *generator = new curandGenerator_st{type, is_on_host};
  return CURAND_STATUS_SUCCESS;
}

/// The streams are seeded anew only if the option changes.
template <class Value>
curandStatus_t restart_with(curandGenerator_st& generator, Value& option, Value value) {
  if (std::exchange(option, value) != value) generator.is_seeded = false;
  return CURAND_STATUS_SUCCESS;
}

Streams first_streams(const curandGenerator_st& generator) {
  if (generator.ordering == CURAND_ORDERING_PSEUDO_SEEDED) refuse("cuRAND's CURAND_ORDERING_PSEUDO_SEEDED");
  const bool is_legacy = generator.ordering == CURAND_ORDERING_PSEUDO_LEGACY;
  switch (generator.type) {
    case CURAND_RNG_PSEUDO_XORWOW: return seed_xorwow(generator.seed, generator.offset);
    case CURAND_RNG_PSEUDO_MRG32K3A: return seed_mrg32k3a(generator.seed, generator.offset, is_legacy);
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: return seed_philox(generator.seed, generator.offset);
    case CURAND_RNG_PSEUDO_MTGP32: return seed_mtgp32(generator.seed, is_legacy);
    case CURAND_RNG_PSEUDO_MT19937: refuse("cuRAND's CURAND_RNG_PSEUDO_MT19937");
    default: refuse("one of cuRAND's Sobol generators, CURAND_RNG_QUASI_*");
  }
}

void seed_streams(curandGenerator_st& generator) {
  warpsim_run_untimed(
      [](void* untyped) {
        auto& seeded = *static_cast<curandGenerator_st*>(untyped);
        // Copied into place, since a captured graph may still read from there.
        const Streams first = first_streams(seeded);
        seeded.streams = first;
      },
      &generator);
  const auto bytes =
      std::visit([](const auto& streams) { return std::as_bytes(std::span(streams)); }, generator.streams);
  if (bytes.empty())
    refuse("cuRAND's CURAND_RNG_PSEUDO_MTGP32 under a warpsim that was built without cuRAND's headers");
  if (!generator.is_on_host) {
    constexpr std::size_t kMostBytes = 4 << 20;  // of any generator's streams
    if (!generator.device_streams) generator.device_streams.emplace(kMostBytes);
    check(cudaMemcpyAsync(generator.device_streams->data(), bytes.data(), bytes.size(), cudaMemcpyDefault,
                          generator.stream));
  }
  generator.position = generator.type == CURAND_RNG_PSEUDO_MTGP32 ? 0 : generator.offset;
  generator.is_seeded = true;
}

template <class Engine, Distribution kDistribution, class T>
void draw_on_host(const Draws& draws) {
  constexpr unsigned kWidth = turn_width<Engine>(kDistribution);
  if constexpr (std::is_same_v<Engine, Mtgp32>) {
    for (Count turn = 0; turn < draws.turns(kWidth); ++turn) {
      Mtgp32& engine = static_cast<Mtgp32*>(draws.states)[(draws.first_turn + turn) % draws.streams];
      for (unsigned i = 0; i < kWidth; ++i)
        draws.store<kDistribution>(turn * kWidth + i, engine.draw<kDistribution, T>(i));
      if (draws.completes(turn, kWidth)) engine.start += kWidth;
    }
  } else {
    for (Count turn = 0; turn < std::min<Count>(draws.streams, draws.turns(kWidth)); ++turn)
      run_stream<Engine, kDistribution, T>(draws, turn);
  }
}

void draw_on_device(const curandGenerator_st& generator, const Draws& draws, unsigned width,
                    Distribution distribution, const std::string& number) {
  struct Names {
    const char *type, *word;
  };
  constexpr std::array<Names, 4> kEngines{
      {{"Xorwow", "xorwow"}, {"Mrg32k3a", "mrg32k3a"}, {"Philox", "philox"}, {"Mtgp32", "mtgp32"}}};
  constexpr std::array<Names, 4> kDistributions{
      {{"Bits", "bits"}, {"Uniform", "uniform"}, {"Normal", "normal"}, {"LogNormal", "log_normal"}}};
  const Names &engine = kEngines.at(generator.streams.index()),
              &shape = kDistributions.at(static_cast<int>(distribution));
  const auto busy_streams = static_cast<Index>(std::min<Count>(draws.streams, draws.turns(width)));
  const bool has_blocks = generator.type == CURAND_RNG_PSEUDO_MTGP32;
  const int threads = has_blocks ? Mtgp32::kBatch : 64;
  Kernel("generate.cu", std::string("rand_") + engine.word + '_' + shape.word + '_' + number)
      .define("ENGINE", engine.type)
      .define("DISTRIBUTION", shape.type)
      .define("NUMBER", number)
      .define("THREADS", threads)
      .launch({has_blocks ? busy_streams : divide_up(busy_streams, threads), threads}, generator.stream,
              {&draws});
}

template <Distribution kDistribution, class T>
curandStatus_t draw(curandGenerator_st& generator, T* output, std::size_t count, double mean,
                    double deviation) {
  return std::visit(
      [&]<class Engine>(std::vector<Engine>& streams) {
        constexpr unsigned kWidth = turn_width<Engine>(kDistribution), kUnit = kWidth / Engine::kBatch;
        if (count % kUnit != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
        if (count == 0) return CURAND_STATUS_SUCCESS;
        const Draws draws{.states = generator.is_on_host ? streams.data() : generator.device_streams->data(),
                          .output = output,
                          .first_turn = generator.position / Engine::kBatch,
                          .count = count,
                          .skipped = static_cast<unsigned>(generator.position % Engine::kBatch),
                          .streams = static_cast<unsigned>(streams.size()),
                          .mean = mean,
                          .deviation = deviation};
        if (generator.is_on_host) {
          draw_on_host<Engine, kDistribution, T>(draws);
        } else {
          draw_on_device(generator, draws, kWidth, kDistribution,
                         std::is_integral_v<T> ? "unsigned"
                         : sizeof(T) == 4      ? "float"
                                               : "double");
        }
        generator.position += count / kUnit;
        generator.offset += (draws.skipped + count) / kWidth;
        return CURAND_STATUS_SUCCESS;
      },
      generator.streams);
}

/// On the device, cuRAND's MTGP32 makes a whole round of turns at once, and gives those out even after a new
/// seed.
Count numbers_in_stock(const curandGenerator_st& generator) {
  const auto* const twisters = std::get_if<std::vector<Mtgp32>>(&generator.streams);
  if (twisters == nullptr || generator.is_on_host) return 0;
  const Count round = twisters->size() * Mtgp32::kBatch;
  return (round - generator.position % round) % round;
}

template <Distribution kDistribution, class T>
curandStatus_t generate(curandGenerator_t handle, T* output, std::size_t count, double mean = 0,
                        double deviation = 1) {
  return rand_call(handle, [&](curandGenerator_st& generator) {
    std::size_t old = 0;
    if (!generator.is_seeded) {
      old = std::min<Count>(count, numbers_in_stock(generator));
      if (old > 0) draw<kDistribution>(generator, output, old, mean, deviation);
      if (old < count) seed_streams(generator);
    }
    return draw<kDistribution>(generator, output + old, count - old, mean, deviation);
  });
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create_generator(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create_generator(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t handle) {
  return rand_call(handle, [](curandGenerator_st& generator) {
    delete &generator;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandGetVersion(int* version) {
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[]{CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (static_cast<unsigned>(property) > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
  *value = kParts[property];
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream) {
  return rand_call(handle, [&](curandGenerator_st& generator) {
    generator.stream = stream;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle, unsigned long long seed) {
  return rand_call(handle, [&](curandGenerator_st& generator) {
    return generator.is_quasi() ? CURAND_STATUS_TYPE_ERROR : restart_with(generator, generator.seed, seed);
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset) {
  return rand_call(handle, [&](curandGenerator_st& generator) {
    const bool is_twister =
        generator.type == CURAND_RNG_PSEUDO_MTGP32 || generator.type == CURAND_RNG_PSEUDO_MT19937;
    if (is_twister) return CURAND_STATUS_TYPE_ERROR;
    generator.offset = offset;
    generator.is_seeded = false;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t ordering) {
  return rand_call(handle, [&](curandGenerator_st& generator) {
    const bool is_pseudo =
        ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
        ordering == CURAND_ORDERING_PSEUDO_BEST ||
        (ordering == CURAND_ORDERING_PSEUDO_SEEDED && generator.type == CURAND_RNG_PSEUDO_XORWOW) ||
        // It may give any sequence, by the GPU.
        (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator.is_on_host);
    if (generator.is_quasi() ? ordering != CURAND_ORDERING_QUASI_DEFAULT : !is_pseudo)
      return CURAND_STATUS_OUT_OF_RANGE;
    return restart_with(generator, generator.ordering, ordering);
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t handle, unsigned /*dimensions*/) {
  return rand_call(handle, [](curandGenerator_st& generator) {
    return generator.is_quasi() ? CURAND_STATUS_SUCCESS : CURAND_STATUS_TYPE_ERROR;
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t handle) {
  return rand_call(handle, [](curandGenerator_st& generator) {
    generator.is_seeded = false;
    if (numbers_in_stock(generator) == 0) seed_streams(generator);
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
  return generate<Distribution::Bits>(generator, output, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return generate<Distribution::Uniform>(generator, output, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
  return generate<Distribution::Uniform>(generator, output, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float deviation) {
  return generate<Distribution::Normal>(generator, output, count, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                          double mean, double deviation) {
  return generate<Distribution::Normal>(generator, output, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float deviation) {
  return generate<Distribution::LogNormal>(generator, output, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                             double mean, double deviation) {
  return generate<Distribution::LogNormal>(generator, output, count, mean, deviation);
}
