#include "frontend/injection/cache_preferences.hpp"

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {

void CachePreferences::set(CUfunction handle, CUfunc_cache preference) {
  const std::string symbol = symbol_of(handle);
  const std::scoped_lock lock(mutex_);
  by_symbol_[symbol][handle] = preference;
}

CUfunc_cache CachePreferences::of(CUfunction function, const std::string& symbol) const {
  const std::scoped_lock lock(mutex_);
  const auto namesakes = by_symbol_.find(symbol);
  if (namesakes == by_symbol_.end()) return CU_FUNC_CACHE_PREFER_NONE;
  if (const auto own = namesakes->second.find(function); own != namesakes->second.end()) return own->second;
  for (const auto& [handle, preference] : namesakes->second) {
    const char* name = nullptr;
    CUfunction loaded = nullptr;
    const bool is_kernel = driver().cuFuncGetName(&name, handle) != CUDA_SUCCESS;
    if (is_kernel &&
        driver().cuKernelGetFunction(&loaded, reinterpret_cast<CUkernel>(handle)) == CUDA_SUCCESS &&
        loaded == function) {
      return preference;
    }
  }
  return CU_FUNC_CACHE_PREFER_NONE;
}

}  // namespace warpsim::injection
