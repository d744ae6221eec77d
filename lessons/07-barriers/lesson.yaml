format_version: 1
title: What __syncthreads costs
question: "`__syncthreads()` is one instruction. How much time does it take?"
parts:
  - title: Two warps with eight steps each
    gpu: classroom.yaml
    listing: even.sass
    figures: [span, barrier]
    variants:
      - {id: free, label: No barrier, trace: free.sass}
      - {id: even, label: "Barriers, even phases", trace: even.sass}
      - {id: uneven, label: "Barriers, uneven phases", trace: uneven.sass}
    picture: {view: scheduler, variants: [even, uneven]}
    explanation: |
      A barrier has two costs. The first is its own latency, from the last warp's arrival until all may go on: two barriers turn {free.span} cycles into {even.span}.
      The second is that every phase lasts as long as its slowest warp. Each warp still does eight steps, but split as seven and one they take {uneven.span} cycles. In real kernels this cost is usually the larger, since any warp that misses a cache holds up its whole block.
  - title: The same with 128 steps
    gpu: h200
    source: programs/classroom.cu
    trace: traces/classroom.wst
    figures: [cycles, barrier]
    variants:
      - {id: free, label: No barrier, launch: 10}
      - {id: even, label: "Barriers, 64 and 64 steps", launch: 11}
      - {id: uneven, label: "Barriers, 112 and 16 steps", launch: 12}
    explanation: |
      With longer phases the latency hardly shows: {even.cycles/free.cycles} times the cycles. The imbalance grows with the phases, and takes {uneven.cycles/free.cycles} times as long. "Barrier wait" is the cycles at barriers for each instruction.
  - title: Block size, on an H100
    source: ../validation/microbench/control.cu
    trace: traces/control.wst
    code: |
      for (int i = 0; i < 1600; ++i) { x = fmaf(x, x, x); __syncthreads(); }
    unit: barrier
    figures: [cost, barrier, issue]
    variants:
      - {id: one, label: 1 warp, launch: 6, work: 1600}
      - {id: four, label: 4 warps, launch: 7, work: 1600}
      - {id: eight, label: 8 warps, launch: 8, work: 1600}
      - {id: many, label: 32 warps, launch: 9, work: 1600}
    explanation: |
      The SM counts arrivals one at a time, so even with no imbalance a barrier takes {one.cost} cycles for one warp and {many.cost} for 32. While a block waits, only the warps of other blocks can use the SM. That is why several small blocks often beat one large one.
next:
  - "Copy the lesson with `warpsim lesson 7 --copy mine`, and add `blocks 4` to uneven.sass. How much longer do four times the blocks take?"
