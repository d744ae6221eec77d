#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace warpsim {

/// Something that the user gave cannot be read or simulated. Exit status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The traced program failed, or one of its kernels faulted. Exit status 3.
class ProgramError : public std::runtime_error {
 public:
  template <class... Args>
  explicit ProgramError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace warpsim
