format_version: 1
title: Hopper's producer and consumer warps
question: Hopper's fastest kernels run only a few warps in each SM. With so few to switch between, what hides the latency of memory?
parts:
  - title: Buffers between a producer and its consumers
    gpu: h200
    source: programs/stages.cu
    trace: traces/stages.wst
    code: |
      producer:   wait(empty[stage]);
                  TMA into tiles[stage], signalling full[stage];
      consumers:  wait(full[stage]);
                  wgmma on tiles[stage], and wait for it;
                  arrive(empty[stage]);
    figures: [cycles, tensor, occupancy, issue]
    variants:
      - {id: one, label: 1 buffer, launch: 1}
      - {id: two, label: 2 buffers, launch: 2}
      - {id: four, label: 4 buffers, launch: 3}
    picture: {view: scheduler, variants: [one, four], from: 8000, cycles: 3120}
    explanation: |
      The warps of a block have different jobs. One thread of the producer, warp 8, asks the Tensor Memory Accelerator (TMA) for whole tiles, which arrive in shared memory without passing through registers. Two warpgroups of four warps consume them with `wgmma`, which reads shared memory and runs in the background. Barriers in shared memory say which buffers are full and which are empty. As in Nsight Compute, a wait at one of these counts as a wait for global memory, and a wait for a `wgmma` as one at a barrier.
      With one buffer, loading and multiplying take turns, and the Tensor Cores are {one.tensor} busy. With four, the producer runs ahead, they are {four.tensor} busy, and the product is {one.cycles/four.cycles} times faster. Occupancy is {four.occupancy} and {four.issue} of the issue slots are used: buffers in flight have taken the place of warps in flight.
next:
  - "How many buffers does slower memory need? Try `warpsim lesson 11 --set dram.latency=4x`."
  - "Open `warpsim lesson 11 --html hopper.html`, and zoom in on the producer. How few instructions does it need for a pair of tiles?"
