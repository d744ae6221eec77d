format_version: 1
title: Hiding latency with more warps
question: A load takes 20 cycles, and a warp can do nothing until it is back. Do four times the warps take four times as long?
parts:
  - title: One scheduler and a few warps
    gpu: classroom.yaml
    listing: four_warps.sass
    figures: [span, instructions, slots]
    variants:
      - {id: one, label: 1 warp, trace: one_warp.sass}
      - {id: four, label: 4 warps, trace: four_warps.sass}
      - {id: eight, label: 8 warps, trace: eight_warps.sass}
    picture: {view: scheduler, variants: [one, four, eight]}
    explanation: |
      In each cycle a warp is ready, stalled or finished, and the scheduler issues one instruction of one ready warp. It switches between warps at no cost, because the registers of all of them stay in the SM.
      A lone warp is stalled for most of its {one.span} cycles, and uses {one.slots} of the issue slots. Four warps do four times the work in {four.span} cycles: each issues while the others wait. No load became faster. The wait is hidden, not removed.
      With eight warps, {eight.slots} of the slots are used, and ready warps queue for their turn. From here on, more warps take more time.
  - title: The same on a whole SM
    gpu: h200
    source: programs/classroom.cu
    trace: traces/classroom.wst
    code: |
      offset = next[offset];    // from shared memory, 1,024 times; six multiply-adds use each result
    figures: [cycles, instructions, issue]
    variants:
      - {id: one, label: 1 warp for each scheduler, launch: 1}
      - {id: four, label: 4 warps for each, launch: 2}
      - {id: eight, label: 8 warps for each, launch: 3}
    explanation: |
      A real SM has four schedulers, and each behaves like that. Four times the warps take {four.cycles/one.cycles} times the cycles, and use {four.issue} of the issue slots. No wait is then left to hide, so twice as many again take {eight.cycles/four.cycles} times as long.
next:
  - "Edit the traces: `warpsim lesson 1 --copy mine`, change `warps` in mine/four_warps.sass, and run `warpsim lesson mine`. How many warps just fill the issue slots? Predict it first."
  - "Double the latency with `warpsim lesson 1 --set sm.shared.latency=40`. Which variant suffers least?"
