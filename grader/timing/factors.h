/// @file
/// What the model takes to hold on every GPU. docs/timing.md says how these were fitted.
#pragma once

namespace pmpp::timing {

/// Resources' times are combined as a norm with this exponent. The larger it is, the less the idler ones add.
inline constexpr double SOFTNESS = 3.94;

// How much longer than in theory.
inline constexpr double ISSUE_FACTOR = 1.13;
inline constexpr double INTEGER_FACTOR = 1.75;  ///< most integer instructions have half the lanes of floats
inline constexpr double LATENCY_FACTOR = 1.07;
inline constexpr double FAR_FACTOR = 0.977;  ///< of a wait for what is not in the L1 cache
inline constexpr double L2_FACTOR = 1.2;
inline constexpr double L2_STORE_FACTOR = 1.49;
inline constexpr double DRAM_WRITE_FACTOR = 0.993;
inline constexpr double LOCK_FACTOR = 1.29;
inline constexpr double TRIPS_UNDER_A_LOCK = 3;  ///< to the L2 cache: the swap, what it guards, and the release
inline constexpr double SPILL_FACTOR = 7.3;      ///< spills gather in the busiest loop

// Of a multiprocessor.
inline constexpr double SPECIAL_LANES = 16;
inline constexpr double CONSTANT_CYCLES = 2;  ///< for each further address of a request
inline constexpr double SHUFFLE_CYCLES = 1;
inline constexpr double SM_L2_BYTES = 64;          ///< the most that it takes from the L2 cache in a cycle
inline constexpr double BLOCK_TURNAROUND = 188;    ///< cycles from one block's end to the start of the next
inline constexpr double WARP_START_CYCLES = 22.2;  ///< more of those for each of its warps
inline constexpr double STORED_LINE_CYCLES = 1.4;  ///< of the L1 cache, to pass a line's part of a store on
inline constexpr double SWAP_INSTRUCTIONS = 6;     ///< in a round of a compare-and-swap loop

// The shares of the caches that hold what will be read again.
inline constexpr double L1_SHARE = 0.62;
inline constexpr double L2_SHARE = 0.415;
/// How much of the rest of a line a sector takes up in the L2 cache.
inline constexpr double L2_LINE_SHARE = 0.937;
/// How many requests of each warp to each array a cache must hold, if the warp is to find their sectors again.
inline constexpr double L1_CROWDING = 0.385;
inline constexpr double L2_CROWDING = 0.45;
/// Blocks of this length have drifted so far apart that they fetch half of what they share by themselves.
inline constexpr double DRIFT_CYCLES = 30000;
/// Of what many blocks read, the share that a neighbour on the multiprocessor has fetched, if it has many neighbours.
inline constexpr double NEIGHBOURS_SHARE = 0.517;
/// Of the blocks that read a byte, the share that lies in different rows of the grid.
inline constexpr double ROWS_APART_SHARE = 0.185;

// What each costs beyond its own bytes, as so many more.
inline constexpr double L2_LINE_BYTES = 17.6;
inline constexpr double DRAM_LINE_BYTES = 11.9;
inline constexpr double LOST_SECTOR_BYTES = 91.5;  ///< a lone sector that is fetched again
inline constexpr double PARTLY_STORED_BYTES = 12.4;
inline constexpr double ATOMIC_BYTES = 32;

/// A wait is for DRAM this many times as often as a sector comes from there.
inline constexpr double MISS_BIAS = 1.28;
/// What DRAM's latency gains when it is fully busy.
inline constexpr double QUEUEING_SHARE = 0.288;
/// The share of a latency that is lost to a read which the L1 cache no longer holds.
inline constexpr double REMISS_WAIT = 0.151;

}  // namespace pmpp::timing
