format_version: 1
title: Occupancy
question: An SM has room for 64 warps. What keeps a kernel from using it, and is more always better?
parts:
  - title: Block size and shared memory
    gpu: h200
    source: programs/occupancy.cu
    trace: traces/occupancy.wst
    code: |
      for (int step = 0; step < steps; ++step) link = next[link];    // 8,448 warps, each waiting for L2
    figures: [cycles, allowed, waves, issue]
    variants:
      - {id: full, label: 256 threads, launch: 1}
      - {id: small, label: 32 threads, launch: 2}
      - {id: shared, label: 256 threads and 100 KiB, launch: 3}
    picture: {view: blocks, variants: [full, shared]}
    explanation: |
      Occupancy is the share of an SM's warp slots that are in use. A block is admitted only if its warps, registers and shared memory all fit, and an SM holds at most 32 blocks. This kernel does nothing but wait, so it gains from every warp that waits at the same time.
      Blocks of one warp run out of block slots at {small.allowed}, and there are so many that starting them takes time too: {small.cycles/full.cycles} times the cycles. With 100 KiB of shared memory each, only two blocks fit. That allows {shared.allowed}, so the grid takes {shared.waves} waves and {shared.cycles/full.cycles} times the cycles.
  - title: Registers and spills
    gpu: h200
    source: programs/occupancy.cu
    trace: traces/occupancy.wst
    code: |
      __global__ void __launch_bounds__(256, kBlocks) many_values(...)    // keeps 32 values alive
    figures: [cycles, registers, allowed, instructions, l2_sectors]
    variants:
      - {id: free, label: Registers as needed, launch: 4}
      - {id: capped, label: Capped to fill the SM, launch: 5}
    explanation: |
      With {free.registers} registers for each thread, the register file allows {free.allowed}. Launch bounds can force the compiler down to {capped.registers} and reach {capped.allowed}, but the values that no longer fit spill to local memory. The kernel then moves {capped.l2_sectors/free.l2_sectors} times the sectors through L2 and takes {capped.cycles/free.cycles} times the cycles. Occupancy is a way to hide latency, not a goal.
  - title: Warps against DRAM, on an H100
    source: ../validation/microbench/dram.cu
    trace: traces/dram.wst
    unit: Bytes
    figures: [rate, occupancy]
    variants:
      - {id: few, label: 8 warps in each SM, launch: 6, work: 33554432}
      - {id: many, label: 64 warps in each SM, launch: 3, work: 16777216}
    explanation: |
      Bandwidth is the bytes in flight divided by the latency (Little's law). Eight warps with one 16-byte load for each thread read {few.rate} bytes a cycle. A full SM with two such loads for each thread reads {many.rate}, and then DRAM itself is the limit.
next:
  - "`warpsim lesson 4 --html occupancy.html` has the occupancy curves of each variant under \"Every view\"."
  - "Give the SM more registers: `warpsim lesson 4 --set sm.registers.count=131072`. Which variants change?"
