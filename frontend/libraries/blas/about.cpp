// Versions, and the words for each status.
#include <cublasLt.h>

#include <algorithm>

#include "frontend/libraries/blas/status.hpp"

using namespace warpsim::libraries;

namespace {

struct StatusWords {
  cublasStatus_t status;
  const char *name, *meaning;
};

const StatusWords& words_for(cublasStatus_t status) {
#define WORDS(name, meaning) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning}
  static constexpr StatusWords kWords[] = {WORDS(SUCCESS, "success"),
                                           WORDS(NOT_INITIALIZED, "there is no handle"),
                                           WORDS(ALLOC_FAILED, "there is too little device memory"),
                                           WORDS(INVALID_VALUE, "an argument is invalid"),
                                           WORDS(ARCH_MISMATCH, "the GPU lacks a feature"),
                                           WORDS(MAPPING_ERROR, "a copy failed"),
                                           WORDS(EXECUTION_FAILED, "a launch failed"),
                                           WORDS(INTERNAL_ERROR, "the library failed"),
                                           WORDS(NOT_SUPPORTED, "these arguments are not supported"),
                                           WORDS(LICENSE_ERROR, "a licence is missing"),
                                           {{}, "<unknown>", "<unknown>"}};
#undef WORDS
  return *std::ranges::find(kWords, std::end(kWords) - 1, status, &StatusWords::status);
}

}  // namespace

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).meaning; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasLtGetStatusString(cublasStatus_t status) { return words_for(status).meaning; }

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return blas_call([&] { deref(version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  return blas_call([&] {
    constexpr int kParts[]{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    require(static_cast<unsigned>(property) <= PATCH_LEVEL);
    deref(value) = kParts[property];
  });
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int* value) {
  return cublasGetProperty(property, value);
}
