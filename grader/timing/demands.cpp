#include "timing/demands.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "emulator/checks/traffic.h"
#include "timing/factors.h"

namespace pmpp::timing {
namespace {

using namespace emulator;

constexpr double SCHEDULERS = 4;
/// Below these shares, waiting is put down to the lack of warps or of active lanes, and not to what is waited for.
constexpr double FEW_WARPS = 0.35;
constexpr double FEW_LANES = 0.4;

class DemandList {
 public:
  DemandList(const LaunchUsage& usage, const GpuModel& gpu) : usage_(usage), gpu_(gpu) {}

  std::vector<Demand> make(const std::vector<CacheTraffic>& traffic) {
    for (std::size_t i = 0; i < traffic.size(); ++i) {
      one_ = &usage_.instructions[i];
      add_arithmetic();
      if (one_->form.size != 0) add_access(traffic[i]);
    }
    add_waiting(traffic);
    add_spills();
    add_hot_atomics();
    add_longest_chain();
    one_ = nullptr;
    add(Resource::BlockStarts, Limiter::BlockStarts, usage_.blocks * rates_.block_start_ns * rates_.clock_mhz / 1000);
    return std::move(demands_);
  }

 private:
  const InstructionUsage* find(u32 index) const {
    const auto found = std::ranges::find(usage_.instructions, index, &InstructionUsage::index);
    return found != usage_.instructions.end() ? &*found : nullptr;
  }

  void add(Resource resource, Limiter cause, double cycles) {
    if (cycles > 0) demands_.push_back({resource, cause, one_ != nullptr ? one_->site : Site(), cycles});
  }

  /// For what would take no longer with every lane active.
  void add_by_lanes(Resource resource, Limiter cause, double cycles) {
    const double active = lanes_ < FEW_LANES && one_ != nullptr ? (*one_)[LANES] / (*one_)[RUNS] / WARP_SIZE : 1;
    add(resource, cause, cycles * active);
    add(resource, Limiter::IdleLanes, cycles * (1 - active));
  }

  /// The holders of a lock take turns even if none was seen to wait, as when the emulator's first block did all the
  /// work.
  void add_longest_chain() {
    one_ = find(usage_.waiting_instruction);
    // Blocks that wait for a lock keep asking for it, and so hold up the one that would let go.
    const bool is_lock = one_ != nullptr && one_->array != 0 && usage_.arrays.at(one_->array).bytes < usage_.blocks;
    double cycles = (is_lock ? LOCK_FACTOR : 1) * usage_.longest_chain;
    for (const InstructionUsage& one : usage_.instructions) {
      if (one[LOCKS_TAKEN] == 0 || one.array == 0) continue;
      const double locks = usage_.arrays.at(one.array).bytes / one.form.size;
      const double held = to_all_ * one[LOCKS_TAKEN] / locks * LOCK_FACTOR * TRIPS_UNDER_A_LOCK * rates_.l2_latency;
      if (held > cycles) std::tie(cycles, one_) = std::pair(held, &one);
    }
    add(Resource::Chain, Limiter::SerialChain, cycles);
  }

  /// The atomics on a line take turns. Blocks that each keep to a few lines are taken to work through their array in
  /// order, so that only the resident blocks' part of it is in use at a time.
  void add_hot_atomics() {
    one_ = find(usage_.hottest_instruction);
    double rounds = usage_.hottest_atomics;
    std::map<Address, double> in_order;
    for (const InstructionUsage& one : usage_.instructions) {
      if (one[ATOMIC_ROUNDS] == 0 || one.array == 0 || one[L2_LINES] > 2 * one[RUNS]) continue;
      const double lines = 1 + usage_.arrays.at(one.array).bytes / LINE_BYTES * resident_.in_all / usage_.blocks;
      const double own_lines = one[NEW_STORED_SECTORS] / SECTORS_OF_A_LINE / usage_.metered_blocks;
      const double on_a_line = in_order[one.array] += to_all_ * one[ATOMIC_ROUNDS] / std::max(lines, own_lines);
      if (on_a_line > rounds) std::tie(rounds, one_) = std::pair(on_a_line, &one);
    }
    add(Resource::HotAtomic, Limiter::GlobalAtomics, rounds * rates_.atomic_cycles);
  }

  void add_arithmetic() {
    const InstructionUsage& one = *one_;
    const InstructionCost& cost = one.cost;
    const double runs = to_one_ * (one[RUNS] - one[SAVED_RUNS]);
    const bool on_doubles = cost.doubles > 0 || cost.converts_doubles;
    const Limiter kind = on_doubles          ? Limiter::DoublePrecision
                         : cost.specials > 0 ? Limiter::SpecialFunctions
                                             : Limiter::Instructions;
    add_by_lanes(Resource::Issue, kind, ISSUE_FACTOR * runs * cost.issued / SCHEDULERS);
    add_by_lanes(Resource::Floats, kind, runs * cost.floats * WARP_SIZE / rates_.float_lanes);
    if (one.form.size == 0 && cost.floats == 0 && cost.doubles == 0)
      add_by_lanes(Resource::Integers, kind, INTEGER_FACTOR * runs * cost.issued / SCHEDULERS);
    // Where doubles are slow, the unit for them does their conversions too.
    add_by_lanes(Resource::Doubles, kind,
                 runs * (cost.doubles + (cost.converts_doubles ? 1.0 : 0.0)) * WARP_SIZE / rates_.double_lanes);
    add_by_lanes(Resource::Specials, kind, runs * cost.specials * WARP_SIZE / SPECIAL_LANES);
    add(Resource::TensorCores, Limiter::TensorCores, runs * cost.tensor_multiply_adds / rates_.tensor_multiply_adds);
    add(Resource::L1, Limiter::Instructions, runs * cost.shuffles * SHUFFLE_CYCLES);
  }

  void add_access(const CacheTraffic& traffic) {
    const InstructionUsage& one = *one_;
    const bool is_atomic = one.form.reads && one.form.writes;
    const double wasted = to_one_ * one[WASTED_L1_CYCLES];
    const double needed = to_one_ * one[L1_CYCLES] - wasted;
    const double first_reads = std::min(one[CONSTANT_READS], one[RUNS]);
    add(Resource::Constants, Limiter::ConstantMemory,
        to_one_ * (0.25 * first_reads + CONSTANT_CYCLES * (one[CONSTANT_READS] - first_reads)));
    if (one.form.space == Space::Shared && is_atomic) {
      add(Resource::L1, Limiter::SharedAtomics, needed);
      return add(Resource::Issue, Limiter::SharedAtomics,
                 to_one_ * one[ATOMIC_ROUNDS] * SWAP_INSTRUCTIONS / SCHEDULERS);
    }
    if (one.form.space == Space::Shared) {
      add_by_lanes(Resource::L1, Limiter::SharedMemory, needed);
      return add(Resource::L1, Limiter::BankConflicts, wasted);
    }
    if (one[ASKED_BYTES] == 0) return;
    const auto unless_special = [&](Limiter usual) {
      return one.form.space == Space::Local ? Limiter::LocalMemory : is_atomic ? Limiter::GlobalAtomics : usual;
    };
    add_by_lanes(Resource::L1, unless_special(Limiter::L1Cache), needed);
    add(Resource::L1, unless_special(Limiter::ScatteredAccesses), wasted);
    add(Resource::L1, unless_special(is_scattered(one) ? Limiter::ScatteredAccesses : Limiter::L1Cache),
        to_one_ * one[L2_LINES] * STORED_LINE_CYCLES);

    const double passing = to_all_ * one[L2_SECTORS] * (one.form.writes ? L2_STORE_FACTOR : 1);
    const double l2_bytes =
        SECTOR_BYTES * (traffic.l2_read_sectors + passing) +
        L2_LINE_BYTES * (traffic.l2_read_lines + to_all_ * one[L2_LINES]) +
        to_all_ * (PARTLY_STORED_BYTES * one[PARTLY_STORED_SECTORS] + ATOMIC_BYTES * one[ATOMIC_ROUNDS]);
    const double l2_cycles = l2_bytes * std::max(L2_FACTOR / rates_.l2_bytes_per_cycle / gpu_.multiprocessors,
                                                 to_one_ / to_all_ / SM_L2_BYTES);
    const double useful = is_scattered(one) ? std::min(to_all_ * one[ASKED_BYTES] / std::max(l2_bytes, 1.0), 1.0) : 1;
    add_by_lanes(Resource::L2, unless_special(Limiter::L2Cache), l2_cycles * useful);
    add(Resource::L2, unless_special(Limiter::ScatteredAccesses), l2_cycles * (1 - useful));

    if (one.array != 0 && usage_.arrays.at(one.array).is_pinned) {
      const double cycles = SECTOR_BYTES / 1000.0 / rates_.pinned_gb_per_s * rates_.clock_mhz;
      add(Resource::FromHost, Limiter::Transfers, cycles * traffic.l2_read_sectors);
      return add(one.form.writes ? Resource::ToHost : Resource::FromHost, Limiter::Transfers,
                 cycles * to_all_ * one[L2_SECTORS]);
    }
    const double bytes_a_cycle = rates_.dram_share * rates_.dram_gb_per_s * 1000 / rates_.clock_mhz;
    const Limiter moved = one.form.space == Space::Local ? Limiter::LocalMemory : Limiter::Dram;
    add(Resource::Dram, moved,
        (traffic.dram_read_bytes + DRAM_WRITE_FACTOR * traffic.dram_written_bytes) / bytes_a_cycle);
    add(Resource::Dram, is_scattered(one) ? unless_special(Limiter::ScatteredAccesses) : moved,
        traffic.dram_wasted_bytes / bytes_a_cycle);
  }

  static bool is_scattered(const InstructionUsage& one) {
    return one[WASTED_L1_CYCLES] > 2 * (one[L1_CYCLES] - one[WASTED_L1_CYCLES]);
  }

  Limiter cause_of_waiting(const InstructionUsage& one) const {
    const bool is_atomic = one.form.reads && one.form.writes;
    if (one.form.space == Space::Shared && is_atomic) return Limiter::SharedAtomics;
    if (occupancy_of(usage_, gpu_) < FEW_WARPS) return Limiter::TooFewWarps;
    if (one.form.space == Space::Local) return Limiter::LocalMemory;
    if (one[CONSTANT_READS] > 2 * one[RUNS]) return Limiter::ConstantMemory;
    if (is_scattered(one)) return one.form.space == Space::Shared ? Limiter::BankConflicts : Limiter::ScatteredAccesses;
    return one[ASKED_BYTES] > 0 ? Limiter::MemoryLatency : Limiter::Dependencies;
  }

  /// The meter took every first read to come from DRAM and every other from the L1 cache, which is now put right.
  void add_waiting(const std::vector<CacheTraffic>& traffic) {
    double metered = 1;
    for (const InstructionUsage& one : usage_.instructions) metered += one[CYCLES];
    const double waves = usage_.blocks / resident_.in_all;
    const double turns = (waves + std::ceil(waves)) / 2;
    const double cycles = std::max(turns * usage_.block_cycles / usage_.metered_blocks, usage_.longest_block);
    double streaming = 0;
    for (const Demand& demand : demands_) streaming += demand.resource == Resource::Dram ? demand.cycles : 0;
    const double loaded = 1 + QUEUEING_SHARE * std::min(streaming / std::max(cycles, 1.0), 1.0);
    for (std::size_t i = 0; i < traffic.size(); ++i) {
      one_ = &usage_.instructions[i];
      const InstructionUsage& one = *one_;
      // A warp waits for the slowest of its loads, and all the blocks of the first wave wait for what one of them
      // fetches.
      const double missing = traffic[i].dram_share > 0 ? std::max(MISS_BIAS * traffic[i].dram_share, 1 / waves) : 0;
      const double far = loaded * std::lerp(rates_.l2_latency, rates_.dram_latency, std::min(missing, 1.0));
      const double own = LATENCY_FACTOR * (one[CYCLES] - one[FAR_CYCLES]) +
                         FAR_FACTOR * one[FAR_CYCLES] * far / rates_.dram_latency +
                         REMISS_WAIT * one[RUNS] * traffic[i].evicted_share * far;
      add_by_lanes(Resource::Waiting, cause_of_waiting(one), cycles * own / metered);
    }
    one_ = nullptr;
    add(Resource::Waiting, Limiter::BlockStarts, turns * (BLOCK_TURNAROUND + WARP_START_CYCLES * usage_.warps()));
  }

  /// `ptxas` says only how much of its code spills, so that is taken to run as often as the code that runs most.
  void add_spills() {
    const auto busiest =
        std::ranges::max_element(usage_.instructions, {}, [](const InstructionUsage& one) { return one[RUNS]; });
    if (busiest == usage_.instructions.end()) return;
    double runs = 0;
    for (const InstructionUsage& one : usage_.instructions) runs += one[RUNS];
    one_ = &*busiest;
    const double words = SPILL_FACTOR * runs / std::max(usage_.static_instructions, 1U) / 4;
    const double accesses = to_one_ * words * (usage_.resources.spill_load_bytes + usage_.resources.spill_store_bytes);
    add(Resource::Issue, Limiter::LocalMemory, accesses / SCHEDULERS);
    add(Resource::L1, Limiter::LocalMemory, accesses);
    add(Resource::L2, Limiter::LocalMemory,
        to_one_ * words * usage_.resources.spill_store_bytes * LINE_BYTES / rates_.l2_bytes_per_cycle);
  }

  const LaunchUsage& usage_;
  const GpuModel& gpu_;
  const GpuRates& rates_ = gpu_.rates;
  const Residency resident_ = residency_of(usage_, gpu_);
  const double lanes_ = active_lanes_of(usage_);
  /// From a tally to the whole launch, and to its busiest multiprocessor.
  const double to_all_ = usage_.blocks / usage_.metered_blocks;
  const double to_one_ = resident_.in_turn / usage_.metered_blocks;
  const InstructionUsage* one_ = nullptr;
  std::vector<Demand> demands_;
};

}  // namespace

std::vector<Demand> demands_of(const LaunchUsage& usage, const std::vector<CacheTraffic>& traffic,
                               const GpuModel& gpu) {
  return DemandList(usage, gpu).make(traffic);
}

double occupancy_of(const LaunchUsage& usage, const GpuModel& gpu) {
  return residency_of(usage, gpu).in_all * usage.warps() / gpu.multiprocessors / gpu.most_warps;
}

double active_lanes_of(const LaunchUsage& usage) {
  double lanes = 0;
  double runs = 0;
  for (const InstructionUsage& one : usage.instructions) {
    lanes += one.cost.issued * one[LANES];
    runs += one.cost.issued * one[RUNS];
  }
  return runs > 0 ? lanes / runs / WARP_SIZE : 1;
}

}  // namespace pmpp::timing
