#!/bin/bash
# The grader of this bundle, with its own compiler and exercises.
here=$(dirname "$(readlink -f "$0")")
export PMPP_NVCC=${PMPP_NVCC:-$here/cuda/nvidia/cu13/bin/nvcc}
export PMPP_EXERCISES=$here/private PMPP_CACHE=$here/private/cache
exec "$here/pmpp/bin/pmpp" "$@"
