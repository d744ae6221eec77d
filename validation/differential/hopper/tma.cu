// Tensor copies in every rank, swizzle and mode. Ordinary loads read shared memory back after a copy to it,
// and ordinary stores fill it before a copy from it.
#include <algorithm>
#include <cstring>
#include <functional>

#include <cuda_fp16.h>

#include "verdict.cuh"

using Bytes = std::vector<std::uint8_t>;

constexpr int kSharedBytes = 32 << 10;

enum Action {
  kLoad,
  kLoadPixels,
  kLoadWithOwnMap,
  kStore,
  kStorePixels,
  kAdd,
  kMin,
  kMax,
  kInc,
  kDec,
  kAnd,
  kOr,
  kXor
};

/// One copy, and all that its map says.
struct Copy {
  Action action = kLoad;
  int rank = 2;
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  int element = 4, span = 16;
  int sizes[5]{40, 13, 5, 4, 3}, box[5]{8, 9, 2, 3, 2}, steps[5]{1, 1, 1, 1, 1};
  int at[5]{4, 2, 1, 1, 1};
  int tile = 0;  // its offset in shared memory
  bool fills_with_nan = false;
  int pixels = 0, lower[3]{}, upper[3]{};
  std::uint16_t offsets[3]{};

  bool is_im2col() const { return action == kLoadPixels || action == kStorePixels; }
  /// With a gap after each row, plane and so on.
  __host__ __device__ std::uint64_t stride(int dimension) const {
    std::uint64_t bytes = element;
    for (int i = 0; i < dimension; ++i) bytes = (bytes * sizes[i] + 31) / 16 * 16;
    return bytes;
  }
};

struct Shared {
  std::uint8_t bytes[kSharedBytes];
  Mbarrier barrier;
};

// %0 is the tile, %1 the map, %2 the mbarrier, %3 to %7 the coordinates and %8 to %10 the offsets of im2col.
#define TMA(text)                                                                                       \
  asm volatile(text ";" ::"r"(shared_address(shared.bytes + copy.tile)), "l"(map),                      \
               "r"(shared_address(&shared.barrier)), "r"(copy.at[0]), "r"(copy.at[1]), "r"(copy.at[2]), \
               "r"(copy.at[3]), "r"(copy.at[4]), "h"(copy.offsets[0]), "h"(copy.offsets[1]),            \
               "h"(copy.offsets[2])                                                                     \
               : "memory")
#define LOAD(rank, mode, at, offsets)                                                     \
  TMA("cp.async.bulk.prefetch.tensor." rank ".L2.global" mode " [%1, {" at "}]" offsets); \
  TMA("cp.async.bulk.tensor." rank ".shared::cluster.global" mode                         \
      ".mbarrier::complete_tx::bytes [%0], [%1, {" at "}], [%2]" offsets)
#define STORE(rank, mode, at) \
  TMA("cp.async.bulk.tensor." rank ".global.shared::cta" mode ".bulk_group [%1, {" at "}], [%0]")
#define REDUCE(update) \
  TMA("cp.reduce.async.bulk.tensor.2d.global.shared::cta." update ".bulk_group [%1, {%3, %4}], [%0]")

__device__ void start_copy(const Copy& copy, const CUtensorMap* map, Shared& shared) {
  switch (10 * (copy.action == kLoadWithOwnMap ? kLoad : copy.action) + copy.rank) {
    case 10 * kLoad + 1: LOAD("1d", "", "%3", ""); break;
    case 10 * kLoad + 2: LOAD("2d", "", "%3, %4", ""); break;
    case 10 * kLoad + 3: LOAD("3d", "", "%3, %4, %5", ""); break;
    case 10 * kLoad + 4: LOAD("4d", "", "%3, %4, %5, %6", ""); break;
    case 10 * kLoad + 5: LOAD("5d", "", "%3, %4, %5, %6, %7", ""); break;
    case 10 * kLoadPixels + 3: LOAD("3d", ".im2col", "%3, %4, %5", ", {%8}"); break;
    case 10 * kLoadPixels + 4: LOAD("4d", ".im2col", "%3, %4, %5, %6", ", {%8, %9}"); break;
    case 10 * kLoadPixels + 5: LOAD("5d", ".im2col", "%3, %4, %5, %6, %7", ", {%8, %9, %10}"); break;
    case 10 * kStore + 1: STORE("1d", "", "%3"); break;
    case 10 * kStore + 2: STORE("2d", "", "%3, %4"); break;
    case 10 * kStore + 3: STORE("3d", "", "%3, %4, %5"); break;
    case 10 * kStore + 4: STORE("4d", "", "%3, %4, %5, %6"); break;
    case 10 * kStore + 5: STORE("5d", "", "%3, %4, %5, %6, %7"); break;
    case 10 * kStorePixels + 4: STORE("4d", ".im2col_no_offs", "%3, %4, %5, %6"); break;
    case 10 * kAdd + 2: REDUCE("add"); break;
    case 10 * kMin + 2: REDUCE("min"); break;
    case 10 * kMax + 2: REDUCE("max"); break;
    case 10 * kInc + 2: REDUCE("inc"); break;
    case 10 * kDec + 2: REDUCE("dec"); break;
    case 10 * kAnd + 2: REDUCE("and"); break;
    case 10 * kOr + 2: REDUCE("or"); break;
    case 10 * kXor + 2: REDUCE("xor"); break;
    default: __trap();
  }
}

#define REPLACE(field, operands, ...) \
  asm volatile("tensormap.replace.tile." field " [%0], " operands ";" ::"l"(map), __VA_ARGS__ : "memory")

template <int dimension>
__device__ void describe_dimension(CUtensorMap* map, const Copy& copy) {
  REPLACE("global_dim.global.b1024.b32", "%1, %2", "n"(dimension), "r"(copy.sizes[dimension]));
  REPLACE("box_dim.global.b1024.b32", "%1, %2", "n"(dimension), "r"(copy.box[dimension]));
  REPLACE("element_stride.global.b1024.b32", "%1, %2", "n"(dimension), "r"(copy.steps[dimension]));
  if constexpr (dimension > 0) {
    REPLACE("global_stride.global.b1024.b64", "%1, %2", "n"(dimension - 1), "l"(copy.stride(dimension)));
    describe_dimension<dimension - 1>(map, copy);
  }
}

/// From zeros, so the map is the compiler's idea of one and owes nothing to the driver.
__global__ void build_map(CUtensorMap* map, Copy copy, void* tensor) {
  *map = {};
  REPLACE("global_address.global.b1024.b64", "%1", "l"(tensor));
  REPLACE("rank.global.b1024.b32", "%1", "r"(copy.rank - 1));
  REPLACE("elemtype.global.b1024.b32", "%1", "n"(6));
  REPLACE("swizzle_mode.global.b1024.b32", "%1", "n"(2));
  describe_dimension<4>(map, copy);
  asm volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
}

__global__ void run_copy(const CUtensorMap* map, Copy copy, unsigned bytes, uint4* image) {
  Shared& shared = dynamic_shared<Shared>();
  auto* pieces = reinterpret_cast<uint4*>(shared.bytes);
  for (int i = threadIdx.x; i < kSharedBytes / 16; i += blockDim.x) pieces[i] = image[i];
  if (threadIdx.x == 0) shared.barrier.init(1);
  fence_async();
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128; prefetch.tensormap [%0];" ::"l"(map)
                 : "memory");
    shared.barrier.arrive_expecting(copy.action < kStore ? bytes : 0);
    start_copy(copy, map, shared);
    commit_stores<0>();
  }
  shared.barrier.wait(0);
  for (int i = threadIdx.x; i < kSharedBytes / 16; i += blockDim.x) image[i] = pieces[i];
}

CUtensorMap make_map(const Copy& copy, void* tensor) {
  cuuint64_t sizes[5], strides[5];
  cuuint32_t box[5], steps[5];
  for (int i = 0; i < 5; ++i)
    sizes[i] = copy.sizes[i], strides[i] = copy.stride(i + 1), box[i] = copy.box[i], steps[i] = copy.steps[i];
  const auto swizzle = CUtensorMapSwizzle(std::log2(copy.span / 16));
  const auto fill = CUtensorMapFloatOOBfill(copy.fills_with_nan);
  CUtensorMap map;
  const CUresult result =
      copy.is_im2col()
          ? cuTensorMapEncodeIm2col(&map, copy.type, copy.rank, tensor, sizes, strides, copy.lower,
                                    copy.upper, box[0], copy.pixels, steps, {}, swizzle, {}, fill)
          : cuTensorMapEncodeTiled(&map, copy.type, copy.rank, tensor, sizes, strides, box, steps, {},
                                   swizzle, {}, fill);
  require(result == CUDA_SUCCESS, "cannot make a tensor map");
  return map;
}

using Position = std::vector<int>;

/// Of the first element of each row of the tile.
std::vector<Position> rows_of(const Copy& copy) {
  std::vector<Position> rows;
  Position at(copy.at, copy.at + copy.rank);
  bool started = !copy.is_im2col();
  // Im2col goes through the whole of each image's bounding box, from the copy's coordinates on.
  const std::function<void(int)> walk = [&](int dimension) {
    if (dimension == 0) {
      started |= std::equal(at.begin(), at.end(), copy.at);
      if (started) rows.push_back(at);
      return;
    }
    const bool in_image = copy.is_im2col() && dimension < copy.rank - 1;
    const int first = in_image ? copy.lower[dimension - 1] : copy.at[dimension];
    const int end = in_image ? copy.sizes[dimension] + copy.upper[dimension - 1]
                             : first + (copy.is_im2col() ? copy.pixels : copy.box[dimension]);
    for (at[dimension] = first; at[dimension] < end; at[dimension] += copy.steps[dimension])
      walk(dimension - 1);
  };
  walk(copy.rank - 1);
  if (copy.is_im2col()) rows.resize(copy.pixels);
  for (Position& row : rows) {
    for (int i = 1; i < copy.rank - 1; ++i) row[i] += copy.offsets[i - 1];
  }
  return rows;
}

template <class T>
void reduce(Action action, std::uint8_t* target, const std::uint8_t* source) {
  T old, operand;
  std::memcpy(&old, target, sizeof old);
  std::memcpy(&operand, source, sizeof operand);
  if (action == kMin || action == kMax) old = (old < operand) == (action == kMin) ? old : operand;
  if (action == kAdd) old = old + operand;
  if constexpr (std::is_unsigned_v<T>) {
    if (action == kInc) old = old >= operand ? 0 : old + 1;
    if (action == kDec) old = old == 0 || old > operand ? operand : old - 1;
    if (action >= kAnd) old = action == kAnd ? old & operand : action == kOr ? old | operand : old ^ operand;
  }
  std::memcpy(target, &old, sizeof old);
}

void load_element(const Copy& copy, std::uint8_t* target, const std::uint8_t* source) {
  std::memcpy(target, source, copy.element);
  if (copy.type < CU_TENSOR_MAP_DATA_TYPE_TFLOAT32) return;
  float& value = *reinterpret_cast<float*>(target);
  const int exponent = std::ilogb(value) - 10;
  value = std::ldexp(std::nearbyint(std::ldexp(value, -exponent)), exponent);
}

void store_element(const Copy& copy, std::uint8_t* target, const std::uint8_t* source) {
  if (copy.action < kAdd)
    std::memcpy(target, source, copy.element);
  else if (copy.type == CU_TENSOR_MAP_DATA_TYPE_INT32)
    reduce<int>(copy.action, target, source);
  else if (copy.type == CU_TENSOR_MAP_DATA_TYPE_UINT64)
    reduce<std::uint64_t>(copy.action, target, source);
  else if (copy.type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32)
    reduce<float>(copy.action, target, source);
  else if (copy.type == CU_TENSOR_MAP_DATA_TYPE_FLOAT16)
    reduce<half>(copy.action, target, source);
  else
    reduce<unsigned>(copy.action, target, source);
}

void try_copy(const std::string& name, const Copy& copy) {
  Random random;
  const bool has_floats = copy.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  const auto draw = [&](std::size_t size) {
    Bytes bytes = random.integers<std::uint8_t>(size, 0, 255);
    for (std::size_t i = 1; i < size && has_floats; i += 2)
      bytes[i] = (bytes[i] & 0x83) | 0x40;  // all finite and normal
    // Halfway between two numbers of TF32.
    for (std::size_t i = 0; i + 1 < size && copy.type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32; i += 8)
      bytes[i] = 0, bytes[i + 1] = 0x10 | bytes[i + 1] << 5;
    return bytes;
  };
  Bytes tensor = draw(copy.stride(copy.rank)), shared = draw(kSharedBytes);
  DeviceArray<std::uint8_t> device_tensor(tensor), image(shared);
  DeviceArray<CUtensorMap> map(std::vector{make_map(copy, device_tensor)});
  if (copy.action == kLoadWithOwnMap) build_map<<<1, 1>>>(map, copy, device_tensor);
  const std::vector<Position> rows = rows_of(copy);
  run_copy<<<1, 128, sizeof(Shared)>>>(map, copy, rows.size() * copy.box[0] * copy.element,
                                       image.as<uint4>());

  for (std::size_t row = 0; row < rows.size(); ++row) {
    Position at = rows[row];
    for (int column = 0; column < copy.box[0]; ++column, ++at[0]) {
      const unsigned place =
          swizzle(copy.tile + row * std::max(copy.box[0] * copy.element, copy.span) + column * copy.element,
                  copy.span);
      std::int64_t offset = 0;
      bool is_inside = true;
      for (int i = 0; i < copy.rank; ++i)
        offset += at[i] * copy.stride(i), is_inside &= at[i] >= 0 && at[i] < copy.sizes[i];
      if (copy.action >= kStore) {
        if (is_inside) store_element(copy, &tensor[offset], &shared[place]);
      } else if (is_inside) {
        load_element(copy, &shared[place], &tensor[offset]);
      } else {
        for (int i = 0; i < copy.element; ++i)
          shared[place + i] = !copy.fills_with_nan ? 0 : i % 2 == 0 ? 0xf7 : 0x7f;
      }
    }
  }
  const std::string title = name + ", action " + std::to_string(copy.action) + ", rank " +
                            std::to_string(copy.rank) + ", type " + std::to_string(copy.type) + ", span " +
                            std::to_string(copy.span);
  compare(title + ", shared memory", image.to_host(), shared);
  compare(title + ", tensor", device_tensor.to_host(), tensor);
}

void try_tiles(Copy copy) {
  copy.at[0] = 16 / copy.element;
  copy.box[0] = (copy.span == 16 ? 48 : copy.span) / copy.element;
  copy.sizes[0] = 160 / copy.element;
  try_copy("inside", copy);
  copy.tile = 384;
  try_copy("from the middle of the swizzle's pattern", copy);
  copy.tile = 0;
  copy.steps[1] = 2, copy.steps[3] = 3;
  try_copy("in steps", copy);
  copy.steps[1] = copy.steps[3] = 1;
  for (int i = 0; i < 5; ++i) copy.at[i] = copy.sizes[i] - (i == 0 ? 16 / copy.element : 1);
  try_copy("over the far edges", copy);
  if (copy.action != kLoad) return;
  for (int i = 0; i < 5; ++i) copy.at[i] = i == 0 ? -16 / copy.element : -1;
  try_copy("over the near edges", copy);
  copy.at[0] = 0, copy.sizes[0] = 1, copy.box[0] = 16 / copy.element;
  try_copy("with rows shorter than the span, of a tensor one element wide", copy);
}

void try_pixels() {
  for (const int rank : {3, 4, 5}) {
    for (const int span : {16, 128}) {
      Copy copy{kLoadPixels,
                rank,
                CU_TENSOR_MAP_DATA_TYPE_UINT32,
                4,
                span,
                {40, 7, 5, 4, 3},
                {32},
                {1, 1, 1, 1, 1},
                {12, 3, 1, 1, 0}};
      copy.pixels = 100;
      try_copy("im2col", copy);
      if (rank == 4) {
        Copy store = copy;
        store.action = kStorePixels;
        try_copy("im2col", store);
      }
      for (int i = 0; i < rank - 2; ++i)
        copy.lower[i] = -1, copy.upper[i] = -1 - i % 2, copy.offsets[i] = 2 - i, copy.steps[i + 1] = 2;
      try_copy("im2col with padding and strides", copy);
    }
  }
}

int main() {
  for (const Action action : {kLoad, kStore}) {
    for (const int span : {16, 32, 64, 128}) {
      for (int rank = 1; rank <= 5; ++rank)
        try_tiles({action, rank, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, span});
      try_tiles({action, 2, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, span});
      try_tiles({action, 2, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, span});
      try_tiles({action, 2, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8, span});
    }
  }
  for (int action = kAdd; action <= kXor; ++action)
    try_tiles({Action(action), 2, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 64});
  try_tiles({kMin, 2, CU_TENSOR_MAP_DATA_TYPE_INT32, 4, 16});
  try_tiles({kAdd, 2, CU_TENSOR_MAP_DATA_TYPE_UINT64, 8, 16});
  try_tiles({kAdd, 2, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, 128});
  for (const Action action : {kAdd, kMax}) try_tiles({action, 2, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 32});
  try_tiles({kLoadWithOwnMap, 5, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 64});
  for (const auto [type, element] : {std::pair{CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2},
                                     {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2},
                                     {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4},
                                     {CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8},
                                     {CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4}}) {
    Copy with_nans{kLoad, 2, type, element, 32};
    with_nans.fills_with_nan = true;
    try_tiles(with_nans);
  }
  try_pixels();
  return verdict();
}
