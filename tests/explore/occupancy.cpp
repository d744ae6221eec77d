#include "sim/gpu/occupancy.hpp"

#include <rapidcheck.h>
#ifdef WARPSIM_CAN_TRACE
#include <cuda_occupancy.h>
#endif

#include "sim/config/load.hpp"
#include "tests/explore/asking.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE_METHOD(Asking, "occupancy gives blocks, the limit, waves and the tail") {
  // A warp takes 2,304 registers, so a sub-core's 16,384 hold 7 warps, and the SM three blocks of 8.
  const ProcessResult result = warpsim({"occupancy", "--block", "16x16", "--registers", "72", "--shared",
                                        "24 KB", "--grid", "1000", "--json", "answer.json"});
  check_success(result);
  CHECK_THAT(result.output,
             mentions("37.5% occupancy, limited by registers") && mentions("with 64 registers or fewer"));
  const auto kernel = json("answer.json")["kernels"][0];
  CHECK(kernel["blocks_per_sm"] == 3);
  CHECK(kernel["blocks_allowed_by"]["shared memory"] == 9);
  CHECK(kernel["waves"] == Approx(1000.0 / 396));
  CHECK(kernel["tail_blocks"] == 208);
}

TEST_CASE_METHOD(Asking, "occupancy reads a kernel's numbers, which options replace") {
  CHECK(answer({"occupancy", "stream.sass"})["kernels"][0]["waves"] == 0.25);
  CHECK(answer({"occupancy", "stream.sass", "--shared", "100KiB"})["kernels"][0]["limiters"][0] ==
        "shared memory");
  check_error(ask({"occupancy"}), kBadInput, {"--block"});
  check_error(ask({"occupancy", "--block", "1,024"}), kBadInput, {"--block 1,024"});
  check_error(ask({"occupancy", "--block", "64x32"}), kBadInput, {"1 to 1024"});
  check_error(ask({"occupancy", "--block", "1024", "--registers", "65"}), kBadInput,
              {"cannot fit", "registers"});
}

#ifdef WARPSIM_CAN_TRACE
TEST_CASE("Occupancy agrees with the toolkit's calculator") {
  struct Card {
    const char* preset;
    int major, minor, threads, shared_kib;
  };
  // From the CUDA programming guide's table, so that the presets are checked too.
  const Card card =
      GENERATE(Card{"a100", 8, 0, 2048, 164}, Card{"rtx4090", 8, 9, 1536, 100}, Card{"l40", 8, 9, 1536, 100},
               Card{"h100", 9, 0, 2048, 228}, Card{"h200", 9, 0, 2048, 228});
  cudaOccDeviceProp device;
  device.computeMajor = card.major;
  device.computeMinor = card.minor;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = card.threads;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = card.shared_kib << 10;
  device.sharedMemPerBlockOptin = (card.shared_kib - 1) << 10;
  device.reservedSharedMemPerBlock = 1024;
  device.numSms = 1;
  const config::Sm sm = config::load(card.preset).sm;

  CHECK(rc::check([&] {
    const auto up_to = [](int least, int most) {
      return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
    };
    for (int i = 0; i < 20; ++i) {
      const gpu::BlockNeeds needs{
          .threads = static_cast<unsigned>(up_to(1, 1024 >> up_to(0, 4))),
          .registers = static_cast<unsigned>(up_to(1, 255 >> up_to(0, 2))),
          .barriers = static_cast<unsigned>(up_to(0, 16)),
          .shared_bytes = static_cast<unsigned>(up_to(0, 240'000) >> up_to(0, 6) >> 18 * (i % 5 == 0)),
          .carveout_percent = i % 2 == 0 ? -1 : up_to(0, 100)};
      cudaOccFuncAttributes kernel;
      kernel.maxThreadsPerBlock = 1024;
      kernel.numRegs = static_cast<int>(needs.registers);
      kernel.numBlockBarriers = static_cast<int>(needs.barriers);
      kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
      kernel.maxDynamicSharedSizeBytes = needs.shared_bytes;
      cudaOccDeviceState state;
      state.carveoutConfig = needs.carveout_percent;
      cudaOccResult theirs{};
      RC_ASSERT(cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &device, &kernel, &state, needs.threads,
                                                        needs.shared_bytes) == CUDA_OCC_SUCCESS);
      const gpu::Occupancy ours = gpu::occupancy(sm, needs);
      RC_ASSERT(static_cast<int>(ours.blocks) == theirs.activeBlocksPerMultiprocessor);
      RC_ASSERT(static_cast<int>(ours.by_warps) == theirs.blockLimitWarps);
      RC_ASSERT(static_cast<int>(ours.by_slots) == theirs.blockLimitBlocks);
      RC_ASSERT(static_cast<int>(ours.by_registers) == theirs.blockLimitRegs);
      RC_ASSERT(ours.shared_per_block == theirs.allocatedSharedMemPerBlock);
    }
  }));
}
#endif
