format_version: 1
title: Scheduling policies on four warps
question: When several warps are ready, does it matter which one goes first? Work out the four warps below on paper before you look.
parts:
  - title: 24 instructions, one in each cycle
    gpu: classroom.yaml
    trace: four_warps.sass
    listing: four_warps.sass
    figures: [span, slots]
    variants:
      - {id: fair, label: Round robin, set: [sm.scheduler.policy=round_robin]}
      - {id: oldest, label: "Greedy, then oldest", set: [sm.scheduler.policy=greedy_oldest]}
      - {id: youngest, label: "Greedy, then youngest", set: [sm.scheduler.policy=greedy_youngest]}
    picture: {view: scheduler, variants: [fair, oldest, youngest]}
    explanation: |
      Round robin gives each warp a turn, so all four reach the long stall together, and for a while none can issue: {fair.span} cycles.
      A greedy scheduler stays with one warp until it stalls. That spreads the warps out, so one's stall falls where the others still have work: {oldest.span} cycles, with no slot lost. Whether it then turns to the oldest or the youngest warp only mirrors the picture here.
  - title: Sixteen warps on an H100
    source: ../validation/microbench/pipes.cu
    trace: traces/pipes.wst
    code: |
      x = fmaf(x, 1.5f, 0);  x = x * x + y;    // a float and an integer multiply, in 16 warps
    figures: [cycles, issue]
    variants:
      - {id: preset, label: "The preset's policy", launch: 12}
      - {id: oldest, label: "Greedy, then oldest", launch: 12, set: [sm.scheduler.policy=greedy_oldest]}
      - {id: fair, label: Round robin, launch: 12, set: [sm.scheduler.policy=round_robin]}
    explanation: |
      No policy is best everywhere. These warps compete for two pipes that share lanes, and round robin takes {fair.cycles/oldest.cycles} times the cycles of the greedy policy.
      A real GPU has one policy, which NVIDIA does not document. A simulator can only infer it from measurements, so the preset's need not match the card on every kernel.
next:
  - "Copy the lesson with `warpsim lesson 2 --copy mine`, and change `stall=8`. What is the longest stall that the greedy policies hide completely? And round robin?"
  - "Write a policy of your own: sim/sm/policies/round_robin.cpp is the whole of one."
