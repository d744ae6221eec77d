format_version: 1
title: Blocks, SMs and waves
question: An H100 has 132 SMs. How much longer do 133 blocks take than 132?
parts:
  - title: The tail
    listing: blocks_133.sass
    figures: [cycles, waves, sms]
    variants:
      - {id: full, label: 132 blocks, trace: blocks_132.sass}
      - {id: over, label: 133 blocks, trace: blocks_133.sass}
      - {id: double, label: 264 blocks, trace: blocks_264.sass}
    picture: {view: blocks, variants: [over, double]}
    explanation: |
      A block stays on one SM until it ends, and the next starts where there is room. As many blocks as fit at once are a wave. One block more than a wave takes {over.cycles/full.cycles} times the cycles, nearly as many as a whole second wave, because 131 SMs have nothing to do while it runs. That is the tail.
  - title: The same with a compiled kernel
    gpu: h200
    source: programs/classroom.cu
    trace: traces/classroom.wst
    figures: [cycles, waves, sms]
    variants:
      - {id: full, label: 132 blocks, launch: 7}
      - {id: over, label: 133 blocks, launch: 8}
      - {id: double, label: 264 blocks, launch: 9}
    explanation: |
      These blocks run longer, so the fixed cost of the launch hides less of the step: one more block takes {over.cycles/full.cycles} times as long, and the next 131 are free.
  - title: Ragged decode attention
    gpu: h200
    source: programs/ragged_attention.cu
    trace: traces/ragged_attention.wst
    figures: [cycles, sms, instructions]
    variants:
      - {id: ragged, label: A block for each sequence, launch: 1}
      - {id: balanced, label: An equal share for each SM, launch: 2}
    picture: {view: blocks, variants: [ragged, balanced]}
    explanation: |
      A language model serves 128 sequences, and three are much longer than the rest. With a block for each, the longest sets the time, and SMs are busy for {ragged.sms} of it.
      Stream-K turns this round: launch one block for each SM, and cut all positions into equal shares, whatever sequence they belong to. Pieces of one sequence must then be merged, here with atomics, which costs {balanced.instructions/ragged.instructions} times the instructions. It is still {ragged.cycles/balanced.cycles} times faster.
  - title: Blocks are not free, on an H100
    source: ../validation/microbench/launch.cu
    trace: traces/launch.wst
    figures: [cycles, waves]
    variants:
      - {id: small, label: "26,400 blocks of 256", launch: 4}
      - {id: large, label: "13,200 blocks of 512", launch: 5}
    explanation: |
      Many small blocks make the tail short, but the GPU starts less than one block in a cycle. These kernels are empty and have the same number of threads; twice the blocks take {small.cycles/large.cycles} times the cycles.
next:
  - "Run on an A100's number of SMs: `warpsim lesson 5 --set sm.count=108`. What happens to the equal shares, which were cut for 132?"
  - "Copy the lesson with `warpsim lesson 5 --copy mine`, and lower `shared` until two blocks fit an SM. Where does the step move?"
