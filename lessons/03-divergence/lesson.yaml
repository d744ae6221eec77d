format_version: 1
title: Divergence
question: The 32 threads of a warp share each instruction. What happens when they disagree at an `if`?
parts:
  - title: One warp at one branch
    gpu: classroom.yaml
    listing: diverge.sass
    figures: [span, instructions, lanes]
    variants:
      - {id: agree, label: All lanes agree, trace: agree.sass}
      - {id: diverge, label: The lanes diverge, trace: diverge.sass}
      - {id: predicated, label: Predicated, trace: predicated.sass}
    picture: {view: lanes, variants: [diverge, predicated]}
    explanation: |
      The warp runs one side with some lanes inactive, then the other, and all meet again at `BSYNC`: {diverge.span} cycles against {agree.span}. For short sides the compiler drops the branch and guards each instruction with a predicate. Both sides are then always issued, but nothing jumps: {predicated.span} cycles.
      Predication is all that a CPU's SIMD unit has: the program holds the masks, and there is one program counter. In SIMT each thread has its own program counter, and the hardware makes the masks as it runs. So you write scalar code with any loops and calls, and a side that no lane takes is never issued.
  - title: Monte Carlo option pricing
    gpu: h200
    source: programs/option_pricing.cu
    trace: traces/option_pricing.wst
    code: |
      if (kinds[path] == kAsian) payoff = asian(walk); else payoff = lookback(walk);
    figures: [cycles, instructions, lanes]
    variants:
      - {id: branch, label: "Branch, kinds mixed", launch: 1}
      - {id: predicated, label: "One walk, predicated", launch: 2}
      - {id: sorted, label: "Branch, kinds sorted", launch: 3}
    explanation: |
      Each thread prices one option along a random walk of 256 steps. With the kinds mixed, every warp walks twice, with {branch.lanes} of its lanes at work. Sharing the walk and predicating only the step that differs is {branch.cycles/predicated.cycles} times faster.
      Sorting by kind leaves the code alone and is {branch.cycles/sorted.cycles} times faster, not counting the sort. A branch costs little if each warp agrees with itself; different warps may go different ways for free.
  - title: More paths, on an H100
    source: ../validation/microbench/divergence_costs.cu
    trace: traces/divergence_costs.wst
    figures: [cycles, instructions, lanes]
    variants:
      - {id: one, label: 1 path, launch: 1}
      - {id: two, label: 2 paths, launch: 2}
      - {id: four, label: 4 paths, launch: 3}
      - {id: eight, label: 8 paths, launch: 4}
    explanation: |
      One warp runs a chain of `if ... else if`, and each lane does the same amount of work in all variants. Eight paths take {eight.cycles/one.cycles} times as long as one. That is less than eight, since the lanes share the loop and the tests until they part.
next:
  - "Open `warpsim lesson 3 --html divergence.html`, and step through the branch with the arrow keys."
  - "Copy the lesson with `warpsim lesson 3 --copy mine`. Make each side 20 instructions long. Which variants now take about as long, and why does a compiler predicate only short sides?"
