format_version: 1
title: Launch overhead
question: A kernel has well under a microsecond of work. What does it cost to run?
parts:
  - title: Fusion and batching
    gpu: h200
    source: programs/launches.cu
    trace: traces/launches.wst
    code: |
      for (each of 4 requests) { scale<<<...>>>(data); shift<<<...>>>(data); clip<<<...>>>(data); }
    figures: [cycles, instructions]
    variants:
      - {id: apart, label: 12 launches, launch: 1-12}
      - {id: fused, label: "Fused: 4 launches", launch: 13-16}
      - {id: batched, label: "Batched: 3 launches", launch: 17-19}
      - {id: both, label: "Both: 1 launch", launch: 20}
    explanation: |
      A launch has a fixed cost of some thousand cycles, and these kernels are so small that the time just counts the launches. Fusion does the three steps in one kernel, and also keeps the value in a register between them. Batching gives one launch all four requests. Together they are {apart.cycles/both.cycles} times faster. The cycles are those that a profiler reports for each kernel, added up.
  - title: Streams and CUDA Graphs, on an H100
    source: ../validation/timeline/timeline.cu
    whole_program: true
    figures: [period]
    variants:
      - id: waits
        label: Host waits for each
        trace: traces/host_waits.wst
        sequence: {table: ../validation/timeline/h100.csv, name: host_waits, launches: 50}
      - id: stream
        label: One stream
        trace: traces/stream.wst
        sequence: {table: ../validation/timeline/h100.csv, name: stream, launches: 100}
      - id: graph
        label: One graph
        trace: traces/graph.wst
        sequence: {table: ../validation/timeline/h100.csv, name: graph, launches: 100}
    picture: {view: launches, variants: [waits, stream, graph]}
    explanation: |
      A kernel of about 5 us runs again and again; each digit above is one launch. If the host waits for each before it launches the next, the GPU is idle most of the time, and a launch takes {waits.period}. Queued in a stream it takes {stream.period}. A CUDA Graph hands the GPU the whole sequence in advance, which shrinks the gaps further: {graph.period}. Unlike fusion, that changes no kernel.
next:
  - "How long must a kernel be for the gap to cost under 5%? Check your answer with a slower clock: `warpsim lesson 10 --set clocks.sm=0.25x`."
  - "See the gaps of your own program: `warpsim run --cache-control none --perfetto app.pftrace -- ./app`."
