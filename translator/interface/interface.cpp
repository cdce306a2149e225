// Flattens input and output variables into ports, by the Location Assignment rules of the Vulkan specification.
#include <algorithm>
#include <tuple>

#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using ir::Stage;

// What decorations say about a variable, and then about each member inside it.
struct Qualifiers {
  ir::Port port;
  std::optional<spv::BuiltIn> built_in;
  std::optional<uint32_t> location;
  std::optional<uint32_t> capture_offset;
  uint32_t component = 0;
  uint32_t capture_buffer = 0;
  uint32_t capture_stride = 0;
  std::string_view member_name;
  bool flat = false;
  bool no_perspective = false;
  bool centroid = false;
  bool sample = false;
  bool per_vertex = false;
};

uint32_t bounded(const Module& module, const Decoration& decoration, uint32_t limit, const char* what) {
  const uint32_t value = module.operand(decoration);
  if (value >= limit) fail(Unsupported, decoration.word, "D3D12 has no %s %u: the last is %u", what, value, limit - 1);
  return value;
}

void apply(const Module& module, const Decoration& decoration, Qualifiers& to) {
  constexpr uint32_t kMostCaptureBytes = 2048;
  switch (decoration.kind) {
    case spv::Decoration::BuiltIn: to.built_in = spv::BuiltIn{module.operand(decoration)}; break;
    case spv::Decoration::Location:
      to.location = bounded(module, decoration, ir::limits::kLocations, "location");
      break;
    case spv::Decoration::Component: to.component = bounded(module, decoration, 4, "component"); break;
    case spv::Decoration::Index:
      to.port.blend_index = static_cast<uint8_t>(bounded(module, decoration, 2, "blend source"));
      break;
    case spv::Decoration::Stream:
      to.port.stream = static_cast<uint8_t>(bounded(module, decoration, 4, "stream"));
      break;
    case spv::Decoration::XfbBuffer: to.capture_buffer = bounded(module, decoration, 4, "stream-output buffer"); break;
    case spv::Decoration::XfbStride:
      to.capture_stride = bounded(module, decoration, kMostCaptureBytes + 1, "stream-output stride");
      break;
    case spv::Decoration::Offset: to.capture_offset = module.operand(decoration); break;
    case spv::Decoration::Flat: to.flat = true; break;
    case spv::Decoration::NoPerspective: to.no_perspective = true; break;
    case spv::Decoration::Centroid: to.centroid = true; break;
    case spv::Decoration::Sample: to.sample = true; break;
    case spv::Decoration::PerVertexKHR: to.per_vertex = true; break;
    case spv::Decoration::Invariant: to.port.invariant = true; break;
    case spv::Decoration::Patch: to.port.rate = ir::Rate::Patch; break;
    case spv::Decoration::PerPrimitiveEXT: to.port.rate = ir::Rate::Primitive; break;
    case kMemberName: to.member_name = module.at(decoration.word).name(decoration.first_operand); break;
    default: break;
  }
}

ir::Interpolation interpolation_of(const Qualifiers& q, const ir::Port& port) {
  using enum ir::Interpolation;
  // Barycentrics are always interpolated, and the built-in says how. Decorations only say where.
  const bool is_weight = is_barycentric(port.built_in);
  if ((q.flat && !is_weight) || q.per_vertex || port.type != ir::Type::F32 || port.rate == ir::Rate::Primitive)
    return Constant;
  const bool no_perspective = is_weight ? port.built_in == ir::BuiltIn::BaryCoordNoPerspective : q.no_perspective;
  if (q.sample) return no_perspective ? NoPerspectiveSample : LinearSample;
  if (q.centroid) return no_perspective ? NoPerspectiveCentroid : LinearCentroid;
  return no_perspective ? NoPerspective : Linear;
}

class PortMaker {
 public:
  PortMaker(Context& c, Variable& variable)
      : c_(c),
        module_(c.module()),
        variable_(variable),
        stage_(c.shader.stage),
        is_output_(variable.use->storage == spv::StorageClass::Output),
        ports_(is_output_ ? c.shader.outputs : c.shader.inputs),
        first_port_(size32(ports_)) {}

  void run() {
    Qualifiers q;
    module_.for_each_decoration(variable_.use->id, [&](const auto& decoration) { apply(module_, decoration, q); });
    if (q.built_in && !is_output_ && is_computed(c_, *q.built_in)) {
      variable_.home = Home::Computed;
      variable_.computed = *q.built_in;
      return;
    }
    if (ir::is_ray_tracing(stage_) && !q.built_in)
      fail(Invalid, c_.word(), "a %s shader cannot have an %s", name_of(stage_), what());
    const Type* type = variable_.type;
    arrayed_ = is_arrayed(q);
    if (arrayed_) {
      if (type->kind != TypeKind::Array)
        fail(Invalid, c_.word(), "this stage's %s must be an array of vertices", what());
      const bool reads_patch = !is_output_ && (stage_ == Stage::TessControl || stage_ == Stage::TessEval);
      if (reads_patch) c_.shader.modes.input_vertices = std::max(c_.shader.modes.input_vertices, type->length);
      type = type->element;
    }
    if (type->words > 8 * ir::limits::kLocations) fail(Unsupported, c_.word(), "an %s is too large for D3D12", what());
    indices_ = c_.arena.make_span<PortId>(type->words);
    if (ports_.empty()) ports_.reserve(24);
    name_ = module_.name(variable_.use->id);
    flatten(*type, q);

    const bool is_memory = !is_output_ || stage_ == Stage::TessControl || stage_ == Stage::Mesh;
    variable_.ports = indices_;
    variable_.home = is_memory ? Home::Ports : Home::Slots;
    variable_.layout = is_memory ? Layout::Words : Layout::Scalars;
    variable_.outer_levels = arrayed_ ? 1 : 0;
    variable_.first_slot = is_memory || first_port_ < ports_.size() ? kAbsent : slots_of_twin();
  }

 private:
  const char* what() const { return is_output_ ? "output" : "input"; }

  bool is_arrayed(const Qualifiers& q) const {
    if (q.built_in) return built_in_ports(c_, *q.built_in, is_output_).port.arrayed;
    if (stage_ == Stage::Fragment) return q.per_vertex && !is_output_;
    if (stage_ == Stage::Mesh) return is_output_;
    if (stage_ == Stage::Vertex || (is_output_ && stage_ != Stage::TessControl)) return false;
    // A block may have Patch on its members only.
    const Type* type = variable_.type;
    while (type->kind == TypeKind::Array) type = type->element;
    bool is_patch = q.port.rate == ir::Rate::Patch;
    module_.for_each_decoration(type->id,
                                [&](const auto& decoration) { is_patch |= decoration.kind == spv::Decoration::Patch; });
    return !is_patch;
  }

  // A library's output that the entry point also declares must share its slots.
  uint32_t slots_of_twin() const {
    for (const Variable* output : c_.outputs) {
      if (std::ranges::equal(output->ports, indices_) && output->type->scalars == variable_.type->scalars)
        return output->first_slot;
    }
    return kAbsent;
  }

  // Takes up the decorations of a variable or member, whose parts then follow one another.
  void flatten(const Type& type, Qualifiers q) {
    if (q.location) location_ = *std::exchange(q.location, std::nullopt);
    if (q.capture_offset && c_.modes.captures && is_output_) {
      if (q.capture_buffer >= c_.shader.modes.capture_strides.size()) {
        fail(Unsupported, c_.word(), "D3D12 has no stream-output buffer %u", q.capture_buffer);
      }
      capture_offset_ = *q.capture_offset;
      q.port.capture_buffer = static_cast<uint8_t>(q.capture_buffer);
      uint32_t& stride = c_.shader.modes.capture_strides[q.capture_buffer];
      stride = std::max(stride, q.capture_stride);
    }
    q.capture_offset.reset();
    q.port.word = c_.word();
    const Type* inner = &type;
    while (inner->kind == TypeKind::Array) inner = inner->element;
    if (inner->kind != TypeKind::Struct) q.port.name = add_name(q.member_name);
    if (q.built_in) return flatten_built_in(type, q);
    flatten_parts(type, q);
  }

  ir::NameId add_name(std::string_view member) {
    if (name_.empty() || member.empty()) return c_.shader.add_name(name_.empty() ? member : name_);
    const ir::NameId name = c_.shader.add_name(name_);
    c_.shader.names.back() = '.';
    c_.shader.add_name(member);
    return name;
  }

  void flatten_parts(const Type& type, const Qualifiers& q) {
    c_.spend(1);
    if (type.kind == TypeKind::Struct) {
      // Each block of an array is captured in the next buffer.
      const uint32_t blocks_before = type.is_block ? blocks_++ : 0;
      for (uint32_t i = 0; i < type.length; ++i) {
        Qualifiers own = q;
        module_.for_each_decoration(type.id, [&](const auto& decoration) {
          c_.spend(1);
          if (decoration.member == i) apply(module_, decoration, own);
        });
        own.capture_buffer += blocks_before;
        flatten(*type.members[i].type, own);
      }
    } else if (type.kind > TypeKind::Vector) {
      for (uint32_t i = 0; i < type.length; ++i) flatten_parts(*type.element, q);
    } else {
      flatten_vector(type, q);
    }
  }

  void flatten_vector(const Type& type, const Qualifiers& q) {
    if (!type.is_plain || type.scalar <= ir::Type::Bool || stage_ == Stage::Compute || stage_ == Stage::Task ||
        (stage_ == Stage::Mesh && !is_output_)) {
      fail(Invalid, c_.word(), "a %s shader cannot have an %s of the type %%%u", name_of(stage_), what(), type.id);
    }
    if (location_ == kAbsent) fail(Invalid, c_.word(), "the %s %%%u has no location", what(), variable_.use->id);
    ir::Port port = q.port;
    const bool has_rate = port.rate == ir::Rate::Patch ? stage_ == (is_output_ ? Stage::TessControl : Stage::TessEval)
                                                       : stage_ == (is_output_ ? Stage::Mesh : Stage::Fragment);
    if (port.rate != ir::Rate::Vertex && (!has_rate || (port.rate == ir::Rate::Patch && arrayed_))) {
      fail(Invalid, c_.word(), "this %s cannot be per patch or per primitive", what());
    }
    if (port.rate == ir::Rate::Vertex && !arrayed_ &&
        (stage_ == Stage::TessControl || (stage_ != Stage::Vertex && stage_ != Stage::Fragment && !is_output_))) {
      fail(Invalid, c_.word(), "this stage's %s must be an array of vertices", what());
    }
    port.declared_float = (type.is_composite() ? *type.element : type).kind == TypeKind::Float;
    port.declared_bits = type.bits;
    port.is_signed = type.is_signed;
    port.type = port.declared_float && type.bits != 64 ? ir::Type::F32 : ir::Type::I32;
    if (type.bits == 64) capture_offset_ = (capture_offset_ + 7) & ~7U;
    const uint32_t end = q.component + type.words;
    if (end > 4 && (type.bits != 64 || q.component != 0))
      fail(Invalid, c_.word(), "an %s runs past its location's last component", what());
    for (uint32_t i = q.component; i < end; ++i) {
      if (location_ + i / 4 >= ir::limits::kLocations) {
        fail(Unsupported, c_.word(), "an %s runs past D3D12's %u locations", what(), ir::limits::kLocations);
      }
      port.location = static_cast<uint8_t>(location_ + i / 4);
      port.component = static_cast<uint8_t>(i % 4);
      add_port(port, q);
    }
    location_ += (end + 3) / 4;
  }

  void flatten_built_in(const Type& type, const Qualifiers& q) {
    const spv::BuiltIn built_in = q.built_in.value_or(spv::BuiltIn::Max);
    const auto [model, most_scalars] = built_in_ports(c_, built_in, is_output_);
    // D3D12 has at most 32 samples, so further words of the sample mask mean nothing.
    const bool fits = type.scalars <= most_scalars || built_in == spv::BuiltIn::SampleMask;
    if (type.scalar != model.type || type.bits != 32 || !type.is_plain || !fits || model.arrayed != arrayed_) {
      fail(Invalid, c_.word(), "the built-in %s has the wrong type", name_of(built_in).c_str());
    }
    ir::Port port = q.port;
    port.built_in = model.built_in;
    port.type = model.type;
    port.rate = model.rate;
    port.declared_float = model.type == ir::Type::F32;
    c_.shader.modes.sample_rate |=
        port.built_in == ir::BuiltIn::SampleId || port.built_in == ir::BuiltIn::SamplePosition;
    for (port.component = 0; port.component < std::min(type.scalars, most_scalars); ++port.component) add_port(port, q);
    for (uint32_t i = most_scalars; i < type.scalars; ++i) indices_[next_word_++] = PortId();
  }

  void add_port(ir::Port port, const Qualifiers& q) {
    port.arrayed = arrayed_;
    port.interpolation = interpolation_of(q, port);
    if (stage_ != Stage::Geometry || !is_output_) port.stream = 0;
    if (stage_ != Stage::Fragment || !is_output_) port.blend_index = 0;
    if (port.capture_buffer != ir::kNotCaptured) {
      if (port.declared_bits < 32)
        fail(Unsupported, c_.word(), "D3D12 cannot capture %u-bit outputs", port.declared_bits);
      if (capture_offset_ % 4 != 0 || capture_offset_ > 0xfff0)
        fail(Invalid, c_.word(), "a captured output has a bad offset");
      port.capture_offset = static_cast<uint16_t>(std::exchange(capture_offset_, capture_offset_ + 4));
    }
    c_.shader.modes.sample_rate |= q.sample && stage_ == Stage::Fragment && !is_output_;
    indices_[next_word_++] = find_or_add(port);
  }

  // Vertex attributes may alias, and a library declares again what the entry point does.
  PortId find_or_add(const ir::Port& port) {
    const auto place = [](const ir::Port& p) {
      return std::tuple(p.component, p.location, p.built_in, p.blend_index, p.rate == ir::Rate::Patch);
    };
    const auto same = std::ranges::find(ports_, place(port), place);
    if (same == ports_.end()) return ports_.add(port);
    const bool may_alias = !is_output_ || c_.unit != c_.units.data();
    if (!may_alias || same->type != port.type || same->arrayed != port.arrayed) {
      if (port.built_in != ir::BuiltIn::None) fail(Invalid, c_.word(), "a built-in %s is declared twice", what());
      fail(Invalid, c_.word(), "two %ss overlap at location %u, component %u", what(), port.location, port.component);
    }
    same->invariant |= port.invariant;
    return PortId(static_cast<uint32_t>(same - ports_.begin()));
  }

  Context& c_;
  const Module& module_;
  Variable& variable_;
  Stage stage_;
  bool is_output_;
  ir::Ports& ports_;
  uint32_t first_port_;
  bool arrayed_ = false;
  std::string_view name_;
  std::span<PortId> indices_;
  uint32_t next_word_ = 0;
  uint32_t blocks_ = 0;
  uint32_t location_ = kAbsent;
  uint32_t capture_offset_ = 0;
};

}  // namespace

void declare_interface_variable(Context& c, Variable& variable) { PortMaker(c, variable).run(); }

}  // namespace dovetail::translator
