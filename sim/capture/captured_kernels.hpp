// The emulator's side of a capture, both as it is made and as it is traced.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "sim/capture/journal.hpp"
#include "sim/emulator/device.hpp"

namespace warpsim::capture {

/// A cubin may be loaded twice, each time with variables of its own.
using ModuleKey = std::pair<ChunkId, emulator::VariablePlaces>;
ModuleKey module_key(const Launch& launch);

class CapturedKernels {
 public:
  CapturedKernels(const trace::Target& card, std::filesystem::path nvdisasm, unsigned threads);

  /// `cubin` is asked only for a module that is new. Throws InputError.
  emulator::FunctionId load(const Launch& launch, const std::function<isa::Cubin()>& cubin);
  /// Runs `emulate`, and turns a fault of the kernel into an InputError.
  void run(emulator::FunctionId function, const std::function<void()>& emulate);

  emulator::Device device;

 private:
  std::map<ModuleKey, emulator::ModuleId> modules_;
};

}  // namespace warpsim::capture
