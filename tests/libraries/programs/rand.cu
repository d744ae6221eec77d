// Prints digests and samples of cuRAND's sequences, and its statuses. It runs on a GPU too.
// Usage: rand GROUP...
#include <curand.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

struct Generator {
  Generator(curandRngType_t type, bool is_on_host, curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT)
      : name(std::to_string(type) + (is_on_host ? " host " : " device ") + std::to_string(ordering)),
        is_on_host(is_on_host) {
    (is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&handle, type);
    curandSetGeneratorOrdering(handle, ordering);
  }
  ~Generator() { curandDestroyGenerator(handle); }

  /// Numbers that pass through a logarithm or a sine differ in their last bits, so they get no digest.
  template <class T, class... Shape>
  void show(const char* what, curandStatus_t (*generate)(curandGenerator_t, T*, std::size_t, Shape...),
            std::size_t count, Shape... shape) {
    std::vector<T> numbers(count + 1);
    T* output = numbers.data();
    if (!is_on_host) cudaMalloc(&output, numbers.size() * sizeof(T));
    if (!is_on_host) cudaMemset(output, 0, numbers.size() * sizeof(T));
    const curandStatus_t status = generate(handle, output, count, shape...);
    if (!is_on_host) cudaMemcpy(numbers.data(), output, numbers.size() * sizeof(T), cudaMemcpyDefault);
    std::printf("%s, %zu %s: status %d,", name.c_str(), count, what, status);
    unsigned digest = 0;
    for (std::size_t i = 0; i < numbers.size() * sizeof(T); ++i)
      digest = digest * 31 + reinterpret_cast<const unsigned char*>(numbers.data())[i];
    if (sizeof...(shape) == 0) std::printf(" digest %08x,", digest);
    for (const std::size_t i : {std::size_t{0}, std::size_t{1}, count / 2, count - 1, count})
      std::printf(" %.4g", double(numbers[i]));
    std::puts("");
  }

  const std::string name;
  const bool is_on_host;
  curandGenerator_t handle;
};

constexpr curandRngType_t kTypes[]{CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A,
                                   CURAND_RNG_PSEUDO_PHILOX4_32_10};

/// Each call goes on from the last, and the long ones go round all the streams.
void sequences(curandRngType_t type, bool is_on_host) {
  Generator generator(type, is_on_host);
  generator.show("bits", curandGenerate, 5);
  curandSetPseudoRandomGeneratorSeed(generator.handle, 0x123456789abcdef);
  generator.show("bits", curandGenerate, 300001);
  generator.show("floats", curandGenerateUniform, 1002);
  generator.show("doubles", curandGenerateUniformDouble, 270003);
  generator.show("normal floats", curandGenerateNormal, 270000, 1.f, 2.f);
  generator.show("normal floats", curandGenerateNormal, 7, 1.f, 2.f);
  generator.show("normal doubles", curandGenerateNormalDouble, 1000, -1., 3.);
  generator.show("log-normal floats", curandGenerateLogNormal, 1000, 1.f, 0.5f);
  generator.show("log-normal doubles", curandGenerateLogNormalDouble, 1000, 0., 1.);
  generator.show("bits", curandGenerate, 300000);
  std::printf("offset: status %d\n", curandSetGeneratorOffset(generator.handle, 987654321987));
  generator.show("doubles", curandGenerateUniformDouble, 270003);
  curandSetPseudoRandomGeneratorSeed(generator.handle, 7);
  generator.show("normal floats", curandGenerateNormal, 10, 0.f, 1.f);
  curandGenerateSeeds(generator.handle);
  generator.show("bits", curandGenerate, 10);
  Generator(type, is_on_host, CURAND_ORDERING_PSEUDO_LEGACY).show("bits", curandGenerate, 300000);
  Generator(type, is_on_host, CURAND_ORDERING_PSEUDO_BEST).show("bits", curandGenerate, 300000);
}

void statuses() {
  curandGenerator_t handle;
  std::printf("unknown type: %d\n", curandCreateGenerator(&handle, curandRngType_t(5)));
  std::printf("no generator: %d\n", curandGenerate(nullptr, nullptr, 1));
  for (const curandRngType_t type :
       {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32}) {
    for (const bool is_on_host : {false, true}) {
      const Generator generator(type, is_on_host);
      std::printf("%s: seed %d, dimensions %d, orderings", generator.name.c_str(),
                  curandSetPseudoRandomGeneratorSeed(generator.handle, 1),
                  curandSetQuasiRandomGeneratorDimensions(generator.handle, 2));
      for (const int ordering : {100, 101, 102, 103, 104, 201, 7})
        std::printf(" %d", curandSetGeneratorOrdering(generator.handle, curandOrdering_t(ordering)));
      std::puts("");
    }
  }
}

int main(int argc, char** argv) {
  setlinebuf(stdout);
  for (int i = 1; i < argc; ++i) {
    const std::string group = argv[i];
    std::printf("[%s]\n", argv[i]);
    if (group == "first")
      Generator(CURAND_RNG_PSEUDO_DEFAULT, false).show("floats", curandGenerateUniform, 10000);
    if (group == "statuses") statuses();
    for (const curandRngType_t type : kTypes) {
      if (group == "host" || group == "device") sequences(type, group == "host");
    }
    for (const bool is_on_host : {true, false}) {
      if (group == "twister") sequences(CURAND_RNG_PSEUDO_MTGP32, is_on_host);
    }
  }
}
