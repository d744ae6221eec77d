#!/usr/bin/env bash
# Installs what is missing, builds build/bin/warpsim and simulates a bundled trace.
set -euo pipefail
cd "$(dirname "$0")"

tools/setup/packages.sh
tools_fetched=true
tools/setup/cuda_tools.sh .tools || tools_fetched=false

tools/setup/build.sh build all
build/bin/warpsim run traces/saxpy.wst

echo
if $tools_fetched; then
  echo "Ready. To simulate a CUDA program: build/bin/warpsim run validation/kernels/sgemm_tiled.cu"
else
  echo "Ready to replay traces. Not all of NVIDIA's tools could be fetched, and tracing a program may need"
  echo "them: run ./setup.sh again once PyPI can be reached."
fi
