// Bytes in and bytes out: Base64, and the conversion of a video frame from planar YUV to RGB.
// Family: irregular
#include "harness.cuh"

constexpr int kWidth = 1920, kHeight = 1080;

__host__ __device__ signed char letter(const unsigned char* triple, int place) {
  const int value = (triple[0] << 16 | triple[1] << 8 | triple[2]) >> (18 - 6 * place) & 63;
  if (value < 52) return value < 26 ? 'A' + value : 'a' + value - 26;
  return value < 62 ? '0' + value - 52 : value == 62 ? '+' : '/';
}

__global__ void base64(const unsigned char* bytes, char4* text) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned char* triple = bytes + 3 * i;
  text[i] = {letter(triple, 0), letter(triple, 1), letter(triple, 2), letter(triple, 3)};
}

__host__ __device__ int colour(const unsigned char* frame, int x, int y, int channel) {
  const unsigned char* chroma = frame + kWidth * kHeight + y / 2 * (kWidth / 2) + x / 2;
  const int u = chroma[0] - 128, v = chroma[kWidth * kHeight / 4] - 128;
  const int tint = channel == 0 ? 409 * v : channel == 1 ? -100 * u - 208 * v : 516 * u;
  return min(max((298 * (frame[y * kWidth + x] - 16) + tint + 128) >> 8, 0), 255);
}

__global__ void yuv_to_rgb(const unsigned char* __restrict__ frame, unsigned char* __restrict__ pixels) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int channel = 0; channel < 3; ++channel)
    pixels[3 * (y * kWidth + x) + channel] = colour(frame, x, y, channel);
}

int main() {
  const int triples = 1 << 21;
  const auto bytes = Random().integers<unsigned char>(3 * triples, 0, 255);
  DeviceArray<unsigned char> device_bytes(bytes), pixels(3 * kWidth * kHeight);
  DeviceArray<char> text(4 * triples);

  base64<<<triples / 512, 512>>>(device_bytes, text.as<char4>());
  check("base64", text, [&](int i) { return letter(&bytes[i / 4 * 3], i % 4); });

  yuv_to_rgb<<<dim3(kWidth / 64, kHeight / 4), dim3(64, 4)>>>(device_bytes, pixels);
  check("yuv_to_rgb", pixels,
        [&](int i) { return colour(bytes.data(), i / 3 % kWidth, i / 3 / kWidth, i % 3); });
}
