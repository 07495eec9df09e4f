// Branches, calls and barriers. The steps only describe them; machine/paths.cpp carries them out.
#include "emulator/machine/barriers.h"
#include "emulator/machine/instructions/builtins.h"
#include "emulator/machine/instructions/clusters.h"
#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {
namespace {

void decode_bra(Decoder& d) {
  d.take("uni");
  const u32 target = d.names().label(d.operand(0).name, d.statement().scope);
  d.emit(nullptr, Flow::Jump).target = target;
}

void decode_brx(Decoder& d) {
  d.take("idx");
  d.take("uni");
  const Reg index = d.source(0, Type::U32);
  const std::vector<u32> targets = d.names().branch_table(d.operand(1).name, d.statement().scope);
  d.emit(nullptr, Flow::Table).targets = targets;
  d.last().sources[0] = index;
}

void decode_ret(Decoder& d) {
  d.take("uni");
  d.emit(nullptr, d.names().function().syntax->is_kernel ? Flow::Exit : Flow::Return);
}

std::vector<FrameSlot> frame_slots(Decoder& d, std::size_t list) {
  std::vector<FrameSlot> slots;
  if (list >= d.operand_count() || d.operand(list).kind != ptx::Operand::Kind::List) return slots;
  for (const ptx::Operand& item : d.elements(list))
    slots.push_back(d.names().frame_slot(item.name, d.statement().scope));
  return slots;
}

void decode_call(Decoder& d) {
  d.take("uni");
  const std::size_t callee = d.operand(0).kind == ptx::Operand::Kind::List ? 1 : 0;
  const std::string& name = d.operand(callee).name;
  Instruction& call = d.emit(nullptr, Flow::Call);
  call.returns = frame_slots(d, 0);
  call.arguments = frame_slots(d, callee + 1);
  if (const auto pointer = d.names().find_register(name, d.statement().scope)) {
    call.sources[0] = *pointer;
    return d.builder().add_all_routines();
  }
  const DefinedFunction* function = d.builder().image().function(*d.names().function().module, name);
  if (function != nullptr && !function->syntax->is_kernel) {
    call.target = d.builder().routine(*function);
    return;
  }
  call.flow = Flow::Next;
  call.run = find_builtin(name, call.arguments.size());
  if (call.run != nullptr) return;
  call.run = find_device_runtime_call(name, call.arguments.size());
  if (call.run == nullptr) d.refuse("it calls " + plain_name(name));
  d.builder().program().signals = true;
}

void decode_barrier(Decoder& d) {
  if (d.take("cluster")) return decode_cluster_barrier(d);
  if (d.take("warp")) {
    d.take("sync");
    const Reg mask = d.source(0, Type::B32);
    d.emit(nullptr, Flow::Collective).sources[3] = mask;
    return;
  }
  d.take("cta");
  const bool aligned = d.take("aligned") || d.statement().opcode == "bar";
  const bool reduces = d.take("red");
  const BarrierKind kind =
      reduces ? d.require_meaning<BarrierKind>(
                    {{"popc", BarrierKind::Count}, {"and", BarrierKind::And}, {"or", BarrierKind::Or}})
              : d.require_meaning<BarrierKind>({{"sync", BarrierKind::Sync}, {"arrive", BarrierKind::Arrive}});
  Reg result;
  Reg vote;
  if (reduces) {
    const auto named = d.names().find_register(d.operand(0).name, d.statement().scope);
    if (!named || ptx::is_wide(d.take_type())) d.refuse();
    result = *named;
    vote = d.source(d.operand_count() - 1, Type::Pred);
  }
  const std::size_t first = reduces ? 1 : 0;
  const bool counted = d.operand_count() > 2 * first + 1;
  const std::array<Reg, 4> sources = {d.source(first, Type::U32),
                                      counted ? d.source(first + 1, Type::U32) : d.constant(0), vote};
  Instruction& step = d.emit(nullptr, Flow::Barrier);
  step.sources = sources;
  step.result = result;
  step.mode = static_cast<u32>(kind) | (aligned ? 0 : BARRIER_UNALIGNED);
  d.builder().program().signals |= counted;
}

void run_trap(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  abort_launch({.kind = Fault::Kind::Trap,
                .warp = warp,
                .lane = first_lane(lanes),
                .instruction = instruction,
                .text = "traps"});
}

void run_sleep(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.launch.machine.idle_time += std::min<u64>(warp.get(instruction.sources[0], first_lane(lanes)), 1'000'000);
}

void decode_nanosleep(Decoder& d) {
  const Reg time = d.source(0, d.take_type());
  d.emit(run_sleep).sources[0] = time;
}

constexpr Opcode OPCODES[] = {
    {"bra", decode_bra},
    {"brx", decode_brx},
    {"call", decode_call},
    {"ret", decode_ret},
    {"exit", [](Decoder& d) { d.emit(nullptr, Flow::Exit); }},
    {"trap", [](Decoder& d) { d.emit(run_trap); }},
    {"brkpt", [](Decoder& d) { d.emit(run_trap); }},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"nanosleep", decode_nanosleep},
};

}  // namespace

std::span<const Opcode> control_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
