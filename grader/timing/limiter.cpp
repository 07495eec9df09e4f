#include "timing/limiter.h"

#include <algorithm>

namespace pmpp::timing {
namespace {

constexpr LimiterWords LIMITERS[] = {
    {Limiter::Dram, "memory bandwidth", "bytes to and from the GPU's memory",
     "Only moving fewer bytes helps: fewer passes, or fused kernels."},
    {Limiter::L2Cache, "L2 bandwidth", "data that many blocks fetch again from the L2 cache",
     "Let each block reuse more of what it loads, as a larger tile does."},
    {Limiter::L1Cache, "L1 bandwidth", "the number of loads and stores",
     "Keep values in registers, and load several at once."},
    {Limiter::ScatteredAccesses, "scattered accesses", "the lanes of a warp touch addresses that are far apart",
     "Give neighbouring lanes neighbouring elements."},
    {Limiter::SharedMemory, "shared memory", "the number of accesses to shared memory",
     "Let each thread compute several outputs from the values that it reads."},
    {Limiter::BankConflicts, "bank conflicts", "the lanes of a warp want different words from one bank",
     "Pad the array's rows, or change which lane takes which word."},
    {Limiter::LocalMemory, "local memory", "spilled registers, or an array with a run-time index",
     "Use fewer values at once, and indices that the compiler can work out."},
    {Limiter::ConstantMemory, "constant memory", "the lanes of a warp read different constants, one after another",
     "Use shared or global memory where lanes differ in their address."},
    {Limiter::GlobalAtomics, "global atomics", "atomics that wait for each other in the L2 cache",
     "Combine within a warp or a block first, and then do one atomic."},
    {Limiter::SharedAtomics, "shared atomics", "atomics on shared memory that are served one after another",
     "Combine in registers first, or give each warp a copy of its own."},
    {Limiter::Instructions, "instructions", "the number of instructions",
     "Do less for each element: hoist index arithmetic, and avoid divisions."},
    {Limiter::IdleLanes, "idle lanes", "most lanes of a warp have nothing to do",
     "Use blocks of whole warps, and give every lane work."},
    {Limiter::DoublePrecision, "double precision", "arithmetic on doubles, and conversions to them",
     "Use float, with constants such as 0.5f."},
    {Limiter::SpecialFunctions, "special functions", "exponentials, logarithms, divisions and conversions",
     "Compute each once, and multiply by a reciprocal."},
    {Limiter::TensorCores, "tensor cores", "the rate of the tensor cores",
     "Beyond mma, only Hopper's wgmma is faster."},
    {Limiter::TooFewWarps, "too few warps", "too few warps are resident to hide each other's waiting",
     "Spread the work over more threads, and let more blocks fit a multiprocessor."},
    {Limiter::MemoryLatency, "memory latency", "each warp has too few loads in flight",
     "Let each thread load more at once, such as four elements or a float4."},
    {Limiter::Dependencies, "dependencies", "instructions and barriers that wait for the one before",
     "Use fewer barriers, and give each thread independent work."},
    {Limiter::BlockStarts, "block starts", "blocks are so small that starting them takes longest",
     "Give each block more threads, or each thread more elements."},
    {Limiter::SerialChain, "serial chain", "blocks wait for each other in turn",
     "Let no block wait for one that is waiting too."},
    {Limiter::Launches, "launches", "the fixed cost of each launch", "Do more in each launch."},
    {Limiter::Library, "library", "the routines of a library such as cuBLAS", "Write the kernel yourself."},
    {Limiter::Copies, "copies", "the runtime's copies and fills within the GPU",
     "Let the kernels read and write the data where it is."},
    {Limiter::Transfers, "transfers", "what crosses between the host and the GPU",
     "Copy less, from pinned memory, on streams that overlap the kernels."},
    {Limiter::HostWaits, "host waits", "the GPU is idle while the host waits, allocates or frees",
     "Queue all the work at once, with scratch memory from cudaMallocAsync."},
};

}  // namespace

std::span<const LimiterWords> all_limiters() { return LIMITERS; }

const LimiterWords& words_for(Limiter limiter) { return *std::ranges::find(LIMITERS, limiter, &LimiterWords::limiter); }

}  // namespace pmpp::timing
