// Prints what the runtime's calls for arrays, textures and surfaces answer, to good and to bad arguments.
#include <cuda_runtime.h>

#include <cstdio>
#include <numeric>
#include <vector>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define SHOW(...) std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))

constexpr auto kSigned = cudaChannelFormatKindSigned, kUnsigned = cudaChannelFormatKindUnsigned,
               kReal = cudaChannelFormatKindFloat;
constexpr auto kIn = cudaMemcpyHostToDevice, kOut = cudaMemcpyDeviceToHost,
               kWithin = cudaMemcpyDeviceToDevice;
constexpr unsigned kLayered = cudaArrayLayered, kCube = cudaArrayCubemap, kGather = cudaArrayTextureGather,
                   kSurface = cudaArraySurfaceLoadStore;
constexpr cudaChannelFormatDesc kFloat{32, 0, 0, 0, kReal}, kBytes{8, 8, 8, 8, kUnsigned},
    kInt{32, 0, 0, 0, kSigned}, kShort{16, 0, 0, 0, kUnsigned};

cudaArray_t array;
cudaMipmappedArray_t mipmap;
cudaTextureObject_t texture;
cudaSurfaceObject_t surface;

cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  return cudaMalloc3DArray(&array, &format, extent, flags);
}

cudaError_t allocate_levels(cudaExtent extent, unsigned levels, unsigned flags = 0) {
  return cudaMallocMipmappedArray(&mipmap, &kFloat, extent, levels, flags);
}

cudaArray_t made(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  allocate(format, extent, flags);
  return array;
}

void describe(cudaArray_t which) {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  const int error = cudaArrayGetInfo(&format, &extent, &flags, which);
  std::printf("  %d: bits %d %d %d %d, kind %d, %zu x %zu x %zu, flags %u\n", error, format.x, format.y,
              format.z, format.w, format.f, extent.width, extent.height, extent.depth, flags);
}

void show_limits() {
  std::printf("limits:");
  for (const auto& [first, last] : {std::pair(21, 30), {42, 43}, {45, 49}, {51, 74}, {77, 77}}) {
    for (int attribute = first, value = 0; attribute <= last; ++attribute) {
      cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
      std::printf(" %d=%d", attribute, value);
    }
  }
  std::size_t width = 0;
  cudaDeviceGetTexture1DLinearMaxWidth(&width, &kFloat, 0);
  std::printf(" linear=%zu\n", width);
}

void try_arrays() {
  SHOW(allocate(kFloat, {0, 0, 0}));
  SHOW(allocate(kFloat, {0, 4, 0}));
  SHOW(allocate(kFloat, {4, 0, 4}));
  SHOW(allocate(kFloat, {4, 4, 0}, kLayered));
  SHOW(allocate(kFloat, {4, 5, 6}, kCube));
  SHOW(allocate(kFloat, {4, 4, 12}, kCube));
  SHOW(allocate(kFloat, {4, 4, 9}, kCube | kLayered));
  SHOW(allocate(kFloat, {4, 0, 0}, kGather));
  SHOW(allocate(kFloat, {4, 4, 4}, kGather));
  SHOW(allocate(kFloat, {4, 4, 4}, kGather | kLayered));
  SHOW(allocate(kFloat, {4, 4, 0}, 0x1000));
  SHOW(allocate(kFloat, {131072, 0, 0}));
  SHOW(allocate(kFloat, {131073, 0, 0}));
  SHOW(allocate(kFloat, {131072, 0, 0}, kSurface));
  SHOW(allocate(kFloat, {1, 65537, 0}));
  SHOW(allocate(kFloat, {32769, 1, 0}, kGather));
  SHOW(allocate(kFloat, {16385, 1, 1}));
  SHOW(allocate(kFloat, {1, 1, 32768}));
  SHOW(allocate(kFloat, {1, 1, 32769}));
  SHOW(allocate(kFloat, {32769, 1, 1}, kLayered));
  SHOW(allocate(kFloat, {1, 1, 2049}, kLayered));
  SHOW(allocate(kFloat, {1, 1, 2052}, kCube | kLayered));
  SHOW(allocate(kFloat, {16384, 16384, 16384}));
  SHOW(allocate({32, 32, 32, 0, kReal}, {4, 4, 0}));
  SHOW(allocate({8, 0, 0, 0, kReal}, {4, 4, 0}));
  SHOW(allocate({64, 0, 0, 0, kReal}, {4, 4, 0}));
  SHOW(allocate({8, 16, 0, 0, kSigned}, {4, 4, 0}));
  SHOW(allocate({8, 0, 8, 0, kSigned}, {4, 4, 0}));
  SHOW(allocate({0, 0, 0, 0, cudaChannelFormatKindNone}, {4, 4, 0}));
  SHOW(allocate({16, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1}, {4, 4, 0}));
  SHOW(cudaMallocArray(nullptr, &kFloat, 4));
  SHOW(cudaMallocArray(&array, nullptr, 4));
  SHOW(cudaMallocArray(&array, &kFloat, 4, 4, kLayered));
  SHOW(cudaMallocArray(&array, &kBytes, 7));
  describe(array);
  describe(made({16, 16, 0, 0, kReal}, {5, 0, 3}, kLayered | kSurface));
  describe(made({16, 16, 0, 0, cudaChannelFormatKindSignedNormalized16X2}, {5, 5, 6}, kCube));
  describe(nullptr);
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
  SHOW(cudaFreeArray(array));
  SHOW(cudaFreeArray(nullptr));

  SHOW(allocate_levels({16, 4, 0}, 0));
  SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 0));
  SHOW(allocate_levels({16, 4, 0}, 9));
  SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 4));
  describe(array);
  SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 5));
  SHOW(allocate_levels({32769, 0, 0}, 2));
  SHOW(allocate_levels({32769, 4, 0}, 2));
  SHOW(allocate_levels({4, 4, 0}, 2, kGather));
  SHOW(allocate_levels({9, 0, 20}, 9, kLayered));
  SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 4));
  SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
  describe(array);
  SHOW(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
  SHOW(cudaFreeMipmappedArray(mipmap));
  SHOW(cudaFreeMipmappedArray(nullptr));
}

/// Texels of two bytes, numbered from 1.
struct Numbers : std::vector<unsigned short> {
  Numbers() : vector(512) { std::iota(begin(), end(), 1); }
};

cudaError_t copy(const cudaMemcpy3DParms& parameters) { return cudaMemcpy3D(&parameters); }

void print_texels(cudaArray_t which, cudaExtent extent) {
  std::vector<unsigned short> texels(extent.width * extent.height * extent.depth);
  copy({.srcArray = which,
        .dstPtr = {texels.data(), 2 * extent.width, extent.width, extent.height},
        .extent = extent,
        .kind = kOut});
  for (const unsigned short texel : texels) std::printf(" %d", texel);
  std::printf("\n");
}

void try_copies() {
  Numbers numbers, spare;
  void *const host = numbers.data(), *device = nullptr;
  cudaMalloc(&device, 1024);
  cudaMemcpy(device, host, 1024, kIn);
  const cudaArray_t plane = made(kShort, {5, 4, 0}), other = made(kShort, {6, 3, 0}),
                    line = made(kShort, {9, 0, 0}), volume = made(kShort, {3, 3, 3}),
                    wide = made(kFloat, {8, 8, 0});
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 10, 10, 4, kIn));
  SHOW(cudaMemcpy2DToArray(plane, 4, 1, device, 40, 4, 2, cudaMemcpyDefault));
  print_texels(plane, {5, 4, 1});
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 8, 10, 4, kIn));
  SHOW(cudaMemcpy2DToArray(plane, 2, 0, host, 10, 10, 4, kIn));
  SHOW(cudaMemcpy2DToArray(plane, 0, 1, host, 10, 10, 4, kIn));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 10, 10, 4, kOut));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 10, 10, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 10, 0, 4, kIn));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 10, 10, 4, kIn));
  SHOW(cudaMemcpy2DFromArray(spare.data(), 10, plane, 0, 0, 10, 4, kIn));
  SHOW(cudaMemcpy2DFromArrayAsync(device, 10, plane, 0, 0, 10, 4, kWithin));
  SHOW(cudaMemcpyToArray(other, 0, 0, host, 36, kIn));
  SHOW(cudaMemcpyToArray(other, 8, 0, device, 20, kWithin));
  print_texels(other, {6, 3, 1});
  SHOW(cudaMemcpyToArray(other, 0, 1, host, 36, kIn));
  SHOW(cudaMemcpyFromArray(spare.data(), other, 2, 1, 16, kOut));
  SHOW(spare[0] + 100 * spare[7] + 10000 * spare[8]);
  SHOW(cudaMemcpyArrayToArray(plane, 6, 0, other, 2, 0, 26));
  print_texels(plane, {5, 4, 1});
  SHOW(cudaMemcpy2DArrayToArray(other, 2, 1, plane, 4, 2, 6, 2));
  print_texels(other, {6, 3, 1});
  SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, plane, 0, 0, 2, 2, kIn));
  SHOW(cudaMemcpy2DArrayToArray(wide, 0, 0, plane, 0, 0, 8, 2));
  SHOW(cudaMemcpy2DToArrayAsync(line, 0, 0, host, 18, 18, 1, kIn));
  print_texels(line, {9, 1, 1});

  const cudaPitchedPtr rows{host, 16, 8, 4};
  SHOW(copy({.srcPtr = rows, .dstArray = volume, .extent = {3, 3, 3}, .kind = kIn}));
  SHOW(copy({.srcPos = {4, 1, 2},
             .srcPtr = rows,
             .dstArray = volume,
             .dstPos = {1, 1, 1},
             .extent = {2, 2, 2},
             .kind = kIn}));
  SHOW(copy(
      {.srcArray = plane, .srcPos = {1, 2, 0}, .dstArray = volume, .extent = {2, 1, 1}, .kind = kWithin}));
  print_texels(volume, {3, 3, 3});
  SHOW(copy({.srcPtr = rows, .dstArray = volume, .extent = {3, 3, 4}, .kind = kIn}));
  SHOW(copy({.srcPtr = rows, .dstArray = volume, .extent = {3, 3, 0}, .kind = kIn}));
  SHOW(copy({.srcPtr = {host, 4, 2, 4}, .dstArray = volume, .extent = {3, 3, 3}, .kind = kIn}));
  SHOW(copy({.srcPtr = rows, .dstArray = volume, .dstPtr = rows, .extent = {3, 3, 3}, .kind = kIn}));
  SHOW(copy({.srcPtr = rows, .dstArray = volume, .extent = {3, 3, 3}, .kind = kOut}));
  SHOW(copy({.srcArray = wide, .dstArray = volume, .extent = {1, 1, 1}, .kind = kWithin}));
}

cudaResourceDesc of(cudaArray_t which) { return {cudaResourceTypeArray, {.array = {which}}}; }
cudaResourceDesc linear(char* start, cudaChannelFormatDesc format, std::size_t bytes) {
  return {cudaResourceTypeLinear, {.linear = {start, format, bytes}}};
}
cudaResourceDesc pitched(char* start, std::size_t width, std::size_t height, std::size_t pitch) {
  return {cudaResourceTypePitch2D, {.pitch2D = {start, kFloat, width, height, pitch}}};
}

cudaError_t create(const cudaResourceDesc& resource, const cudaTextureDesc& sampler = {}) {
  return cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
}
cudaError_t view(const cudaResourceDesc& resource, const cudaResourceViewDesc& part) {
  const cudaTextureDesc sampler{};
  return cudaCreateTextureObject(&texture, &resource, &sampler, &part);
}
cudaError_t create_surface(const cudaResourceDesc& resource) {
  return cudaCreateSurfaceObject(&surface, &resource);
}

void try_objects() {
  constexpr auto kFilter = cudaFilterModeLinear;
  constexpr auto kNormalized = cudaReadModeNormalizedFloat;
  char *memory = nullptr, *pinned = nullptr;
  cudaMalloc(&memory, 4096);
  cudaMallocHost(&pinned, 4096);
  alignas(512) static char pageable[512];
  const cudaResourceDesc floats = of(made(kFloat, {4, 4, 0})), bytes = of(made(kBytes, {4, 4, 0}, kSurface)),
                         ints = of(made(kInt, {4, 4, 0})), layers = of(made(kFloat, {4, 4, 3}, kLayered));
  allocate_levels({8, 8, 0}, 3, kSurface);
  const cudaResourceDesc levels{cudaResourceTypeMipmappedArray, {.mipmap = {mipmap}}};
  SHOW(create(floats, {.readMode = kNormalized}));
  SHOW(create(of(made({16, 0, 0, 0, kReal}, {4, 4, 0})), {.readMode = kNormalized}));
  SHOW(create(ints, {.readMode = kNormalized}));
  SHOW(create(ints, {.filterMode = kFilter}));
  SHOW(create(bytes, {.filterMode = kFilter}));
  SHOW(create(bytes, {.mipmapFilterMode = kFilter}));
  SHOW(create(bytes, {.sRGB = 1}));
  SHOW(create(floats, {.addressMode = {cudaTextureAddressMode(7)}}));
  SHOW(create(floats, {.filterMode = cudaTextureFilterMode(7)}));
  SHOW(create(floats, {.maxAnisotropy = 99}));
  SHOW(create(levels));
  SHOW(create(of(nullptr)));
  SHOW(create({cudaResourceType(9)}));
  SHOW(cudaCreateTextureObject(&texture, &floats, nullptr, nullptr));
  SHOW(cudaCreateTextureObject(&texture, nullptr, nullptr, nullptr));
  const cudaResourceDesc buffer = linear(memory, kFloat, 4096);
  SHOW(cudaCreateTextureObject(&texture, &buffer, nullptr, nullptr));
  SHOW(create(of(made({8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1}, {4, 4, 0}))));
  SHOW(create(linear(memory, kFloat, 4096), {.filterMode = kFilter}));
  SHOW(create(linear(memory, kInt, 4096), {.filterMode = kFilter}));
  SHOW(create(linear(memory, kFloat, 8192)));
  SHOW(create(linear(memory, kFloat, 0)));
  SHOW(create(linear(memory, kFloat, 7)));
  SHOW(create(linear(memory, kFloat, std::size_t{1} << 33)));
  SHOW(create(linear(memory + 4, kFloat, 64)));
  SHOW(create(linear(memory + 32, kFloat, 64)));
  SHOW(create(linear(memory + 256, kFloat, 64)));
  SHOW(create(linear(memory, {32, 32, 32, 0, kReal}, 96)));
  SHOW(create(linear(nullptr, kFloat, 64)));
  SHOW(create(linear(pinned, kFloat, 64)));
  SHOW(create(linear(pageable, kFloat, 64)));
  SHOW(create(pitched(memory, 8, 8, 32)));
  SHOW(create(pitched(memory, 8, 8, 48)));
  SHOW(create(pitched(memory, 9, 8, 32)));
  SHOW(create(pitched(memory, 0, 8, 32)));
  SHOW(create(pitched(memory, 8, 0, 32)));
  SHOW(create(pitched(memory, 8, 200, 32)));
  SHOW(create(pitched(memory, 8, 65001, 32)));
  SHOW(create(pitched(memory + 32, 8, 8, 32)));
  SHOW(view(floats, {cudaResViewFormatUnsignedChar4, 4, 4}));
  SHOW(view(floats, {cudaResViewFormatNone, 4, 4}));
  SHOW(view(floats, {cudaResViewFormatFloat2, 4, 4}));
  SHOW(view(floats, {cudaResViewFormatFloat1, 2, 4}));
  SHOW(view(layers, {cudaResViewFormatFloat1, 4, 4, 3, 0, 0, 1, 2}));
  SHOW(view(layers, {cudaResViewFormatFloat1, 4, 4, 3, 0, 0, 1, 3}));
  SHOW(view(levels, {cudaResViewFormatFloat1, 8, 8, 0, 1, 2}));
  SHOW(view(levels, {cudaResViewFormatFloat1, 8, 8, 0, 1, 3}));
  SHOW(view(linear(memory, kFloat, 64), {cudaResViewFormatFloat1, 16}));

  cudaResourceDesc resource{};
  cudaTextureDesc sampler{};
  cudaResourceViewDesc part{};
  SHOW(create(bytes, {{cudaAddressModeMirror}, kFilter, kNormalized}));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
  SHOW(resource.res.array.array == bytes.res.array.array);
  SHOW(cudaGetTextureObjectTextureDesc(&sampler, texture));
  SHOW(sampler.addressMode[0] + 10 * sampler.filterMode + 100 * sampler.readMode);
  SHOW(cudaGetTextureObjectResourceViewDesc(&part, texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(create_surface(floats));
  SHOW(create_surface(levels));
  SHOW(create_surface(linear(memory, kFloat, 64)));
  SHOW(create_surface(of(nullptr)));
  SHOW(create_surface(bytes));
  SHOW(cudaGetSurfaceObjectResourceDesc(&resource, surface));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaDestroySurfaceObject(0));
}

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  show_limits();
  try_arrays();
  try_copies();
  try_objects();
}
