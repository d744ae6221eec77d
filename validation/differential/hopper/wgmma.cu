// wgmma in every shape, type and layout, on shared memory that ordinary stores have filled. The numbers are
// small and whole, so that no adder rounds them.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cstring>

#include "../../kernels/warpgroup.cuh"
#include "verdict.cuh"
#include "wgmma_form.cuh"

constexpr int kBytes = 44 << 10, kStartOfB = 10 << 10;

struct Inputs {
  std::uint8_t shared[kBytes];
  uint4 fragments[kWarpgroup];
  unsigned metadata[kWarpgroup];
};

using Kernel = void (*)(const Inputs*, std::uint64_t, std::uint64_t, bool, unsigned*);

template <class Product>
__global__ void multiply(const Inputs* in, std::uint64_t a, std::uint64_t b, bool adds, unsigned* sums) {
  auto& shared = dynamic_shared<uint4[kBytes / 16]>();
#pragma unroll 1
  for (int i = threadIdx.x; i < kBytes / 16; i += kWarpgroup)
    shared[i] = reinterpret_cast<const uint4*>(in->shared)[i];
  fence_async();
  __syncthreads();
  const unsigned start = shared_address(shared) / 16;
  Product::prepare(a + start, b + start, in->fragments[threadIdx.x], in->metadata[threadIdx.x], adds,
                   sums + threadIdx.x);
  begin_products();
  Product::start();
  commit_products();
  wait_for_products<0>();
  Product::store(sums + threadIdx.x);
}

unsigned encode(Type type, int number) {
  const float real = number;
  unsigned bits = number;
  if (type == tf32 || type == f32) std::memcpy(&bits, &real, sizeof bits);
  if (type == f16) return __half_as_ushort(real);
  if (type == bf16) return __bfloat16_as_ushort(real);
  if (type == e4m3 || type == e5m2)
    return __nv_cvt_float_to_fp8(real, __NV_NOSAT, type == e4m3 ? __NV_E4M3 : __NV_E5M2);
  return bits;
}

void put(void* memory, unsigned first_bit, int bits, unsigned value) {
  auto* bytes = static_cast<std::uint8_t*>(memory);
  for (int i = 0; i < bits; ++i) bytes[(first_bit + i) / 8] |= (value >> i & 1) << (first_bit + i) % 8;
}

/// One of the manual's canonical layouts. Gaps in the strides show a mix-up of the two.
struct Layout {
  unsigned start, span;
  bool transposed;
  unsigned skipped;  // bytes along k, within the swizzle's span

  unsigned leading() const { return span == 16 ? 144 : 32 * span; }
  unsigned stride() const { return span == 16 ? 592 : transposed ? 8 * span : 1024; }

  std::uint64_t descriptor() const {
    const std::uint64_t mode = span == 16 ? 0 : span == 128 ? 1 : span == 64 ? 2 : 3;
    const std::uint64_t first = span == 16 || transposed ? leading() : 16;
    return mode << 62 | std::uint64_t{start / 128 % 8} << 49 | std::uint64_t{stride()} / 16 << 32 |
           first / 16 << 16 | (start + skipped) / 16;
  }

  /// `line` is a row of A or a column of B.
  unsigned first_bit(unsigned line, unsigned k, unsigned bits) const {
    const unsigned byte = k * bits / 8 + skipped;
    unsigned offset = line % 8 * span + line / 8 * stride() + byte % span + byte / span * leading();
    if (transposed && span == 16)
      offset = line % 8 * 2 + line / 8 * stride() + k % 8 * 16 + k / 8 * leading();
    if (transposed && span != 16)
      offset = line * 2 % span + line * 2 / span * leading() + k % 8 * span + k / 8 * stride();
    return 8 * (start + swizzle(offset, span)) + k * bits % 8;
  }
};

class Trial {
 public:
  Trial(const Form& form, unsigned span, unsigned shift)
      : form_(form),
        bits_(bits_in(form.a)),
        a_layout_{shift, span, form.has(kTransposeA), span == 128 && !form.has(kTransposeA) ? 96u : 0},
        b_layout_{kStartOfB + shift, span, form.has(kTransposeB),
                  span == 128 && !form.has(kTransposeB) ? 64u : 0} {}

  void run(Kernel kernel, bool adds) {
    const std::vector<int> a = make_a(), b = make_b();
    std::vector<unsigned> before(form_.sum_registers() * kWarpgroup), after = before;
    const int sum_bits = bits_in(form_.d), sign = form_.has(kNegateA) == form_.has(kNegateB) ? 1 : -1;
    for (int row = 0; row < 64; ++row) {
      for (int column = 0; column < form_.n; ++column) {
        const int old = form_.d == s32 ? INT32_MAX - random_.below(9999) : 600 + random_.below(99);
        std::int64_t sum = adds ? old : 0;
        for (int k = 0; k < form_.k(); ++k) sum += sign * a[row * form_.k() + k] * b[column * form_.k() + k];
        if (form_.has(kSaturate)) sum = std::min<std::int64_t>(sum, INT32_MAX);
        const int thread = row / 16 * 32 + row % 8 * 4 + column % 8 / 2;
        const int bit = (column / 8 * 4 + row % 16 / 8 * 2 + column % 2) * sum_bits;
        put(&before[bit / 32 * kWarpgroup + thread], bit % 32, sum_bits, encode(form_.d, old));
        put(&after[bit / 32 * kWarpgroup + thread], bit % 32, sum_bits, encode(form_.d, sum));
      }
    }
    DeviceArray<Inputs> inputs(inputs_);
    DeviceArray<unsigned> sums(before);
    kernel<<<1, kWarpgroup, kBytes>>>(inputs, a_layout_.descriptor(), b_layout_.descriptor(), adds, sums);
    Text name = form_.name();
    name << ", options " << form_.options << ", span " << int(a_layout_.span) << ", shifted by "
         << int(a_layout_.start);
    compare(name.letters, without_negative_zeros(sums.to_host()), after);
  }

 private:
  std::vector<unsigned> without_negative_zeros(std::vector<unsigned> words) const {
    for (unsigned& word : words) {
      if (form_.d == f16 && (word & 0xffff) == 0x8000) word &= 0xffff0000;
      if (form_.d != s32 && word >> 16 == 0x8000) word &= 0xffff;
    }
    return words;
  }

  int draw(Type type) {
    return type == b1   ? random_.below(2)
           : type == u8 ? random_.below(256)
           : type == s8 ? random_.below(256) - 128
                        : random_.below(7) - 3;
  }

  /// Gives the whole rows, with a sparse A's gaps as zeros.
  std::vector<int> make_a() {
    std::vector<int> dense(64 * form_.k());
    const int in_word = 32 / bits_;
    for (int row = 0; row < 64; ++row) {
      const std::vector<int> places = choose_places(row);
      for (int i = 0; i < int(places.size()); ++i) {
        const unsigned bits = encode(form_.a, dense[row * form_.k() + places[i]] = draw(form_.a));
        const int word = i / in_word, part = word / 4 * 2 + row % 16 / 8;
        if (form_.has(kInRegisters)) {
          put(&inputs_[0].fragments[row / 16 * 32 + row % 8 * 4 + word % 4], 32 * part + i % in_word * bits_,
              bits_, bits);
        } else {
          put(inputs_[0].shared, a_layout_.first_bit(row, i, bits_), bits_, bits);
        }
      }
    }
    return dense;
  }

  /// Where along k a row's stored elements lie. Four bits of metadata describe each chunk of a sparse row.
  std::vector<int> choose_places(int row) {
    std::vector<int> places;
    for (int k = 0; k < form_.k() && !form_.has(kSparse); ++k) places.push_back(k);
    const int width = form_.a == tf32 ? 2 : 4;
    for (int chunk = 0; chunk < form_.k() / width && form_.has(kSparse); ++chunk) {
      const int first = form_.a == tf32 ? 2 * random_.below(2) : random_.below(3);
      const int second = first + 1 + (form_.a == tf32 ? 0 : random_.below(3 - first));
      places.push_back(chunk * width + first * width / 4);
      if (form_.a != tf32) places.push_back(chunk * width + second);
      const int lower = row % 16 / 8;
      const int lane = bits_ == 8 ? chunk / 8 * 2 + lower : chunk / 4 + 2 * form_.has(kOtherLanes);
      put(&inputs_[0].metadata[row / 16 * 32 + row % 8 * 4 + lane],
          bits_ == 8 ? chunk % 8 * 4 : 16 * lower + chunk % 4 * 4, 4, first | second << 2);
    }
    return places;
  }

  std::vector<int> make_b() {
    std::vector<int> columns(form_.n * form_.k());
    for (int i = 0; i < int(columns.size()); ++i) {
      put(inputs_[0].shared, b_layout_.first_bit(i / form_.k(), i % form_.k(), bits_), bits_,
          encode(form_.b, columns[i] = draw(form_.b)));
    }
    return columns;
  }

  Form form_;
  int bits_;
  Layout a_layout_, b_layout_;
  std::vector<Inputs> inputs_{1};
  Random random_;
};

void try_layouts(const Form& form, Kernel kernel) {
  for (const unsigned span : {16, 32, 64, 128}) {
    // The 64 bytes along k of a sparse product's B do not fit this swizzle.
    if (span == 32 && form.has(kSparse) && !form.has(kTransposeB)) continue;
    Trial(form, span, 0).run(kernel, span != 64);
  }
  Trial(form, 128, 384).run(kernel, true);
}

template <int N, Type D, Type A, Type B = A, int Options = 0>
void try_form() {
  try_layouts({N, D, A, B, Options}, multiply<Wgmma<N, D, A, B, Options>>);
}

template <int... i>
void try_widths(std::integer_sequence<int, i...>) {
  (try_form<8 * (i + 1), f32, f16, f16, i % 2 * kTransposeB>(), ...);
}

int main() {
  try_widths(std::make_integer_sequence<int, 32>());
  try_form<24, f16, f16, f16, kTransposeA | kNegateA>();
  try_form<24, f32, f16, f16, kInRegisters | kNegateA | kNegateB>();
  try_form<80, f32, bf16, bf16, kTransposeA | kTransposeB | kNegateB>();
  try_form<16, f32, bf16, bf16, kInRegisters>();
  try_form<24, f32, tf32>();
  try_form<16, f32, tf32, tf32, kInRegisters | kNegateA>();
  try_form<24, f32, e4m3>();
  try_form<16, f16, e5m2, e4m3, kNegateB>();
  try_form<16, f32, e4m3, e5m2, kInRegisters>();
  try_form<24, s32, s8>();
  try_form<48, s32, u8, s8, kSaturate>();
  try_form<16, s32, s8, u8, kInRegisters>();
  try_form<24, s32, b1>();
  try_form<16, s32, b1, b1, kInRegisters>();
  try_form<24, f32, f16, f16, kSparse>();
  try_form<16, f16, f16, f16, kSparse | kOtherLanes | kInRegisters>();
  try_form<80, f32, bf16, bf16, kSparse | kTransposeA | kTransposeB>();
  try_form<16, f32, tf32, tf32, kSparse>();
  try_form<16, f32, tf32, tf32, kSparse | kOtherLanes | kInRegisters>();
  try_form<16, f32, e4m3, e5m2, kSparse>();
  try_form<16, s32, u8, s8, kSparse | kInRegisters>();
  return verdict();
}
