// The comparison of emulated memory with a GPU's.
#include <cstring>
#include <numeric>

#include "frontend/capturing/memory_check.hpp"
#include "tests/support/catch.hpp"

namespace warpsim::capturing {
namespace {

Leeway leeway_of(const std::vector<std::string>& instructions) {
  trace::Kernel kernel;
  for (const std::string& sass : instructions) kernel.code.push_back({sass});
  return Leeway(kernel);
}

template <class T>
std::string_view bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
MemoryCheck compare(const Leeway& leeway, const std::vector<T>& gpu, const std::vector<T>& emulated) {
  MemoryCheck check;
  check.add(leeway, 0x1000, bytes(std::vector<T>(gpu.size())), bytes(gpu), bytes(emulated));
  return check;
}

/// From 1 up, in steps of 1/256.
std::vector<float> ramp() {
  std::vector<float> values(256);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1 + static_cast<float>(i) / 256;
  return values;
}

template <class T>
std::vector<T> with(std::vector<T> values, std::size_t index, T value) {
  values[index] = value;
  return values;
}

const std::string kInexact = "MUFU.EX2 R0, R1";

}  // namespace

TEST_CASE("A kernel whose instructions are all exact must match bit for bit") {
  const Leeway exact = leeway_of({"FFMA R0, R1, R2, R3"});
  CHECK(compare(exact, ramp(), ramp()).verdict() == "bit for bit");
  const MemoryCheck check = compare(exact, ramp(), with(ramp(), 128, std::nextafter(1.5F, 2.0F)));
  CHECK(check.wrong_bytes() == 1);
  CHECK(check.first_wrong_address() == 0x1200);
}

TEST_CASE("Others may be off by their format's tolerance") {
  const Leeway leeway = leeway_of({kInexact});
  CHECK(compare(leeway, ramp(), with(ramp(), 192 + 63, ramp().back() * 1.0005F)).verdict() ==
        "within 0.05% as FP32");
  for (const float wrong : {1.505F, 0.0F, -1.5F, NAN, INFINITY})
    CHECK(compare(leeway, ramp(), with(ramp(), 128, wrong)).wrong_bytes() != 0);
}

TEST_CASE("One piece in a hundred may be off by four times as much") {
  const auto wrong_bytes = [](unsigned outliers, float factor) {
    const std::vector<float> gpu(200 * 64, 1);
    std::vector<float> emulated = gpu;
    for (unsigned piece = 0; piece < 200; ++piece) emulated[64 * piece] = piece < outliers ? factor : 1.0005F;
    return compare(leeway_of({kInexact}), gpu, emulated).wrong_bytes();
  };
  CHECK(wrong_bytes(2, 1.003F) == 0);
  CHECK(wrong_bytes(3, 1.003F) != 0);
  CHECK(wrong_bytes(1, 1.005F) != 0);
}

TEST_CASE("A result near zero is judged by its neighbours") {
  const Leeway leeway = leeway_of({kInexact});
  CHECK(compare(leeway, with(ramp(), 3, 1e-6F), with(ramp(), 3, -1e-6F)).wrong_bytes() == 0);
  const std::vector<float> tiny(64, 1e-6F);
  CHECK(compare(leeway, tiny, with(tiny, 3, -1e-6F)).wrong_bytes() != 0);
}

TEST_CASE("So it is where the launch writes over almost the same results") {
  const auto before = with(ramp(), 3, 2e-6F), gpu = with(ramp(), 3, 1e-6F);
  MemoryCheck check;
  check.add(leeway_of({kInexact}), 0, bytes(before), bytes(gpu), bytes(with(gpu, 3, -1e-6F)));
  CHECK(check.wrong_bytes() == 0);
}

TEST_CASE("A narrow format counts only if the code has it") {
  std::vector<std::uint16_t> gpu(128);
  std::iota(gpu.begin(), gpu.end(), 0x3f80);  // 1 and up, as BF16
  const Leeway packs = leeway_of({kInexact, "F2FP.BF16.F32.PACK_AB R0, R1, R2"});
  const auto one_step = with<std::uint16_t>(gpu, 127, gpu[127] - 1);
  CHECK(compare(packs, gpu, one_step).verdict() == "within 0.39% as BF16");
  CHECK(compare(leeway_of({kInexact}), gpu, one_step).wrong_bytes() != 0);
  for (const std::size_t index : {126, 127})
    CHECK(compare(packs, gpu, with<std::uint16_t>(gpu, index, 0)).wrong_bytes() != 0);
}

TEST_CASE("Pairs of narrow values are not taken for one wide value") {
  const std::vector<std::uint16_t> gpu(128, 0x3f80);
  const Leeway packs = leeway_of({kInexact, "F2FP.BF16.F32.PACK_AB R0, R1, R2"});
  CHECK(compare(packs, gpu, with<std::uint16_t>(gpu, 0, 0x4000)).wrong_bytes() != 0);
}

TEST_CASE("FP32 sums of rounded exponentials get the narrow format's tolerance") {
  const std::string product = "HMMA.16816.F32.BF16 R0, R4, R8, R0";
  CHECK(leeway_of({kInexact, product}).tolerances.back().bound == 0x1p-6);
  CHECK(leeway_of({product}).tolerances.back().bound == 0x1p-10);
}

TEST_CASE("Integers are not taken for floats that are close") {
  std::vector<std::uint32_t> indices(64);
  std::iota(indices.begin(), indices.end(), 1'000'000);
  CHECK(compare(leeway_of({kInexact}), indices, with(indices, 5, indices[6])).wrong_bytes() != 0);
}

TEST_CASE("Atomics with results and clocks make a kernel depend on timing") {
  CHECK(leeway_of({"ATOMG.E.ADD.STRONG.GPU PT, R0, [R2.64], R4"}).depends_on_timing);
  CHECK(leeway_of({"CS2R R0, SR_CLOCKLO"}).depends_on_timing);
  CHECK(!leeway_of({"REDG.E.ADD.F32.FTZ.RN.STRONG.GPU [R2.64], R4"}).depends_on_timing);
}

}  // namespace warpsim::capturing
