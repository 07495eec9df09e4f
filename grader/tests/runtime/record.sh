#!/usr/bin/env bash
# Prints what the sequences see on this machine's GPU, with NVIDIA's runtime: the text of recorded.txt.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
nvcc -std=c++17 -arch=native -rdc=true "$(dirname "$0")/sequences/main.cu" -o "$folder/sequences" \
  -lcublas -lcurand -lcusparse
# cuBLAS prints its complaints in the middle of a line.
CUDA_MODULE_LOADING=EAGER "$folder/sequences" | sed -z 's/ \*\* On entry[^\n]*\n//g'
