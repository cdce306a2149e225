// D3D12's limits on a shader as a whole. Each check stands for a rule of Microsoft's validator, and says in the
// source's terms what is wrong.
#include <bit>

#include "dxil_emit/d3d12_headers.h"
#include "dxil_emit/describe/description.h"
#include "ir/base/error.h"
#include "ir/limits.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::OutputPrimitive;
using ir::Stage;

// From the mesh shader specification; DirectX-Headers has only some of them, in newer versions.
constexpr uint32_t kMeshThreads = 128;
constexpr uint32_t kMeshOutputs = 256;
constexpr uint32_t kMeshOutputBytes = 32 << 10;
constexpr uint32_t kMeshOutputAndPayloadBytes = 47 << 10;
constexpr uint32_t kPayloadBytes = 16 << 10;
constexpr uint32_t kLeastWaveSize = 4, kMostWaveSize = 128;

void check_most(uint64_t count, uint32_t most, const char* what, uint32_t word = 0) {
  if (count <= most) return;
  fail(ErrorKind::Unsupported, word, "%s is %llu, but D3D12 allows at most %u", what,
       static_cast<unsigned long long>(count), most);
}

void check_count(uint32_t count, uint32_t most, const char* what) {
  if (count == 0) fail(ErrorKind::Invalid, 0, "%s is missing or 0", what);
  check_most(count, most, what);
}

void check_workgroup(const ShaderDescription& description) {
  const Stage stage = description.shader.stage;
  const auto [x, y, z] = description.shader.modes.workgroup_size;
  const bool compute = stage == Stage::Compute;
  check_count(x, compute ? D3D12_CS_THREAD_GROUP_MAX_X : kMeshThreads, "the workgroup's width");
  check_count(y, compute ? D3D12_CS_THREAD_GROUP_MAX_Y : kMeshThreads, "the workgroup's height");
  check_count(z, compute ? D3D12_CS_THREAD_GROUP_MAX_Z : kMeshThreads, "the workgroup's depth");
  check_most(uint64_t{x} * y * z, compute ? D3D12_CS_THREAD_GROUP_MAX_THREADS_PER_GROUP : kMeshThreads,
             "the number of invocations in a workgroup");
  check_most(description.payload_bytes, kPayloadBytes, "the task payload's size in bytes");
  // The mesh shader specification, DispatchMesh: the payload counts as workgroup memory in both stages.
  check_most(description.shared_bytes + (stage == Stage::Mesh ? description.payload_bytes : 0),
             stage == Stage::Mesh ? ir::limits::kMeshWorkgroupBytes : ir::limits::kWorkgroupBytes,
             description.payload_bytes != 0 ? "the size of workgroup memory and the task payload in bytes"
                                            : "the size of workgroup memory in bytes");
}

void check_wave_size(const ir::Shader& shader) {
  const uint32_t size = shader.modes.wave_size;
  if (size == 0) return;
  if (shader.stage != Stage::Compute) {
    fail(ErrorKind::Unsupported, 0, "D3D12 can require a subgroup size only of a compute shader");
  }
  if (!std::has_single_bit(size) || size < kLeastWaveSize || size > kMostWaveSize) {
    fail(ErrorKind::Unsupported, 0, "the required subgroup size is %u, but D3D12 allows powers of two from %u to %u",
         size, kLeastWaveSize, kMostWaveSize);
  }
}

void check_tessellation(const ShaderDescription& description) {
  const ir::Modes& modes = description.shader.modes;
  if (modes.domain == ir::TessDomain::None) fail(ErrorKind::Invalid, 0, "no stage gives the tessellation domain");
  check_count(modes.input_vertices, D3D12_IA_PATCH_MAX_CONTROL_POINT_COUNT, "the input patch's size");
  if (description.shader.stage == Stage::TessEval) return;
  if (modes.spacing == ir::TessSpacing::None) fail(ErrorKind::Invalid, 0, "no stage gives the tessellation spacing");
  check_count(modes.output_vertices, D3D12_IA_PATCH_MAX_CONTROL_POINT_COUNT, "the output patch's size");
  check_most(uint64_t{modes.output_vertices} * description.outputs.scalars(),
             D3D12_HS_OUTPUT_CONTROL_POINTS_MAX_TOTAL_SCALARS, "the number of scalars in the output patch");
}

void check_geometry(const ShaderDescription& description) {
  const ir::Modes& modes = description.shader.modes;
  const OutputPrimitive output = modes.output_primitive;
  if (modes.input_primitive == ir::InputPrimitive::None) fail(ErrorKind::Invalid, 0, "the input primitive is missing");
  if (output != OutputPrimitive::Points && output != OutputPrimitive::LineStrip &&
      output != OutputPrimitive::TriangleStrip) {
    fail(ErrorKind::Invalid, 0, "a geometry shader's output must be points, a line strip or a triangle strip");
  }
  if (description.stream_mask > 1 && output != OutputPrimitive::Points) {
    fail(ErrorKind::Unsupported, 0, "D3D12 allows streams other than 0 only for points");
  }
  check_count(modes.invocations, D3D12_GS_MAX_INSTANCE_COUNT, "the number of geometry invocations");
  check_most(modes.output_vertices, D3D12_GS_MAX_OUTPUT_VERTEX_COUNT_ACROSS_INSTANCES, "the number of output vertices");
  check_most(uint64_t{modes.output_vertices} * description.outputs.scalars(),
             D3D12_REQ_GS_INVOCATION_32BIT_OUTPUT_COMPONENT_LIMIT, "the number of scalars in all output vertices");
}

void check_mesh(const ShaderDescription& description) {
  const ir::Modes& modes = description.shader.modes;
  if (modes.output_primitive != OutputPrimitive::Lines && modes.output_primitive != OutputPrimitive::Triangles) {
    fail(ErrorKind::Unsupported, 0, "a mesh shader's output must be lines or triangles in D3D12");
  }
  check_most(modes.output_vertices, kMeshOutputs, "the number of output vertices");
  check_most(modes.output_primitives, kMeshOutputs, "the number of output primitives");
  check_most(description.outputs.rows() + description.patch.rows(), D3D12_PS_INPUT_REGISTER_COUNT,
             "the number of output registers");
  const auto padded = [](uint32_t count) { return uint64_t{(count + 31) & ~31U}; };
  const uint64_t bytes = 4 * (padded(modes.output_vertices) * description.outputs.scalars() +
                              padded(modes.output_primitives) * description.patch.scalars());
  check_most(bytes, kMeshOutputBytes, "the size of the mesh's outputs in bytes");
  check_most(bytes + description.payload_bytes, kMeshOutputAndPayloadBytes,
             "the size of the mesh's outputs and payload in bytes");
}

// The view index reaches a fragment shader in the last column of a flat register.
void check_room_for_view_index(const Signature& inputs) {
  uint32_t taken = 0;
  for (const ir::SignatureElement& element : inputs.elements) {
    if (element.row >= D3D12_PS_INPUT_REGISTER_COUNT) continue;
    if (element.interpolation != ir::Interpolation::Constant || element.column + element.columns == 4) {
      taken |= 1U << element.row;
    }
  }
  if (taken == ~0U) fail(ErrorKind::Unsupported, 0, "the inputs leave no register for the view index");
}

void check_system_values_written(const Signature& signature) {
  for (size_t index = 0; index < signature.elements.size(); ++index) {
    const ir::SignatureElement& element = signature.elements[index];
    if (element.semantic == ir::Semantic::User || element.semantic == ir::Semantic::Target) continue;
    if (signature.used[index] + 1 != 1 << element.columns) {
      fail(ErrorKind::Unsupported, 0, "D3D12 needs every component of %s to be written", signature.name(index).data());
    }
  }
}

void check_resource(const ir::Shader& shader, const ir::Resource& resource) {
  if (resource.resource_class == ir::ResourceClass::Cbv) {
    check_most(resource.bytes, D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT * 16, "a uniform buffer's size in bytes",
               resource.word);
  }
  if (resource.resource_class != ir::ResourceClass::Uav) return;
  if (is_cube(resource.kind)) fail(ErrorKind::Unsupported, resource.word, "D3D12 has no cube storage images");
  if (resource.rasterizer_ordered && shader.stage != Stage::Fragment) {
    fail(ErrorKind::Invalid, resource.word, "only a fragment shader can use an interlock");
  }
}

}  // namespace

void check_limits(const ShaderDescription& description) {
  const ir::Shader& shader = description.shader;
  if (has_workgroups(shader.stage)) check_workgroup(description);
  check_wave_size(shader);
  if (shader.stage == Stage::TessControl || shader.stage == Stage::TessEval) check_tessellation(description);
  if (shader.stage == Stage::Geometry) check_geometry(description);
  if (shader.stage == Stage::Mesh) check_mesh(description);
  if (shader.stage == Stage::Fragment && description.flags.has(Flag::ViewId)) {
    check_room_for_view_index(description.inputs);
  }
  check_system_values_written(shader.stage == Stage::TessControl ? description.patch : description.outputs);
  for (const ir::ResourceId id : shader.resources.ids()) {
    if (description.module.resources.uses[id].is_live) check_resource(shader, shader.resources[id]);
  }
}

void check_quad_layout(const ir::Modes& modes, uint32_t word) {
  const auto [x, y, z] = modes.workgroup_size;
  if (y == 1 && z == 1 ? x % 4 == 0 : x % 2 == 0 && y % 2 == 0) return;
  fail(ErrorKind::Unsupported, word,
       "derivatives need a workgroup that is a row of a multiple of 4, or even in width and height, not %ux%ux%u", x, y,
       z);
}

}  // namespace dovetail::dxil
