format_version: 1
extends: a100
sm: &sm
  count: {value: 3, from: "assumption"}
  scheduler: {policy: two_level, group_size: 2}
  shared.carveouts: [0, 8 KiB, 64 KB]
  registers: {reuse_cache: false}
l1: {ways: &ways 4, max_misses: 2x}
l2: {size: 1 MiB, slices: 4, ways: *ways}
clocks.sm: 1.98GHz
dram.channels: 2
dram.latency: 0.1 us
