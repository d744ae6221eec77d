#include "frontend/runtime/substitutes.hpp"

#include <map>
#include <string>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/kernel_cache.hpp"
#include "frontend/runtime/report.hpp"

using namespace warpsim;
using namespace warpsim::runtime;

const void* warpsim_substitute_kernel(const char* file, const char* name, const char* definitions) {
  const void* function = nullptr;
  api([&] {
    static auto& loaded = *new std::map<std::string, cudaKernel_t>;  // outlives the program's own destructors
    const std::string source = fmt::format("#define KERNEL {}\n{}#include \"{}\"\n", name, definitions, file);
    cudaKernel_t& known = loaded[source];
    if (known == nullptr) {
      cudaLibrary_t library = nullptr;
      const std::string cubin = compiled_kernel(source, context().gpu.architecture);
      check(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
      check(cudaLibraryGetKernel(&known, library, name));
      Library::from(library).is_substitute = true;
    }
    function = known;
  });
  return function;
}

void warpsim_run_untimed(void (*function)(void*), void* argument) {
  api([&] { function(argument); });
}

void warpsim_refuse_library_use(const char* what) {
  shut_out_other_threads();
  stop(Note::Refusal,
       fmt::format("the program uses {}, for which warpsim has no substitute; `warpsim capture` "
                   "records the library's own kernels on a GPU",
                   what));
}
