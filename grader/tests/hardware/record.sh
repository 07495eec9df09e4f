#!/bin/bash
# Records a GPU's answers, which hardware_test.cpp replays on the emulator. It needs Nsight Compute (ncu), and leave to
# read the GPU's counters.
#
#   record.sh [ANSWERS]     ANSWERS is the folder to write; by default the one beside this script
#
# With PROGRAMS set to a folder of these programs, built elsewhere, it does not build them.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
answers=${1:-$here/answers}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$answers" "$work/answers"
programs=${PROGRAMS:-$work}
gpu=$(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader)
capability=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)

# As the emulator's counters are named, and then as ncu's are.
columns=(global_load_requests global_load_sectors global_store_requests global_store_sectors
  shared_load_wavefronts shared_store_wavefronts)
metrics=(l1tex__t_{requests,sectors}_pipe_lsu_mem_global_op_ld.sum l1tex__t_{requests,sectors}_pipe_lsu_mem_global_op_st.sum
  l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld,st}.sum)

record_counters() {
  (IFS=$'\t' && echo "pattern	${columns[*]}")
  "$programs/counters" >"$work/names"
  ncu --clock-control none --cache-control none --csv --print-units base --log-file "$work/ncu.csv" \
    --metrics "$(IFS=, && echo "${metrics[*]}")" "$programs/counters" >/dev/null
  # A row of the log has the launch's number first, and ends with a metric's name, unit and value.
  awk -F '","' -v metrics="${metrics[*]}" '
    NR == FNR { name[launches++] = $0; next }
    /^"[0-9]/ { gsub(/[",]/, "", $NF); value[substr($1, 2), $(NF - 2)] = $NF }
    END {
      count = split(metrics, metric, " ")
      for (launch = 0; launch < launches; launch++) {
        line = name[launch]
        for (i = 1; i <= count; i++) {
          if (value[launch, metric[i]] !~ /^[0-9]+$/) { print "ncu gave no " metric[i] >"/dev/stderr"; exit 1 }
          line = line "\t" value[launch, metric[i]]
        }
        print line
      }
    }' "$work/names" "$work/ncu.csv"
}

for source in "$here"/*.cu; do
  name=$(basename "$source" .cu)
  # The GPU runs the same PTX as the emulator.
  [[ -n ${PROGRAMS:-} ]] || nvcc -std=c++17 "-gencode=arch=compute_80,code=sm_$capability" -o "$work/$name" "$source"
  {
    printf 'format 1\t%s, CUDA %s\n' "${gpu/, /, driver }" "$(nvcc --version | sed -n 's/.*, V//p')"
    if [[ $name == counters ]]; then record_counters; else "$programs/$name"; fi
  } >"$work/answers/$name.tsv"
done
cp "$work"/answers/*.tsv "$answers"
