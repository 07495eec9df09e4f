#include "emulator/checks/race.h"

#include <fmt/format.h>

#include "emulator/checks/wording.h"

namespace pmpp::emulator {
namespace {

const Instruction* instruction_of(const Race::Side& side, const Timeline& timeline) {
  const Program* program = timeline.operation(side.record.operation).program;
  return program != nullptr ? &program->code[side.record.instruction] : nullptr;
}

int element_size(const Race::Side& side, const Timeline& timeline) {
  const Instruction* instruction = instruction_of(side, timeline);
  return instruction != nullptr ? instruction->memory.element_size : 0;
}

Location describe_side(const Race::Side& side, const std::string& element, bool name_kernel, const Timeline& timeline,
                       const Sources& sources) {
  const StreamOperation& operation = timeline.operation(side.record.operation);
  const Instruction* instruction = instruction_of(side, timeline);
  const std::string plain_verb = operation.verb != nullptr ? operation.verb : side.writes ? "writes" : "reads";
  if (instruction == nullptr || instruction->site.file == nullptr) {
    return locate(sources, operation.call, fmt::format("{} {} {}", operation.name, plain_verb, element));
  }
  const std::string thread =
      describe_thread(operation.grid, operation.block, side.record.block, side.record.warp * WARP_SIZE + side.lane);
  const std::string does = side.writes ? verb(instruction->memory) : plain_verb;
  return locate(instruction->site,
                fmt::format("{}{} {} {}", thread, name_kernel ? " of " + operation.name : "", does, element));
}

std::pair<std::string, std::string> explain_warning(Rule rule, const std::string& element) {
  if (rule == Rule::SameValue) {
    return {fmt::format("a thread stores to {} while others use it, but the value does not change", element),
            "This is harmless as long as the value is always the same. To avoid it, let one thread store, or use an "
            "atomic."};
  }
  if (rule == Rule::OneValue) {
    return {
        fmt::format("a thread tests {} while another stores to it, but either value leads to the same result", element),
        "This is harmless as long as the launch stores only that one value there. atomicCAS would make it certain."};
  }
  if (rule == Rule::VolatileInWarp) {
    return {fmt::format("lanes of one warp pass {} to each other through volatile, with no __syncwarp()", element),
            "Since Volta a warp's lanes need not run in step. Use __syncwarp() between the steps, or shuffles."};
  }
  return {fmt::format("{} is handed over through a flag, but the flag's reader has no fence", element),
          "Add __threadfence() after reading the flag, or read it with an acquire."};
}

/// Whether the read and the write go through one address register, as those of `x[i] += 1` do.
bool updates_in_place(const Race& race, const Timeline& timeline) {
  const Instruction& a = *instruction_of(race.earlier, timeline);
  const Instruction& b = *instruction_of(race.later, timeline);
  return a.sources[0].slot == b.sources[0].slot && a.offset == b.offset;
}

bool blocks_store_the_same(const Race& race) {
  const AccessRecord& a = race.earlier.record;
  const AccessRecord& b = race.later.record;
  return race.rule == Rule::SameValue && a.operation == b.operation && a.block != b.block && race.earlier.writes &&
         race.later.writes;
}

Sign sign_of(const Race& race, const Timeline& timeline) {
  const auto is_a_moved_read = [&](const Race::Side& side) {
    const Instruction* instruction = instruction_of(side, timeline);
    return !side.writes && instruction != nullptr && instruction->site.moved;
  };
  if (is_a_moved_read(race.earlier) || is_a_moved_read(race.later)) return Sign::MovedByTheCompiler;
  return blocks_store_the_same(race) ? Sign::BlocksStoreTheSame : Sign::None;
}

std::pair<std::string, std::string> explain_unordered_work(const StreamOperation& a, const StreamOperation& b,
                                                           const std::string& element) {
  const std::string both = fmt::format("{} and {} use {}", a.name, b.name, element);
  if (b.nesting && a.stream == b.stream && a.position == b.position) {
    return {both + ", and nothing orders them",
            "A child grid sees only what its launching thread had done or waited for, and runs beside the rest. Use "
            "__syncthreads() before the launch, and cudaStreamTailLaunch for what needs a child's results."};
  }
  if (a.in_a_graph || b.in_a_graph)
    return {both + " in branches of a graph that nothing orders", "Make the one node depend on the other."};
  return {both + " on streams that nothing orders",
          a.name == "cudaMemcpy" || a.name == "cudaMemset" || a.name == "cudaMemcpyToSymbol"
              ? a.name +
                    " may return before its data has arrived, and only the default stream and blocking ones wait "
                    "for it. Queue its Async form on the same stream, or wait for the device after it."
              : "Put both on one stream, or make the second wait for the first with an event."};
}

std::pair<std::string, std::string> explain(const Race& race, const std::string& element, const Timeline& timeline) {
  const AccessRecord& a = race.earlier.record;
  const AccessRecord& b = race.later.record;
  if (blocks_store_the_same(race)) {
    return {"two blocks store the same value to " + element,
            "That does no harm by itself. If each block should have elements of its own, check that the index uses "
            "blockIdx."};
  }
  if (is_warning(race.rule)) return explain_warning(race.rule, element);
  if (a.operation != b.operation) {
    return explain_unordered_work(timeline.operation(a.operation), timeline.operation(b.operation), element);
  }
  const Instruction* earlier = instruction_of(race.earlier, timeline);
  const Instruction* later = instruction_of(race.later, timeline);
  const bool same_line = earlier->site.file == later->site.file && earlier->site.line == later->site.line;
  const bool two_blocks = a.block != b.block;
  const std::string message = two_blocks ? fmt::format("two blocks use {}, and nothing orders them", element)
                                         : fmt::format("two threads use {} with no barrier between them", element);
  if (earlier->memory.strong != later->memory.strong && same_line) {
    return {message,
            "An atomic is safe only against other atomics, and this line also uses the element plainly. Use the value "
            "that the atomic returns, and do not assign it back."};
  }
  if (earlier->memory.strong && later->memory.strong && earlier->memory.reads && earlier->memory.writes) {
    return {message,
            "Atomics are safe against each other only if they have the same width, and a scope that includes both "
            "threads."};
  }
  if (same_line && (race.earlier.writes == race.later.writes || updates_in_place(race, timeline))) {
    return {message,
            "Several threads write this element, which no barrier can put in order. Use an atomic such as atomicAdd, "
            "or give each element to one thread."};
  }
  const auto is_atomic = [](const Instruction* one) { return one->memory.reads && one->memory.writes; };
  const bool reads_beside_atomic =
      race.earlier.writes != race.later.writes && is_atomic(race.earlier.writes ? earlier : later);
  const std::string or_relax =
      reads_beside_atomic ? " If the old value would do as well as the new, read it through a volatile pointer." : "";
  if (two_blocks && race.region->space == Space::Shared)
    return {message, "__syncthreads() holds back only its own block. Put cluster.sync() between the two." + or_relax};
  if (two_blocks) {
    return {message,
            "__syncthreads() holds back only its own block. Finish the first step in an earlier launch, or put "
            "__threadfence() before the flag that announces it." +
                or_relax};
  }
  std::string advice =
      "Put __syncthreads() between the two, so that every thread finishes the first before any starts the second.";
  if (same_line) advice += " Within one round, read into a variable, wait, and then write.";
  if (a.warp == b.warp) advice += " Even lanes of one warp do not run in step; __syncwarp() orders those.";
  return {message, advice + or_relax};
}

}  // namespace

Finding describe_race(const Race& race, const Timeline& timeline, const Sources& sources) {
  const int size = std::max(element_size(race.earlier, timeline), element_size(race.later, timeline));
  const std::string element = element_name(sources, *race.region, static_cast<s64>(race.offset), size);
  const bool two_operations = race.earlier.record.operation != race.later.record.operation;
  auto [message, advice] = explain(race, element, timeline);
  return {.kind = Kind::Race,
          .severity = is_warning(race.rule) || timeline.operation(race.earlier.record.operation).lands_at_once
                          ? Severity::Warning
                          : Severity::Error,
          .message = std::move(message),
          .locations = {describe_side(race.earlier, element, two_operations, timeline, sources),
                        describe_side(race.later, element, two_operations, timeline, sources)},
          .advice = std::move(advice),
          .sign = sign_of(race, timeline)};
}

Finding describe_host_race(const Race::Side& device, const Region& region, u64 offset, Location host,
                           const Timeline& timeline, const Sources& sources) {
  const std::string element = element_name(sources, region, static_cast<s64>(offset), element_size(device, timeline));
  const std::string& work = timeline.operation(device.record.operation).name;
  return {.kind = Kind::Race,
          .message = device.writes ? fmt::format("the host uses {} while {} may still be writing it", element, work)
                                   : fmt::format("the host changes {} while {} may still be reading it", element, work),
          .locations = {describe_side(device, element, true, timeline, sources), std::move(host)},
          .advice = fmt::format("A launch or an asynchronous copy returns at once. Wait for its stream, or call "
                                "cudaDeviceSynchronize(), before the host {}.",
                                device.writes ? "touches its results" : "reuses what it reads")};
}

}  // namespace pmpp::emulator
