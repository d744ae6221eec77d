format_version: 1
title: Coalescing, bank conflicts and tiling
question: Two kernels read the same bytes and do the same arithmetic. How can one be several times faster?
parts:
  - title: The memory ladder
    unit: load
    figures: [cost]
    variants:
      - {id: shared, label: Shared memory, source: ../validation/microbench/shared.cu, trace: traces/shared.wst, launch: 1, work: 2048}
      - {id: l1, label: L1, source: ../validation/microbench/caches.cu, trace: traces/caches.wst, launch: 1, work: 4096}
      - {id: l2, label: "L2, missing 1 in 5", source: ../validation/microbench/caches.cu, trace: traces/caches.wst, launch: 3, work: 5120}
      - {id: dram, label: DRAM, source: ../validation/microbench/caches.cu, trace: traces/caches.wst, launch: 2, work: 1024}
    explanation: |
      Each load gives the address of the next, so these are latencies, with the arithmetic on the address. Each step away from the SM is larger and slower: DRAM takes {dram.cost/shared.cost} times as long as shared memory.
  - title: Coalescing
    source: ../validation/microbench/caches.cu
    trace: traces/caches.wst
    code: |
      sum += data[lane * stride];    // 32 warps, all hitting in L1
    unit: load
    figures: [cost]
    variants:
      - {id: dense, label: Stride 1, launch: 5, work: 32768}
      - {id: four, label: Stride 4, launch: 7, work: 32768}
      - {id: wide, label: Stride 32, launch: 8, work: 8192}
    explanation: |
      L1 serves a warp one line of 128 bytes at a time, and lines travel in sectors of 32 bytes. Neighbouring floats fill one line, so a load costs {dense.cost} cycles. At a stride of 32, each lane has a line to itself: {wide.cost} cycles for the same 128 useful bytes.
  - title: Bank conflicts in a transpose
    source: ../validation/kernels/transpose.cu
    trace: traces/transpose.wst
    code: |
      __shared__ float tile[32][32 + kPadding];
      tile[y][x] = in[(top + y) * columns + left + x];
      __syncthreads();
      out[(left + y) * rows + top + x] = tile[x][y];
    figures: [cycles, conflicts]
    variants:
      - {id: tiled, label: 32 x 32 tile, launch: 2}
      - {id: padded, label: 32 x 33 tile, launch: 3}
    picture: {view: stalls, variants: [tiled, padded]}
    explanation: |
      A transpose would write down columns, at the worst stride. Turning each tile in shared memory makes both the reads and the writes coalesce.
      But shared memory has 32 banks, each a word wide, and a column of a 32 x 32 tile lies in one bank. Its 32 lanes take turns, which makes {tiled.conflicts} conflicts. One word of padding in each row moves every element of a column to another bank, and is {tiled.cycles/padded.cycles} times faster.
  - title: Tiling a matrix product
    gpu: h200
    source: programs/tiling.cu
    trace: traces/tiling.wst
    figures: [cycles, load_sectors, instructions]
    variants:
      - {id: direct, label: No tiles, launch: 1}
      - {id: shared, label: Tiles in shared memory, launch: 2}
      - {id: registers, label: And in registers, launch: 3}
    explanation: |
      Tiling moves data up the ladder once, and uses it there many times. With no tiles, each multiply-add takes two global loads: {direct.load_sectors/shared.load_sectors} times the sectors of a block that first copies 16 x 16 tiles to shared memory.
      That version still reads shared memory for each multiply-add. If a thread makes 2 x 2 results, each value in a register serves twice. In all that is {direct.cycles/registers.cycles} times faster, with the same arithmetic.
next:
  - "Open `warpsim lesson 6 --html memory.html`. Under \"Every view\", the source view names the line with the excess sectors, and the one with the conflicts."
  - "With `warpsim lesson 6 --set dram.channels=40`, which transpose slows down more, and why?"
  - "See the transpose with no tile: `warpsim run validation/kernels/transpose.cu --kernel 1`. That needs nvcc."
