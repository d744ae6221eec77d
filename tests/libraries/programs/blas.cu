// Checks cuBLAS and cuBLASLt against the host, and prints a line for each case. It runs on a GPU too.
// Usage: blas GROUP...
#include "statuses.cuh"
#include "vectors.cuh"

#define GROUP(name) {#name, name}

const struct {
  const char* name;
  void (*run)();
} kGroups[] = {GROUP(first_products), GROUP(first_vectors), GROUP(first_epilogue),   GROUP(statuses),
               GROUP(every_type),     GROUP(every_tile),    GROUP(special_products), GROUP(random_products),
               GROUP(matrix_vector),  GROUP(math_modes),    GROUP(real_vectors),     GROUP(other_vectors),
               GROUP(matrix_updates), GROUP(epilogues),     GROUP(row_order),        GROUP(fp8),
               GROUP(factors_by_row)};

int main(int argc, char** argv) {
  setlinebuf(stdout);
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
  for (int i = 1; i < argc; ++i) {
    for (const auto& group : kGroups) {
      if (std::strcmp(argv[i], group.name) != 0) continue;
      random_state = 1;
      std::printf("[%s]\n", group.name);
      group.run();
    }
  }
  return has_failed || cublasDestroy(handle) != CUBLAS_STATUS_SUCCESS;
}
