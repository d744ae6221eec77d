# The H100's model with what the H200's data sheet and driver say of its DRAM and L2. Nothing here was measured or fitted.
format_version: 1
extends: h100
clocks.dram: 3201 MHz
dram.channels: 94
dram.size: 141 GiB
l2.size: 60 MiB
