#!/usr/bin/env bash
# Builds the wheel, installs it into a fresh virtual environment, and uses it without the checkout.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

"$checkout/tools/setup/wheel.sh" "$work/dist"
python3 -m venv "my venv"
"my venv/bin/pip" install --quiet --disable-pip-version-check dist/*.whl
cp "$checkout"/tests/{manual/gemm.cu,python/scale.ptx,python/programs/driver_script.py} .

warpsim=$PWD/my\ venv/bin/warpsim
prints "$PWD/my venv/" without_checkout "$warpsim" run gemm.cu --nvcc-flags=--verbose
prints "Launch 1: gemm" without_checkout "$warpsim" run gemm.cu
prints "driver_script.py:" without_checkout "$warpsim" run driver_script.py -- scale.ptx
# Without any compiler for the host.
cat >product.py <<'END'
import ctypes
from ctypes import byref
cuda, handle, x, one = ctypes.CDLL(None), ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_float(1)
cuda.cublasCreate_v2(byref(handle))
cuda.cudaMalloc(byref(x), 4096)
cuda.cublasSscal_v2(handle, 1024, byref(one), x, 1)
END
mkdir bare
ln -s "$(command -v ldd)" bare
prints "blas_scal" without_checkout env PATH="$work/bare" XDG_CACHE_HOME="$work" "$warpsim" run product.py
prints "Hiding latency" without_checkout "$warpsim" lesson 1
prints "gemm" without_checkout "my venv/bin/python" -c 'import warpsim; print(warpsim.run("gemm.cu").kernels[0].name)'
