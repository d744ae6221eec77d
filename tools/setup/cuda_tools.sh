#!/usr/bin/env bash
# Fetches the NVIDIA tools that tracing needs, from NVIDIA's own packages on PyPI: cuda_tools.sh FOLDER [--pinned]
# It is installed too, and `warpsim setup` runs it. Any nvcc of CUDA 13 will do for tracing. The tests ask with --pinned for
# the one whose code the stored measurements belong to.
set -euo pipefail

# In a build folder, FOLDER is a link whose target may not exist yet.
folder=$(realpath -m "$1")
toolkit=$folder/nvidia/cu13
cd / # `python3 -m` would import from the caller's folder

# Several packages share a folder, which pip will not add to: unpack apart, then merge.
fetch() {
  local unpacked=$folder/unpacked
  if ! mkdir -p "$folder" 2>/dev/null || [[ ! -w $folder ]]; then
    echo "Cannot write into $folder; run this as that folder's owner, for instance with sudo." >&2
    exit 1
  fi
  echo "Fetching from PyPI, under NVIDIA's licences: $*"
  rm -rf "$unpacked"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-deps --no-compile --only-binary=:all: \
    --target "$unpacked" "$@"
  cp -alf "$unpacked"/. "$folder"
  rm -rf "$unpacked"
}

# Pinned, and fetched even where a toolkit has them, because the emulator reads their text.
if [[ ! -x $toolkit/bin/nvdisasm || ! -x $toolkit/bin/cuobjdump ]]; then
  fetch nvidia-cuda-nvdisasm==13.2.86 nvidia-cuda-cuobjdump==13.2.86
fi

pinned=13.0.88
wanted="release 13."
if [[ ${2-} == --pinned ]]; then wanted=V$pinned; fi
nvcc=$(PATH=$toolkit/bin:$PATH:/usr/local/cuda/bin command -v nvcc || true)
if [[ -z $nvcc || $("$nvcc" --version) != *"$wanted"* ]]; then
  fetch nvidia-cuda-nvcc=="$pinned" nvidia-cuda-crt=="$pinned" nvidia-nvvm=="$pinned" \
    nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-cuda-profiler-api==13.0.85 nvidia-nvtx==13.0.85
  # The names under which nvcc links, which a wheel cannot hold.
  ln -sfn lib "$toolkit/lib64"
  ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
  nvcc=$toolkit/bin/nvcc
fi

# For `warpsim capture`, and only where the toolkit has none.
own=$(dirname "$(realpath "$nvcc")")/..
if [[ ! -f $toolkit/include/cupti.h && ! -f $own/include/cupti.h && ! -f $own/extras/CUPTI/include/cupti.h ]]; then
  fetch nvidia-cuda-cupti==13.0.85
fi

# It compiles the substitutes for cuBLAS and other libraries.
if [[ ! -f $toolkit/lib/libnvrtc.so.13 && ! -f $own/lib64/libnvrtc.so.13 ]]; then
  fetch nvidia-cuda-nvrtc=="$pinned"
fi

if [[ ! -d $folder/cutlass_library/source/include ]]; then
  fetch nvidia-cutlass==4.2.0.0
fi
