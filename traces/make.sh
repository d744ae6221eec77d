#!/usr/bin/env bash
# Makes the compiled traces of this folder again. They hold the paths of their sources, so those are copied to a
# neutral place first.
set -euo pipefail
cd "$(dirname "$0")/.."

sources=$(mktemp -d /tmp/kernels.XXX)
trap 'rm -r "$sources"' EXIT
cp validation/kernels/* "$sources"
for name in saxpy sgemm_tiled; do
  build/bin/warpsim trace --gpu h100 -o "traces/$name.wst" "$sources/$name.cu"
done
