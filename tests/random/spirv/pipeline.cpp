#include "tests/random/spirv/pipeline.h"

#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test {
namespace generator {
namespace {

Features choose_features(Choices& choices, Runner runner) {
  Features features{.runner = runner};
  if (choices.one_in(3)) features.integers.push_back(Kind::U8);
  if (choices.one_in(3)) features.integers.push_back(Kind::U64);
  if (choices.one_in(4)) features.floats.push_back(Kind::F64);
  if (runner != Runner::Vkd3d && choices.one_in(3)) features.integers.push_back(Kind::U16);
  if (runner != Runner::Vkd3d && choices.one_in(4)) features.floats.push_back(Kind::F16);
  features.wild = choices.one_in(3);
  // A real driver has rewrites of its own.
  features.precise = choices.one_in(5) || (features.wild && runner != Runner::Interpreter);
  features.pointers = choices.one_in(3);
  features.subgroups = choices.one_in(2);
  features.descriptors = choices.one_in(2);
  features.demotes = choices.one_in(2);
  features.kills = choices.one_in(3);
  features.signals = choices.one_in(2);
  return features;
}

// The first carries the hash.
std::vector<Varying> choose_varyings(Choices& choices, const Features& features, bool has_mesh) {
  using enum Varying::Mode;
  std::vector<Varying> varyings = {{Kind::U32, Flat, 1}};
  for (uint32_t count = choices.below(5); count != 0; --count) {
    Varying varying{Kind::F32, choices.pick({Smooth, Smooth, NoPerspective, Flat, has_mesh ? PerPrimitive : Flat}),
                    choices.pick({1U, 1U, 2U, 4U})};
    if (varying.mode == Flat || varying.mode == PerPrimitive) {
      varying.kind = choices.pick(choices.one_in(2) ? features.floats : features.integers);
      if (features.wild && choices.one_in(3)) varying.kind = Kind::Wild;
      // Vulkan has no 8-bit varyings, and lavapipe crashes on 16-bit ones.
      if (bits_in(varying.kind) < (features.runner == Runner::Interpreter ? 16U : 32U)) varying.kind = Kind::U32;
    }
    varyings.push_back(varying);
  }
  return varyings;
}

}  // namespace
}  // namespace generator

SpirvPipeline random_spirv_pipeline(Choices& choices, Runner runner) {
  using enum ir::Stage;
  generator::Features features = generator::choose_features(choices, runner);
  SpirvPipeline pipeline;
  std::vector<generator::Varying> varyings;
  const uint32_t shape = choices.below(runner == Runner::Vkd3d ? 8 : 10);
  const bool has_task = shape == 9;
  const auto write = [&](ir::Stage stage, bool owns_storage) {
    generator::ShaderWriter(choices, features, stage, owns_storage).write(varyings, has_task, pipeline);
    if (features.wild && !features.precise && !features.invariant) pipeline.survives_fast_math = false;
  };
  if (shape < 4) {
    write(Compute, true);
    return pipeline;
  }
  const bool has_mesh = shape >= 8;
  varyings = generator::choose_varyings(choices, features, has_mesh);
  if (has_task) write(Task, false);
  const bool mesh_owns_storage = has_mesh && !has_task && choices.one_in(3);
  features.invariant = !has_mesh && features.wild && !features.precise && choices.one_in(3);
  write(has_mesh ? Mesh : Vertex, mesh_owns_storage);
  if (std::exchange(features.invariant, false)) features.precise = true;
  write(Fragment, !mesh_owns_storage && !choices.one_in(4));
  return pipeline;
}

}  // namespace dovetail::test
