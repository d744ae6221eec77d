#!/usr/bin/env bash
# Installs what is missing and builds build/bin/warpsim. Then it replays a bundled trace, and compiles, traces and
# simulates a kernel.
set -euo pipefail
cd "$(dirname "$0")"

tools/setup/packages.sh
tools_fetched=true
tools/setup/cuda_tools.sh .tools || tools_fetched=false

tools/setup/build.sh build all
build/bin/warpsim run traces/saxpy.wst

printf '\nCompiling and tracing a kernel\n'
if build/bin/warpsim run validation/kernels/saxpy.cu >/dev/null; then
  echo "Ready. To simulate a CUDA program: build/bin/warpsim run validation/kernels/sgemm_tiled.cu"
elif $tools_fetched; then
  echo "warpsim replays traces, but it could not trace a CUDA program. The cause is above, and docs/setup.md" >&2
  echo "says which compilers and systems are known to work." >&2
  exit 1
else
  echo "warpsim replays traces, but it cannot trace a CUDA program, since NVIDIA's tools could not be fetched."
  echo "Run ./setup.sh again once PyPI can be reached."
fi
