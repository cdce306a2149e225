#include "tests/random/glsl/pipeline.h"

#include "tests/random/glsl/varyings.h"

namespace dovetail::test {
namespace {

using ir::Stage;

constexpr std::string_view kPreamble = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform U { vec4 v[64]; mat4 m[4]; layout(row_major) mat4 row_major_m; float f[8]; } u;
layout(binding = 2) uniform sampler2D tex;
layout(binding = 3) readonly buffer ReadOnly { vec4 v[]; } ro;
layout(push_constant) uniform P { vec4 v[8]; } p;)";

constexpr std::string_view kStorage = R"(layout(binding = 1) buffer Words { uint w[]; } rw;
layout(binding = 1) buffer Wide { uvec4 q[]; } wide;)";

// Two quads that touch no pixel twice and no edge of the viewport, with a different w at each corner.
constexpr std::string_view kPosition = R"(vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex + 1) % 6 / 3);
vec2 on_screen = (corner * vec2(1.0, 2.0) + vec2(gl_InstanceIndex - 1, -1.0)) * 0.875;
gl_Position = vec4(on_screen, 0.5, 1.0) * (1.0 + corner.x * 0.5 + corner.y * 0.25);)";

class StageWriter {
 public:
  StageWriter(Dice& dice, Stage stage, const std::vector<Varying>& inputs, const std::vector<Varying>& outputs)
      : dice_(dice), code_(dice), stage_(stage), inputs_(inputs), outputs_(outputs) {}

  std::string write() && {
    code_.abilities.owns_storage = stage_ == Stage::Compute || (stage_ == Stage::Fragment && dice_.one_in(2));
    code_.abilities.discards = stage_ == Stage::Fragment && dice_.one_in(2);
    code_.abilities.adds_to_result = stage_ == Stage::Fragment;
    code_.line(kPreamble);
    if (code_.abilities.owns_storage) code_.line(kStorage);
    code_.write_globals();
    switch (stage_) {
      case Stage::Vertex: write_vertex(); break;
      case Stage::TessControl: write_tess_control(); break;
      case Stage::TessEval: write_tess_eval(); break;
      case Stage::Geometry: write_geometry(); break;
      case Stage::Fragment: write_fragment(); break;
      default: write_compute(); break;
    }
    code_.line("}");
    return code_.text();
  }

 private:
  void add(const std::vector<Place>& places, bool writable = false) {
    for (const Place& place : places) code_.places.emplace_back(place).writable = writable;
  }

  // `integers` are the stage's built-ins.
  void open_main(std::string_view modes, std::initializer_list<const char*> integers) {
    code_.line(modes);
    const bool reads_arrays = stage_ != Stage::Fragment;
    for (const char* name : integers) code_.places.push_back({.path = name, .number = Number::Int});
    // The consumer's interpolation counts, whatever the producer says.
    const bool qualifies_outputs = dice_.one_in(2);
    for (const Varying& output : outputs_) {
      code_.line(output.declaration("out", stage_ == Stage::TessControl, qualifies_outputs));
    }
    for (const Varying& input : inputs_) {
      if (dice_.one_in(8)) continue;
      code_.line(input.declaration("in", reads_arrays, true));
      add(input.places(reads_arrays ? "[#]" : ""));
    }
    for (uint32_t count = dice_.below(4); count != 0; --count) code_.write_function();
    code_.line("void main() {");
  }

  void write_some_statements() { code_.write_statements(dice_.pick({0, 1, 3, 6, 10})); }

  // Constants, uniforms and copies of other outputs give the linker something to find.
  void write_outputs(const std::vector<Place>& outputs) {
    for (const Place& output : outputs) {
      for (const std::string& element : output.elements()) {
        const std::string type = type_name(output.number, output.width);
        std::string& previous = last_value_[output.number == Number::Float ? 0 : 1];
        std::string value;
        switch (dice_.below(8)) {
          case 0: value = type + code_.expand(output.number == Number::Float ? "($r)" : "($n)"); break;
          case 1: value = code_.uniform_value_for(output); break;
          case 2: value = type + (output.number == Number::Float ? "(sin(total))" : "(hash)"); break;
          case 3:
          case 4:
            if (previous.empty()) previous = code_.value_for({.number = output.number});
            value = std::string(type).append("(").append(previous).append(")");
            break;
          default: value = code_.value_for(output); break;
        }
        code_.line(std::string(element).append(" = ").append(value).append(";"));
      }
    }
  }

  // Some outputs are written first and then serve as variables. The rest are written once, at the end.
  void write_vertex_outputs() {
    const size_t outer_places = code_.places.size();
    const bool all_early = dice_.one_in(5);
    std::vector<Place> early;
    std::vector<Place> late;
    for (const Varying& output : outputs_) {
      for (const Place& place : output.places("")) (all_early || dice_.one_in(4) ? early : late).push_back(place);
    }
    write_outputs(early);
    add(early, true);
    code_.abilities.returns_early = all_early && stage_ != Stage::Geometry;
    write_some_statements();
    write_outputs(late);
    code_.places.resize(outer_places);
    last_value_ = {};
  }

  void write_vertex() {
    open_main(dice_.one_in(4) ? "invariant gl_Position;" : "", {"gl_VertexIndex", "gl_InstanceIndex"});
    code_.line(kPosition);
    add({{.path = "corner", .width = 2}, {.path = "on_screen", .width = 2}});
    write_vertex_outputs();
  }

  // Two phases with a barrier between. The second may read what any invocation wrote in the first.
  void write_tess_control() {
    open_main("layout(vertices = 3) out;", {"gl_InvocationID", "gl_PrimitiveID", "gl_PatchVerticesIn"});
    code_.line("gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;");
    std::array<std::vector<const Varying*>, 2> phases;
    for (const Varying& output : outputs_) dice_.pick(phases).push_back(&output);
    write_tess_phase(phases[0]);
    if (!dice_.one_in(3)) {
      code_.line("barrier();");
      for (const Varying* output : phases[0]) add(output->places("[#]"));
    }
    write_tess_phase(phases[1]);
    code_.line(dice_.pick({"gl_TessLevelOuter[gl_InvocationID] = float(1 + (gl_InvocationID & 1));",
                           "if (gl_InvocationID == 0) for (int k = 0; k < 3; ++k) gl_TessLevelOuter[k] = 2.0;"}));
    code_.line(code_.expand("if (gl_InvocationID == $n % 3) gl_TessLevelInner[0] = float(1 + ($i & 1));"));
  }

  void write_tess_phase(const std::vector<const Varying*>& outputs) {
    write_some_statements();
    for (const Varying* output : outputs) {
      if (output->is_patch) code_.line(dice_.pick({"if (gl_InvocationID == 0) {", "if (gl_InvocationID == 2) {"}));
      write_outputs(output->places("[gl_InvocationID]"));
      if (output->is_patch) code_.line("}");
    }
  }

  void write_tess_eval() {
    open_main("layout(triangles, equal_spacing, ccw) in;", {"gl_PrimitiveID"});
    code_.line(
        "gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position + "
        "gl_TessCoord.z * gl_in[2].gl_Position;");
    add({{.path = "gl_TessCoord", .width = 3}});
    write_vertex_outputs();
  }

  void write_geometry() {
    open_main("layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;", {});
    const bool loops = dice_.one_in(2);
    add({{.path = "corner", .number = Number::Int, .below = 3}});
    for (uint32_t i = 0; i < (loops ? 1 : 3); ++i) {
      code_.line(loops ? "for (int corner = 0; corner < 3; ++corner) {" : "{ int corner = " + std::to_string(i) + ";");
      code_.line("gl_Position = gl_in[corner].gl_Position;");
      write_vertex_outputs();
      code_.line("EmitVertex();");
      code_.line("}");
    }
  }

  void write_fragment() {
    open_main("layout(location = 0) out vec4 result;", {"gl_FragCoord.x", "gl_FragCoord.y"});
    code_.line("result = vec4(0.0);");
    code_.line("slot = int(gl_FragCoord.y) * 32 + int(gl_FragCoord.x);");
    // Derivatives are defined only here, before any lane has left.
    if (const Place& input = dice_.pick(code_.places); input.number == Number::Float && input.path.starts_with('v')) {
      const std::string value = "float(" + input.elements()[0] + ")";
      code_.line(dice_.one_in(2) ? "total.x = dFdxFine(" + value + ") + dFdyFine(" + value + " * 2.0);"
                                 : "total = texture(tex, vec2(" + value + " * 0.0625));");
    }
    write_some_statements();
    for (uint32_t count = dice_.below(5); count != 0; --count) code_.write_observation();
    code_.line(code_.expand("result += total + vec4($3, float(hash & 255) / 64.0);"));
  }

  void write_compute() {
    open_main("layout(local_size_x = 4, local_size_y = 2) in; shared int exchange[8];",
              {"gl_LocalInvocationIndex", "gl_GlobalInvocationID.x", "gl_WorkGroupID.x"});
    code_.line("slot = int(gl_WorkGroupID.x * 8u + gl_LocalInvocationIndex);");
    for (uint32_t phases = dice_.below(3); phases != 0; --phases) {
      write_some_statements();
      code_.line(code_.expand("exchange[gl_LocalInvocationIndex] = $i; barrier();"));
      code_.line(code_.expand("hash += exchange[$i & 7] - exchange[$n]; barrier();"));
    }
    code_.abilities.returns_early = dice_.one_in(4);
    code_.write_statements(dice_.between(2, 10));
    for (uint32_t count = dice_.below(5); count != 0; --count) code_.write_observation();
    code_.line("wide.q[64 + slot] = floatBitsToUint(sin(total) + 2.0);");
    code_.line("rw.w[512 + slot] = uint(hash) & 0xffffu;");
  }

  Dice& dice_;
  CodeWriter code_;
  Stage stage_;
  const std::vector<Varying>& inputs_;
  const std::vector<Varying>& outputs_;
  std::array<std::string, 2> last_value_;  // A float and an integer.
};

}  // namespace

GlslPipeline random_glsl_pipeline(uint64_t seed) {
  Dice dice(seed);
  std::vector<Stage> stages = {Stage::Vertex};
  if (dice.one_in(5)) stages.insert(stages.end(), {Stage::TessControl, Stage::TessEval});
  if (dice.one_in(6)) stages.push_back(Stage::Geometry);
  stages.push_back(Stage::Fragment);
  if (dice.one_in(4)) stages = {Stage::Compute};

  GlslPipeline pipeline;
  std::vector<Varying> inputs;
  for (const Stage stage : stages) {
    std::vector<Varying> outputs;
    if (stage != stages.back()) {
      outputs = random_varyings(dice, static_cast<char>('a' + pipeline.size()), stage == Stage::TessControl);
    }
    pipeline[stage] = StageWriter(dice, stage, inputs, outputs).write();
    inputs = outputs;
  }
  return pipeline;
}

}  // namespace dovetail::test
