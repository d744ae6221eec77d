// Textures that the driver API makes must be those that the runtime would make.
#include <cuda.h>

#include "cases.cuh"

__global__ void fetch(cudaTextureObject_t fractions, cudaTextureObject_t integers, int* result) {
  result[0] = __float2int_rn(255 * tex2D<float>(fractions, 1.0f, 1.5f));
  result[1] = tex2D<unsigned char>(integers, 3.5f, 0.5f);
}

int main() {
  int* result = zeros(2);
  const unsigned char texels[2][4] = {{1, 2, 3, 4}, {50, 70, 0, 0}};
  CUDA_ARRAY_DESCRIPTOR shape = {4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  CUarray& array = resource.res.array.hArray;
  expect(cuArrayCreate(&array, &shape) == CUDA_SUCCESS);
  expect(cuArrayGetDescriptor(&(shape = {}), array) == CUDA_SUCCESS);
  expect(shape.Width == 4 && shape.Format == CU_AD_FORMAT_UNSIGNED_INT8 && shape.NumChannels == 1);
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = array, copy.WidthInBytes = 4, copy.Height = 2;
  expect(cuMemcpy2D(&copy) == CUDA_SUCCESS);

  CUtexObject fractions = 0, integers = 0;
  CUDA_TEXTURE_DESC modes = {{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP}, CU_TR_FILTER_MODE_LINEAR};
  expect(cuTexObjectCreate(&fractions, &resource, &modes, nullptr) == CUDA_SUCCESS);
  modes.filterMode = CU_TR_FILTER_MODE_POINT, modes.flags = CU_TRSF_READ_AS_INTEGER;
  expect(cuTexObjectCreate(&integers, &resource, &modes, nullptr) == CUDA_SUCCESS);
  fetch<<<1, 1>>>(fractions, integers, result);
  expect(read(result) == 60 && read(result + 1) == 4);
  expect(cuTexObjectDestroy(fractions) == CUDA_SUCCESS && cuArrayDestroy(array) == CUDA_SUCCESS);
  return failures;
}
