#include "ir/text/text_syntax.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace dovetail::ir::syntax {
namespace {

constexpr Words kBuiltInWords =
    "none position point_size clip_distance cull_distance layer viewport_index primitive_id shading_rate "
    "tess_level_outer tess_level_inner layer_and_viewport primitive_index cull_primitive frag_depth frag_stencil_ref "
    "sample_mask "
    "vertex_index instance_index base_vertex base_instance draw_index view_index invocation_id patch_vertices "
    "tess_coord frag_coord point_coord front_facing sample_id sample_position fully_covered bary_coord "
    "bary_coord_no_perspective attachment_layer num_workgroups workgroup_id local_invocation_id global_invocation_id "
    "local_invocation_index subgroup_id num_subgroups";
constexpr Words kInterpolationWords =
    "undefined constant linear linear_centroid no_perspective no_perspective_centroid linear_sample "
    "no_perspective_sample";
constexpr Words kComponentWords = "none bool - - i32 u32 i64 u64 - f32 - - - snorm unorm";
constexpr Words kSemanticWords =
    "user vertex_id instance_id position render_target_array_index viewport_array_index clip_distance cull_distance "
    "- - primitive_id - sample_index is_front_face coverage - target depth depth_less_equal depth_greater_equal "
    "stencil_ref - - - - tess_factor inside_tess_factor - barycentrics shading_rate cull_primitive";
constexpr Words kResourceKindWords =
    "- texture_1d texture_2d texture_2d_ms texture_3d texture_cube texture_1d_array texture_2d_array "
    "texture_2d_ms_array texture_cube_array typed_buffer raw_buffer - constant_buffer sampler - acceleration_structure";

template <class Enum>
constexpr bool ends_at(Words words, Enum last) {
  return std::count(words.begin(), words.end(), ' ') == static_cast<ptrdiff_t>(last);
}
static_assert(ends_at(kTypeWords, Type::Region) && ends_at(kBuiltInWords, BuiltIn::NumSubgroups) &&
              ends_at(kComponentWords, ComponentType::UNorm) && ends_at(kSemanticWords, Semantic::CullPrimitive) &&
              ends_at(kResourceKindWords, ResourceKind::AccelerationStructure));

template <class Member>
constexpr Field describe(std::string_view key, size_t offset, Words words) {
  const FieldKind kind = std::is_same_v<Member, bool>     ? FieldKind::Flag
                         : std::is_same_v<Member, NameId> ? FieldKind::Name
                         : key == "word"                  ? FieldKind::SourceWord
                                                          : FieldKind::Number;
  constexpr size_t kBytes = std::is_class_v<Member> ? sizeof(uint32_t) : sizeof(Member);
  return {key, static_cast<uint8_t>(offset), kBytes, sizeof(Member) / kBytes, kind, words};
}

// A field's key is its name in C++.
#define ENUM(Record, member, words) describe<decltype(Record::member)>(#member, offsetof(Record, member), words)
#define FIELD(Record, member) ENUM(Record, member, "")

constexpr std::array kModeFields = {
    FIELD(Modes, workgroup_size),
    FIELD(Modes, wave_size),
    FIELD(Modes, input_vertices),
    FIELD(Modes, output_vertices),
    FIELD(Modes, output_primitives),
    FIELD(Modes, invocations),
    FIELD(Modes, hit_objects),
    FIELD(Modes, capture_strides),
    ENUM(Modes, domain, "none isolines triangles quads"),
    ENUM(Modes, spacing, "none equal - fractional_odd fractional_even"),
    ENUM(Modes, winding, "none clockwise counter_clockwise"),
    FIELD(Modes, point_mode),
    ENUM(Modes, input_primitive, "none points lines triangles - - lines_adjacency triangles_adjacency"),
    ENUM(Modes, output_primitive, "none points lines line_strip triangles triangle_strip"),
    ENUM(Modes, depth, "any greater less unchanged"),
    ENUM(Modes, denorms, "any preserve flush"),
    FIELD(Modes, early_fragment_tests),
    FIELD(Modes, sample_rate),
    FIELD(Modes, helpers_in_wave_ops),
    FIELD(Modes, derivative_groups),
    FIELD(Modes, skips_primitives),
    FIELD(Modes, forces_two_states),
    FIELD(Modes, queries_micromaps),
    FIELD(Modes, exact_floats),
    FIELD(Modes, keeps_non_finite),
    FIELD(Modes, fast_math),
};

constexpr std::array kPortFields = {
    ENUM(Port, built_in, kBuiltInWords),
    ENUM(Port, type, kTypeWords),
    FIELD(Port, location),
    FIELD(Port, component),
    ENUM(Port, rate, "vertex patch primitive"),
    ENUM(Port, interpolation, kInterpolationWords),
    FIELD(Port, declared_bits),
    FIELD(Port, declared_float),
    FIELD(Port, is_signed),
    FIELD(Port, arrayed),
    FIELD(Port, invariant),
    FIELD(Port, stream),
    FIELD(Port, blend_index),
    FIELD(Port, capture_buffer),
    FIELD(Port, capture_offset),
    FIELD(Port, name),
    FIELD(Port, word),
    FIELD(Port, needed),
    FIELD(Port, element),
    FIELD(Port, row),
    FIELD(Port, column),
};

constexpr std::array kResourceFields = {
    ENUM(Resource, origin, "descriptor push_constants runtime_data heap_table shader_record buffer_address"),
    ENUM(Resource, kind, kResourceKindWords),
    ENUM(Resource, resource_class, "srv uav cbv sampler"),
    ENUM(Resource, component_type, kComponentWords),
    FIELD(Resource, components),
    ENUM(Resource, format, "one_word other unknown"),
    FIELD(Resource, storage),
    FIELD(Resource, read_only),
    FIELD(Resource, aliased),
    FIELD(Resource, coherent),
    FIELD(Resource, rasterizer_ordered),
    FIELD(Resource, comparison),
    FIELD(Resource, input_attachment),
    ENUM(Resource, view, "none cube_as_array planes sampler_data"),
    FIELD(Resource, set),
    FIELD(Resource, binding),
    FIELD(Resource, count),
    FIELD(Resource, bytes),
    FIELD(Resource, name),
    FIELD(Resource, word),
    FIELD(Resource, in_heap),
    FIELD(Resource, in_root),
    FIELD(Resource, needs_float_view),
    FIELD(Resource, space),
    FIELD(Resource, base_register),
};

constexpr std::array kArrayFields = {
    ENUM(Array, storage, "local private constant shared payload ray_field"),
    ENUM(Array, type, kTypeWords),
    FIELD(Array, needed),
    FIELD(Array, access),
    FIELD(Array, length),
    FIELD(Array, name),
};

constexpr std::array kRayVariableFields = {
    ENUM(RayVariable, channel, "payload callable attributes"),
    FIELD(RayVariable, incoming),
    FIELD(RayVariable, layout),
    FIELD(RayVariable, first_field),
    FIELD(RayVariable, fields),
    FIELD(RayVariable, name),
    FIELD(RayVariable, word),
};

constexpr std::array kElementFields = {
    ENUM(SignatureElement, semantic, kSemanticWords),
    FIELD(SignatureElement, semantic_index),
    ENUM(SignatureElement, type, kComponentWords),
    ENUM(SignatureElement, interpolation, kInterpolationWords),
    FIELD(SignatureElement, row),
    FIELD(SignatureElement, column),
    FIELD(SignatureElement, rows),
    FIELD(SignatureElement, columns),
    FIELD(SignatureElement, stream),
};

#undef FIELD
#undef ENUM

std::string_view take_word(Words& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

template <class Integer>
uint32_t load(const std::byte* from) {
  Integer value = 0;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class Integer>
void store(std::byte* to, uint32_t value) {
  const auto narrow = static_cast<Integer>(value);
  std::memcpy(to, &narrow, sizeof narrow);
}

template <class IdType, class Record>
std::optional<Type> type_in(const Table<IdType, Record>& table, IdType id) {
  return table.contains(id) ? std::optional(table[id].type) : std::nullopt;
}

std::optional<Type> default_overload(TypeMask overloads) {
  if ((overloads & op_table::kNone) != 0) return Type::Void;
  const auto common = static_cast<TypeMask>(overloads & (op_table::kI32 | op_table::kF32));
  const TypeMask choices = common != 0 ? common : overloads;
  return std::has_single_bit(choices) ? std::optional(static_cast<Type>(std::countr_zero(choices))) : std::nullopt;
}

}  // namespace

std::string_view word_at(Words words, uint32_t position) {
  for (; position != 0 && !words.empty(); --position) take_word(words);
  const std::string_view word = take_word(words);
  return word == "-" ? std::string_view() : word;
}

std::optional<uint32_t> position_of(Words words, std::string_view word) {
  for (uint32_t position = 0; !words.empty() && word != "-"; ++position) {
    if (take_word(words) == word) return position;
  }
  return std::nullopt;
}

uint32_t Field::get(const void* record, uint32_t position) const {
  const std::byte* from = static_cast<const std::byte*>(record) + offset + size_t{position} * bytes;
  return bytes == 1 ? load<uint8_t>(from) : bytes == 2 ? load<uint16_t>(from) : load<uint32_t>(from);
}

void Field::set(void* record, uint32_t value, uint32_t position) const {
  std::byte* to = static_cast<std::byte*>(record) + offset + size_t{position} * bytes;
  (bytes == 1 ? store<uint8_t> : bytes == 2 ? store<uint16_t> : store<uint32_t>)(to, value);
}

std::span<const Field> fields_of(const Modes& /*modes*/) { return kModeFields; }
std::span<const Field> fields_of(const Port& /*port*/) { return kPortFields; }
std::span<const Field> fields_of(const Resource& /*resource*/) { return kResourceFields; }
std::span<const Field> fields_of(const Array& /*array*/) { return kArrayFields; }
std::span<const Field> fields_of(const RayVariable& /*variable*/) { return kRayVariableFields; }
std::span<const Field> fields_of(const SignatureElement& /*element*/) { return kElementFields; }

std::string_view keyword_of(Immediate immediate) {
  switch (immediate) {
    case Immediate::Input: return "input";
    case Immediate::Output: return "output";
    case Immediate::Resource: return "resource";
    case Immediate::Array: return "array";
    case Immediate::RayVariable: return "ray_variable";
    case Immediate::Function: return "function";
    case Immediate::Parameter:
    case Immediate::Element:
    case Immediate::Opcode: return "number";
    default: return {};
  }
}

std::optional<Type> implied_overload(const Shader& shader, const Function& function, const Inst& inst,
                                     std::span<const Value> operands) {
  const std::string_view codes = inst.op == Op::Phi ? "T" : info(inst.op).operands();
  if (const size_t first = codes.find('T'); first < operands.size() && operands[first]) return operands[first].type();
  if (inst.op == Op::Arg && inst.imm < function.parameters.size()) return function.parameters[inst.imm];
  if (inst.op == Op::Extract && !operands.empty() && operands[0].type() == Type::Tuple) {
    return element_type(function[operands[0]].op, function[operands[0]].type, inst.imm);
  }
  switch (info(inst.op).immediate) {
    case Immediate::Input: return type_in(shader.inputs, inst.port());
    case Immediate::Output: return type_in(shader.outputs, inst.port());
    case Immediate::Array: return type_in(shader.arrays, inst.array());
    default: return default_overload(info(inst.op).overloads);
  }
}

}  // namespace dovetail::ir::syntax
