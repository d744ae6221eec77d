#!/usr/bin/env bash
# On a Hopper GPU, adds a row to a table for each kernel of the programs: measure.sh TABLE.csv PROGRAM.cu...
set -euo pipefail

table=$1
shift
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
wrapped=(cudaMalloc cudaFree __cudaLaunchKernel cudaLaunchKernel cudaLaunchCooperativeKernel cudaLaunchKernelExC)
for source in "$@"; do
  nvcc -O2 -gencode arch=compute_90a,code=sm_90a "${wrapped[@]/#/-Xlinker=--wrap=}" \
    -o "$built/$(basename "$source" .cu)" "$source" "$(dirname "$0")/../repeat_launches.cu" &
done
wait

[[ -s $table ]] || echo program,launch,watts,sm_megahertz,celsius,first_period_us,sustained_period_us >"$table"
for source in "$@"; do
  WARPSIM_POWER=$table "$built/$(basename "$source" .cu)" || echo "$source failed" >&2
done
