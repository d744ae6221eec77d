// Making the tensor maps through which TMA copies.
#include <algorithm>

#include "frontend/driver/call.hpp"
#include "frontend/runtime/context.hpp"
#include "sim/emulator/tensor_map.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/bits.hpp"

using namespace warpsim;
using namespace warpsim::driver;
using emulator::TensorMap;

namespace {

std::span<std::byte, TensorMap::kBytes> bytes_of(CUtensorMap* map) {
  require(map != nullptr && to_address(map) % TensorMap::kAlignment == 0);
  return std::as_writable_bytes(std::span<CUtensorMap, 1>(map, 1));
}

void set_format(TensorMap& map, CUtensorMapDataType type) {
  using enum TensorMap::Format;
  constexpr std::array kFormats{kU8,  kU16, kU32,  kS32,        kU64, kS64,       kF16,
                                kF32, kF64, kBf16, kF32Flushed, kF32, kF32Flushed};
  require(static_cast<unsigned>(type) < kFormats.size());
  map.format = kFormats[type];
  map.rounds_to_tf32 = type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
}

/// What tiled maps and those for im2col have in common, within the limits that cuda.h states.
TensorMap describe_tensor(CUtensorMapDataType type, unsigned rank, void* address, const cuuint64_t* sizes,
                          const cuuint64_t* strides, const cuuint32_t* steps, unsigned interleave,
                          unsigned swizzle, unsigned promotion, unsigned fill) {
  constexpr unsigned kMaxStep = 8;
  require(isa::architecture(runtime::context().gpu.architecture).has_tma, cudaErrorNotSupported);
  TensorMap map{.address = to_address(address),
                .fills_with_nan = fill != 0,
                .rank = rank,
                .interleave = interleave,
                .swizzle = swizzle,
                .l2_promotion = promotion};
  set_format(map, type);
  const unsigned alignment = interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
  require(rank >= (interleave == 0 ? 1 : 3) && rank <= TensorMap::kMaxRank && map.address % alignment == 0);
  require(interleave <= CU_TENSOR_MAP_INTERLEAVE_32B && swizzle <= CU_TENSOR_MAP_SWIZZLE_128B &&
          promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  require(fill == 0 || (fill == 1 && map.format >= TensorMap::kF16));
  require(sizes != nullptr && steps != nullptr && (strides != nullptr || rank == 1));
  for (unsigned i = 0; i < rank; ++i) {
    require(sizes[i] != 0 && sizes[i] <= bit(32) && steps[i] != 0 && steps[i] <= kMaxStep);
    map.sizes[i] = sizes[i];
    map.steps[i] = steps[i];
    if (i == 0) continue;
    require(strides[i - 1] % alignment == 0 && strides[i - 1] < bit(40));
    map.strides[i - 1] = strides[i - 1];
  }
  return map;
}

void set_box(TensorMap& map, std::span<const cuuint32_t> box) {
  constexpr unsigned kMaxSide = 256;
  require(std::ranges::all_of(box, [](unsigned side) { return side != 0 && side <= kMaxSide; }));
  std::ranges::copy(box, map.box.begin());
  const unsigned row_bytes = box[0] * map.element_bytes();
  require(map.interleave != 0 ||
          (row_bytes % 16 == 0 && (map.swizzle == 0 || row_bytes <= map.swizzle_bytes())));
}

std::uint32_t pack_corner(const TensorMap& map, const int* offsets) {
  const unsigned bits = map.pixel_bits();
  std::uint32_t packed = 0;
  for (unsigned i = 0; i < map.rank - 2; ++i) {
    require(offsets[i] >= -(1 << (bits - 1)) && offsets[i] < 1 << (bits - 1));
    packed |= (offsets[i] & (bit(bits) - 1)) << i * bits;
  }
  return packed;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  return driver_call(Needs::Nothing, [&] {
    TensorMap map =
        describe_tensor(type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill);
    set_box(map, {&deref(box), rank});
    map.write(bytes_of(result));
  });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                 void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                 const int* lower, const int* upper, cuuint32_t channels, cuuint32_t pixels,
                                 const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                 CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                 CUtensorMapFloatOOBfill fill) {
  return driver_call(Needs::Nothing, [&] {
    constexpr unsigned kMaxPixels = 1024;
    TensorMap map =
        describe_tensor(type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill);
    require(rank >= 3 && pixels != 0 && pixels <= kMaxPixels);
    set_box(map, {&channels, 1});
    map.is_im2col = true;
    map.pixels = pixels;
    map.lower_corner = pack_corner(map, &deref(lower));
    map.upper_corner = pack_corner(map, &deref(upper));
    // The driver works out each side of the bounding box in 32 bits.
    for (unsigned i = 0; i < rank - 2; ++i)
      require(static_cast<std::int32_t>(sizes[i + 1] + upper[i] - lower[i]) > 0);
    map.write(bytes_of(result));
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* result, void* address) {
  return driver_call(Needs::Nothing, [&] {
    TensorMap map = TensorMap::read(bytes_of(result));
    map.address = to_address(address);
    require(map.address % 16 == 0);
    map.write(bytes_of(result));
  });
}
