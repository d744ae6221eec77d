#!/usr/bin/env bash
# `cmake --install` gives a command and a library that need neither the checkout nor their first place.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix "$work/first" >/dev/null
prefix="$work/a prefix"
mv first "$prefix"
check_command "$prefix"

build_project -DCMAKE_PREFIX_PATH="$prefix"
without_checkout cmake --build project/build --target my_warpsim
prints slowest_first without_checkout env WARPSIM_PREFIX="$prefix" project/build/my_warpsim sweep gemm.cu \
  --set sm.scheduler.policy=all
