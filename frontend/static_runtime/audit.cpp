// nvcc links NVIDIA's runtime into a program by default, where LD_PRELOAD cannot replace it. The loader shows
// this library each file that it maps (rtld-audit(7)), before any of the file's code runs. Where a file
// defines the runtime's functions, each gets a jump to the stand-in's, so NVIDIA's runtime never starts.
#pragma GCC visibility push(default)
#include <link.h>
#pragma GCC visibility pop
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "frontend/static_runtime/functions.hpp"

namespace warpsim::static_runtime {
namespace {

struct State {
  Functions cuda13, cuda12;        // the stand-ins
  std::vector<Functions> waiting;  // the program is mapped before those are
};

State& state() {
  static State& instance = *new State;  // destructors may load libraries too
  return instance;
}

void write_jump([[maybe_unused]] const Function& from, [[maybe_unused]] std::uintptr_t to) {
#ifdef __x86_64__
  std::array<unsigned char, 14> jump{0xff, 0x25};  // jmp *0(%rip), and then the address
  std::memcpy(&jump[6], &to, sizeof to);
  // Functions start at multiples of 16 bytes, so a short one is followed by padding.
  if (from.bytes < jump.size() && from.address % 16 != 0) return;
  const std::uintptr_t page = from.address - from.address % getpagesize();
  const std::size_t bytes = from.address + jump.size() - page;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  if (mprotect(reinterpret_cast<void*>(page), bytes, PROT_READ | PROT_WRITE) != 0) return;
  std::memcpy(reinterpret_cast<void*>(from.address), jump.data(), jump.size());
  mprotect(reinterpret_cast<void*>(page), bytes, PROT_READ | PROT_EXEC);
  // NOLINTEND(performance-no-int-to-ptr)
#endif
}

// What is left as it was starts NVIDIA's runtime, which the stand-in for the driver then refuses.
void redirect(const Functions& runtime) {
  // Each version is known by a call that the next one dropped.
  if (runtime.contains("cudaBindTexture")) return;
  const bool is_cuda12 = runtime.contains("cudaThreadSynchronize");
  for (const auto& [name, function] : runtime) {
    const Functions& stand_in = is_cuda12 && state().cuda12.contains(name) ? state().cuda12 : state().cuda13;
    if (const auto found = stand_in.find(name); found != stand_in.end())
      write_jump(function, found->second.address);
  }
}

void inspect(const link_map& file) {
  Functions functions = runtime_functions(*file.l_name != '\0' ? file.l_name : "/proc/self/exe", file.l_addr);
  if (functions.contains("warpsim_read_clock")) {
    state().cuda13 = std::move(functions);
  } else if (functions.contains("warpsim_is_cuda12")) {
    state().cuda12 = std::move(functions);
  } else if (functions.contains("__cudaRegisterFatBinary")) {
    state().waiting.push_back(std::move(functions));
  }
  if (state().cuda13.empty() || state().cuda12.empty()) return;
  for (const Functions& runtime : std::exchange(state().waiting, {})) redirect(runtime);
}

}  // namespace
}  // namespace warpsim::static_runtime

unsigned la_version(unsigned version) { return version; }

unsigned la_objopen(link_map* file, Lmid_t /*namespace*/, uintptr_t* /*cookie*/) {
  warpsim::static_runtime::inspect(*file);
  return 0;
}
