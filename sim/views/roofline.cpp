#include "sim/views/roofline.hpp"
#include "sim/isa/architectures.hpp"

#include <algorithm>

namespace warpsim::views {

std::vector<Arithmetic> arithmetic(const Run& run, const metrics::KernelResult& kernel) {
  const config::Sm& sm = run.config.sm;
  const auto metric = [&](std::string_view name) { return kernel.metrics.find(name)->second; };
  const double hertz = metric("gpc__cycles_elapsed.avg.per_second"), sm_cycles = hertz * sm.count;
  const unsigned fp16_pipes = isa::architecture(run.config.architecture).fp16_pipes;
  using enum metrics::Counter;
  const auto count = [&](metrics::Counter counter) { return static_cast<double>(kernel.counters[counter]); };
  const Arithmetic fp32{"FP32", count(Fp32Operations), 2 * sm.pipes.fp32.lanes * sm_cycles};
  const Arithmetic fp16{"FP16", count(Fp16Operations), 4 * sm.pipes.fp16.lanes * fp16_pipes * sm_cycles};
  const Arithmetic fp64{"FP64", count(Fp64Operations), 2 * sm.pipes.fp64.lanes * sm_cycles};
  Arithmetic tensor{"Tensor Cores", count(MmaFloatOperations) + count(MmaIntegerOperations)};
  if (tensor.operations > 0) {
    // Their rate depends on the type and the instruction, so the roof is the rate of this kernel's MMA mix on
    // an always busy pipe.
    const double busy = metric("sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active") / 100;
    tensor.peak = tensor.operations * hertz / (busy * metric("sm__cycles_active.avg"));
  }

  std::vector kinds{fp32, fp16, fp64, tensor};
  std::ranges::stable_sort(kinds, std::greater{}, &Arithmetic::operations);
  const double least = kinds.front().operations / 100;
  std::erase_if(kinds, [&](const Arithmetic& kind) { return kind.operations <= least; });
  if (!kinds.empty()) return kinds;
  return {{"Any instruction", metric("smsp__thread_inst_executed.sum"),
           isa::kWarpSize * sm.scheduler.count * sm_cycles}};
}

}  // namespace warpsim::views
