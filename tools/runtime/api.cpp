#include "tools/runtime/api.hpp"

#include "tools/runtime/report.hpp"

namespace warpsim::runtime {

std::recursive_mutex& api_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t api(const std::function<void()>& body) {
  const std::lock_guard lock(api_mutex());
  try {
    body();
    return cudaSuccess;
  } catch (const CudaError& error) {
    return last_error() = error.code;
  } catch (const std::exception&) {
    stop_for_current_exception();
  }
}

}  // namespace warpsim::runtime
