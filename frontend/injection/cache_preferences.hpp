// What cudaFuncSetCacheConfig has set. The driver has no call that gives it back.
#pragma once

#include <cuda.h>

#include <map>
#include <mutex>
#include <string>

namespace warpsim::injection {

/// Any thread may call.
class CachePreferences {
 public:
  /// `handle` is a CUfunction or a CUkernel.
  void set(CUfunction handle, CUfunc_cache preference);
  /// Of a loaded function. Its own comes before its CUkernel's, whichever was set last.
  CUfunc_cache of(CUfunction function, const std::string& symbol) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::map<CUfunction, CUfunc_cache>> by_symbol_;
};

}  // namespace warpsim::injection
