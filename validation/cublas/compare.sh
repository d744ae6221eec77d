#!/usr/bin/env bash
# Simulates the substitutes for cuBLAS on a list of products, and compares their times with an H100's.
# Usage: compare.sh WARPSIM LIST [PROGRAM], where PROGRAM is products.cu, already built
set -euo pipefail

here=$(dirname "$0")
program=("$here/products.cu" --)
(($# < 3)) || program=(-- "$3")

echo layer,type,m,n,k,simulated,measured,error
tac "$2" | xargs -P "$(nproc)" -L 1 "$1" trace --gpu h100 --threads 1 -o /dev/null "${program[@]}" |
  sort -t , -k 2,2 -k 1,1 -k 3,3n | awk -F , '
    NR == FNR { measured[$1, $2, $3] = $6; next }
    ($1, $2, $3) in measured {
      error = 100 * ($6 / measured[$1, $2, $3] - 1)
      printf "%s,%s,%+.1f%%\n", $0, measured[$1, $2, $3], error
      total += error < 0 ? -error : error
      count++
    }
    END { printf "mean of %d absolute errors,,,,,,,%.1f%%\n", count, total / count }' "$here/h100.csv" -
