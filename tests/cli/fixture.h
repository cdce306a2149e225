// Runs spirv2dxil through a shell, as its users do, in a folder that holds a few modules.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>

#include "tests/support/spirv.h"
#include "tests/support/system.h"

namespace dovetail::test {

constexpr const char* kSeveralEntryPoints = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %f "first"
  OpEntryPoint GLCompute %g "second"
  OpExecutionMode %f LocalSize 1 1 1
  OpExecutionMode %g LocalSize 2 1 1
  %void = OpTypeVoid
  %type = OpTypeFunction %void
  %f = OpFunction %void None %type
  %1 = OpLabel
  OpReturn
  OpFunctionEnd
  %g = OpFunction %void None %type
  %2 = OpLabel
  OpReturn
  OpFunctionEnd
)";

inline std::string glsl(ir::Stage stage, std::string_view source) {
  return std::string(as_text(compile_glsl(stage, source)));
}

inline const std::map<std::string, std::string>& inputs() {
  static const std::map<std::string, std::string> kFiles = {
      {"v.spv", glsl(ir::Stage::Vertex, R"(
         layout(location = 0) in vec3 position;
         layout(location = 1) in vec2 uv_in;
         layout(location = 0) out vec2 uv;
         layout(location = 1) out vec3 surplus;
         layout(binding = 0) uniform Camera { mat4 matrix; } camera;
         void main() { gl_Position = camera.matrix * vec4(position, gl_VertexIndex); uv = uv_in; surplus = position; })")},
      {"f.spv", glsl(ir::Stage::Fragment, R"(
         layout(location = 0) in vec2 uv;
         layout(location = 0) out vec4 colour;
         layout(binding = 1) uniform sampler2D image;
         void main() { colour = texture(image, uv); })")},
      {"clash.spv",
       glsl(ir::Stage::Fragment,
            "layout(location = 0) flat in ivec2 uv; layout(location = 0) out ivec2 c; void main() { c = uv; }")},
      {"c.spv", glsl(ir::Stage::Compute, R"(#version 460
         #extension GL_EXT_shader_explicit_arithmetic_types : require
         layout(local_size_x_id = 0) in;
         layout(constant_id = 1) const float f = 0;
         layout(constant_id = 2) const int i = 0;
         layout(constant_id = 3) const bool b = false;
         layout(constant_id = 4) const float16_t h = 0.0hf;
         layout(constant_id = 5) const double d = 0;
         layout(binding = 0) buffer Out { double od; float of, oh; int oi; bool ob; };
         void main() { od = d; of = f; oh = float(h); oi = i; ob = b; })")},
      {"two.spvasm", kSeveralEntryPoints},
  };
  return kFiles;
}

class Cli : public testing::Test {
 protected:
  Cli() {
    for (const auto& [name, bytes] : inputs()) write(name, bytes);
  }

  ProgramResult shell(const std::string& script) const {
    const std::string start = R"(cd "$1" && PATH="${2%/*}:$PATH" || exit 99; )";
    return run_program({"/bin/bash", "-c", start + script, "bash", folder_.path().string(), DOVETAIL_CLI});
  }

  ProgramResult run(const std::string& arguments) const { return shell("spirv2dxil " + arguments); }

  std::string output_of(const std::string& arguments) const {
    const ProgramResult result = run(arguments);
    EXPECT_EQ(result.status, 0) << arguments << "\n" << result.error;
    return result.out;
  }

  void write(const std::string& name, std::string_view bytes) const { write_file(folder_.file(name), bytes); }
  std::string read(const std::string& name) const { return read_file(folder_.file(name)); }

  std::map<std::string, std::string> snapshot() const {
    std::map<std::string, std::string> files;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder_.path())) {
      if (!entry.is_symlink() && entry.is_regular_file())
        files[entry.path().filename().string()] = read_file(entry.path());
    }
    return files;
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace dovetail::test
