#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace warpsim::tracing {

/// The value of LD_PRELOAD that puts the stand-in libraries into a program. It holds while this object lives.
class Preload {
 public:
  /// Throws InputError if this build has no stand-in runtime.
  Preload();

  const std::string& value() const { return value_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::vector<std::unique_ptr<std::FILE, Close>> libraries_;
  std::string value_;
};

}  // namespace warpsim::tracing
