// The IR interpreter's fixed function: input assembly, and toy versions of the tessellator and the rasteriser.
#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "tests/support/fixed_function.h"

namespace dovetail::test {
namespace {

using ir::Stage;
using Signature = ir::Vec<ir::SignatureElement>;

constexpr uint32_t kCorners = 3;

bool is_generated(const ir::SignatureElement& input, Stage reader) {
  if (input.row == ir::kUnallocated) return true;
  return reader == Stage::Fragment && input.semantic != ir::Semantic::User;
}

// D3D12 wires register N to register N; after a mesh shader, it goes by name.
void check_edge(const Signature& outputs, const Signature& more_outputs, const Signature& inputs, Stage writer,
                Stage reader) {
  for (const ir::SignatureElement& input : inputs) {
    const auto feeds = [&](const ir::SignatureElement& output) {
      return output.semantic == input.semantic && output.semantic_index == input.semantic_index &&
             output.type == input.type && output.column == input.column && output.columns >= input.columns &&
             (writer == Stage::Mesh || output.row == input.row);
    };
    if (!is_generated(input, reader) && std::ranges::none_of(outputs, feeds) &&
        std::ranges::none_of(more_outputs, feeds)) {
      throw std::runtime_error(std::string("nothing feeds row ") + std::to_string(input.row) + " of the " +
                               ir::name_of(reader) + " stage");
    }
  }
}

void check_edge(const ir::Shader& writer, const ir::Shader& reader) {
  check_edge(writer.output_signature, writer.stage == Stage::Mesh ? writer.patch_signature : writer.output_signature,
             reader.input_signature, writer.stage, reader.stage);
  if (reader.stage != Stage::TessEval) return;
  check_edge(writer.patch_signature, writer.patch_signature, reader.patch_signature, writer.stage, reader.stage);
  if (writer.output_signature.size() != reader.input_signature.size() ||
      writer.patch_signature.size() != reader.patch_signature.size()) {
    throw std::runtime_error("the signatures of the tessellation stages differ");
  }
}

Values select_by_prefix(const Values& values, std::initializer_list<std::string_view> prefixes) {
  Values selected;
  for (const auto& entry : values) {
    if (std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.first.starts_with(prefix); })) {
      selected.insert(entry);
    }
  }
  return selected;
}

Values fixed_function_part(const Values& values) {
  return select_by_prefix(values,
                          {"position", "clip_", "cull_", "layer", "viewport", "shading_rate", "primitive_index"});
}

class PipelineRun {
 public:
  PipelineRun(const std::vector<RunnableStage>& stages, Device device, const Draw& draw) : draw_(draw) {
    frame_.device = std::move(device);
    for (const RunnableStage& stage : stages) stages_[stage.stage] = &stage;
  }

  Frame run() && {
    // The layouts are those of dovetail.h.
    std::vector<uint32_t>& runtime_data = frame_.device.buffer({ir::ResourceOrigin::RuntimeData});
    if (has(Stage::Compute)) {
      runtime_data = {draw_.groups, 1, 1, 0, 0, 0, 0, 0};
    } else {
      runtime_data = {
          draw_.first_vertex, draw_.first_instance, 0, 0, 0, bits_of(32), bits_of(32), 0, 0, draw_.groups, 1, 1};
    }
    if (has(Stage::Vertex)) {
      for (uint32_t instance = 0; instance < draw_.instances; ++instance) draw_instance(instance);
    } else {
      dispatch(has(Stage::Compute) ? Stage::Compute
               : has(Stage::Task)  ? Stage::Task
                                   : Stage::Mesh,
               {draw_.groups, 1, 1}, {});
    }
    return std::move(frame_);
  }

 private:
  bool has(Stage stage) const { return stages_[stage] != nullptr; }
  const ir::Modes& modes(Stage stage) const { return stages_[stage]->modes; }
  StageOutputs run(Stage stage, const StageInputs& inputs) { return stages_[stage]->run(inputs, frame_.device); }

  Values run_vertex(uint32_t vertex, uint32_t instance) {
    StageInputs inputs;
    inputs.system = {{"vertex_id.0", vertex},
                     {"instance_id.0", instance},
                     {"base_vertex.0", draw_.first_vertex},
                     {"base_instance.0", draw_.first_instance},
                     {"vertex_index.0", draw_.first_vertex + vertex},
                     {"instance_index.0", draw_.first_instance + instance}};
    for (const ir::Port& port : stages_[Stage::Vertex]->inputs) {
      if (port.built_in != ir::BuiltIn::None) continue;
      const uint32_t number = (vertex * 7 + port.location * 13 + port.component * 5) % 32;
      inputs.system[std::to_string(port.location) + "." + std::to_string(port.component)] =
          port.type == ir::Type::F32 ? bits_of(static_cast<float>(number) / 32) : number;
    }
    return run(Stage::Vertex, inputs).vertices[0];
  }

  void draw_instance(uint32_t instance) {
    for (uint32_t id = 0; id < draw_.vertices / kCorners; ++id) {
      StageInputs primitive;
      primitive.system = {{"primitive_id.0", id}, {"patch_vertices.0", kCorners}};
      for (uint32_t i = 0; i < kCorners; ++i) primitive.vertices.push_back(run_vertex(id * kCorners + i, instance));
      if (has(Stage::TessEval)) primitive.vertices = tessellate(primitive);
      if (!has(Stage::Geometry)) {
        rasterise(primitive);
        continue;
      }
      for (uint32_t i = 0; i < modes(Stage::Geometry).invocations; ++i) {
        primitive.system["invocation_id.0"] = i;
        assemble_strips(run(Stage::Geometry, primitive).vertices);
      }
    }
  }

  std::vector<Values> tessellate(const StageInputs& patch) {
    StageOutputs hull = run(Stage::TessControl, patch);
    const ir::TessDomain domain = std::max(modes(Stage::TessControl).domain, modes(Stage::TessEval).domain);
    Values levels = select_by_prefix(hull.patch, {"tess_level"});
    if (domain != ir::TessDomain::Quads) {
      for (const char* unused : {"tess_level_outer.3", "tess_level_inner.1"}) levels.erase(unused);
    }
    if (domain == ir::TessDomain::Isolines) {
      for (const char* unused : {"tess_level_outer.2", "tess_level_inner.0"}) levels.erase(unused);
    }
    frame_.tessellation_levels.push_back(levels);

    StageInputs point{patch.system, std::move(hull.vertices), std::move(hull.patch)};
    point.system["patch_vertices.0"] = static_cast<uint32_t>(point.vertices.size());
    std::vector<Values> triangle;
    for (const auto& [u, v] : {std::pair(0.625F, 0.125F), {0.25F, 0.5F}, {0.0F, 0.25F}}) {
      point.system["tess_coord.0"] = bits_of(u);
      point.system["tess_coord.1"] = bits_of(v);
      point.system["tess_coord.2"] = bits_of(domain == ir::TessDomain::Triangles ? 1 - u - v : 0);
      triangle.push_back(run(Stage::TessEval, point).vertices[0]);
    }
    return triangle;
  }

  void assemble_strips(const std::vector<Values>& vertices) {
    const ir::OutputPrimitive kind = modes(Stage::Geometry).output_primitive;
    const size_t corners = kind == ir::OutputPrimitive::Points ? 1 : kind == ir::OutputPrimitive::LineStrip ? 2 : 3;
    StageInputs window;
    for (const Values& vertex : vertices) {
      if (vertex.contains("stream")) continue;
      window.vertices.push_back(vertex);
      if (window.vertices.size() == corners) {
        rasterise(window);
        window.vertices.erase(window.vertices.begin());
      }
      if (vertex.contains("cut")) window.vertices.clear();
    }
  }

  void dispatch(Stage stage, const std::array<uint32_t, 3>& groups, const std::vector<uint32_t>& payload) {
    StageInputs inputs{.payload = payload};
    for (uint32_t group = 0; group < groups[0] * groups[1] * groups[2]; ++group) {
      for (uint32_t axis = 0, rest = group; axis < 3; rest /= groups[axis++]) {
        inputs.system["workgroup_id." + std::to_string(axis)] = rest % groups[axis];
        inputs.system["num_workgroups." + std::to_string(axis)] = groups[axis];
      }
      const StageOutputs outputs = run(stage, inputs);
      if (stage == Stage::Task && has(Stage::Mesh)) dispatch(Stage::Mesh, outputs.dispatched, outputs.payload);
      for (const Values& values : outputs.primitives) {
        StageInputs primitive{.patch = values};
        for (const auto& index : select_by_prefix(values, {"primitive_index"})) {
          primitive.vertices.push_back(outputs.vertices.at(index.second));
        }
        frame_.vertices.push_back(fixed_function_part(values));
        rasterise(primitive);
      }
    }
  }

  void rasterise(StageInputs primitive) {
    for (const Values& vertex : primitive.vertices) frame_.vertices.push_back(fixed_function_part(vertex));
    if (!has(Stage::Fragment)) return;
    const uint32_t quad = static_cast<uint32_t>(frame_.pixels.size() / 4);
    primitive.system.insert({{"frag_coord.0", bits_of(static_cast<float>(quad % 16 * 2) + 0.5F)},
                             {"frag_coord.1", bits_of(static_cast<float>((quad * 5 + quad / 16) % 16 * 2) + 0.5F)},
                             {"front_facing.0", quad % 2},
                             {"sample_mask.0", 1}});
    for (Values& pixel : run(Stage::Fragment, primitive).vertices) frame_.pixels.push_back(std::move(pixel));
  }

  ir::PerStage<const RunnableStage*> stages_;
  Draw draw_;
  Frame frame_;
};

// Everything in a frame under a name, but for the words of buffers that `other` has too. What is absent counts as zero.
Values flatten(const Frame& frame, const Frame& other) {
  Values all;
  const auto add = [&](const std::string& kind, const std::vector<Values>& list) {
    all["the number of " + kind + "s"] = static_cast<uint32_t>(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
      for (const auto& [name, bits] : list[i])
        all[std::string(kind).append(" " + std::to_string(i) + ", ").append(name)] = bits;
    }
  };
  add("tessellated patch", frame.tessellation_levels);
  add("rasterised point", frame.vertices);
  add("shaded pixel", frame.pixels);
  const auto name_of = [](const Descriptor& at) {
    return "binding " + std::to_string(at.set) + "." + std::to_string(at.binding) + "[" + std::to_string(at.element) +
           "]";
  };
  for (const auto& [descriptor, words] : frame.device.buffers) {
    if (descriptor.origin != ir::ResourceOrigin::Descriptor && descriptor.origin != ir::ResourceOrigin::BufferAddress)
      continue;
    const std::string name = name_of(descriptor) + ", word ";
    const auto twin = other.device.buffers.find(descriptor);
    const bool has_twin = twin != other.device.buffers.end() && twin->second.size() == words.size();
    if (has_twin && twin->second == words) continue;
    for (size_t i = 0; i < words.size(); ++i) {
      if (!has_twin || twin->second[i] != words[i]) all[name + std::to_string(i)] = words[i];
    }
  }
  for (const auto& [address, texel] : frame.device.texels) {
    std::string name = name_of(address.first) + ", texel";
    for (const uint64_t coordinate : address.second) name += " " + std::to_string(coordinate);
    for (size_t i = 0; i < 4; ++i) all[name + "." + std::to_string(i)] = static_cast<uint32_t>(texel[i]);
  }
  return all;
}

bool agree(uint32_t a, uint32_t b, float tolerance) {
  const float x = float_of(a);
  const float y = float_of(b);
  const auto looks_like_float = [](float value) { return value == 0 || std::isnormal(value); };
  return a == b || (looks_like_float(x) && looks_like_float(y) &&
                    std::fabs(x - y) <= tolerance * std::max({1.0F, std::fabs(x), std::fabs(y)}));
}

}  // namespace

Frame run_stages(const std::vector<RunnableStage>& stages, Device device, const Draw& draw) {
  return PipelineRun(stages, std::move(device), draw).run();
}

Frame run_pipeline(const std::vector<Program>& stages, Device device, const Draw& draw) {
  std::vector<RunnableStage> runnable;
  for (size_t i = 0; i < stages.size(); ++i) {
    const ir::Shader& shader = *stages[i].shader;
    if (i != 0) check_edge(*stages[i - 1].shader, shader);
    runnable.push_back({shader.stage,
                        shader.modes,
                        {shader.inputs.begin(), shader.inputs.end()},
                        std::bind_front(run_stage, stages[i])});
  }
  return run_stages(runnable, std::move(device), draw);
}

std::string first_difference(const Frame& expected, const Frame& actual, float tolerance) {
  Values wanted = flatten(expected, actual);
  Values got = flatten(actual, expected);
  for (const auto& entry : got) wanted.try_emplace(entry.first, 0);
  for (const auto& [name, bits] : wanted) {
    if (agree(bits, got[name], tolerance)) continue;
    std::ostringstream text;
    text << std::hex << name << " is " << float_of(got[name]) << " (0x" << got[name] << ") and should be "
         << float_of(bits) << " (0x" << bits << ")";
    return text.str();
  }
  return "";
}

}  // namespace dovetail::test
