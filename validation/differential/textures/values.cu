// Prints a digest of what each kind of fetch and surface access gives for seeded texels and coordinates.
// Lines that start with ~ hold mipmap levels instead, in 256ths, which depend on gradients and need not be
// exact.

#include <array>
#include <string>

#include "../../kernels/textures.cuh"

enum Fetch {
  Buffer,
  Line,
  Plane,
  Volume,
  LineLayer,
  PlaneLayer,
  Cube,
  CubeLayer,
  LineLevel,
  PlaneLevel,
  VolumeLevel,
  LayerLevel,
  CubeLevel,
  GatherRed,
  GatherAlpha,
  Offset,
  WholeTexel,
  Halves,
  Size,
  OwnHandle,
  LineGradient,
  PlaneGradient,
  LayerGradient,
  VolumeGradient,
  CubeGradient,
  ReadLine,
  ReadPlane,
  ReadVolume,
  ReadLayer,
  ReadCube,
  ReadBytes,
  Write,
  Reduce
};

struct Point {
  float x, y, z, level;
  int layer;
  float4 across, down;
};

constexpr int kPoints = 510;  // the last quad is not whole

template <Fetch fetch>
__device__ float4 fetched(cudaTextureObject_t t, const Point& p) {
  const auto [x, y, z, level, layer, across, down] = p;
  const int column = floorf(x), row = floorf(y);
  const float2 across_2d{across.x, across.y}, down_2d{down.x, down.y};
  if (fetch == Buffer) return tex1Dfetch<float4>(t, column);
  if (fetch == Line) return tex1D<float4>(t, x);
  if (fetch == Plane) return tex2D<float4>(t, x, y);
  if (fetch == Volume) return tex3D<float4>(t, x, y, z);
  if (fetch == LineLayer) return tex1DLayered<float4>(t, x, layer);
  if (fetch == PlaneLayer) return tex2DLayered<float4>(t, x, y, layer);
  if (fetch == Cube) return texCubemap<float4>(t, x, y, z);
  if (fetch == CubeLayer) return texCubemapLayered<float4>(t, x, y, z, layer);
  if (fetch == LineLevel) return tex1DLod<float4>(t, x, level);
  if (fetch == PlaneLevel) return tex2DLod<float4>(t, x, y, level);
  if (fetch == VolumeLevel) return tex3DLod<float4>(t, x, y, z, level);
  if (fetch == LayerLevel) return tex2DLayeredLod<float4>(t, x, y, layer, level);
  if (fetch == CubeLevel) return texCubemapLod<float4>(t, x, y, z, level);
  if (fetch == GatherRed || fetch == GatherAlpha)
    return tex2Dgather<float4>(t, x, y, fetch == GatherRed ? 0 : 3);
  if (fetch == OwnHandle)
    return {0, tex2D<float4>(t + (layer & 1), x, y).y, tex2DLod<float4>(t + (row & 1), y, x, level).w};
  if (fetch == LineGradient) return tex1DGrad<float4>(t, x, across.x, down.x);
  if (fetch == PlaneGradient) return tex2DGrad<float4>(t, x, y, across_2d, down_2d);
  if (fetch == LayerGradient) return tex2DLayeredGrad<float4>(t, x, y, layer, across_2d, down_2d);
  if (fetch == VolumeGradient) return tex3DGrad<float4>(t, x, y, z, across, down);
  if (fetch == CubeGradient) return texCubemapGrad<float4>(t, x, y, z, across, down);
  if (fetch == ReadLine) return {surf1Dread<float>(t, 4 * column, cudaBoundaryModeZero)};
  if (fetch == ReadPlane) return surf2Dread<float4>(t, 16 * column, row, cudaBoundaryModeClamp);
  if (fetch == ReadVolume) return {surf3Dread<float>(t, 4 * column, row, layer, cudaBoundaryModeClamp)};
  if (fetch == ReadLayer) return {surf2DLayeredread<float>(t, 4 * column, row, layer, cudaBoundaryModeZero)};
  if (fetch == ReadCube) return {surfCubemapread<float>(t, 4 * column, row, layer, cudaBoundaryModeZero)};
  if (fetch == ReadBytes) {
    return {float(surf2Dread<signed char>(t, column, row, cudaBoundaryModeZero)),
            float(surf2Dread<unsigned short>(t, 2 * column, row, cudaBoundaryModeClamp))};
  }
  float4 r{};
  if (fetch == Write) surf2Dwrite(make_int2(column * 77, row), t, 8 * column, row, cudaBoundaryModeZero);
  if (fetch == Reduce)
    asm volatile("sured.b.add.2d.u32.clamp [%0, {%1, %2}], %3;" ::"l"(t), "r"(4 * column), "r"(row),
                 "r"(layer));
  if (fetch == Offset) {
    asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8};"
        : "=f"(r.x), "=f"(r.y), "=f"(r.z), "=f"(r.w)
        : "l"(t), "f"(x), "f"(y), "r"(layer), "r"(-2 * layer));
  }
  if (fetch == WholeTexel) {
    asm("tex.level.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}], %7;"
        : "=f"(r.x), "=f"(r.y), "=f"(r.z), "=f"(r.w)
        : "l"(t), "r"(column), "r"(row), "r"(layer));
  }
  if (fetch == Halves) {
    asm("{.reg .b32 a, b; tex.2d.v2.f16x2.f32 {a, b}, [%2, {%3, %4}]; mov.b32 %0, a; mov.b32 %1, b;}"
        : "=f"(r.x), "=f"(r.y)
        : "l"(t), "f"(x), "f"(y));
  }
  if (fetch == Size) {
    int width, depth;
    asm("txq.level.width.b32 %0, [%2], %3; txq.depth.b32 %1, [%2];"
        : "=&r"(width), "=r"(depth)
        : "l"(t), "r"(layer));
    r = {float(width), float(depth)};
  }
  return r;
}

template <Fetch fetch>
__global__ void sample(cudaTextureObject_t texture, const Point* points, float4* results) {
  results[threadIdx.x] = fetched<fetch>(texture, points[threadIdx.x]);
}

Random numbers;

/// Within `reach` of the middle of a texture that is `size` wide. Cubes get directions that need no rounding.
std::vector<Point> points(float size, float reach, bool are_directions = false) {
  std::vector<Point> result(kPoints);
  const auto coordinate = [&] {
    return are_directions ? numbers.between(-1, 1) : size / 2 + numbers.between(-reach, reach);
  };
  const auto gradient = [&] {
    return float4{numbers.between(-.1f, .1f), numbers.between(-.1f, .1f), numbers.between(-.1f, .1f)};
  };
  for (Point& p : result) {
    p = {coordinate(),         coordinate(), coordinate(), numbers.between(-1, 4),
         numbers.below(8) - 1, gradient(),   gradient()};
    if (are_directions) *std::array{&p.x, &p.y, &p.z}[numbers.below(3)] = numbers.below(2) == 0 ? -2 : 2;
    for (float* part : {&p.x, &p.y, &p.z}) *part *= are_directions && std::abs(*part) < 2 ? 2 : 1;
  }
  const float odd[] = {NAN, INFINITY, -INFINITY, -0.f, -1e-40f, -1e-30f, 1e30f, 65536.3f, .99999994f};
  for (int i = 0; i < 9 && !are_directions && size == 1; ++i) result[i].x = result[i + 4].level = odd[i];
  return result;
}

template <Fetch fetch>
std::vector<float4> run(cudaTextureObject_t texture, const std::vector<Point>& at) {
  DeviceArray<float4> results(kPoints);
  sample<fetch><<<1, kPoints>>>(texture, DeviceArray(at), results);
  return results.to_host();
}

template <Fetch fetch>
void show(const std::string& name, cudaTextureObject_t texture,
          const std::vector<Point>& at = points(1, 1.5f)) {
  const std::vector<float4> results = run<fetch>(texture, at);
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < sizeof(float4) * kPoints; ++i)
    digest = (digest ^ reinterpret_cast<const unsigned char*>(results.data())[i]) * 0x100000001b3;
  std::printf("%s: %016lx\n", name.c_str(), digest);
}

struct Format {
  std::string name;
  cudaChannelFormatDesc channels;
  bool is_normalized = false, is_srgb = false, has_any_bits = false;

  /// Floats lie within a factor of 2^8 of 1, unless they may have any bits.
  std::vector<unsigned> texels() const {
    std::vector<unsigned> words(1 << 14);
    const bool is_float = channels.f == cudaChannelFormatKindFloat && !has_any_bits;
    for (unsigned& word : words) {
      word = numbers.bits();
      if (is_float)
        word = channels.x == 32 ? (word & 0x87ffffff) + 0x3c000000 : (word & 0xbfffbfff) + 0x1c001c00;
    }
    return words;
  }

  cudaResourceDesc array(cudaExtent extent, unsigned flags = 0) const {
    cudaArray_t made = nullptr;
    cuda_check(cudaMalloc3DArray(&made, &channels, extent, flags));
    upload(made, texels().data());
    return in_array(made);
  }

  cudaResourceDesc mipmap(cudaExtent extent, unsigned flags = 0) const {
    return in_mipmap(channels, extent, 3, flags, [&](unsigned) { return texels(); });
  }

  cudaTextureDesc how(bool filters, cudaTextureAddressMode mode = cudaAddressModeWrap,
                      bool normalized = true) const {
    cudaTextureDesc result = sampling(filters ? cudaFilterModeLinear : cudaFilterModePoint,
                                      is_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType);
    std::fill_n(result.addressMode, 3, mode);
    result.sRGB = is_srgb;
    result.normalizedCoords = normalized;
    for (float& part : result.borderColor) part = numbers.between(-.5f, 1.5f);
    return result;
  }
};

constexpr auto kSigned = cudaChannelFormatKindSigned, kUnsigned = cudaChannelFormatKindUnsigned,
               kReal = cudaChannelFormatKindFloat;
const Format kFloats{"float4", {32, 32, 32, 32, kReal}};

void try_formats() {
  for (const Format& format : {kFloats,
                               {"float, any bits", {32, 0, 0, 0, kReal}, false, false, true},
                               {"half2", {16, 16, 0, 0, kReal}},
                               {"half4, any bits", {16, 16, 16, 16, kReal}, false, false, true},
                               {"uchar4", {8, 8, 8, 8, kUnsigned}, true},
                               {"char2", {8, 8, 0, 0, kSigned}, true},
                               {"ushort", {16, 0, 0, 0, kUnsigned}, true},
                               {"short4", {16, 16, 16, 16, kSigned}, true},
                               {"unorm8x2", {8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2}, true},
                               {"sRGB", {8, 8, 8, 8, kUnsigned}, true, true},
                               {"plain char4", {8, 8, 8, 8, kSigned}},
                               {"plain uint2", {32, 32, 0, 0, kUnsigned}}}) {
    const cudaResourceDesc plane = format.array({37, 21, 0}, cudaArrayTextureGather),
                           volume = format.mipmap({13, 9, 17});
    const auto near = points(1, .6f);
    show<Plane>(format.name + ", point", texture_of(plane, format.how(false, cudaAddressModeBorder)), near);
    show<GatherRed>(format.name + ", gather", texture_of(plane, format.how(false, cudaAddressModeClamp)),
                    near);
    if (!format.is_normalized && format.channels.f != kReal) continue;
    show<Plane>(format.name + ", bilinear", texture_of(plane, format.how(true, cudaAddressModeBorder)), near);
    show<VolumeLevel>(format.name + ", 16 texels", texture_of(volume, format.how(true)));
  }
}

void try_addressing() {
  const cudaResourceDesc volume = kFloats.array({7, 9, 6}),
                         cubes = kFloats.array({5, 5, 18}, cudaArrayCubemap | cudaArrayLayered);
  for (const auto mode :
       {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
    for (const bool filters : {false, true}) {
      const std::string name = "mode " + std::to_string(mode) + (filters ? ", linear, " : ", point, ");
      show<Volume>(name + "normalized", texture_of(volume, kFloats.how(filters, mode)));
      show<Volume>(name + "in texels", texture_of(volume, kFloats.how(filters, mode, false)), points(8, 6));
      show<CubeLayer>(name + "cubes", texture_of(cubes, kFloats.how(filters, mode)), points(0, 0, true));
    }
  }
  const Format bytes{"", {8, 0, 0, 0, kUnsigned}, true};
  for (const std::size_t width : {8191, 8193, 16383, 16385, 32769, 65535})
    show<Line>("line of " + std::to_string(width), texture_of(bytes.array({width, 0, 0}), bytes.how(true)));
}

void try_geometries() {
  const cudaTextureDesc how = kFloats.how(true), in_texels = kFloats.how(true, cudaAddressModeClamp, false);
  const cudaResourceDesc plane = kFloats.mipmap({20, 12, 0}),
                         layers = kFloats.mipmap({9, 8, 5}, cudaArrayLayered),
                         cube = kFloats.mipmap({8, 8, 6}, cudaArrayCubemap);
  DeviceArray<unsigned> memory(kFloats.texels());
  show<Buffer>("linear memory", texture_of(in_linear(memory.as<float4>(), 100)), points(100, 60));
  show<Plane>("pitched memory", texture_of(in_rows(memory.as<float2>(), 12, 9), in_texels), points(10, 8));
  show<LineLayer>("layers of lines", texture_of(kFloats.array({9, 0, 5}, cudaArrayLayered), how));
  show<PlaneLayer>("layers", texture_of(layers, how));
  show<LayerLevel>("levels of layers", texture_of(layers, how));
  show<LineLevel>("levels of a line", texture_of(kFloats.mipmap({50, 0, 0}), how));
  show<CubeLevel>("levels of a cube", texture_of(cube, how), points(0, 0, true));
  show<Volume>("a plane as a volume", texture_of(plane, how));
  show<GatherAlpha>("gather", texture_of(kFloats.array({9, 7, 0}, cudaArrayTextureGather), how));
  show<Offset>("offsets", texture_of(kFloats.array({20, 20, 0}), in_texels), points(20, 12));
  show<WholeTexel>("whole texels", texture_of(plane, how), points(12, 12));
  show<Halves>("halves", texture_of(plane, how));
  show<Size>("sizes", texture_of(layers, how));
  const cudaResourceViewDesc view{cudaResViewFormatFloat4, 9, 8, 5, 1, 2, 2, 3};
  show<LayerLevel>("a view", texture_of(layers, how, &view));
  const cudaTextureObject_t first = texture_of(plane, how);
  require(texture_of(layers, kFloats.how(false)) == first + 1, "the handles do not follow each other");
  show<OwnHandle>("a handle for each lane", first, points(.9f, 3));

  const auto changed = [&](auto change) {
    cudaTextureDesc result = how;
    change(result);
    return result;
  };
  show<Cube>("seamless", texture_of(cube, changed([](auto& d) { d.seamlessCubemap = 1; })),
             points(0, 0, true));
  show<PlaneLevel>("bias", texture_of(plane, changed([](auto& d) { d.mipmapLevelBias = -.37f; })));
  show<PlaneLevel>(
      "limits",
      texture_of(plane, changed([](auto& d) { d.minMipmapLevelClamp = .3f, d.maxMipmapLevelClamp = 1.6f; })));
  show<PlaneLevel>("nearest level",
                   texture_of(plane, changed([](auto& d) { d.mipmapFilterMode = cudaFilterModePoint; })));
  show<PlaneLevel>("nearest texels",
                   texture_of(plane, changed([](auto& d) { d.filterMode = cudaFilterModePoint; })));
  show<PlaneLevel>("anisotropy", texture_of(plane, changed([](auto& d) { d.maxAnisotropy = 16; })));
}

void try_surfaces() {
  const Format words{"", {32, 0, 0, 0, kUnsigned}};
  const auto surface = [&](cudaExtent extent, unsigned flags = 0) {
    return surface_of(words.array(extent, flags | cudaArraySurfaceLoadStore));
  };
  const auto around = points(20, 14);
  const cudaSurfaceObject_t plane = surface({37, 19, 0});
  show<ReadLine>("surface, line", surface({21, 0, 0}), around);
  show<ReadVolume>("surface, volume", surface({21, 11, 5}), around);
  show<ReadLayer>("surface, layers", surface({21, 11, 5}, cudaArrayLayered), around);
  show<ReadCube>("surface, cube", surface({17, 17, 6}, cudaArrayCubemap), around);
  show<ReadBytes>("surface, bytes", plane, around);
  run<Write>(plane, around);
  show<ReadPlane>("surface, written", plane, around);
  run<Reduce>(plane, around);
  show<ReadPlane>("surface, reduced", plane, around);
}

/// Each level holds its number.
template <Fetch fetch>
void show_levels(const char* name, cudaExtent extent, unsigned flags = 0) {
  const auto levels = in_mipmap(cudaCreateChannelDesc<float>(), extent, 5, flags,
                                [](unsigned level) { return std::vector<float>(1 << 17, level); });
  std::vector<Point> at = points(.9f, .4f);
  for (Point& p : at) p.z = fetch == CubeGradient ? 1.2f : p.z;
  const std::vector<float4> results = run<fetch>(texture_of(levels, kFloats.how(true)), at);
  std::printf("~ %s:", name);
  for (int i = kPoints - 24; i < kPoints; ++i) std::printf(" %.0f", results[i].x * 256);
  std::printf("\n");
}

int main() {
  try_formats();
  try_addressing();
  try_geometries();
  try_surfaces();
  show_levels<LineGradient>("line", {100, 0, 0});
  show_levels<PlaneGradient>("plane", {100, 60, 0});
  show_levels<LayerGradient>("layers", {64, 64, 3}, cudaArrayLayered);
  show_levels<VolumeGradient>("volume", {64, 40, 48});
  show_levels<CubeGradient>("cube", {128, 128, 6}, cudaArrayCubemap);
}
