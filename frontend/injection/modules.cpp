#include "frontend/injection/modules.hpp"

#include <ranges>

#include "frontend/injection/driver.hpp"
#include "sim/support/error.hpp"

namespace warpsim::injection {
namespace {

void read(Module& module) {
  isa::Cubin cubin(module.image, "its module");
  for (const isa::Cubin::Symbol& symbol : cubin.symbols()) {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    // The driver does not name those that the program cannot change, such as strings.
    if (symbol.is_variable && symbol.size != 0 && cubin.sections()[symbol.section].is_data() &&
        driver().cuModuleGetGlobal(&address, &bytes, module.handle, symbol.name.c_str()) == CUDA_SUCCESS) {
      module.variables.push_back({symbol.name, address, bytes});
    }
  }
  module.cubin = std::make_unique<isa::Cubin>(std::move(cubin));
}

}  // namespace

void Modules::add(std::uint32_t id, CUcontext context, std::string image) {
  const std::scoped_lock lock(mutex_);
  by_id_[id] = std::make_shared<Module>(Module{context, std::move(image)});
}

void Modules::remove(std::uint32_t id) {
  const std::scoped_lock lock(mutex_);
  by_id_.erase(id);
}

void Modules::name(std::uint32_t id, CUmodule handle) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_id_.find(id); found != by_id_.end()) found->second->handle = handle;
}

LoadedKernel Modules::load(CUfunction handle, const std::string& symbol) {
  const auto kernel = std::make_shared<LoadedKernel>();
  // On another thread, since CUPTI does not promise to report a module that is loaded within a callback.
  const bool is_done = run_apart([this, kernel, handle, symbol] {
    CUmodule owner = nullptr;
    kernel->function = handle;
    if (driver().cuFuncGetModule(&owner, handle) != CUDA_SUCCESS) {
      check(driver().cuKernelGetFunction(&kernel->function, reinterpret_cast<CUkernel>(handle)),
            "it cannot be loaded");
      check(driver().cuFuncGetModule(&owner, kernel->function), "its module is unknown");
    }
    check(driver().cuFuncLoad(kernel->function), "it cannot be loaded");
    const std::shared_ptr<Module> module = find(owner, symbol);
    if (!module->cubin) read(*module);
    kernel->module = module;
  });
  if (!is_done) throw InputError("it was not loaded in {} s", kPatienceSeconds);
  return *kernel;
}

std::shared_ptr<Module> Modules::find(CUmodule handle, const std::string& symbol) {
  const CUcontext context = current_context();
  const std::string section = ".text." + symbol + '\0';
  const std::scoped_lock lock(mutex_);
  const auto latest = [&](auto fits) -> std::shared_ptr<Module> {
    for (const auto& module : by_id_ | std::views::values | std::views::reverse) {
      if (fits(*module) && module->image.find(section) != std::string::npos) return module;
    }
    return nullptr;
  };
  if (auto named = latest([&](const Module& each) { return each.handle == handle; })) return named;
  auto guess = latest([&](const Module& each) { return each.handle == nullptr && each.context == context; });
  if (!guess) guess = latest([](const Module&) { return true; });
  if (!guess) throw InputError("CUPTI did not give its code");
  guess->handle = handle;
  return guess;
}

}  // namespace warpsim::injection
