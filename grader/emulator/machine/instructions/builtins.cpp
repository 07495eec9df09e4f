#include "emulator/machine/instructions/builtins.h"

#include <fmt/format.h>

#include <cstdio>

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

constexpr std::size_t MAX_STRING = 1 << 16;
/// A GPU's buffer is finite too. What does not fit before the host collects it is lost.
constexpr std::size_t MAX_PRINTED = 64 << 20;
/// In instructions, so that endless printing runs out of budget soon.
constexpr u64 PRINTF_COST = 100;

/// Reads the next of printf's packed arguments.
u64 take(const BuiltinCall& call, u64& address, int size) {
  address = round_up(address, size) + size;
  const auto [region, offset] = look_up(call.warp, call.lane, address - size, size);
  u64 value = 0;
  if (region == nullptr) return value;
  std::memcpy(&value, region->data.get() + offset, size);
  if (region->state(offset) > DEFINED) {
    report({.kind = Fault::Kind::UndefinedPrinted,
            .warp = call.warp,
            .lane = call.lane,
            .instruction = call.instruction,
            .value = region->state(offset)});
  }
  return value;
}

std::string string_at(const BuiltinCall& call, u64 address) {
  const auto [region, offset] = look_up(call.warp, call.lane, address, 1);
  if (region == nullptr) return "(null)";
  const char* text = region->data.get<char>() + offset;
  return {text, strnlen(text, std::min<u64>(region->size - offset, MAX_STRING))};
}

template <class T>
std::string formatted(const std::string& specification, T value) {
  std::string text(MAX_STRING / 16, '\0');
  text.resize(std::clamp<int>(std::snprintf(text.data(), text.size(), specification.c_str(), value), 0,
                              static_cast<int>(text.size()) - 1));
  return text;
}

/// Formats the conversion that starts after the `%` at the front of `format`, and removes it.
std::string convert(const BuiltinCall& call, std::string_view& format, u64& arguments) {
  std::string specification = "%";
  std::string length;
  for (format.remove_prefix(1); !format.empty(); format.remove_prefix(1)) {
    const char c = format.front();
    if (c == '*') {
      specification += std::to_string(static_cast<s32>(take(call, arguments, 4)) % 4096);
    } else if (std::string_view("hlzjt").find(c) != std::string_view::npos) {
      length += c;
    } else if (std::string_view("-+ #.0123456789").find(c) != std::string_view::npos) {
      specification += c;
    } else {
      break;
    }
  }
  if (format.empty()) return specification;
  const char kind = format.front();
  format.remove_prefix(1);
  if (kind == '%') return "%";
  if (kind == 's') return formatted(specification + 's', string_at(call, take(call, arguments, 8)).c_str());
  if (kind == 'p') return formatted(specification + "#llx", static_cast<unsigned long long>(take(call, arguments, 8)));
  if (std::string_view("fFeEgGaA").find(kind) != std::string_view::npos)
    return formatted(specification + kind, std::bit_cast<double>(take(call, arguments, 8)));
  if (std::string_view("diouxXc").find(kind) == std::string_view::npos) return specification + length + kind;
  if (length.empty() || length[0] == 'h' || kind == 'c')
    return formatted(specification + (length == "h" || length == "hh" ? length : "") + kind,
                     static_cast<u32>(take(call, arguments, 4)));
  return formatted(specification + "ll" + kind, static_cast<unsigned long long>(take(call, arguments, 8)));
}

void print(const BuiltinCall& call) {
  const std::string whole = string_at(call, call.argument(0));
  u64 arguments = call.argument(1);
  std::string text;
  u64 conversions = 0;
  for (std::string_view format = whole; !format.empty();) {
    const std::size_t plain = std::min(format.find('%'), format.size());
    text += format.substr(0, plain);
    format.remove_prefix(plain);
    if (format.empty()) break;
    conversions += format.starts_with("%%") ? 0 : 1;
    text += convert(call, format, arguments);
  }
  Machine& machine = call.warp.launch.machine;
  if (machine.printed.size() < MAX_PRINTED) machine.printed += text;
  machine.executed += PRINTF_COST;
  call.give(conversions);
}

void fail_assertion(const BuiltinCall& call) {
  abort_launch({.kind = Fault::Kind::Assertion,
                .warp = call.warp,
                .lane = call.lane,
                .instruction = call.instruction,
                .text = fmt::format("fails the assertion `{}`", string_at(call, call.argument(0)))});
}

void allocate(const BuiltinCall& call) { call.give(allocate_on_heap(call.warp.launch.machine, call.argument(0))); }

}  // namespace

Address allocate_on_heap(Machine& machine, u64 size) {
  const Region* region = size <= machine.heap_free ? machine.memory.allocate(size, Region::Kind::Heap, true) : nullptr;
  if (region != nullptr) machine.heap_free -= size;
  return region != nullptr ? region->base : 0;
}

void free_on_heap(const BuiltinCall& call) {
  if (call.argument(0) == 0) return;
  Machine& machine = call.warp.launch.machine;
  Region* region = machine.memory.nearest(call.argument(0));
  if (region == nullptr || region->base != call.argument(0) || region->kind != Region::Kind::Heap || region->freed) {
    abort_launch({.kind = Fault::Kind::Trap,
                  .warp = call.warp,
                  .lane = call.lane,
                  .instruction = call.instruction,
                  .text = "frees a pointer that malloc did not give it, or that is already freed"});
  }
  machine.heap_free += region->size;
  machine.memory.free(*region);
}

Handler find_builtin(std::string_view name, std::size_t arguments) {
  if (name == "vprintf" && arguments == 2) return for_each_lane<print>;
  if (name == "__assertfail" && arguments == 5) return for_each_lane<fail_assertion>;
  if (name == "malloc" && arguments == 1) return for_each_lane<allocate>;
  if (name == "free" && arguments == 1) return for_each_lane<free_on_heap>;
  return nullptr;
}

}  // namespace pmpp::emulator
