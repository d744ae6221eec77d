#!/usr/bin/env bash
# Runs clang-tidy on those of a folder's files that a build compiles: tidy_folder.sh CLANG_TIDY BUILD_FOLDER FOLDER
set -euo pipefail

# The build's -Werror is for GCC, whose warning options clang does not all know.
tidy=("$1" -p "$2" --quiet --extra-arg=-Wno-error --extra-arg=-fno-caret-diagnostics)
files=()
for file in "$3"/*.cpp; do
  if grep -qsF "/$file\"" "$2/compile_commands.json" "$2"/sim/*/CMakeFiles/*/Unity/*.cxx; then files+=("$file"); fi
done

# Nearly all of the time goes to library headers, so a folder is several times faster to check as one unit.
if ((${#files[@]} > 1)); then
  together=("${files[0]}" --checks=-bugprone-suspicious-include
    --header-filter='/(sim|frontend|tools|tests|validation|benchmarks)/.*\.[ch]pp$')
  for file in "${files[@]:1}"; do together+=("--extra-arg=-include$PWD/$file"); done
  # The build compiles these folders as one unit too, so there private names must differ.
  if [[ $3 =~ ^(frontend|tools|validation|tests)/ && $3 != */mock ]]; then exec "${tidy[@]}" "${together[@]}"; fi
  if "${tidy[@]}" "${together[@]}" &>/dev/null; then exit 0; fi
  # That also fails if two files merely have a private name in common.
  echo "Checking $3 file by file"
fi
((${#files[@]} == 0)) || "${tidy[@]}" "${files[@]}"
