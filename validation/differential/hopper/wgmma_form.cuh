// Any form of wgmma. Inline PTX cannot take a varying number of operands, so the sums are PTX registers of a
// fixed name, and the instruction's text is put together at compile time.
#pragma once

#include <cstdint>
#include <utility>

enum Type { f16, bf16, tf32, e4m3, e5m2, s8, u8, b1, f32, s32 };

enum Option {
  kSparse = 1,
  kOtherLanes = 2,  // hold a sparse A's metadata
  kInRegisters = 4,
  kTransposeA = 8,
  kTransposeB = 16,
  kNegateA = 32,
  kNegateB = 64,
  kSaturate = 128,
};

__host__ __device__ constexpr int bits_in(Type type) {
  return type <= bf16 ? 16 : type == b1 ? 1 : type == tf32 || type >= f32 ? 32 : 8;
}

struct Text {
  char letters[1024]{};
  int size = 0;

  constexpr Text& operator<<(const char* more) {
    while (*more != 0) letters[size++] = *more++;
    return *this;
  }
  constexpr Text& operator<<(int number) {
    if (number >= 10) *this << number / 10;
    letters[size++] = '0' + number % 10;
    return *this;
  }
};

struct Form {
  int n;
  Type d, a, b;
  int options;

  __host__ __device__ constexpr bool has(Option option) const { return (options & option) != 0; }
  __host__ __device__ constexpr int sum_registers() const { return n * bits_in(d) / 64; }
  constexpr int k() const { return (has(kSparse) ? 512 : 256) / bits_in(a); }

  constexpr Text name() const {
    constexpr const char* kNames[]{".f16", ".bf16", ".tf32", ".e4m3", ".e5m2",
                                   ".s8",  ".u8",   ".b1",   ".f32",  ".s32"};
    return Text() << "wgmma.mma_async" << (has(kSparse) ? ".sp" : "") << ".sync.aligned.m64n" << n << "k"
                  << k() << (has(kSaturate) ? ".satfinite" : "") << kNames[d] << kNames[a] << kNames[b]
                  << (a == b1 ? ".and.popc" : "");
  }

  constexpr Text instruction() const {
    Text text = name();
    for (int i = 0; i < sum_registers(); ++i) text << (i == 0 ? " {d" : ",d") << i;
    text << (has(kInRegisters) ? "}, {a0,a1,a2,a3}" : "}, a") << ", b";
    if (has(kSparse)) text << ", metadata, " << has(kOtherLanes);
    text << ", adds";
    if (d != s32) text << (has(kNegateA) ? ", -1" : ", 1") << (has(kNegateB) ? ", -1" : ", 1");
    if (a <= bf16 && !has(kInRegisters)) text << ", " << has(kTransposeA);
    if (a <= bf16) text << ", " << has(kTransposeB);
    return text;
  }
};

template <int N, Type D, Type A, Type B, int Options, class Letters = void>
struct Wgmma
    : Wgmma<N, D, A, B, Options, std::make_index_sequence<Form{N, D, A, B, Options}.instruction().size + 1>> {
};

template <int N, Type D, Type A, Type B, int Options, std::size_t... letter>
struct Wgmma<N, D, A, B, Options, std::index_sequence<letter...>> {
  static constexpr Text kWritten = Form{N, D, A, B, Options}.instruction();
  static constexpr char kText[]{kWritten.letters[letter]...};
  static constexpr int kSums = Form{N, D, A, B, Options}.sum_registers();

  /// Once in a kernel, before the others. Sum `i` of a thread is at `sums[128 * i]`.
  __device__ static void prepare(std::uint64_t a, std::uint64_t b, uint4 fragment, unsigned metadata,
                                 bool adds, const unsigned* sums) {
    asm volatile(
        ".reg .b32 d<128>, a<4>, metadata; .reg .b64 a, b; .reg .pred adds;"
        "mov.b64 a, %0; mov.b64 b, %1; mov.b32 a0, %2; mov.b32 a1, %3; mov.b32 a2, %4; mov.b32 a3, %5;"
        "mov.b32 metadata, %6; setp.ne.b32 adds, %7, 0;" ::"l"(a),
        "l"(b), "r"(fragment.x), "r"(fragment.y), "r"(fragment.z), "r"(fragment.w), "r"(metadata),
        "r"(int(adds)));
    set(sums, std::make_integer_sequence<int, kSums>());
  }
  __device__ static void start() { asm volatile("%0;" ::"C"(kText) : "memory"); }
  __device__ static void store(unsigned* sums) { get(sums, std::make_integer_sequence<int, kSums>()); }

 private:
  template <int... i>
  __device__ static void set(const unsigned* sums, std::integer_sequence<int, i...>) {
    (set_one<i>(sums[128 * i]), ...);
  }
  template <int... i>
  __device__ static void get(unsigned* sums, std::integer_sequence<int, i...>) {
    (get_one<i>(sums[128 * i]), ...);
  }
  template <int i>
  __device__ static void set_one(unsigned sum) {
    asm volatile("mov.b32 d%0, %1;" ::"n"(i), "r"(sum));
  }
  template <int i>
  __device__ static void get_one(unsigned& sum) {
    asm volatile("mov.b32 %0, d%1;" : "=r"(sum) : "n"(i));
  }
};
