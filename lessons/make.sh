#!/usr/bin/env bash
# Makes the traces of lessons/traces/ again, or those that are named: make.sh [NAME...]
# Traces hold the paths of their sources, so those are copied to a neutral place first.
set -euo pipefail
cd "$(dirname "$0")/.."

warpsim=build/bin/warpsim
copy=$(mktemp -d /tmp/lessons.XXX)
trap 'rm -r "$copy"' EXIT
cp -r --parents lessons/programs validation/{kernels,microbench,timeline} "$copy"
wanted=" $* "

is_wanted() { [[ $wanted == "  " || $wanted == *" $1 "* ]]; }

# whole NAME SOURCE [ARGUMENT...]
whole() {
  if is_wanted "$1"; then "$warpsim" trace --gpu h100 -o "lessons/traces/$1.wst" "$copy/$2" "${@:3}"; fi
}

# picked NAME SOURCE LAUNCHES
picked() {
  if ! is_wanted "$1"; then return; fi
  "$warpsim" trace --gpu h100 -o "$copy/all.wst" "$copy/$2"
  "$warpsim" convert "$copy/all.wst" --kernel "$3" --to warpsim -o "lessons/traces/$1.wst"
}

for name in classroom launches occupancy option_pricing ragged_attention stages tensor_cores tiling; do
  whole "$name" "lessons/programs/$name.cu"
done
for name in decode_attention flash_attention; do
  whole "$name" "validation/kernels/$name.cu"
done
for name in stream graph host_waits; do
  whole "$name" validation/timeline/timeline.cu --nvcc-flags=-DLAUNCHES=4 -- "$name"
done
picked caches validation/microbench/caches.cu 1-9
picked control validation/microbench/control.cu 1-9
picked divergence_costs validation/microbench/divergence_costs.cu 1-4
picked dram validation/microbench/dram.cu 'stream<.*(16, 1024|32, 128)'
picked launch validation/microbench/launch.cu 4-5
picked pipes validation/microbench/pipes.cu '<(Ffma|Hfma2|Dfma|FfmaThenImad), |matrix_chain'
picked transpose validation/kernels/transpose.cu 2-3
picked shared validation/microbench/shared.cu 1-8
