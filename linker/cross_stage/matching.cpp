#include "linker/cross_stage/matching.h"

#include <array>

#include "ir/limits.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// The producer's user outputs on stream 0, by location and component.
class OutputIndex {
 public:
  explicit OutputIndex(const Shader& producer) {
    for (const PortId i : producer.outputs.ids()) {
      const Port& port = producer.outputs[i];
      if (port.built_in != BuiltIn::None || port.stream != 0 || port.location >= ir::limits::kLocations) continue;
      ports_[key(port, port.rate == Rate::Patch)] = i;
    }
  }

  // Prefers an output that is as much a patch output as the input is.
  PortId find(const Port& input) const {
    if (input.location >= ir::limits::kLocations) return {};
    const bool patch = input.rate == Rate::Patch;
    const PortId alike = ports_[key(input, patch)];
    return alike ? alike : ports_[key(input, !patch)];
  }

 private:
  static size_t key(const Port& port, bool patch) {
    return (size_t{port.location} * kColumns + port.component % kColumns) * 2 + (patch ? 1 : 0);
  }

  std::array<PortId, size_t{ir::limits::kLocations} * kColumns * 2> ports_{};
};

void describe(ir::String& text, const Shader& shader, const Port& port) {
  const char* kind = port.declared_float ? "float" : port.is_signed ? "int" : "uint";
  ir::append_format(text, "%s%s%u '", port.rate == Rate::Patch ? "patch " : "", kind, port.declared_bits);
  append_name(text, shader, port);
  text += '\'';
}

// Signedness may differ, since the bits mean the same.
bool agree(const Port& output, const Port& input) {
  return output.type == input.type && output.declared_float == input.declared_float &&
         output.declared_bits == input.declared_bits && (output.rate == Rate::Patch) == (input.rate == Rate::Patch);
}

[[noreturn]] void fail_mismatch(const Shader& producer, const Port& output, const Shader& consumer, const Port& input) {
  ir::String written(consumer.arena());
  ir::String read(consumer.arena());
  describe(written, producer, output);
  describe(read, consumer, input);
  fail(ErrorKind::Invalid, input.word,
       "the stages disagree at location %u, component %u: the %s shader writes %.150s but the %s shader reads %.150s",
       input.location, input.component, name_of(producer.stage), written.c_str(), name_of(consumer.stage),
       read.c_str());
}

// The outputs of another stream are no part of the interface, which is easily overlooked.
void note_other_streams(Pipeline& pipeline, const Unit& fragment) {
  const Shader& geometry = *fragment.producer->shader;
  for (const Port& output : geometry.outputs) {
    for (const PortId i : fragment.sources.ids()) {
      const Port& input = fragment.shader->inputs[i];
      const bool is_position = output.built_in == BuiltIn::Position;
      const bool is_wanted = output.built_in == BuiltIn::None && input.built_in == BuiltIn::None && fragment.reads(i) &&
                             input.location == output.location && !fragment.sources[i].output;
      if (output.stream == 0 || !(is_position || is_wanted)) continue;
      ir::String& notice = pipeline.add_notice() = "the geometry shader's '";
      append_name(notice, geometry, output);
      ir::append_format(notice, "' is not on stream %u, which is rasterised, so %s", pipeline.state.rasterized_stream,
                        is_position ? "nothing is drawn" : "the fragment shader reads zero");
      return;
    }
  }
}

}  // namespace

bool is_varying(const Unit& unit, const Port& input) {
  switch (input.built_in) {
    case BuiltIn::None: return unit.stage() != Stage::Vertex;
    case BuiltIn::Position:
    case BuiltIn::PointSize:
    case BuiltIn::ClipDistance:
    case BuiltIn::CullDistance:
    case BuiltIn::Layer:
    case BuiltIn::ViewportIndex:
    case BuiltIn::LayerAndViewport:
    case BuiltIn::TessLevelOuter:
    case BuiltIn::TessLevelInner:
    case BuiltIn::PointCoord: return true;
    case BuiltIn::ShadingRate: return unit.stage() != Stage::Fragment;
    case BuiltIn::PrimitiveId:
      return unit.producer != nullptr &&
             (unit.producer->stage() == Stage::Geometry || unit.producer->stage() == Stage::Mesh);
    default: return false;
  }
}

void match_inputs(Pipeline& pipeline, Unit& unit) {
  const Shader& producer = *unit.producer->shader;
  const OutputIndex outputs(producer);
  unit.sources.resize(unit.shader->inputs.size());
  for (const PortId i : unit.sources.ids()) {
    const Port& input = unit.shader->inputs[i];
    if (!is_varying(unit, input)) continue;
    PortId output = input.built_in == BuiltIn::None ? outputs.find(input)
                                                    : find_port(producer.outputs, input.built_in, input.component);
    if (output && producer.outputs[output].stream != 0) output = PortId();
    if (output && !agree(producer.outputs[output], input)) {
      if (unit.reads(i)) fail_mismatch(producer, producer.outputs[output], *unit.shader, input);
      output = PortId();
    }
    unit.sources[i] = {output, !output ? Fate::Zero : Fate::Kept};
  }
  if (producer.stage == Stage::Geometry && !pipeline.state.rasterizer_discard) note_other_streams(pipeline, unit);
}

}  // namespace dovetail::linker
