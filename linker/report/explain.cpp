#include "linker/report/explain.h"

#include <algorithm>
#include <bitset>
#include <tuple>
#include <utility>

#include "ir/build/evaluate.h"
#include "linker/cross_stage/matching.h"
#include "linker/layout/signatures.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

using Original = Explainer::Original;
using ir::append_format;

// Leaves out what costs a driver nothing.
uint32_t count_operations(const Shader& shader, const ir::Liveness& liveness) {
  uint32_t count = 0;
  for (const FunctionId f : shader.functions.ids()) {
    const ir::Marks& marks = liveness.functions[f];
    for (uint32_t i = 0; i < marks.size(); ++i) {
      const Op op = shader.functions[f][i].op;
      const bool is_free = (ir::has_any(op, ir::kStructure | ir::kTerminator) && op != Op::If && op != Op::Switch) ||
                           op == Op::Extract || op == Op::Bitcast || op == Op::Handle || op == Op::Arg;
      if (marks[i] != 0 && !is_free) ++count;
    }
  }
  return count;
}

uint32_t count_rows(std::span<const ir::SignatureElement> signature) {
  std::bitset<1024> rows;
  for (const ir::SignatureElement& element : signature) {
    for (size_t i = 0; element.row != ir::kUnallocated && i < element.rows; ++i) {
      rows.set(((element.row + i) * 4 + element.stream) % rows.size());
    }
  }
  return static_cast<uint32_t>(rows.count());
}

bool takes_a_row(BuiltIn built_in) {
  if (built_in == BuiltIn::PointSize) return true;
  const bool is_generated = built_in == BuiltIn::FragCoord || built_in == BuiltIn::FrontFacing;
  return rasterizer_semantic(built_in) != Semantic::User && !is_generated && built_in != BuiltIn::CullPrimitive;
}

// A row for each location that is declared, and as many as D3D12 would give the built-ins that are used.
uint32_t count_declared_rows(const Shader& shader, const ir::Ports& ports, const PerPort<uint8_t>& used) {
  std::bitset<1024> rows;
  for (const PortId i : used.ids()) {
    const Port& port = ports[i];
    const size_t built_in_rows = 256 + size_t{8} * static_cast<size_t>(port.built_in);
    if (port.built_in == BuiltIn::None) {
      rows.set((port.location + port.blend_index) % 128U + (port.rate == Rate::Patch ? 128 : 0));
    } else if (is_tess_factor(shader, port)) {
      rows.set(built_in_rows + port.component);
    } else if (used[i] != 0 && takes_a_row(port.built_in)) {
      rows.set(built_in_rows + port.component / kColumns % 8);
    }
  }
  return static_cast<uint32_t>(rows.count());
}

Vec<PortId> in_declaration_order(const ir::Ports& ports) {
  Vec<PortId> order(ports.arena());
  for (const PortId port : ports.ids()) order.push_back(port);
  std::ranges::sort(order, {}, [&](PortId i) { return std::tuple(ports[i].rate, declaration_order(ports[i]), i); });
  return order;
}

// Adds scalars to an edge, and joins each to the line before where that tells the same story.
class EdgeWriter {
 public:
  EdgeWriter(Report& report, std::optional<Stage> producer, std::optional<Stage> consumer)
      : arena_(report.edges.arena()), edge_(report.edges.emplace_back(arena_)) {
    edge_.producer = producer;
    edge_.consumer = consumer;
  }

  EdgeReport& edge() { return edge_; }

  VaryingReport line(Fate fate, const char* reason) const {
    VaryingReport line(arena_);
    line.fate = fate;
    line.reason = reason;
    return line;
  }

  // `signature` is that of the port's element, if it has one. `detail` is listed once for each scalar.
  void add(const Shader& shader, const Port& port, std::span<const ir::SignatureElement> signature, VaryingReport line,
           std::string_view detail = {}) {
    if (port.name != ir::NameId{}) {
      line.name = shader.name(port.name);
    } else {
      append_name(line.name, shader, port);
    }
    if (is_tess_level(port.built_in) || is_distance(port.built_in)) append_format(line.name, "[%u]", port.component);
    const ir::SignatureElement* element = port.element < signature.size() ? &signature[port.element] : nullptr;
    const int row = element != nullptr && element->row != ir::kUnallocated ? element->row + port.row : -1;
    if (continues(port, line, row)) {
      if (!detail.empty()) edge_.varyings.back().reason += ',';
    } else {
      reason_length_ = line.reason.size();
      start(port, line, row);
    }
    VaryingReport& last = edge_.varyings.back();
    if (port.built_in == BuiltIn::None ? port.location != kNoLocation : port.built_in == BuiltIn::Position) {
      last.declared += "xyzw"[port.component % kColumns];
    }
    if (row >= 0) last.placed += "xyzw"[(element->column + port.column) % kColumns];
    if (!detail.empty()) (last.reason += ' ') += detail;
    previous_ = port;
    previous_row_ = row;
  }

 private:
  bool continues(const Port& port, const VaryingReport& line, int row) const {
    if (edge_.varyings.empty()) return false;
    const VaryingReport& last = edge_.varyings.back();
    return port.built_in == previous_.built_in && port.location == previous_.location && port.rate == previous_.rate &&
           row == previous_row_ && line.name == last.name && line.fate == last.fate &&
           std::string_view(last.reason).substr(0, reason_length_) == line.reason;
  }

  void start(const Port& port, VaryingReport& line, int row) {
    const char* space = port.rate == Rate::Patch ? "patch" : port.rate == Rate::Primitive ? "primitive" : "location";
    if (port.built_in != BuiltIn::None) {
      line.declared = port.built_in == BuiltIn::Position ? "built-in ." : "built-in";
    } else if (port.location == kNoLocation) {
      line.declared = "by the linker";
    } else {
      append_format(line.declared, "%s %u.", space, port.location);
    }
    if (row >= 0) append_format(line.placed, "%c%d.", port.rate == Rate::Vertex ? 'r' : 'p', row);
    edge_.varyings.push_back(std::move(line));
  }

  ir::Arena& arena_;
  EdgeReport& edge_;
  Port previous_;
  int previous_row_ = -1;
  size_t reason_length_ = 0;
};

void explain_open_inputs(Report& report, const Unit& unit, const Original& original) {
  Shader& shader = *unit.shader;
  EdgeWriter writer(report, std::nullopt, shader.stage);
  writer.edge().rows_before = count_declared_rows(shader, shader.inputs, original.liveness.inputs);
  writer.edge().rows_after = shader.stage == Stage::Vertex
                                 ? static_cast<uint32_t>(std::ranges::count(shader.input_signature, Semantic::User,
                                                                            &ir::SignatureElement::semantic))
                                 : count_rows(shader.input_signature) + count_rows(shader.patch_signature);
  for (const PortId i : in_declaration_order(shader.inputs)) {
    const Port& port = shader.inputs[i];
    if (port.built_in != BuiltIn::None && !(is_varying(unit, port) && unit.reads(i))) continue;
    if (unit.reads(i)) {
      writer.add(shader, port, input_signature_of(shader, port), writer.line(Fate::Kept, "read"));
    } else if (original.liveness.inputs.contains(i)) {
      const bool was_read = original.liveness.inputs[i] != 0;
      writer.add(shader, port, {},
                 writer.line(Fate::Dropped, was_read ? "no code that is left reads it" : "never read"));
    }
  }
}

// A port holds only half of a 64-bit value, so that is shown as bits.
void append_constant(ir::String& text, const Port& port, uint32_t bits) {
  if (port.type == Type::F32) {
    append_format(text, "%g", ir::to_double(Type::F32, bits));
  } else if (port.declared_bits == 64) {
    append_format(text, "0x%08x", bits);
  } else if (port.is_signed) {
    append_format(text, "%d", static_cast<int32_t>(bits));
  } else {
    append_format(text, "%u", bits);
  }
}

class OutputExplainer {
 public:
  OutputExplainer(Pipeline& pipeline, const Unit& unit, const Original& original, const Original* next)
      : state_(pipeline.state),
        unit_(unit),
        shader_(*unit.shader),
        original_(original),
        next_(next),
        writer_(pipeline.result.report, unit.stage(),
                unit.consumer != nullptr ? std::optional(unit.consumer->stage()) : std::nullopt) {}

  void run() {
    writer_.edge().rows_before = count_declared_rows(shader_, shader_.outputs, original_.liveness.outputs);
    writer_.edge().rows_after = count_rows(shader_.output_signature) +
                                (shader_.stage != Stage::TessEval ? count_rows(shader_.patch_signature) : 0);
    for (const PortId i : in_declaration_order(shader_.outputs)) explain_output(i);
    if (unit_.consumer == nullptr) return;
    const Unit& consumer = *unit_.consumer;
    for (const PortId i : consumer.sources.ids()) {
      if (consumer.sources[i].output || consumer.sources[i].fate != Fate::Zero || !was_read(i)) continue;
      writer_.add(*consumer.shader, consumer.shader->inputs[i], {}, writer_.line(Fate::Zero, "no output matches it"));
    }
  }

 private:
  bool was_read(PortId input) const {
    return !next_->liveness.inputs.contains(input) || next_->liveness.inputs[input] != 0;
  }

  // The consumer's input that matches the output, by preference one that was read.
  PortId find_reader(PortId output) const {
    PortId found;
    if (unit_.consumer == nullptr) return found;
    for (const PortId i : unit_.consumer->sources.ids()) {
      if (unit_.consumer->sources[i].output == output && (!found || was_read(i))) found = i;
    }
    return found;
  }

  void explain_output(PortId index) {
    const Port& port = shader_.outputs[index];
    const bool was_written = original_.liveness.outputs.contains(index) && original_.liveness.outputs[index] != 0;
    const PortId reader = find_reader(index);
    const bool is_wanted = reader && was_read(reader);
    if (port.built_in == BuiltIn::PrimitiveIndex || port.built_in == BuiltIn::LayerAndViewport) return;
    if (port.element != ir::kNoElement) {
      writer_.add(shader_, port, output_signature_of(shader_, port), writer_.line(Fate::Kept, why_kept(port, reader)));
    } else if (is_wanted && unit_.consumer->sources[reader].fate != Fate::Kept && !state_.rasterizer_discard) {
      explain_replacement(port, unit_.consumer->sources[reader]);
    } else if (was_written || port.built_in == BuiltIn::None) {
      writer_.add(shader_, port, {}, writer_.line(Fate::Dropped, why_dropped(port, was_written, is_wanted)));
    }
  }

  const char* why_kept(const Port& port, PortId reader) const {
    if (shader_.stage == Stage::Fragment) return "written";
    if (is_tess_factor(shader_, port)) return "the tessellator needs it";
    if (is_captured(port) && unit_.feeds_rasterizer) return "transform feedback captures it";
    if (port.location == kNoLocation && !port.arrayed) return "the result of work that moved from the fragment shader";
    if (reader && unit_.consumer->reads(reader)) return "the next stage reads it";
    if (output_semantic(unit_, port) != Semantic::User) return "the rasteriser needs it";
    return unit_.open_outputs ? "the next stage is not known" : "its own stage reads it back";
  }

  const char* why_dropped(const Port& port, bool was_written, bool is_wanted) const {
    if (!was_written) return "never written";
    if (state_.rasterizer_discard && (unit_.feeds_rasterizer || shader_.stage == Stage::Fragment))
      return "the rasteriser is off";
    if (shader_.stage == Stage::Fragment)
      return port.built_in == BuiltIn::None ? "no target takes it" : "it has no effect";
    if (port.built_in == BuiltIn::PointSize && unit_.feeds_rasterizer) return "D3D12 has no point size";
    if (is_wanted) return "only code that was removed read it";
    return unit_.consumer != nullptr ? "the next stage does not read it" : "no stage follows that could read it";
  }

  void explain_replacement(const Port& port, const Source& source) {
    ir::String detail(shader_.arena());
    const char* reason = "never written";
    if (source.fate == Fate::Constant) {
      reason = "always";
      append_constant(detail, port, static_cast<uint32_t>(shader_.constants.bits(source.value)));
    } else if (source.fate == Fate::Merged) {
      reason = "equal to";
      const Port& twin = shader_.outputs[unit_.consumer->sources[source.twin].output];
      append_name(detail, shader_, twin);
      append_format(detail, ".%c", "xyzw"[twin.component % kColumns]);
    } else if (source.fate == Fate::Uniform) {
      reason = "the next stage computes it from the same uniforms";
    } else if (source.fate == Fate::Moved) {
      reason = "the arithmetic on it moved into this stage";
    }
    writer_.add(shader_, port, {}, writer_.line(source.fate, reason), detail);
  }

  const PipelineState& state_;
  const Unit& unit_;
  Shader& shader_;
  const Original& original_;
  const Original* next_;
  EdgeWriter writer_;
};

void explain_payload(Report& report, const Unit& task, const Original& original) {
  EdgeWriter writer(report, Stage::Task, task.consumer != nullptr ? std::optional(Stage::Mesh) : std::nullopt);
  uint32_t declared = 0;
  uint32_t kept = 0;
  for (const ArrayId i : original.arrays.ids()) {
    if (original.arrays[i].storage != ir::ArrayStorage::Payload) continue;
    const uint32_t bytes = 4 * original.arrays[i].length;
    const bool stays = task.shader->arrays[i].storage == ir::ArrayStorage::Payload;
    const char* why_kept = task.consumer != nullptr ? "the next stage reads it" : "the next stage is not known";
    VaryingReport line =
        stays ? writer.line(Fate::Kept, why_kept) : writer.line(Fate::Dropped, "the next stage does not read it");
    line.name = task.shader->name(original.arrays[i].name);
    if (line.name.empty()) append_format(line.name, "member %u", size32(writer.edge().varyings));
    append_format(line.declared, "payload, %u bytes", bytes);
    if (stays) append_format(line.placed, "byte %u", std::exchange(kept, kept + bytes));
    declared += bytes;
    writer.edge().varyings.push_back(std::move(line));
  }
  writer.edge().rows_before = (declared + 15) / 16;
  writer.edge().rows_after = (kept + 15) / 16;
}

void note_resource(StageReport& report, const Shader& shader, const ir::Resource& resource, const char* text) {
  ir::String& note = report.notes.emplace_back(shader.arena());
  if (resource.origin == ir::ResourceOrigin::PushConstants) {
    note = "push constants";
  } else {
    append_format(note, "set %u, binding %u", resource.set, resource.binding);
    if (resource.name != ir::NameId{}) append_format(note, " ('%s')", shader.name(resource.name));
    if (resource.resource_class == ir::ResourceClass::Sampler) note += ", sampler";
  }
  append_format(note, ": %s", text);
}

void explain_resources(StageReport& report, const Unit& unit, const Original& original) {
  const Shader& shader = *unit.shader;
  for (const ResourceId i : shader.resources.ids()) {
    const ir::Resource& resource = shader.resources[i];
    const bool is_live = unit.liveness.resources[i] != 0;
    const bool was_live = original.liveness.resources.contains(i) && original.liveness.resources[i] != 0;
    if (resource.origin == ir::ResourceOrigin::BufferAddress && is_live) {
      report.notes.emplace_back("buffer addresses go through the descriptor heap", shader.arena());
    }
    if (resource.origin > ir::ResourceOrigin::PushConstants) continue;
    const auto note = [&](const char* text) { note_resource(report, shader, resource, text); };
    if (was_live && !is_live) note("dropped, since no code that is left uses it");
    if (!is_live) continue;
    if (!was_live) note("now read here, by work that moved from another stage");
    if (resource.kind == ir::ResourceKind::AccelerationStructure && !ir::is_ray_tracing(shader.stage)) {
      note("an acceleration structure, for ray queries");
    }
    if (resource.rasterizer_ordered) note("a rasteriser-ordered view, for fragment shader interlock");
    if (resource.in_heap) {
      note("bindless");
      append_format(report.notes.back(), ", through entry %u of the set's heap table", resource.base_register);
    }
  }
}

}  // namespace

void Explainer::before(const Unit& unit) {
  ir::Liveness liveness = ir::find_liveness(*unit.shader);
  const uint32_t operations = count_operations(*unit.shader, liveness);
  originals_.push_back({std::move(liveness), unit.shader->arrays, operations});
}

void Explainer::finish() {
  Report& report = pipeline_.result.report;
  for (size_t i = 0; i < originals_.size(); ++i) {
    const Unit& unit = pipeline_.units[i];
    const Original& original = originals_[i];
    StageReport& stage = report.stages.emplace_back(pipeline_.arena);
    stage.stage = unit.stage();
    stage.operations_before = original.operations;
    stage.operations_after = count_operations(*unit.shader, unit.liveness);
    explain_resources(stage, unit, original);
    if (ir::is_ray_tracing(unit.stage())) continue;

    if (unit.producer == nullptr && !ir::has_workgroups(unit.stage())) explain_open_inputs(report, unit, original);
    if (unit.stage() == Stage::Task) {
      explain_payload(report, unit, original);
    } else if (unit.stage() != Stage::Compute) {
      OutputExplainer(pipeline_, unit, original, unit.consumer != nullptr ? &originals_[i + 1] : nullptr).run();
    }
  }
}

}  // namespace dovetail::linker
