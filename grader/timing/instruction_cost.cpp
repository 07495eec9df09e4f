#include "timing/instruction_cost.h"

#include <algorithm>
#include <map>
#include <span>

namespace pmpp::timing {
namespace {

using namespace emulator;

/// From one arithmetic instruction to the next that needs its result.
constexpr float STEP = 5;
constexpr u32 LONGEST_UNROLLED_LOOP = 64;
constexpr float MOST_PREDICATED = 7;
/// Only `wgmma` reaches the rate of Hopper's data sheet: 2,048 multiply-adds of halves, and so of this many bytes.
constexpr double WGMMA_BYTES_PER_CYCLE = 4096;

/// It fits a statement that has the opcode and each of the modifiers. "imm" stands for a last operand that is a number.
struct Row {
  std::string_view opcodes;
  std::string_view modifiers;
  InstructionCost cost;
};

constexpr InstructionCost simple(float issued) { return {.issued = issued, .latency = STEP * issued}; }
constexpr InstructionCost on_floats(float issued) {
  return {.issued = issued, .floats = issued, .latency = 4 * issued};
}
constexpr InstructionCost on_doubles(float count) {
  return {.issued = 1.3F * count, .doubles = count, .latency = 8 * count};
}
constexpr InstructionCost special(float issued, float specials = 1) {
  return {.issued = issued, .specials = specials, .latency = 20 * specials + 3 * issued};
}

/// The first that fits counts, and any other statement is one simple instruction. Arithmetic on addresses is mostly
/// folded into the instruction that uses it, and a division is a routine.
constexpr Row ROWS[] = {
    {"mov cvta isspacep", "", simple(0.1F)},
    {"ld st", "param", simple(0.1F)},
    {"ld st ldu atom red cp ldmatrix stmatrix", "", {.issued = 1}},
    {"and or xor not", "pred", simple(0.3F)},
    {"bra", "", {.issued = 0.8F}},
    {"call", "", simple(6)},
    {"bar barrier", "warp", simple(0.5F)},
    {"shfl", "", {.issued = 1, .shuffles = 1, .latency = 25}},
    {"vote activemask", "", {.issued = 1, .latency = 12}},
    {"redux", "", {.issued = 2, .shuffles = 1, .latency = 40}},
    {"match", "", {.issued = 1, .shuffles = 8, .latency = 150}},

    {"div rcp sqrt rsqrt", "f64", on_doubles(9)},
    {"cvt", "f64", special(1)},
    {"add sub mul fma mad setp min max", "f64", on_doubles(1)},

    {"ex2 lg2 rsqrt rcp sqrt tanh", "approx ftz", special(1)},
    {"ex2 lg2 rsqrt rcp sqrt sin cos tanh div", "approx", special(3)},
    {"div", "f32", special(10)},
    {"rcp sqrt", "", special(9)},
    {"cvt", "rzi", special(1)},
    {"cvt", "rni", special(1)},
    {"cvt", "rmi", special(1)},
    {"cvt", "rpi", special(1)},
    {"cvt", "f32", simple(1)},
    {"cvt", "", simple(0.3F)},
    {"neg abs", "f32", simple(0.1F)},
    {"add sub mul fma mad", "f32", on_floats(1)},
    {"add sub mul fma", "f16", on_floats(1)},
    {"add sub mul fma", "f16x2", on_floats(1)},
    {"add sub mul fma", "bf16", on_floats(1)},
    {"add sub mul fma", "bf16x2", on_floats(1)},
    {"popc clz brev bfind", "", special(1)},

    {"div rem", "imm", simple(4)},
    {"div rem", "s64", special(70, 3)},
    {"div rem", "u64", special(60, 3)},
    {"div rem", "", special(16, 2)},
    {"mul", "wide", simple(0.2F)},
    {"shl", "b64", simple(0.3F)},
    {"mul mad", "s64", simple(3.5F)},
    {"add sub", "s64", simple(1.3F)},
    {"setp selp min max", "s64", simple(2)},
    {"setp selp min max", "u64", simple(2)},
    {"add sub shl", "", simple(0.7F)},
};

template <class Test>
bool all_words(std::string_view words, const Test& test) {
  for (; !words.empty(); words.remove_prefix(std::min(words.find(' '), words.size() - 1) + 1)) {
    if (!test(words.substr(0, words.find(' ')))) return false;
  }
  return true;
}

bool has(const ptx::Statement& statement, std::string_view modifier) {
  if (modifier == "imm") return statement.operands.back().kind == ptx::Operand::Kind::Integer;
  return std::ranges::count(statement.modifiers, modifier) > 0;
}

InstructionCost cost_of(const ptx::Statement& statement) {
  const Row* row = std::ranges::find_if(ROWS, [&](const Row& one) {
    return !all_words(one.opcodes, [&](std::string_view opcode) { return opcode != statement.opcode; }) &&
           all_words(one.modifiers, [&](std::string_view modifier) { return has(statement, modifier); });
  });
  return row != std::end(ROWS) ? row->cost : simple(1);
}

/// Marks the loads of one straight run that read 8 or 16 neighbouring bytes of shared memory through one register.
void merge_shared_loads(const std::vector<Instruction>& code, std::vector<InstructionCost>& costs) {
  std::map<std::pair<u32, s64>, u32> loads;
  const auto merge = [&] {
    for (const u8 width : {4, 2}) {
      for (const auto& [address, index] : loads) {
        const auto [base, offset] = address;
        const auto at = [&, base = base, offset = offset](int i) { return loads.find({base, offset + s64{4} * i}); };
        bool is_whole = offset % (s64{4} * width) == 0;
        for (int i = 0; is_whole && i < width; ++i) is_whole = at(i) != loads.end() && costs[at(i)->second].merged == 1;
        for (u8 i = 0; is_whole && i < width; ++i) {
          costs[at(i)->second].merged = width;
          costs[at(i)->second].place = i;
        }
      }
    }
    loads.clear();
  };
  for (u32 index = 0; index < code.size(); ++index) {
    const Instruction& one = code[index];
    const MemoryForm& form = one.memory;
    if (one.flow != Flow::Next || (form.writes && form.space != Space::Global)) {
      merge();
    } else if (form.reads && form.space == Space::Shared && form.size == 4 && !form.strong) {
      loads.emplace(std::pair(one.sources[0].slot, one.offset), index);
    }
  }
}

void mark_predicated_jumps(const std::vector<Instruction>& code, std::vector<InstructionCost>& costs) {
  for (u32 index = 0; index < code.size(); ++index) {
    const Instruction& jump = code[index];
    if (jump.flow != Flow::Jump || jump.guard == 0 || jump.target <= index) continue;
    float issued = 0;
    u32 at = index + 1;
    for (; at < jump.target && issued <= MOST_PREDICATED; ++at) {
      const Instruction& one = code[at];
      const bool falls_through = one.flow == Flow::Jump && one.guard == 0 && one.target == jump.target;
      if (!falls_through && (one.flow != Flow::Next || one.memory.strong)) break;
      issued += costs[at].issued;
    }
    if (at < jump.target || issued > MOST_PREDICATED) continue;
    for (at = index; at < jump.target; ++at) costs[at].is_predicated = true;
  }
}

/// Whether the loop ends by a comparison of a register to which it adds a number.
bool counts_in_fixed_steps(std::span<const Instruction> body) {
  const auto test = std::ranges::find(body, body.back().guard, [](const Instruction& one) { return one.result.slot; });
  return test != body.end() && std::ranges::any_of(body, [&](const Instruction& one) {
           return one.statement != nullptr && one.statement->opcode == "add" && has(*one.statement, "imm") &&
                  one.reads(one.result) && test->reads(one.result);
         });
}

/// nvcc unrolls a short loop four times, and `ptxas` four times more if it can tell how often the loop turns.
void mark_unrolled_loads(const Program& program, std::vector<InstructionCost>& costs) {
  for (const Loop& loop : program.loops) {
    if (loop.latch <= loop.head || loop.latch - loop.head > LONGEST_UNROLLED_LOOP) continue;
    const std::span body = std::span(program.code).subspan(loop.head, loop.latch - loop.head + 1);
    const auto is_load = [&](const Instruction& one) {
      const auto may_change_it = [&](const Instruction& other) {
        return other.memory.writes && other.memory.space == one.memory.space;
      };
      return one.memory.reads && !one.memory.strong && std::ranges::none_of(body, may_change_it);
    };
    const auto is_in_the_way = [](const Instruction& one) { return one.flow != Flow::Next; };
    if (std::ranges::any_of(body.first(body.size() - 1), is_in_the_way) || std::ranges::count_if(body, is_load) < 4 ||
        !counts_in_fixed_steps(body))
      continue;
    for (u32 index = loop.head; index < loop.latch; ++index) costs[index].is_unrolled = is_load(program.code[index]);
  }
}

}  // namespace

std::vector<InstructionCost> costs_of(const Program& program, const GpuRates& rates) {
  const std::vector<Instruction>& code = program.code;
  std::vector<InstructionCost> costs(code.size());
  for (std::size_t index = 0; index < code.size(); ++index) {
    const Instruction& one = code[index];
    InstructionCost& cost = costs[index];
    if (one.statement == nullptr) continue;
    if (one.counted) cost = cost_of(*one.statement);
    cost.is_renaming = one.statement->opcode == "mov";
    cost.converts_doubles = one.counted && one.statement->opcode == "cvt" && has(*one.statement, "f64");
    cost.operations = one.multiply_adds > 0 ? 2.0F * static_cast<float>(one.multiply_adds)
                                            : std::min(cost.floats + cost.doubles, 1.0F);
    cost.is_read_only = one.memory.reads && (has(*one.statement, "nc") || one.memory.space == Space::Const);
    if (one.on_tensor_cores) {
      cost.tensor_multiply_adds = static_cast<float>(one.multiply_adds * WARP_SIZE);
      if (one.family == Family::WarpgroupProduct) {
        const auto bytes = static_cast<double>(one.fragments[1].element_bytes());
        cost.tensor_multiply_adds *= static_cast<float>(rates.tensor_multiply_adds * bytes / WGMMA_BYTES_PER_CYCLE);
      }
      // One of the multiprocessor's four tensor cores does it all.
      cost.latency = 20 + 4 * cost.tensor_multiply_adds / static_cast<float>(rates.tensor_multiply_adds);
    }
  }
  merge_shared_loads(code, costs);
  mark_predicated_jumps(code, costs);
  mark_unrolled_loads(program, costs);
  return costs;
}

}  // namespace pmpp::timing
