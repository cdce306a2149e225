// The IR interpreter's view of one stage: ports, system values, and what each stage does with its outputs.
#include <algorithm>
#include <stdexcept>

#include "ir/text/text_syntax.h"
#include "tests/support/fixed_function.h"
#include "tests/support/invocation.h"

namespace dovetail::test {
namespace {

using ir::Interpolation;
using ir::Op;
using ir::Semantic;
using ir::Stage;

std::string name_in_vulkan(const ir::Port& port) {
  if (port.built_in == ir::BuiltIn::None) return key(std::to_string(port.location + port.blend_index), port.component);
  return key(ir::syntax::word_at(ir::syntax::fields_of(port)[0].words, static_cast<uint32_t>(port.built_in)),
             port.component);
}

// Only the signature counts here, as only that reaches D3D12.
std::string name_in_d3d12(const ir::Vec<ir::SignatureElement>& signature, const ir::Port& port, Stage reader) {
  const ir::SignatureElement& element = signature[port.element];
  const std::string index = std::to_string(element.semantic_index);
  uint32_t distance = port.column;
  for (const ir::SignatureElement& other : signature) {
    if (other.semantic == element.semantic && other.semantic_index < element.semantic_index) distance += other.columns;
  }
  switch (element.semantic) {
    case Semantic::User: return key(reader == Stage::Vertex ? index : "texcoord" + index, element.column + port.column);
    case Semantic::Target: return key(index, element.column + port.column);
    case Semantic::Position: return key(reader == Stage::Fragment ? "sv_position" : "position", port.column);
    case Semantic::ClipDistance: return key("clip_distance", distance);
    case Semantic::CullDistance: return key("cull_distance", distance);
    case Semantic::TessFactor: return key("tess_level_outer", port.row);
    case Semantic::InsideTessFactor: return key("tess_level_inner", port.row);
    case Semantic::Barycentrics: return key("bary_coord", port.column);
    case Semantic::RenderTargetArrayIndex: return "layer.0";
    case Semantic::ViewportArrayIndex: return "viewport_index.0";
    case Semantic::SampleIndex: return "sample_id.0";
    case Semantic::IsFrontFace: return "front_facing.0";
    case Semantic::Coverage: return "sample_mask.0";
    case Semantic::Depth:
    case Semantic::DepthLessEqual:
    case Semantic::DepthGreaterEqual: return "frag_depth.0";
    case Semantic::StencilRef: return "frag_stencil_ref.0";
    default:
      return key(ir::syntax::word_at(ir::syntax::fields_of(element)[0].words, static_cast<uint32_t>(element.semantic)),
                 0);
  }
}

// The built-in that an op reads.
std::string_view system_value_of(Op op) {
  switch (op) {
    case Op::SampleIndex: return "sample_id";
    case Op::Coverage: return "sample_mask";
    case Op::InnerCoverage: return "fully_covered";
    case Op::ThreadId: return "global_invocation_id";
    case Op::GroupId: return "workgroup_id";
    case Op::LocalId: return "local_invocation_id";
    case Op::LocalIndex: return "local_invocation_index";
    case Op::GeometryInstance:
    case Op::ControlPointId: return "invocation_id";
    case Op::DomainLocation: return "tess_coord";
    case Op::PrimitiveId: return "primitive_id";
    case Op::ViewId: return "view_index";
    case Op::StartVertex: return "base_vertex";
    case Op::StartInstance: return "base_instance";
    default: throw std::runtime_error(std::string("the interpreter lacks ") + ir::info(op).name);
  }
}

uint32_t get(const Values& values, const std::string& name, uint32_t otherwise = 0) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : otherwise;
}

Values& grow_to(std::vector<Values>& list, uint64_t index, uint32_t limit) {
  if (index >= limit) throw std::runtime_error("an output's vertex or primitive is out of range");
  list.resize(std::max<size_t>(list.size(), index + 1));
  return list[index];
}

class StageRun final : public Group {
 public:
  StageRun(const Program& code, const StageInputs& inputs, Device& resources)
      : Group(code, resources), shader_(*code.shader), modes_(shader_.modes), inputs_(inputs) {
    for (const ir::Port& port : shader_.inputs) input_names_.push_back(name_of(port, true));
    for (const ir::Port& port : shader_.outputs) output_names_.push_back(name_of(port, false));
  }

  StageOutputs run() && {
    const uint32_t count = count_lanes(shader_.stage, modes_);
    for (uint32_t lane = 0; lane < count; ++lane)
      system_.push_back(system_values(shader_.stage, modes_, inputs_, lane));
    own_outputs_.resize(count);
    if (shader_.stage == Stage::TessControl) outputs_.vertices.resize(count);
    if (shader_.stage == Stage::Mesh) receive_payload();
    for (const Invocation& lane : run_lanes(*this, 0, count)) {
      if (lane.is_helper()) own_outputs_[lane.lane()] = {{"discarded", 1}};
    }
    if (shader_.patch_function) run_lanes(*this, shader_.patch_function.index(), 1);
    switch (shader_.stage) {
      case Stage::Vertex:
      case Stage::TessEval:
      case Stage::Fragment: outputs_.vertices = std::move(own_outputs_); break;
      case Stage::Task: send_payload(); break;
      case Stage::Mesh:
        outputs_.vertices.resize(mesh_counts_[0]);
        outputs_.primitives.resize(mesh_counts_[1]);
        break;
      default: break;
    }
    return std::move(outputs_);
  }

  Tuple touch_interface(Invocation& lane, const ir::Inst& inst) override {
    const auto word = [&](size_t i) { return static_cast<uint32_t>(lane.operand(i)); };
    switch (inst.op) {
      case Op::LoadInput:
      case Op::EvalOffset:
      case Op::EvalSample:
      case Op::EvalCentroid: return {load_input(lane, inst)};
      case Op::LoadOutput: return {get(output_place(lane, inst, 0), output_names_[inst.imm], kPoison)};
      case Op::StoreOutput: output_place(lane, inst, 1)[output_names_[inst.imm]] = word(0); break;
      case Op::SampleCount: return {4};
      case Op::SamplePosition: return {bits_of(0.125F), bits_of(-0.25F)};
      case Op::EmitVertex: emit_vertex(word(0)); break;
      case Op::EndPrimitive: end_primitive(word(0)); break;
      case Op::SetMeshCounts: mesh_counts_ = {word(0), word(1)}; break;
      case Op::DispatchMesh: outputs_.dispatched = {word(0), word(1), word(2)}; break;
      case Op::EmitIndices:
        for (size_t i = 1; i < 4 && lane.operands()[i]; ++i) {
          grow_to(outputs_.primitives, word(0), modes_.output_primitives)[key("primitive_index", i - 1)] = word(i);
        }
        break;
      default: return {get(system_[lane.lane()], key(system_value_of(inst.op), lane.operands().empty() ? 0 : word(0)))};
    }
    return {};
  }

 private:
  const ir::Vec<ir::SignatureElement>& signature_of(const ir::Port& port, bool is_input) const {
    if (port.rate != ir::Rate::Vertex && shader_.stage != Stage::Fragment) return shader_.patch_signature;
    return is_input ? shader_.input_signature : shader_.output_signature;
  }

  std::string name_of(const ir::Port& port, bool is_input) const {
    if (port.element == ir::kNoElement) return name_in_vulkan(port);
    return name_in_d3d12(signature_of(port, is_input), port, is_input ? shader_.stage : Stage::Compute);
  }

  uint32_t load_input(const Invocation& lane, const ir::Inst& inst) const {
    const ir::Port& port = shader_.inputs[inst.port()];
    const std::string& name = input_names_[inst.imm];
    const bool is_linked = port.element != ir::kNoElement;
    const uint32_t unwritten = is_linked && name.starts_with("texcoord") ? kPoison : 0;
    const auto at_vertex = [&](uint64_t vertex) {
      return vertex < inputs_.vertices.size() ? get(inputs_.vertices[vertex], name, unwritten) : unwritten;
    };
    if (port.arrayed) return at_vertex(lane.operand(0));
    if (system_[lane.lane()].contains(name)) return get(system_[lane.lane()], name);
    if (shader_.stage == Stage::Fragment ? inputs_.patch.contains(name) : port.rate != ir::Rate::Vertex) {
      return get(inputs_.patch, name, is_linked ? kPoison : 0);
    }
    const Interpolation mode = is_linked ? signature_of(port, true)[port.element].interpolation : port.interpolation;
    if (shader_.stage != Stage::Fragment || mode == Interpolation::Constant) return at_vertex(0);
    return interpolate(inputs_.vertices, name, lane.lane(), place_of(lane, inst, mode), unwritten);
  }

  static int32_t place_of(const Invocation& lane, const ir::Inst& inst, Interpolation mode) {
    const int32_t centre = place_in_pixel(mode) / kPlacesInMode * kPlacesInMode;
    if (inst.op == Op::EvalOffset) return centre + static_cast<int32_t>(lane.operand(0) - lane.operand(1));
    if (inst.op == Op::EvalCentroid) return centre + kCentroidPlace;
    if (inst.op == Op::EvalSample) return centre + kSamplePlace + static_cast<int32_t>(lane.operand(0));
    return place_in_pixel(mode);
  }

  Values& output_place(const Invocation& lane, const ir::Inst& inst, size_t vertex_operand) {
    const ir::Port& port = shader_.outputs[inst.port()];
    const uint64_t vertex = lane.operands()[vertex_operand] ? lane.operand(vertex_operand) : lane.lane();
    if (port.rate == ir::Rate::Patch) return outputs_.patch;
    if (port.rate == ir::Rate::Primitive) return grow_to(outputs_.primitives, vertex, modes_.output_primitives);
    if (shader_.stage != Stage::TessControl && shader_.stage != Stage::Mesh) return own_outputs_[lane.lane()];
    return grow_to(outputs_.vertices, vertex, modes_.output_vertices);
  }

  // Outputs are undefined afterwards.
  void emit_vertex(uint32_t stream) {
    if (stream != 0) own_outputs_[0]["stream"] = stream;
    if (outputs_.vertices.size() < modes_.output_vertices) outputs_.vertices.push_back(own_outputs_[0]);
    own_outputs_[0].clear();
  }

  void end_primitive(uint32_t stream) {
    const auto last = std::find_if(outputs_.vertices.rbegin(), outputs_.vertices.rend(),
                                   [&](const Values& vertex) { return get(vertex, "stream") == stream; });
    if (last != outputs_.vertices.rend()) (*last)["cut"] = 1;
  }

  template <class Visit>
  void for_each_payload_word(Visit&& visit) {
    for (size_t i = 0; i < arrays.size(); ++i) {
      if (shader_.arrays[ir::ArrayId(i)].storage != ir::ArrayStorage::Payload || !shader_.arrays[ir::ArrayId(i)].needed)
        continue;
      arrays[i].resize(shader_.arrays[ir::ArrayId(i)].length, kPoison);
      std::ranges::for_each(arrays[i], visit);
    }
  }

  void send_payload() {
    for_each_payload_word([&](uint64_t word) { outputs_.payload.push_back(static_cast<uint32_t>(word)); });
  }

  void receive_payload() {
    size_t next = 0;
    for_each_payload_word(
        [&](uint64_t& word) { word = next < inputs_.payload.size() ? inputs_.payload[next++] : kPoison; });
  }

  const ir::Shader& shader_;
  const ir::Modes& modes_;
  const StageInputs& inputs_;
  StageOutputs outputs_;
  std::vector<std::string> input_names_;
  std::vector<std::string> output_names_;
  std::vector<Values> system_;  // For each lane, as is the next.
  std::vector<Values> own_outputs_;
  std::array<uint32_t, 2> mesh_counts_{};
};

}  // namespace

StageOutputs run_stage(const Program& program, const StageInputs& inputs, Device& device) {
  return StageRun(program, inputs, device).run();
}

}  // namespace dovetail::test
