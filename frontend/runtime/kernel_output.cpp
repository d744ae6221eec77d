#include "frontend/runtime/kernel_output.hpp"

#include <cstdio>
#include <string>

namespace warpsim::runtime {
namespace {

constexpr std::size_t kMaxHeldBytes = 8 << 20;

std::string& held() {
  static auto& text = *new std::string;  // outlives the program's own destructors
  return text;
}

}  // namespace

void hold_kernel_output(std::string_view text) {
  held() += text;
  if (held().size() > kMaxHeldBytes) flush_kernel_output();
}

void flush_kernel_output() {
  std::fwrite(held().data(), 1, held().size(), stdout);
  held().clear();
}

}  // namespace warpsim::runtime
