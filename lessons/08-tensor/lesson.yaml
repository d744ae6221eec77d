format_version: 1
title: Tensor Cores
question: How much faster are Tensor Cores than CUDA cores, and what does it take to keep them busy?
parts:
  - title: Units and precisions, on one SM of an H100
    source: ../validation/microbench/pipes.cu
    trace: traces/pipes.wst
    unit: Multiply-adds
    figures: [rate, issue, tensor]
    variants:
      - {id: fp64, label: "CUDA cores, FP64", launch: 16, work: 3276800}
      - {id: fp32, label: "CUDA cores, FP32", launch: 2, work: 3276800}
      - {id: half, label: "CUDA cores, FP16", launch: 14, work: 6553600}
      - {id: tf32, label: "Tensor Cores, TF32", launch: 36, work: 52428800}
      - {id: fp16, label: "Tensor Cores, FP16", launch: 32, work: 104857600}
      - {id: int8, label: "Tensor Cores, INT8", launch: 38, work: 209715200}
    picture: {view: scheduler, variants: [fp32, fp16], from: 5000, cycles: 60}
    explanation: |
      An `FFMA` is 32 multiply-adds, and the scheduler must issue one in every cycle to keep the FP32 lanes busy. One `HMMA` multiplies a 16 x 16 matrix by a 16 x 8 one, which is 2,048. So Tensor Cores do {fp16.rate/fp32.rate} times the work with {fp16.issue} of the issue slots, and leave the rest for moving data.
      Each halving of the inputs' width about doubles the rate: INT8 is {int8.rate/tf32.rate} times TF32. These are `mma` instructions; the H100 reaches its full rate only with `wgmma`, as in lesson 11.
  - title: 511 against 512
    gpu: h200
    source: programs/tensor_cores.cu
    trace: traces/tensor_cores.wst
    figures: [cycles, instructions, load_sectors, tensor]
    variants:
      - {id: even, label: 512 x 512, launch: 1}
      - {id: odd, label: 511 x 511, launch: 2}
    explanation: |
      The smaller product takes {odd.cycles/even.cycles} times the cycles. Tensor Cores work on whole tiles, so it has just as much to multiply. Worse, its rows no longer start at multiples of 16 bytes, so elements are loaded one at a time and checked against the edge: {odd.instructions/even.instructions} times the instructions. Pad your matrices.
  - title: Sparsity
    gpu: h200
    source: programs/tensor_cores.cu
    trace: traces/tensor_cores.wst
    unit: Multiply-adds
    figures: [rate, instructions, tensor]
    variants:
      - {id: dense, label: Zeros multiplied, launch: 3, work: 67108864}
      - {id: sparse, label: Zeros skipped, launch: 4, work: 67108864}
    explanation: |
      If two of every four elements of A are zero, `mma.sp` stores only the others, with their positions, and skips the zeros. Counting them as work, as data sheets do, the rate is {sparse.rate/dense.rate} times the dense one. Twice is the most that it can give, and the card stays further below that than the model does. A real product gains less still: B is as large as before, and here nothing is loaded at all.
next:
  - "Would more Tensor Cores help the 512 x 512 product? Guess, then run `warpsim lesson 8 --set sm.pipes.tensor.count=8`."
