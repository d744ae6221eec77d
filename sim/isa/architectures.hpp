// The GPU architectures that warpsim knows, one row for each. Other code asks for a feature or a fact by its
// name and never compares architecture numbers, so a new generation starts as a new row here.
#pragma once

#include <array>
#include <string>

namespace warpsim::isa {

/// Which layout the driver gives a launch's dimensions and addresses in constant bank 0.
enum class LaunchConstantLayout { Ampere, Hopper };

/// The speeds that ptxas schedules for, where architectures differ. They are read off ptxas 13.0's stall
/// counts between dependent and between independent instructions.
struct AssumedRates {
  unsigned fp32_interval = 0, fp64_interval = 0;  // cycles until the pipe takes the next warp instruction
  std::array<unsigned, 5> mma_multiplies{};       // per Tensor Core and cycle, indexed by MatrixRate
  unsigned least_fp64_mma_multiplies = 0;         // a smaller FP64 MMA holds the pipe as long as this one
};

struct Architecture {
  unsigned number = 0;  // the XX of sm_XX
  /// Some instructions, such as wgmma, exist only in the target sm_XXa, so programs are compiled for that.
  bool has_specific_target = false;
  bool has_clusters = false;  // thread block clusters and distributed shared memory
  bool has_tma = false;
  bool has_wgmma = false;
  bool has_fp8 = false;  // on its Tensor Cores
  /// Its mbarriers count bytes as well as arrivals, and SYNCS instructions operate on them.
  bool has_transaction_barriers = false;
  /// The shared memory that the system reserves lies before a block's own, not after it.
  bool reserved_shared_comes_first = false;
  LaunchConstantLayout launch_constants = LaunchConstantLayout::Ampere;
  unsigned fp16_pipes = 1;  // 2 where HFMA2.MMA runs beside the FP16 pipe
  AssumedRates assumed;
};

/// In rising order.
inline constexpr std::array kArchitectures{
    Architecture{.number = 80, .fp16_pipes = 2, .assumed = {2, 4, {256, 256, 128, 512, 16}}},
    Architecture{.number = 86, .assumed = {1, 4, {256, 256, 128, 512, 16}}},
    Architecture{.number = 89, .has_fp8 = true, .assumed = {1, 4, {256, 256, 128, 512, 16}}},
    Architecture{.number = 90,
                 .has_specific_target = true,
                 .has_clusters = true,
                 .has_tma = true,
                 .has_wgmma = true,
                 .has_fp8 = true,
                 .has_transaction_barriers = true,
                 .reserved_shared_comes_first = true,
                 .launch_constants = LaunchConstantLayout::Hopper,
                 .fp16_pipes = 2,
                 .assumed = {1, 2, {342, 342, 171, 683, 32}, 512}},
};

inline constexpr unsigned kOldestArchitecture = kArchitectures.front().number;
inline constexpr unsigned kNewestArchitecture = kArchitectures.back().number;

/// The two parts of a compute capability: sm_86 is 8.6.
constexpr unsigned major_version(unsigned number) { return number / 10; }
constexpr unsigned minor_version(unsigned number) { return number % 10; }
constexpr unsigned architecture_number(unsigned major, unsigned minor) { return 10 * major + minor; }

/// CUDA's rule of binary compatibility: machine code runs on later GPUs of the same major version.
constexpr bool is_binary_compatible(unsigned code, unsigned gpu) {
  return code <= gpu && major_version(code) == major_version(gpu);
}

/// True from Volta on. Older code, which has no row, comes only from imported traces.
constexpr bool has_16_byte_instructions(unsigned number) { return number >= 70; }

/// The row for sm_`number`, or null. One without a row of its own, such as sm_87, gets the latest row whose
/// code it runs.
constexpr const Architecture* find_architecture(unsigned number) {
  const Architecture* found = nullptr;
  for (const Architecture& row : kArchitectures) {
    if (is_binary_compatible(row.number, number)) found = &row;
  }
  return found;
}

/// As find_architecture, but throws InputError if there is no row.
const Architecture& architecture(unsigned number);

/// For messages: "sm_80, sm_86, sm_89 and sm_90".
std::string architecture_names();

}  // namespace warpsim::isa
