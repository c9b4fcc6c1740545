#!/usr/bin/env bash
# assemble.sh PTXAS FOLDER: each module assembles for the oldest GPU that this ptxas knows.
set -euo pipefail
ptxas=$1 folder=$2

if [[ ! -x $ptxas ]]; then
    echo "skipped: no ptxas, which comes with the CUDA toolkit"
    exit 77
fi
for ptx in "$folder"/*.ptx; do
    target=$(sed -n 's/^\.target sm_\([0-9]*\).*/\1/p' "$ptx")
    oldest=$("$ptxas" --help | grep -oE "'sm_[0-9]+'" | tr -dc '0-9\n' | sort -n |
        awk -v target="$target" '$1 >= target && !found++')
    echo "assembling $ptx, for sm_$target, as sm_$oldest"
    "$ptxas" --gpu-name "sm_$oldest" --opt-level 0 --output-file /dev/null "$ptx"
done
