#!/usr/bin/env bash
# The study of docs/study.md: run.sh [--update-docs] [FOLDER]
# It writes pages and JSON into FOLDER (build/study by default), and prints that page's tables.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
update_docs=false
if [[ ${1-} == --update-docs ]]; then
  update_docs=true
  shift
fi
warpsim=$root/build/bin/warpsim
decode=$root/studies/decode_and_gemm/decode.cu
mkdir -p "${1:-$root/build/study}"
cd "${1:-$root/build/study}"

explain() {
  echo "Explaining $1" >&2
  "$warpsim" explain "${@:2}" --json "$1.json" --html "$1.html" >"$1.txt"
}
explain decode "$decode" --cache-control none
explain pipelined_gemm "$root/validation/kernels/pipelined_gemm.cu"
explain wgmma_gemm "$root/validation/kernels/wgmma_gemm.cu"
"$warpsim" sweep "$decode" --cache-control none --set l2.size=50MiB,65MiB,80MiB,100MiB \
  --set l2.replacement=lru,random --output l2 >l2.txt
"$warpsim" sweep "$root/validation/kernels/wgmma_gemm.cu" --set sm.pipes.tensor.count=1x,2x \
  --set l2.slices+gpc.request_width+gpc.reply_width+crossbar.request_width+crossbar.reply_width+crossbar.partition_width=1x,2x \
  --output feeding >feeding.txt

# A row for each change that gains some kernel 3%, with the kernels' times first.
awk -F'"' '
  function number() { gsub(/[:, ]/, "", $3); return $3 + 0 }
  $2 == "name" { match($4, /cold_step|warm_step|pipelined_gemm|wgmma_gemm/); kernel = substr($4, RSTART, RLENGTH) }
  $2 == "nanoseconds" { cell["Time as it is", kernel] = sprintf("%.1f µs", number() / 1000) }
  $2 == "label" { label = toupper(substr($4, 1, 1)) substr($4, 2) }
  $2 == "speed_up" && kernel != "" {
    gain = number()
    cell[label, kernel] = sprintf(gain >= 1.095 ? "**%.2f**" : "%.2f", gain)
    if (gain >= 1.03 && !shown[label]++) rows[++count] = label
  }
  END {
    print "| Speed-up with | Decode, cold | Decode, warm | `mma.sync` GEMM | `wgmma` GEMM |\n|---|---|---|---|---|"
    rows[++count] = "Time as it is"
    for (i = 1; i <= count; ++i) {
      row = rows[i]
      print "| " row " | " cell[row, "cold_step"] " | " cell[row, "warm_step"] " | " cell[row, "pipelined_gemm"] " | " cell[row, "wgmma_gemm"] " |"
    }
  }' decode.json pipelined_gemm.json wgmma_gemm.json >changes.md

grep -E '^trace|warm_step' l2/sweep.csv | sed -E 's/"warm_step[^"]*"//; s/"//g' | awk -F, '
  NR == 1 {
    for (i = 1; i <= NF; ++i) at[$i] = i
    print "| L2 | Replacement | Warm step | Read from DRAM |\n|---|---|---|---|"
    next
  }
  { printf "| %d MiB | `%s` | %.1f µs | %.1f MiB |\n", $at["l2.size"] / 2^20, $at["l2.replacement"],
      $at["gpu__time_duration.sum"] / 1000, $at["dram__bytes_read.sum"] / 2^20 }' >l2.md

awk 'BEGIN { print "| Tensor Cores | L2 and crossbar bandwidth | Speed-up |\n|---|---|---|" }
     $1 == "wgmma_gemm.cu" { print "| " $3 " | " $4 " | " substr($8, 1, 4) " |" }' feeding.txt >feeding.md

cat changes.md <(echo) l2.md <(echo) feeding.md
echo "The pages are in $PWD: decode.html, pipelined_gemm.html, wgmma_gemm.html, l2/sweep.html and feeding/sweep.html." >&2

if $update_docs; then
  # Each table stands between a comment that names its file and the next empty line.
  awk '/^<!-- [a-z0-9]+\.md -->$/ { print; while ((getline row <$2) > 0) print row; replaced = 1 }
       /^$/ { replaced = 0 }
       !replaced' "$root/docs/study.md" >study.md
  cp study.md "$root/docs/study.md"
fi
