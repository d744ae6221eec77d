#!/usr/bin/env bash
# ./test.sh          installs what is missing, builds with warnings as errors, tests and lints.
# ./test.sh --full   also validates in full, tests under the sanitizers and runs the benchmarks.
set -euo pipefail
cd "$(dirname "$0")"

if [[ $# -gt 1 || ${1---full} != --full ]]; then
  echo "usage: ./test.sh [--full]" >&2
  exit 2
fi

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# run_tests FOLDER [CTEST_OPTION...]
run_tests() { ctest --test-dir "$@" --output-on-failure --no-tests=error --parallel "$(nproc)"; }

step "Installing"
tools/setup/packages.sh "${1---tests}"
tools/setup/cuda_tools.sh
tools/setup/perfetto_schema.sh

step "Building"
tools/setup/build.sh build -DWARPSIM_TESTS=ON -DCMAKE_CXX_FLAGS=-Werror

step "Testing"
run_tests build --label-exclude full

step "Linting"
tools/setup/lint.sh build

if (($#)); then
  step "Testing every program on every architecture and preset"
  run_tests build --label-regex full

  for gpu in h100 h200; do
    step "Validating against the $gpu"
    build/bin/warpsim validate --gpu "$gpu"
  done

  for sanitizers in address,undefined thread; do
    step "Testing under the sanitizers: $sanitizers"
    folder=build-${sanitizers%%,*}
    tools/setup/build.sh "$folder" -DWARPSIM_TESTS=ON -DWARPSIM_SANITIZE="$sanitizers"
    run_tests "$folder" --label-exclude full
  done

  for benchmark in build/bin/benchmark_*; do
    step "Running ${benchmark##*/}"
    "$benchmark"
  done
fi

step "All passed"
