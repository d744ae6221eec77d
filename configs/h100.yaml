# Each value says where it comes from. docs/configs.md lists the sources.
format_version: 1
product: {value: NVIDIA H100 80GB HBM3, from: "specification"}
architecture: {value: 90, from: "specification"}
clocks:
  sm: {value: 1980 MHz, from: "measured: Nsight Compute's clock rates"}
  tensor_share: {value: 0.91, from: "measured: Nsight Compute's clock rates"}
  l2: {value: 1705 MHz, from: "measured: Nsight Compute's clock rates"}
  dram: {value: 2619 MHz, from: "specification"}
sm:
  count: {value: 132, from: "specification"}
  max_warps: {value: 64, from: "specification"}
  max_blocks: {value: 32, from: "specification"}
  max_barriers: {value: 64, from: "specification: cuda_occupancy.h"}
  barrier_latency: {value: 20, from: "assumption"}
  warp_launch_interval: {value: 2, from: "assumption"}
  scheduler:
    count: {value: 4, from: "specification"}
    policy: {value: greedy_youngest, from: "publication: Huerta et al., on GeForce Ampere"}
  registers:
    count: {value: 65536, from: "specification"}
    allocation_unit: {value: 256, from: "specification: cuda_occupancy.h"}
    banks: {value: 2, from: "publication: Huerta et al."}
    read_window: {value: 3, from: "publication: Huerta et al."}
    reuse_cache: {value: true, from: "publication: Huerta et al."}
  fetch:
    buffer: {value: 3, from: "publication: Huerta et al."}
    l0_size: {value: 16 KiB, from: "publication: Jia et al., on Turing"}
    l0_prefetch: {value: 2, from: "assumption"}
    l1_size: {value: 128 KiB, from: "publication: Wang et al."}
    l1_latency: {value: 16, from: "assumption"}
    l1_prefetch: {value: 8, from: "assumption"}
  pipes:
    fp32:
      lanes: {value: 128, from: "specification"}
      latency: {value: 4, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "publication: Huerta et al."}
    multiply:
      lanes: {value: 64, from: "specification"}
      latency: {value: 4, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "publication: Huerta et al."}
    integer:
      lanes: {value: 64, from: "specification"}
      latency: {value: 4, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "publication: Huerta et al."}
    fp16:
      lanes: {value: 64, from: "specification"}
      latency: {value: 4, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "publication: Huerta et al."}
    fp64:
      lanes: {value: 64, from: "specification"}
      latency: {value: 8, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "assumption"}
    special:
      lanes: {value: 16, from: "specification"}
      latency: {value: 18, from: "assumption"}
      queue: {value: 2, from: "publication: cicuvc"}
    uniform:
      lanes: {value: 64, from: "compiler: ptxas's stall counts"}
      latency: {value: 4, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "assumption"}
    branch:
      lanes: {value: 64, from: "assumption"}
      latency: {value: 12, from: "assumption"}
      queue: {value: 0, from: "assumption"}
    control:
      lanes: {value: 32, from: "assumption"}
      latency: {value: 24, from: "assumption"}
      queue: {value: 4, from: "assumption"}
    tensor:
      fp16: {value: 1368, from: "compiler: ptxas's stall counts"}
      fp16_to_fp32: {value: 1368, from: "compiler: ptxas's stall counts"}
      tf32: {value: 684, from: "compiler: ptxas's stall counts"}
      int8: {value: 2732, from: "compiler: ptxas's stall counts"}
      fp64: {value: 128, from: "specification"}
      latency: {value: 24, from: "compiler: ptxas's stall counts"}
      queue: {value: 0, from: "assumption"}
  load_store:
    queue: {value: 8, from: "publication: cicuvc"}
    global_queue: {value: 32, from: "assumption"}
    address_interval: {value: 4, from: "publication: Huerta et al."}
    interval: {value: 1, from: "publication: RRZE gpu-benches"}
    source_latency: {value: 10, from: "publication: Huerta et al."}
    return_width: {value: 256 B, from: "assumption"}
  shared:
    carveouts:
      value: [0, 8 KiB, 16 KiB, 32 KiB, 64 KiB, 100 KiB, 132 KiB, 164 KiB, 196 KiB, 228 KiB]
      from: "specification: cuda_occupancy.h"
    reserved_per_block: {value: 1 KiB, from: "specification"}
    allocation_unit: {value: 128 B, from: "specification: cuda_occupancy.h"}
    banks: {value: 32, from: "specification"}
    latency: {value: 23, from: "publication: Abdelkhalik et al."}
    conflict_latency: {value: 2, from: "assumption"}
    atomic_interval: {value: 2, from: "assumption"}
  constant:
    size: {value: 2 KiB, from: "publication: Wang et al."}
    latency: {value: 26, from: "publication: Huerta et al."}
    miss_latency: {value: 57, from: "publication: Wang et al."}
l1:
  size: {value: 249 KiB, from: "publication: Wang et al."}
  ways: {value: 16, from: "assumption"}
  tag_banks: {value: 4, from: "publication: Wang et al."}
  latency: {value: 32, from: "publication: Luo et al."}
  max_misses: {value: 512, from: "assumption"}
  max_writes: {value: 256, from: "assumption"}
crossbar:
  latency: {value: 90, from: "assumption"}
  request_width: {value: 32 B, from: "assumption"}
  reply_width: {value: 64 B, from: "assumption"}
  partition_latency: {value: 64, from: "assumption"}
  partition_width: {value: 1280 B, from: "assumption"}
l2:
  size: {value: 50 MiB, from: "specification"}
  partitions: {value: 2, from: "specification"}
  slices: {value: 80, from: "publication: Wang et al."}
  slice_width: {value: 64 B, from: "specification: A100 whitepaper"}
  ways: {value: 16, from: "publication: Wang et al."}
  dirty_ways: {value: 8, from: "assumption"}
  latency: {value: 24, from: "assumption"}
  fill_size: {value: 64 B, from: "assumption"}
  max_misses: {value: 256, from: "assumption"}
  max_writes: {value: 128, from: "assumption"}
  atomic_interval: {value: 2, from: "assumption"}
dram:
  size: {value: 80 GiB, from: "specification"}
  channels: {value: 80, from: "specification: 5120 bits, in channels of 64"}
  channel_width: {value: 16 B, from: "specification"}
  interleave: {value: 512 B, from: "assumption"}
  banks: {value: 64, from: "assumption"}
  row_size: {value: 1 KiB, from: "assumption"}
  queue: {value: 64, from: "assumption"}
  write_batch: {value: 32, from: "assumption"}
  latency: {value: 100 ns, from: "assumption"}
  activate: {value: 14 ns, from: "assumption"}
  precharge: {value: 14 ns, from: "assumption"}
  row_cycle: {value: 45 ns, from: "assumption"}
  activate_interval: {value: 2 ns, from: "assumption"}
  read_to_write: {value: 5 ns, from: "assumption"}
  write_to_read: {value: 10 ns, from: "assumption"}
  refresh_interval: {value: 3900 ns, from: "assumption"}
  refresh: {value: 220 ns, from: "assumption"}
launch:
  overhead: {value: 3400, from: "assumption"}
  blocks_per_cycle: {value: 0.84, from: "assumption"}
  block_latency: {value: 150, from: "assumption"}
  stream_gap: {value: 2 us, from: "assumption"}
  graph_gap: {value: 1 us, from: "assumption"}
host:
  pinned_bandwidth: {value: 50 GB/s, from: "assumption"}
  pageable_bandwidth: {value: 10 GB/s, from: "assumption"}
  copy_latency: {value: 2 us, from: "assumption"}
  wait_latency: {value: 5 us, from: "assumption"}
