// A stand-in for libcuda.so.1 and libcupti.so.13 together, with the emulator as its GPU. It calls a
// subscriber as CUPTI does, and loads a library's module during the first launch that needs it.
#pragma once

#include <cupti.h>

#include <deque>
#include <mutex>

#include "frontend/tracing/toolkit.hpp"
#include "sim/emulator/device.hpp"

struct CUmod_st {
  warpsim::isa::Cubin cubin;
  std::optional<warpsim::emulator::ModuleId> id;
};

struct CUfunc_st {
  CUmodule module = nullptr;
  std::string symbol;
  bool is_library_kernel = false;
  CUfunction loaded = nullptr;  // of a library's kernel
};

struct CUstream_st {
  unsigned flags = 0;
};

namespace warpsim::test {

inline constexpr int kSmCount = 4, kBlocksPerSm = 2;

struct Mock {
  std::recursive_mutex mutex;
  emulator::Device gpu{{.sm_count = kSmCount, .nvdisasm = tracing::find_tool("nvdisasm")}};
  std::deque<CUmod_st> modules;
  std::deque<CUfunc_st> functions;
  std::deque<CUstream_st> streams;
  CUstream recording_stream = nullptr;
  CUdeviceptr next_address = 0x7f00'0000'0000;
  CUpti_CallbackFunc subscriber = nullptr;
  CUresult sticky_error = CUDA_SUCCESS;
  CUfunc_cache cache_preference = CU_FUNC_CACHE_PREFER_NONE;
  bool spoilt_recording = false;
};

Mock& mock();

/// Runs `body` between the subscriber's two callbacks.
template <class Arguments, class Body>
CUresult announced(const char* name, const Arguments& arguments, Body body) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER, name, &arguments, &result};
  if (mock().subscriber != nullptr) mock().subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 0, &data);
  {
    const std::scoped_lock lock(mock().mutex);
    result = body();
  }
  data.callbackSite = CUPTI_API_EXIT;
  if (mock().subscriber != nullptr) mock().subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 0, &data);
  return result;
}

template <class T, class Value>
CUresult give(T* place, Value value) {
  *place = value;
  return CUDA_SUCCESS;
}

/// Runs a kernel, whose parameters are all pointers, or adds it to the graph that is being recorded.
CUresult run(const CUlaunchConfig& config, CUfunction function, void** arguments, void** extra);
void record_kernel(const CUlaunchConfig& config, CUfunction function, void** arguments, std::size_t count);

}  // namespace warpsim::test
