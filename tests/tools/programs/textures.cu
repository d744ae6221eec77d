// What goes wrong with textures and surfaces. validation/differential/textures/ checks what goes right.
#include "../../../validation/kernels/textures.cuh"

#include <string>

__global__ void read_surface(cudaSurfaceObject_t surface, int x, float* out) {
  *out = surf2Dread<float>(surface, x, 0);
}
__global__ void fetch(cudaTextureObject_t texture, int index, float* out) {
  *out = tex1Dfetch<float>(texture, index);
}
__global__ void fetch_steeply(cudaTextureObject_t texture, float* out) {
  *out = tex2DGrad<float>(texture, 0, 0, {1, 0}, {0, .1f});
}

int main(int, char** argv) {
  const std::string name = argv[1];
  DeviceArray<float> out(1);
  const cudaResourceDesc plane = in_array(std::vector<float>(5 * 4), {5, 4, 0}, cudaArraySurfaceLoadStore);
  cudaArray_t array = nullptr;
  if (name == "outside") read_surface<<<1, 1>>>(surface_of(plane), 20, out);
  if (name == "misaligned") read_surface<<<1, 1>>>(surface_of(plane), 2, out);
  if (name == "freed") {
    const cudaTextureObject_t texture = texture_of(in_linear(DeviceArray<float>(64).data(), 64));
    fetch<<<1, 1>>>(texture, 3, nullptr);
  }
  if (name == "anisotropic") {
    cudaTextureDesc how = sampling();
    how.maxAnisotropy = 4;
    fetch_steeply<<<1, 1>>>(texture_of(plane, how), out);
  }
  if (name == "compressed") {
    const cudaChannelFormatDesc blocks{8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1};
    cudaMallocArray(&array, &blocks, 4, 4);
  }
  cuda_check(cudaDeviceSynchronize());
}
