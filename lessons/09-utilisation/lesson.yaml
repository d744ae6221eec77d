format_version: 1
title: Why "100% GPU utilisation" misleads
question: "`nvidia-smi` reports the share of time in which any kernel is running. Each kernel below, launched over and over, would show close to 100%. How much of the GPU do they use?"
parts:
  - title: Three ways to be busy
    figures: [gpu_issue, sms, occupancy, tensor, dram]
    variants:
      - {id: lone, label: One warp, source: ../validation/microbench/pipes.cu, trace: traces/pipes.wst, launch: 1}
      - {id: decode, label: Decode attention, source: ../validation/kernels/decode_attention.cu, trace: traces/decode_attention.wst}
      - {id: prefill, label: Prefill attention, source: ../validation/kernels/flash_attention.cu, trace: traces/flash_attention.wst}
    picture: {view: stalls, variants: [lone, decode, prefill]}
    explanation: |
      Ask narrower questions, one after another. Do the SMs have a block? A single warp keeps the GPU "busy" with {lone.sms} of them. Are the warp slots filled? Do the schedulers issue? Over the whole GPU, prefill uses {prefill.gpu_issue} of the issue slots and decode {decode.gpu_issue}. And does that work reach the unit that you paid for?
      Prefill attends with many tokens at once, so each key is used again and again. It has only {prefill.occupancy} occupancy, yet keeps the Tensor Cores {prefill.tensor} busy.
      Decode attends with one new token for each sequence, and reads every key and value for a single use. It has {decode.occupancy} occupancy, uses no Tensor Core, and its warps mostly wait for memory. This one is not even near DRAM's limit, at {decode.dram}: it has too few loads in flight.
next:
  - "Which of them gains from faster memory? Try `warpsim lesson 9 --set dram.latency=0.5x`, and then `--set dram.channels=2x`."
  - "Open `warpsim lesson 9 --html utilisation.html`, and under \"Every view\" set prefill beside decode on the roofline."
