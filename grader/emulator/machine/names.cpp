#include "emulator/machine/names.h"

#include <charconv>

#include "emulator/machine/blocks.h"

namespace pmpp::emulator {
namespace {

constexpr u64 MAX_FRAME = u64{512} << 10;

constexpr std::pair<std::string_view, Special> SPECIAL_NAMES[] = {
    {"%tid.x", Special::TidX},
    {"%tid.y", Special::TidY},
    {"%tid.z", Special::TidZ},
    {"%ntid.x", Special::NtidX},
    {"%ntid.y", Special::NtidY},
    {"%ntid.z", Special::NtidZ},
    {"%ctaid.x", Special::CtaidX},
    {"%ctaid.y", Special::CtaidY},
    {"%ctaid.z", Special::CtaidZ},
    {"%nctaid.x", Special::NctaidX},
    {"%nctaid.y", Special::NctaidY},
    {"%nctaid.z", Special::NctaidZ},
    {"%clusterid.x", Special::ClusteridX},
    {"%clusterid.y", Special::ClusteridY},
    {"%clusterid.z", Special::ClusteridZ},
    {"%nclusterid.x", Special::NclusteridX},
    {"%nclusterid.y", Special::NclusteridY},
    {"%nclusterid.z", Special::NclusteridZ},
    {"%cluster_ctaid.x", Special::InClusterX},
    {"%cluster_ctaid.y", Special::InClusterY},
    {"%cluster_ctaid.z", Special::InClusterZ},
    {"%cluster_nctaid.x", Special::ClusterX},
    {"%cluster_nctaid.y", Special::ClusterY},
    {"%cluster_nctaid.z", Special::ClusterZ},
    {"%cluster_ctarank", Special::ClusterRank},
    {"%cluster_nctarank", Special::ClusterBlocks},
    {"%is_explicit_cluster", Special::HasClusters},
    {"%laneid", Special::Lane},
    {"%warpid", Special::WarpId},
    {"%smid", Special::Multiprocessor},
    {"%lanemask_eq", Special::MaskEq},
    {"%lanemask_le", Special::MaskLe},
    {"%lanemask_lt", Special::MaskLt},
    {"%lanemask_ge", Special::MaskGe},
    {"%lanemask_gt", Special::MaskGt},
    {"%dynamic_smem_size", Special::DynamicShared},
    {"%total_smem_size", Special::TotalShared},
    {"%envreg1", Special::WorkspaceHigh},
    {"%envreg2", Special::WorkspaceLow},
};

const ptx::Registers* declaration(const ptx::Scope& scope, const std::string& name) {
  if (const auto one = scope.registers.find(name); one != scope.registers.end() && one->second.count == 0)
    return &one->second;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto range = scope.registers.find(name.substr(0, digits));
  s64 number = 0;
  const bool numbered = std::from_chars(name.data() + digits, name.data() + name.size(), number).ec == std::errc();
  return numbered && range != scope.registers.end() && number < range->second.count ? &range->second : nullptr;
}

template <class Table>
auto find_outwards(const std::vector<ptx::Scope>& scopes, int scope, Table ptx::Scope::* table, const std::string& name)
    -> const typename Table::mapped_type* {
  for (; scope >= 0; scope = scopes[scope].parent) {
    const Table& declared = scopes[scope].*table;
    if (const auto found = declared.find(name); found != declared.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

Names::Names(Builder& builder, const DefinedFunction& function, Routine& routine)
    : builder_(builder), function_(function), scopes_(function.syntax->scopes), routine_(routine) {
  const ptx::Function& syntax = *function.syntax;
  u64 end = 0;
  if (syntax.is_kernel) {
    const std::vector<FrameSlot> layout = parameter_layout(syntax);
    for (std::size_t i = 0; i < layout.size(); ++i) arguments_[&syntax.parameters[i]] = layout[i];
  } else {
    for (const ptx::Variable& parameter : syntax.parameters) routine.parameters.push_back(place(parameter, end));
    for (const ptx::Variable& result : syntax.results) routine.results.push_back(place(result, end));
  }
  // The arguments of different calls share their space. Local arrays come last, so that running off one leaves the
  // frame.
  std::vector<u64> scope_ends;
  u64 arguments_end = end;
  for (const ptx::Scope& scope : scopes_) {
    u64 scope_end = scope.parent < 0 ? end : scope_ends[scope.parent];
    for (const auto& [name, variable] : scope.variables) {
      if (variable.space == Space::Param) place(variable, scope_end);
    }
    scope_ends.push_back(scope_end);
    arguments_end = std::max(arguments_end, scope_end);
  }
  end = round_up(arguments_end, 16);
  for (const ptx::Scope& scope : scopes_) {
    for (const auto& [name, variable] : scope.variables) {
      if (variable.space == Space::Local) routine.locals[name] = place(variable, end);
    }
  }
  routine.frame_size = static_cast<u32>(round_up(end, 16));
}

FrameSlot Names::place(const ptx::Variable& variable, u64& end) {
  const u64 offset = round_up(end, variable.alignment);
  end = offset + variable.size;
  if (end > MAX_FRAME) throw Unsupported("more than 512 KiB of local memory for each thread");
  return frame_[&variable] = {static_cast<u32>(offset), static_cast<u32>(variable.size)};
}

std::optional<Reg> Names::find_special(const std::string& name) {
  for (const auto& [spelling, special] : SPECIAL_NAMES) {
    if (name == spelling) return builder_.special(special);
  }
  if (name == "WARP_SZ") return builder_.constant(WARP_SIZE, false);
  if (name == "%nsmid") return builder_.constant(builder_.image().gpu().multiprocessors, false);
  if (name == "%nwarpid") return builder_.constant(builder_.image().gpu().most_warps, false);
  if (name == "%reserved_smem_offset_1") {
    static const ptx::Variable SCRATCH{.name = std::string(GROUP_SCRATCH), .space = Space::Shared, .size = 288};
    return builder_.constant(builder_.shared_address(SCRATCH), false);
  }
  return std::nullopt;
}

std::optional<Reg> Names::find_register(const std::string& name, int scope) {
  for (; scope >= 0; scope = scopes_[scope].parent) {
    const ptx::Registers* declared = declaration(scopes_[scope], name);
    if (declared == nullptr) continue;
    if (!registers_.contains({scope, name})) {
      routine_.registers.push_back(builder_.new_register(ptx::is_wide(declared->type)));
      registers_[{scope, name}] = routine_.registers.back();
      if (scope == 0) routine_.named_registers[name] = routine_.registers.back();
    }
    return registers_[{scope, name}];
  }
  return find_special(name);
}

bool Names::is_predicate(const std::string& name, int scope) const {
  for (; scope >= 0; scope = scopes_[scope].parent) {
    if (const ptx::Registers* declared = declaration(scopes_[scope], name)) return declared->type == ptx::Type::Pred;
  }
  return false;
}

const ptx::Variable* Names::find_variable(const std::string& name, int scope) const {
  if (const ptx::Variable* inner = find_outwards(scopes_, scope, &ptx::Scope::variables, name)) return inner;
  for (const auto* list : {&function_.syntax->parameters, &function_.syntax->results}) {
    if (const auto found = std::ranges::find(*list, name, &ptx::Variable::name); found != list->end()) return &*found;
  }
  return nullptr;
}

std::optional<AddressOperand> Names::find_address(const std::string& name, int scope) {
  const ptx::Variable* variable = find_variable(name, scope);
  if (const DefinedVariable* outer =
          variable == nullptr ? builder_.image().variable(*function_.module, name) : nullptr) {
    if (outer->region != nullptr)
      return AddressOperand{builder_.constant(outer->region->base, true), 0, outer->syntax->space};
    variable = outer->syntax;
  }
  if (variable == nullptr) {
    const DefinedFunction* callee = builder_.image().function(*function_.module, name);
    return callee != nullptr ? std::optional(AddressOperand{builder_.constant(callee->address, true)}) : std::nullopt;
  }
  if (variable->space == Space::Shared)
    return AddressOperand{builder_.constant(builder_.shared_address(*variable), false), 0, Space::Shared};
  if (frame_.contains(variable)) return AddressOperand{FRAME, frame_[variable].offset, Space::Local};
  if (arguments_.contains(variable))
    return AddressOperand{builder_.special(Special::Parameters), arguments_[variable].offset, Space::Param};
  return std::nullopt;
}

u32 Names::label(const std::string& name, int scope) const {
  const std::size_t* statement = find_outwards(scopes_, scope, &ptx::Scope::labels, name);
  if (statement == nullptr) throw Unsupported("no label is called " + name);
  return static_cast<u32>(*statement);
}

std::vector<u32> Names::branch_table(const std::string& name, int scope) const {
  const std::vector<std::string>* labels = find_outwards(scopes_, scope, &ptx::Scope::branch_tables, name);
  if (labels == nullptr) throw Unsupported("no table of labels is called " + name);
  std::vector<u32> targets;
  for (const std::string& one : *labels) targets.push_back(label(one, scope));
  return targets;
}

FrameSlot Names::frame_slot(const std::string& name, int scope) const {
  const auto found = frame_.find(find_variable(name, scope));
  if (found == frame_.end()) throw Unsupported("a call's argument is not a .param variable");
  return found->second;
}

}  // namespace pmpp::emulator
