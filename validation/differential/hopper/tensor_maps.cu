// Prints the 32 words that the driver writes for each of a seeded spread of tensor maps, or its error. Some
// arguments lie just outside the documented limits. No map is used, so the addresses are made up.
#include <cstring>

#include "../../kernels/hopper.cuh"

constexpr int kCases = 400, kMaxRank = 5;
constexpr unsigned kElementBytes[]{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

Random chance;

bool rarely() { return chance.below(100) == 0; }

/// From 1 to 2^bits, with small numbers as likely as large ones.
std::uint64_t up_to(int bits) {
  const std::uint64_t high = chance.bits(), low = chance.bits();
  return 1 + ((high << 32 | low) >> (63 - chance.below(bits)));
}

template <class T>
void print(const char* name, const T* values, int count) {
  for (int i = 0; i < count; ++i) std::printf("%s%lld", i == 0 ? name : ",", (long long)values[i]);
}

void print_case(bool is_im2col) {
  const auto type = CUtensorMapDataType(chance.below(std::size(kElementBytes)));
  const int rank = is_im2col ? 3 + chance.below(3) : 1 + chance.below(kMaxRank);
  const auto interleave = CUtensorMapInterleave(rank >= 3 && chance.below(6) == 0 ? 1 + chance.below(2) : 0);
  const auto swizzle = CUtensorMapSwizzle(interleave == 2 && chance.below(4) != 0 ? 1 : chance.below(4));
  const auto promotion = CUtensorMapL2promotion(chance.below(4));
  const auto fill =
      CUtensorMapFloatOOBfill(type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? chance.below(2) : rarely());
  const unsigned element = kElementBytes[type], unit = interleave == 2 ? 32 : 16;
  const std::uint64_t place = up_to(42) * unit;
  void* address = reinterpret_cast<void*>(place + (rarely() ? 8 : 0));

  const int size_bits = chance.below(2) == 0 ? 32 : 2 + 18 / rank;
  const bool has_steps = chance.below(3) == 0;
  cuuint64_t sizes[kMaxRank], strides[kMaxRank];
  cuuint32_t box[kMaxRank], steps[kMaxRank];
  for (int i = 0; i < rank; ++i) {
    sizes[i] = up_to(size_bits);
    strides[i] = up_to(size_bits + 2) * unit;
    box[i] = up_to(rank == 2 ? 8 : 12 / rank);
    steps[i] = has_steps ? 1 + chance.below(8) : 1;
  }
  box[0] = (1 + chance.below(swizzle == 0 ? 16 : 1 << swizzle)) * 16 / element;
  if (rarely()) ++box[0];
  if (rarely()) box[rank - 1] = 256 + chance.below(2);
  if (rarely()) steps[rank - 1] = 9;
  if (rarely()) strides[0] += 8;

  std::printf("%s type=%d interleave=%d swizzle=%d promotion=%d fill=%d address=%p",
              is_im2col ? "im2col" : "tiled", type, interleave, swizzle, promotion, fill, address);
  print(" sizes=", sizes, rank);
  print(" strides=", strides, rank - 1);
  print(" steps=", steps, rank);
  print(" box=", box, is_im2col ? 1 : rank);
  CUtensorMap map;
  CUresult result;
  if (is_im2col) {
    int lower[kMaxRank], upper[kMaxRank];
    for (int i = 0; i < rank - 2; ++i) {
      lower[i] = 1 - int(up_to(16 / (rank - 2) - 1));
      upper[i] = int(up_to(16 / (rank - 2) - 1)) - 3;
    }
    const unsigned pixels = up_to(10);
    print(" pixels=", &pixels, 1);
    print(" lower=", lower, rank - 2);
    print(" upper=", upper, rank - 2);
    result = cuTensorMapEncodeIm2col(&map, type, rank, address, sizes, strides, lower, upper, box[0], pixels,
                                     steps, interleave, swizzle, promotion, fill);
  } else {
    result = cuTensorMapEncodeTiled(&map, type, rank, address, sizes, strides, box, steps, interleave,
                                    swizzle, promotion, fill);
  }
  if (result != CUDA_SUCCESS) return void(std::printf(" : error %d\n", result));
  unsigned words[sizeof map / 4];
  std::memcpy(words, &map, sizeof map);
  std::printf(" :");
  for (const unsigned word : words) std::printf(" %x", word);
  std::printf("\n");
}

/// Starts the driver, and gives a tracer something to trace.
__global__ void empty() {}

int main() {
  empty<<<1, 1>>>();
  for (int i = 0; i < kCases; ++i) print_case(i % 3 == 2);
}
