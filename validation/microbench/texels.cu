// The texture unit's latency, its rates for each format, filter and pattern, and its misses.
#include "../kernels/textures.cuh"
#include "microbench.cuh"

enum Fetch { Index, Point, Bilinear, Volume, Levels, Gather, Pitched, Read, Write };
enum Pattern { Row, Apart, Scattered };

constexpr int kSide = 64;

__device__ int folded(float value) { return __float_as_int(value); }
__device__ int folded(float2 value) { return folded(value.x) | folded(value.y); }
__device__ int folded(float4 value) {
  return folded(value.x) | folded(value.y) | folded(value.z) | folded(value.w);
}

/// All texels are zeros. `x` and `y` hold whole numbers for the kinds that take those.
template <Fetch fetch, class T>
__device__ int fetched(cudaTextureObject_t texture, int x, int y) {
  const float u = __int_as_float(x), v = __int_as_float(y);
  if (fetch == Index) return folded(tex1Dfetch<T>(texture, x));
  if (fetch == Volume) return folded(tex3D<T>(texture, u, v, 1.75f));
  if (fetch == Levels) return folded(tex2DLod<T>(texture, u, v, .5f));
  if (fetch == Gather) return folded(tex2Dgather<float4>(texture, u, v));
  if (fetch == Read) return folded(surf2Dread<T>(texture, x, y, cudaBoundaryModeZero));
  if (fetch != Write) return folded(tex2D<T>(texture, u, v));
  surf2Dwrite(T{}, texture, x, y, cudaBoundaryModeZero);
  return 0;
}

template <Fetch fetch, class T>
__device__ int2 coordinates(int x, int y, int width) {
  if (fetch == Index) return {y * width + x, 0};
  if (fetch == Read || fetch == Write) return {x * int(sizeof(T)), y};
  const float scale = fetch == Levels ? 1.f / width : 1;
  return {folded((x + .75f) * scale), folded((y + .75f) * scale)};
}

/// Each warp has `Depth` fetches in flight, which hit.
template <Fetch fetch, class T, Pattern pattern, int Warps, int Depth>
__global__ void hits(cudaTextureObject_t texture, int steps, int zero, float* sink) {
  const int lane = threadIdx.x % 32;
  int2 at[Depth];
  for (int i = 0; i < Depth; ++i) {
    const unsigned draw = scrambled(threadIdx.x * Depth + i + 1);
    const int x = pattern == Row ? lane : pattern == Apart ? lane * 4 % kSide : draw % kSide;
    at[i] = coordinates<fetch, T>(x, pattern == Scattered ? draw / kSide % kSide : i + zero, kSide);
  }
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    int values[Depth];
    for (int i = 0; i < Depth; ++i) values[i] = fetched<fetch, T>(texture, at[i].x, at[i].y);
    for (int i = 0; i < Depth; ++i) at[i].x |= values[i];
  }
  for (int i = 0; i < Depth; ++i) keep(at[i].x, sink);
}

/// Blocks of 32 x 8 threads go down an image that is in DRAM, over every `Skip`th row.
template <Fetch fetch, class T, int Depth, int Skip, int Blocks>
__global__ void stream(cudaTextureObject_t texture, int width, int rows, float* sink) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  int seen = 0;
#pragma unroll 1
  for (int y = blockIdx.y * rows + threadIdx.y; y < (blockIdx.y + 1) * rows; y += blockDim.y * Depth) {
    int values[Depth];
    for (int i = 0; i < Depth; ++i) {
      const int2 at = coordinates<fetch, T>(x, (y + i * blockDim.y) * Skip, width);
      values[i] = fetched<fetch, T>(texture, at.x | seen, at.y);
    }
    for (int i = 0; i < Depth; ++i) seen |= values[i];
  }
  keep(seen, sink);
}

/// Fetches beside loads from shared memory, which use the same banks.
template <int Loads>
__global__ void beside_shared(cudaTextureObject_t texture, int steps, float* sink) {
  __shared__ int zeros[1024];
  zeros[threadIdx.x] = 0;
  int2 at = coordinates<Bilinear, float>(threadIdx.x % 32, 0, kSide);
  int seen = 0;
#pragma unroll 2
  for (int step = 0; step < steps; ++step) {
    at.x |= fetched<Bilinear, float>(texture, at.x, at.y);
    for (int i = 0; i < Loads; ++i) seen |= static_cast<volatile int*>(zeros)[threadIdx.x];
  }
  keep(at.x | seen, sink);
}

template <Fetch fetch, class T>
cudaTextureObject_t zeros(std::size_t width, std::size_t height) {
  const cudaTextureDesc how =
      sampling(fetch == Index || fetch == Point ? cudaFilterModePoint : cudaFilterModeLinear);
  if (fetch == Index || fetch == Pitched) {
    T* memory = *new DeviceArray<T>(width * height);
    return texture_of(fetch == Index ? in_linear(memory, width * height) : in_rows(memory, width, height),
                      how);
  }
  const std::vector<T> texels(width * height * (fetch == Volume ? 4 : 1));
  if (fetch == Levels) {
    cudaTextureDesc normalized = how;
    normalized.normalizedCoords = 1;
    return texture_of(
        in_mipmap(cudaCreateChannelDesc<T>(), {width, height, 0}, 2, 0, [&](unsigned) { return texels; }),
        normalized);
  }
  if (fetch == Read || fetch == Write)
    return surface_of(in_array(texels, {width, height, 0}, cudaArraySurfaceLoadStore));
  return texture_of(in_array(texels, {width, height, fetch == Volume ? 4U : 0U},
                             fetch == Gather ? cudaArrayTextureGather : 0),
                    how);
}

template <Fetch fetch, class T, Pattern pattern, int Warps, int Depth>
void run_hits(int steps, float* sink) {
  hits<fetch, T, pattern, Warps, Depth><<<1, 32 * Warps>>>(zeros<fetch, T>(kSide, kSide), steps, 0, sink);
}

template <Fetch fetch, class T = float>
void chain(float* sink) {
  run_hits<fetch, T, Row, 1, 1>(1000, sink);
}

template <Fetch fetch, class T = float, Pattern pattern = Row>
void rate(float* sink) {
  run_hits<fetch, T, pattern, 32, 4>(50, sink);
}

template <Fetch fetch, class T, int Depth, int Skip, int Blocks>
void run_stream(int rows, float* sink) {
  constexpr int kAcross = Blocks < 44 ? Blocks : 44, kDown = Blocks / kAcross;
  stream<fetch, T, Depth, Skip, Blocks><<<dim3(kAcross, kDown), dim3(32, 8)>>>(
      zeros<fetch, T>(32 * kAcross, rows * kDown * Skip), 32 * kAcross, rows, sink);
}

int main() {
  DeviceArray<float> sink(1);
  chain<Index>(sink);
  chain<Index, float4>(sink);
  chain<Point>(sink);
  chain<Bilinear>(sink);
  chain<Volume>(sink);
  chain<Read>(sink);
  rate<Index>(sink);
  rate<Index, float4>(sink);
  rate<Index, float, Scattered>(sink);
  rate<Point>(sink);
  rate<Point, float, Apart>(sink);
  rate<Point, float, Scattered>(sink);
  rate<Point, float4>(sink);
  rate<Bilinear>(sink);
  rate<Bilinear, float2>(sink);
  rate<Bilinear, float4>(sink);
  rate<Bilinear, float, Scattered>(sink);
  rate<Pitched>(sink);
  rate<Pitched, float, Scattered>(sink);
  rate<Volume>(sink);
  rate<Volume, float4>(sink);
  rate<Levels>(sink);
  rate<Gather>(sink);
  rate<Read>(sink);
  rate<Write>(sink);
  beside_shared<8><<<1, 1024>>>(zeros<Bilinear, float>(kSide, kSide), 200, sink);
  run_stream<Point, float, 1, 1, 1>(1024, sink);
  run_stream<Point, float, 16, 1, 1>(8192, sink);
  run_stream<Point, float, 1, 1, 8 * kSms>(128, sink);
  run_stream<Point, float, 8, 1, 8 * kSms>(128, sink);
  run_stream<Point, float, 4, 4, 8 * kSms>(64, sink);
  run_stream<Bilinear, float, 4, 1, 8 * kSms>(128, sink);
  run_stream<Point, float4, 4, 1, 8 * kSms>(64, sink);
  run_stream<Index, float, 8, 1, 8 * kSms>(128, sink);
  run_stream<Pitched, float, 4, 1, 8 * kSms>(128, sink);
  run_stream<Read, float, 4, 1, 8 * kSms>(128, sink);
  run_stream<Write, float, 4, 1, 8 * kSms>(128, sink);
  finish();
}
