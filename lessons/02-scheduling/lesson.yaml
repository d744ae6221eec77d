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
  - title: In step or spread out, on a whole SM
    gpu: h200
    source: programs/classroom.cu
    trace: traces/classroom.wst
    code: |
      if (phase % 2 == 0) multiply_adds();    // each kind
      else square_roots();                    // has its own pipe
      if (meets) __syncthreads();
    figures: [cycles, issue]
    variants:
      - {id: step, label: Held in step, launch: 4}
      - {id: staggered, label: Held apart, launch: 5}
      - {id: free, label: Left to the scheduler, launch: 6}
      - {id: fair, label: Left to round robin, launch: 6, set: [sm.scheduler.policy=round_robin]}
    explanation: |
      A real GPU has one policy, which cannot be changed, but a program can force an order with barriers. Each scheduler here has four warps again. Held in step, they all want the same pipe while the other idles. Without the barriers they drift apart, and the kernel is {step.cycles/free.cycles} times faster.
      Starting every second warp with the other phase should keep both pipes busy, yet it takes {staggered.cycles/step.cycles} times the cycles of the warps in step. A greedy scheduler stays with a warp that has a multiply-add for every cycle. So the roots, which need only one slot in eight, wait although their pipe is free.
      No policy is best everywhere: here round robin is {free.cycles/fair.cycles} times faster than the greedy one. NVIDIA does not document its policy. Measurements like these are how a simulator infers it.
next:
  - "Copy the lesson with `warpsim lesson 2 --copy mine`, and change `stall=8`. What is the longest stall that the greedy policies hide completely? And round robin?"
  - "Write a policy of your own: sim/sm/policies/round_robin.cpp is the whole of one."
