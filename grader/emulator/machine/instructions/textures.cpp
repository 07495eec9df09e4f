// `tex`, `tld4`, `suld` and `sust`. Texels lie in global memory, so every check sees them as it does any other access.
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/texels.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

enum class Edge : u8 { Trap, Clamp, Zero };

/// What Instruction::mode holds. The first of its values are the coordinates, after the layer if there is one.
struct Geometry {
  u8 axes = 1;
  bool layered = false;
  bool by_index = false;  ///< as `tex1Dfetch` reads
  u8 detail = 0;          ///< a surface's Edge, or the channel that `tld4` gathers
};

constexpr int ADDRESS = 0;
constexpr int HANDLE = 1;

using Place = std::array<u32, 3>;
using Texel = std::array<Datum, 4>;

/// The lanes that use one texture.
struct Group {
  Warp& warp;
  const Instruction& instruction;
  const Texture& texture;
  LaneMask lanes;
  Geometry geometry = std::bit_cast<Geometry>(instruction.mode);

  u32 coordinate(int axis, int lane) const {
    return static_cast<u32>(warp.get(instruction.values[axis + int{geometry.layered}], lane));
  }

  /// Sets the address of a lane, whose first coordinate is in bytes.
  void point_at(int lane, Place place) const {
    if (geometry.layered)
      place[2] = std::min(static_cast<u32>(warp.get(instruction.values[0], lane)), texture.extent[2] - 1);
    const u64 row = u64{place[2]} * texture.extent[1] + place[1];
    write_register(warp, instruction.sources[ADDRESS], lane, {texture.address + row * texture.pitch + place[0]});
  }

  /// One of the corners around each lane's sample, which has a bit for each axis. Gives their weights too.
  Lanes<Texel> read_corner(u32 corner, bool filters, Lanes<float>& weights) const {
    Lanes<Texel> texels{};
    LaneMask inside = 0;
    for (const int lane : EachLane(lanes)) {
      Place place{};
      bool is_inside = true;
      weights[lane] = 1;
      for (int axis = 0; axis < geometry.axes; ++axis) {
        const u32 bits = coordinate(axis, lane);
        Neighbours around = neighbours_of(texture, axis, std::bit_cast<float>(bits), filters);
        if (geometry.by_index) around = {{bits < texture.extent[axis] ? std::optional(bits) : std::nullopt}};
        const u32 side = corner >> axis & 1;
        weights[lane] *= side != 0 ? around.weight : 1 - around.weight;
        is_inside &= around.texels[side].has_value();
        place[axis] = around.texels[side].value_or(0);
      }
      place[0] *= texture.texel_bytes();
      point_at(lane, place);
      inside |= is_inside ? LANE_BIT[lane] : 0;
      for (int channel = 0; channel < texture.channels && !is_inside && !geometry.by_index; ++channel)
        texels[lane][channel].value = texture.border[channel];
    }
    const MemoryForm form{Space::Global, static_cast<u8>(texture.texel_bytes()), texture.channel_bytes, true};
    Regions regions(warp, instruction, form, instruction.sources[ADDRESS], 0, inside);
    while (const Access* access = regions.next()) {
      for (const int lane : EachLane(access->lanes)) {
        for (int channel = 0; channel < texture.channels; ++channel) {
          Datum& datum = texels[lane][channel];
          datum = read_memory(warp, *access, lane, channel * form.element_size, form.element_size);
          datum = {channel_value(texture, static_cast<u32>(datum.value)), datum.undefined_bits != 0 ? ~0U : 0,
                   datum.origin};
        }
      }
      announce(warp, *access);
    }
    return texels;
  }

  void give(const Lanes<Texel>& texels) const {
    for (const int lane : EachLane(lanes)) {
      for (std::size_t i = 0; i < instruction.results.size(); ++i)
        write_register(warp, instruction.results[i], lane, texels[lane][i]);
    }
  }
};

[[noreturn]] void trap(const Warp& warp, const Instruction& instruction, int lane, const char* why) {
  abort_launch({.kind = Fault::Kind::Trap, .warp = warp, .lane = lane, .instruction = instruction, .text = why});
}

void sample(const Group& group) {
  Lanes<float> weights;
  if (group.texture.filters == 0 || group.geometry.by_index) return group.give(group.read_corner(0, false, weights));
  Lanes<Texel> sums{};
  for (u32 corner = 0; corner < 1U << group.geometry.axes; ++corner) {
    const Lanes<Texel> texels = group.read_corner(corner, true, weights);
    for (const int lane : EachLane(group.lanes)) {
      for (int channel = 0; channel < group.texture.channels && weights[lane] != 0; ++channel) {
        const Datum& part = texels[lane][channel];
        Datum& sum = sums[lane][channel];
        sum.value = std::bit_cast<u32>(std::bit_cast<float>(static_cast<u32>(sum.value)) +
                                       weights[lane] * std::bit_cast<float>(static_cast<u32>(part.value)));
        if (part.undefined_bits != 0) sum = {sum.value, part.undefined_bits, part.origin};
      }
    }
  }
  group.give(sums);
}

void gather(const Group& group) {
  constexpr std::array<u32, 4> CORNERS = {2, 3, 1, 0};
  Lanes<float> weights;
  Lanes<Texel> gathered{};
  for (std::size_t i = 0; i < CORNERS.size(); ++i) {
    const Lanes<Texel> texels = group.read_corner(CORNERS[i], true, weights);
    for (const int lane : EachLane(group.lanes)) gathered[lane][i] = texels[lane][group.geometry.detail];
  }
  group.give(gathered);
}

void use_surface(const Group& group) {
  const auto& [warp, instruction, texture, lanes, geometry] = group;
  const MemoryForm& form = instruction.memory;
  LaneMask inside = lanes;
  for (const int lane : EachLane(lanes)) {
    Place place{};
    for (int axis = 0; axis < geometry.axes; ++axis) {
      const s64 last =
          axis == 0 ? s64{texture.extent[0]} * texture.texel_bytes() - form.size : s64{texture.extent[axis]} - 1;
      const s64 wanted = static_cast<s32>(group.coordinate(axis, lane));
      place[axis] = static_cast<u32>(std::clamp<s64>(wanted, 0, std::max<s64>(last, 0)));
      if (place[axis] == wanted || Edge{geometry.detail} == Edge::Clamp) continue;
      if (Edge{geometry.detail} == Edge::Trap)
        trap(warp, instruction, lane, "goes outside a surface, whose x is in bytes");
      inside &= ~LANE_BIT[lane];
    }
    group.point_at(lane, place);
  }
  Lanes<Texel> texels{};
  const int elements = form.size / form.element_size;
  Regions regions(warp, instruction, inside);
  while (Access* access = regions.next()) {
    for (const int lane : EachLane(access->lanes)) {
      for (int i = 0; i < elements; ++i) {
        if (form.reads) {
          texels[lane][i] = read_memory(warp, *access, lane, i * form.element_size, form.element_size);
        } else {
          const Reg value = instruction.values[instruction.values.size() - elements + i];
          write_memory(*access, lane, i * form.element_size, form.element_size,
                       read_register(warp, instruction, value, lane));
        }
      }
    }
    announce(warp, *access);
  }
  group.give(texels);
}

template <void (*Use)(const Group&)>
void by_texture(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto geometry = std::bit_cast<Geometry>(instruction.mode);
  for (const Reg reg : std::span(instruction.values).first(geometry.axes + int{geometry.layered})) {
    if (const LaneMask unset = warp.undefined(reg) & lanes; unset != 0)
      report_undefined(warp, instruction, reg, unset, Fault::Kind::UndefinedAddress);
  }
  while (lanes != 0) {
    const u64 handle = warp.get(instruction.sources[HANDLE], first_lane(lanes));
    const auto found = warp.launch.machine.textures.find(handle);
    if (found == warp.launch.machine.textures.end())
      trap(warp, instruction, first_lane(lanes), "uses a texture or a surface that was never created, or is destroyed");
    const LaneMask alike =
        lanes & lanes_where([&](int lane) { return warp.get(instruction.sources[HANDLE], lane) == handle; });
    Use({warp, instruction, found->second, alike});
    lanes &= ~alike;
  }
}

Geometry take_geometry(Decoder& d) {
  return d.require_meaning<Geometry>({{"1d", {1}}, {"2d", {2}}, {"3d", {3}}, {"a1d", {1, true}}, {"a2d", {2, true}}});
}

/// `where` is the operand `[handle, {coordinates}]`, and `data` that of the results or of the values to store.
void emit(Decoder& d, Handler run, Geometry geometry, std::size_t where, std::size_t data, Type type, MemoryForm form) {
  const std::vector<ptx::Operand>& items = d.operand(where).items;
  const std::size_t count = geometry.axes + int{geometry.layered};
  if (items.size() != 2 || items[1].items.size() < count || d.elements(data).size() > 4) d.refuse();
  const Reg handle = d.source(items[0], Type::U64);
  std::vector<Reg> values;
  std::vector<Reg> results;
  for (const ptx::Operand& one : std::span(items[1].items).first(count)) values.push_back(d.raw_source(one, Type::B32));
  for (const ptx::Operand& one : d.elements(data))
    (form.writes ? values : results).push_back(form.writes ? d.raw_source(one, type) : d.destination(one, type));
  const Reg address = d.builder().temporary(true);
  Instruction& step = d.emit(run);
  step.sources = {address, handle};
  step.values = values;
  step.results = results;
  step.memory = form;
  step.mode = std::bit_cast<u32>(geometry);
}

void decode_texture_read(Decoder& d) {
  const bool gathers = d.statement().opcode == "tld4";
  // There is only one level of detail.
  const int extra_operands = d.take("level") ? 1 : d.take("grad") ? 2 : 0;
  Geometry geometry = take_geometry(d);
  if (gathers) geometry.detail = static_cast<u8>(d.require_one_of({"r", "g", "b", "a"}));
  d.require_one_of({"v4"});
  const Type type = d.take_type();
  geometry.by_index = d.take_type() == Type::S32;
  if (ptx::size_of(type) != 4 || d.operand_count() != 2U + extra_operands) d.refuse();
  emit(d, gathers ? by_texture<gather> : by_texture<sample>, geometry, 1, 0, type, {Space::Global, 4, 4, true});
}

void decode_surface_access(Decoder& d) {
  const bool writes = d.statement().opcode == "sust";
  d.require_one_of({"b"});
  Geometry geometry = take_geometry(d);
  geometry.detail =
      static_cast<u8>(d.require_meaning<Edge>({{"trap", Edge::Trap}, {"clamp", Edge::Clamp}, {"zero", Edge::Zero}}));
  const Type type = d.take_type();
  const std::size_t data = writes ? 1 : 0;
  const std::size_t elements = 1U << (d.take_one_of({"v2", "v4"}) + 1);
  if (d.elements(data).size() != elements || elements * ptx::size_of(type) > 16) d.refuse();
  const auto size = static_cast<u8>(ptx::size_of(type));
  emit(d, by_texture<use_surface>, geometry, 1 - data, data, type,
       {Space::Global, static_cast<u8>(elements * size), size, !writes, writes});
}

constexpr Opcode OPCODES[] = {{"tex", decode_texture_read},
                              {"tld4", decode_texture_read},
                              {"suld", decode_surface_access},
                              {"sust", decode_surface_access}};

}  // namespace

std::span<const Opcode> texture_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
