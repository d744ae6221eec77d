#include "tools/runtime/api.hpp"

#include <cfenv>

#include "tools/runtime/report.hpp"

namespace warpsim::runtime {
namespace {

/// The program's rounding mode and flush-to-zero setting (-ffast-math sets it) must not reach the emulator.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&programs_); }

 private:
  std::fenv_t programs_{};
};

}  // namespace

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
  const DefaultFloatingPoint floating_point;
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
