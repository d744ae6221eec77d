#include "validation/accuracy/metric_names.hpp"

#include <initializer_list>

namespace warpsim::validation {

std::vector<std::string> timing_metrics() {
  return {kCycles,
          kWarpInstructions,
          "lts__t_sectors.sum",
          "gpu__time_duration.sum",
          "gpc__cycles_elapsed.avg.per_second",
          "lts__cycles_elapsed.avg.per_second",
          "dram__cycles_elapsed.avg.per_second"};
}

std::vector<std::string> counter_metrics() {
  std::vector<std::string> names = {kThreadInstructions, kPredicatedOnInstructions, kLoadSectors,
                                    kStoreSectors};
  const auto add = [&](const std::string& start, std::initializer_list<const char*> middles,
                       const char* end) {
    for (const char* middle : middles) names.push_back(start + middle + end);
  };
  constexpr const char* kShareOfPeak = ".avg.pct_of_peak_sustained_active";

  add("launch__", {"registers_per_thread", "shared_mem_config_size"}, "");
  add("sm__cycles_active.", {"avg", "max"}, "");
  add("smsp__", {"inst_issued", "warps_active"}, ".sum");
  add("", {"sm__warps_active", "smsp__issue_active"}, kShareOfPeak);
  add("sm__pipe_", {"alu_cycles_active", "fma_cycles_active", "fp64_cycles_active", "tensor_cycles_active"},
      kShareOfPeak);
  add("sm__inst_executed_pipe_",
      {"alu", "fma", "fp64", "xu", "lsu", "adu", "cbu", "uniform", "tensor_op_hmma"}, kShareOfPeak);

  names.emplace_back("smsp__average_warp_latency_per_inst_issued.ratio");
  add("smsp__average_warps_issue_stalled_",
      {"selected", "not_selected", "wait", "long_scoreboard", "short_scoreboard", "math_pipe_throttle",
       "mio_throttle", "lg_throttle", "tex_throttle", "barrier", "membar", "branch_resolving",
       "no_instruction", "imc_miss", "dispatch_stall", "drain", "sleeping", "gmma", "misc"},
      "_per_issue_active.ratio");

  add("l1tex__t_requests_pipe_lsu_mem_global_op_", {"ld", "st", "atom", "red"}, ".sum");
  add("l1tex__t_sectors_pipe_lsu_mem_",
      {"global_op_atom", "global_op_red", "global_op_ld_lookup_hit", "local_op_ld", "local_op_st"}, ".sum");
  add("l1tex__data_pipe_lsu_wavefronts", {"", "_mem_shared_op_ld", "_mem_shared_op_st"}, ".sum");
  add("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_", {"ld", "st"}, ".sum");
  add("", {"l1tex", "lts"}, "__t_sector_hit_rate.pct");
  add("lts__t_", {"requests", "sectors_aperture_sysmem"}, ".sum");
  add("lts__t_sectors_srcunit_", {"tex_op_read", "tex_op_read_lookup_hit", "tex_op_write", "ltcfabric"},
      ".sum");
  add("dram__bytes_", {"read", "write"}, ".sum");
  return names;
}

}  // namespace warpsim::validation
