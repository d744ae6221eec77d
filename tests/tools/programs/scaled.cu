__device__ int factor = 3;

__device__ int scaled(int value) { return factor * value; }
