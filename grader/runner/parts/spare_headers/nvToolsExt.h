// CUDA 13 has this header only under its newer name.
#include <nvtx3/nvToolsExt.h>
