format_version: 1
traces:
  - {name: mine, program: ./app, arguments: [--batch, 8]}
gpu: h100
set:
  sm: {count: "66..132:22", scheduler.policy: all}
  l2.size+l1.size: &multiples [0.5x, "1x..4x:1x"]
  dram.channels: *multiples
  l2.ways: "1..64:x2"
  sm.shared.carveouts: [[0, 8 KiB], [16 KiB]]
kernel: 1-3
cache_control: none
trace_every_point: true
