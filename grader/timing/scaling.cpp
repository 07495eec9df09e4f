#include "timing/scaling.h"

#include <algorithm>
#include <cmath>

namespace pmpp::timing {
namespace {

/// Where the work of a small shape leaves most of a fixed grid idle, that of a large one spreads out. Its longest block
/// is then taken to be at most this many times the mean.
constexpr double MOST_IMBALANCE = 2;

constexpr double MANY_BLOCKS = 16;
constexpr double SHORTEST_SCAN_BYTES = 2048;

/// Of all the launches of one kernel.
struct Grids {
  double widest = 0;
  double blocks = 0;
  bool is_sure = true;
  const LaunchUsage* example = nullptr;  ///< the widest
};

std::map<std::string, Grids> grids_of(const Recording& recording, std::size_t sure_steps) {
  std::map<std::string, Grids> grids;
  for (std::size_t i = 0; i < recording.steps.size(); ++i) {
    if (recording.steps[i].kind != Step::Kind::Launch) continue;
    const LaunchUsage& usage = recording.launches[recording.steps[i].launch];
    Grids& own = grids[usage.mangled_name];
    if (usage.blocks > own.widest) own = {usage.blocks, own.blocks, i < sure_steps, &usage};
    own.blocks += usage.blocks;
  }
  return grids;
}

struct BusyLoop {
  std::string kernel{};
  u32 nest = 0;
};

/// The one that ran the most instructions, unless some loop multiplies and adds floats.
BusyLoop busiest_loop(const Recording& recording) {
  std::map<std::pair<std::string, u32>, double> runs;
  for (const LaunchUsage& usage : recording.launches) {
    for (const InstructionUsage& one : usage.instructions) {
      if (one.cost.operations > 1) return {};
      runs[{usage.mangled_name, one.nest}] += one[RUNS];
    }
  }
  const auto most = std::ranges::max_element(runs, {}, [](const auto& one) { return one.second; });
  return most == runs.end() ? BusyLoop() : BusyLoop{most->first.first, most->first.second};
}

/// The loops in which each of many blocks reads through the whole of an array, with that array.
std::vector<std::pair<u32, Address>> whole_scans(const LaunchUsage& usage) {
  std::map<std::pair<u32, Address>, double> read;
  for (const InstructionUsage& one : usage.instructions) {
    if (one.array != 0 && one[WASTED_L1_CYCLES] == 0)
      read[{one.nest, one.array}] += one[NEW_SECTORS] * (LINE_BYTES / double{SECTORS_OF_A_LINE}) / usage.metered_blocks;
  }
  std::vector<std::pair<u32, Address>> scans;
  for (const auto& [scan, bytes] : read) {
    const double whole = usage.arrays.at(scan.second).bytes;
    if (usage.blocks >= MANY_BLOCKS && whole >= SHORTEST_SCAN_BYTES && bytes >= whole) scans.push_back(scan);
  }
  return scans;
}

class Scaler {
 public:
  Scaler(const Recording& small, const Outline& large, double growth)
      : large_(large),
        growth_(growth),
        small_sizes_(small.sizes),
        before_(grids_of(small, SIZE_MAX)),
        after_(grids_of(large.recording, large.sure_steps)),
        bounds_(grids_of(large.bounds, 0)),
        launches_carry_the_work_(large.grows_faster_than_arrays && launches_grow_as_the_work()),
        busiest_(large.grows_faster_than_arrays && !launches_carry_the_work_ ? busiest_loop(small) : BusyLoop()) {}

  double growth_of(const UsedArray& array) const {
    const auto found = large_.recording.sizes.find(array.identity);
    const auto before = small_sizes_.find(array.identity);
    if (found == large_.recording.sizes.end() || before == small_sizes_.end()) return growth_;
    return std::clamp(found->second / std::max(before->second, 1.0), 1.0, std::max(growth_, 1.0) * 16);
  }

  /// Gives how many launches each of the small shape's stands for.
  double scale(LaunchUsage& usage) const {
    double data = 1;
    for (const auto& [address, array] : usage.arrays) data = std::max(data, growth_of(array));
    const Grids& before = before_.at(usage.mangled_name);
    const auto after = after_.find(usage.mangled_name);
    double wider = large_.is_sound ? data : 1;
    double repeats = 1;
    // After a fetch the outline shows only that a grid does not depend on what was fetched.
    if (after != after_.end() && (after->second.is_sure || after->second.widest >= before.widest)) {
      wider = after->second.widest / before.widest;
      if (after->second.is_sure) repeats = std::max(after->second.blocks / before.blocks / wider, 1.0);
      if (usage.blocks == before.widest) usage.grid = after->second.example->grid;
    } else if (const auto bound = bounds_.find(usage.mangled_name);
               bound != bounds_.end() && bound->second.widest >= before.widest) {
      wider = std::min(wider, bound->second.widest / before.widest);
    }
    // Launches that have become as many more as the data each do what they did before.
    if (!launches_carry_the_work_ || repeats <= 1)
      lengthen_loops(usage, repeats * wider > data / 2 && repeats > wider ? data : wider, repeats * wider);
    usage.blocks = std::max(std::round(usage.blocks * wider), 1.0);
    if (usage.is_one_line) usage.longest_chain *= wider > 2 ? wider : data;
    for (auto& [address, array] : usage.arrays) array.bytes *= growth_of(array);
    return repeats;
  }

 private:
  /// As when a launch for each step has a block for each tile.
  bool launches_grow_as_the_work() const {
    return std::ranges::any_of(after_, [&](const auto& kernel) {
      const auto before = before_.find(kernel.first);
      if (before == before_.end() || !kernel.second.is_sure) return false;
      const double more_blocks = kernel.second.blocks / before->second.blocks;
      return more_blocks > growth_ / 1.5 && more_blocks > 1.5 * kernel.second.widest / before->second.widest;
    });
  }

  /// `covered` is the growth of an array that the grid sees to, and `more_blocks` that of all its launches' blocks.
  void lengthen_loops(LaunchUsage& usage, double covered, double more_blocks) const {
    std::map<u32, double> factors;
    for (const InstructionUsage& one : usage.instructions) {
      if (one.array != 0)
        factors[one.nest] = std::max(factors[one.nest], growth_of(usage.arrays.at(one.array)) / covered);
    }
    // The work of a product grows faster than any of its arrays, and its loops are those that multiply what they load.
    for (const InstructionUsage& one : usage.instructions) {
      if (one.cost.operations > 1 && factors.contains(one.nest) && large_.grows_faster_than_arrays)
        factors[one.nest] = growth_ / more_blocks;
    }
    if (usage.mangled_name == busiest_.kernel) factors[busiest_.nest] = growth_ / more_blocks;
    // Where the work need grow no faster than the data, a block that looks at all of it goes on doing so.
    double data = 1;
    for (const auto& [address, array] : usage.arrays) data = std::max(data, growth_of(array));
    for (const auto& [nest, array] : whole_scans(usage)) {
      if (growth_ < 1.5 * data) factors[nest] = std::max(factors[nest], growth_of(usage.arrays.at(array)));
    }
    double before = 1;
    double after = 1;
    for (InstructionUsage& one : usage.instructions) {
      const double factor = std::max(factors[one.nest], 1.0);
      before += one[CYCLES];
      one.scale(factor);
      after += one[CYCLES];
      if (one.index == usage.hottest_instruction && one.array != 0)
        usage.hottest_atomics *= std::max(covered * factor / growth_of(usage.arrays.at(one.array)), 1.0);
    }
    usage.block_cycles *= after / before;
    const double mean = usage.block_cycles / std::max(usage.metered_blocks, 1.0);
    usage.longest_block =
        std::max(usage.longest_block, std::min(usage.longest_block * after / before, MOST_IMBALANCE * mean));
  }

  const Outline& large_;
  double growth_;
  std::map<std::string, double> small_sizes_;
  std::map<std::string, Grids> before_;
  std::map<std::string, Grids> after_;
  std::map<std::string, Grids> bounds_;
  bool launches_carry_the_work_;
  BusyLoop busiest_;
};

}  // namespace

Recording scale_up(Recording small, const Outline& large, double growth) {
  const Scaler scaler(small, large, growth);
  std::vector<double> repeats;
  repeats.reserve(small.launches.size());
  for (LaunchUsage& usage : small.launches) repeats.push_back(scaler.scale(usage));
  for (Step& step : small.steps) {
    if (step.kind == Step::Kind::Launch) step.repeats = repeats[step.launch];
    double least = step.arrays.empty() ? 1 : HUGE_VAL;
    for (auto& [address, array] : step.arrays) {
      // A few bytes of a large array, such as its last element, stay a few.
      least = std::min(least, step.bytes > 64 ? scaler.growth_of(array) : 1);
      array.bytes *= scaler.growth_of(array);
    }
    step.bytes *= least;
    step.multiply_adds *= growth;
    if (step.rows > 1) step.rows *= least;
  }
  return small;
}

}  // namespace pmpp::timing
