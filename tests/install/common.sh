# shellcheck shell=bash
# What the scripts of this folder share. Each takes the build folder, and works in a temporary one.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
cd "$work"

# What the build was configured with: configured VARIABLE
configured() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# prints TEXT COMMAND...
prints() {
  local output
  if output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]]; then return; fi
  printf '%s\nExpected success and "%s" from: %s\n' "$output" "$1" "${*:2}" >&2
  return 1
}

# Runs a command with empty folders mounted over the checkout, the build and the tools that set-up fetched.
without_checkout() {
  if ! unshare --map-root-user --mount true 2>/dev/null; then
    echo "The checkout stays visible, since this user may not mount." >&2
    "$@"
    return
  fi
  # shellcheck disable=SC2016
  unshare --map-root-user --mount sh -ec 'for folder in "$1" "$2" "$3"; do [ ! -d "$folder" ] || mount -t tmpfs none "$folder"; done
    shift 3; exec "$@"' sh "$(realpath -m "$checkout/.tools")" "$build" "$checkout" "$@"
}

# check_command PREFIX
check_command() {
  cp "$checkout/tests/manual/gemm.cu" .
  prints "Hiding latency" without_checkout "$1/bin/warpsim" lesson 1
  prints "Launch 1: saxpy" without_checkout "$1/bin/warpsim" run "$1/share/warpsim/traces/saxpy.wst"
  cp -r "$checkout/tests/fixtures/capture-v1" .
  prints "checked against the GPU" without_checkout "$1/bin/warpsim" run capture-v1
  prints "Launch 1: gemm" without_checkout "$1/bin/warpsim" run gemm.cu
}

# Builds a copy of project/, with the manual's example of a policy: build_project [CMAKE_OPTION...]
build_project() {
  cp -r "$here/project" .
  cp "$checkout/tests/explore/example_policy.cpp" project/slowest_first.cpp
  without_checkout cmake -G Ninja -S project -B project/build --log-level=NOTICE "$@"
  without_checkout cmake --build project/build --parallel "$(nproc)" --target replay
  prints $'greedy_oldest 82\nslowest_first 72' project/build/replay "$checkout/tests/fixtures/round.yaml" project/two_warps.sass
}

# Writes all that git would commit into a folder: copy_checkout FOLDER
copy_checkout() {
  mkdir -p "$1"
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --files-from - --ignore-failed-read -c | tar -C "$1" -x
}
