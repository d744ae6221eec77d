// Faults and refusals of textures and surfaces, and what validation/differential/textures/ does not try.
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

/// Blue is named as a handle in a register is.
__global__ void gather_blue(cudaTextureObject_t texture, const cudaTextureObject_t* own, float* out) {
  *out = tex2Dgather<float4>(texture, 1, 1, 2).x + 10 * tex2Dgather<float4>(own[threadIdx.x], 1, 1, 2).x +
         100 * tex2Dgather<float4>(own[threadIdx.x], 1, 1, 1).x;
}

int main(int, char** argv) {
  const std::string name = argv[1];
  DeviceArray<float> out(1);
  const cudaResourceDesc plane = in_array(std::vector<float>(5 * 4), {5, 4, 0}, cudaArraySurfaceLoadStore);
  cudaArray_t array = nullptr;
  if (name == "outside") read_surface<<<1, 1>>>(surface_of(plane), 20, out);
  if (name == "misaligned") read_surface<<<1, 1>>>(surface_of(plane), 2, out);
  if (name == "blue") {
    const cudaTextureObject_t texture =
        texture_of(in_array(std::vector(4, float4{1, 2, 3, 4}), {2, 2, 0}, cudaArrayTextureGather));
    gather_blue<<<1, 1>>>(texture, DeviceArray(std::vector{texture}), out);
    check("blue", out, std::vector{233});
  }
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
