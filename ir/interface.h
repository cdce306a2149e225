// A shader's inputs and outputs: ports, as Vulkan declares them, and signatures, as the linker lays them out.
#pragma once

#include <cstdint>

#include "ir/value.h"

namespace dovetail::ir {

// An offset into Shader::names. 0 is the empty name.
enum class NameId : uint32_t {};

// With Vulkan's meaning. A port's `component` picks the element of a vector or array.
enum class BuiltIn : uint8_t {
  None,
  // Passed between stages, or to fixed function.
  Position,
  PointSize,
  ClipDistance,
  CullDistance,
  Layer,
  ViewportIndex,
  PrimitiveId,
  ShadingRate,
  TessLevelOuter,
  TessLevelInner,
  LayerAndViewport,  // The linker's: copies of those two, as plain data for a fragment shader that is not known.
  PrimitiveIndex,    // A mesh primitive's vertex number `component`.
  CullPrimitive,
  FragDepth,
  FragStencilRef,
  SampleMask,
  // Inputs only.
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  ViewIndex,
  InvocationId,
  PatchVertices,
  TessCoord,
  FragCoord,
  PointCoord,
  FrontFacing,
  SampleId,
  SamplePosition,
  FullyCovered,
  BaryCoord,
  BaryCoordNoPerspective,
  AttachmentLayer,  // The slice that an input attachment is read from: the view index under multiview, else the layer.
  NumWorkgroups,
  WorkgroupId,
  LocalInvocationId,
  GlobalInvocationId,
  LocalInvocationIndex,
  SubgroupId,
  NumSubgroups,
};

constexpr bool is_barycentric(BuiltIn built_in) {
  return built_in == BuiltIn::BaryCoord || built_in == BuiltIn::BaryCoordNoPerspective;
}

// The values are DXIL's.
enum class Interpolation : uint8_t {
  Undefined,
  Constant,
  Linear,
  LinearCentroid,
  NoPerspective,
  NoPerspectiveCentroid,
  LinearSample,
  NoPerspectiveSample,
};

enum class Rate : uint8_t { Vertex, Patch, Primitive };

// The values are DXIL's.
enum class ComponentType : uint8_t {
  None = 0,
  Bool = 1,
  I32 = 4,
  U32 = 5,
  I64 = 6,
  U64 = 7,
  F32 = 9,
  SNorm = 13,
  UNorm = 14,
};

constexpr uint8_t kNotCaptured = 0xff;
constexpr uint8_t kNoElement = 0xff;

// One 32-bit scalar of the interface. The translator widens 8- and 16-bit scalars, splits 64-bit ones into two i32
// ports, and turns dynamic indexing into selects, so each port can be pruned and placed on its own.
struct Port {
  BuiltIn built_in = BuiltIn::None;
  Type type = Type::F32;  // F32 or I32; Bool for FrontFacing, FullyCovered and CullPrimitive.
  uint8_t location = 0;
  uint8_t component = 0;
  Rate rate = Rate::Vertex;
  Interpolation interpolation = Interpolation::Linear;  // From the decorations; Constant for i32 and per-vertex ports.
  uint8_t declared_bits = 32;
  bool declared_float = true;
  bool is_signed = false;
  bool arrayed = false;  // Accesses name a vertex or primitive. In a fragment shader, that is PerVertexKHR.
  bool invariant = false;
  uint8_t stream = 0;
  uint8_t blend_index = 0;  // 1 for the second source of dual-source blending.
  uint8_t capture_buffer = kNotCaptured;
  uint16_t capture_offset = 0;
  NameId name{};
  uint32_t word = 0;  // Of its declaration.

  // The rest is the linker's. Stores to an output that is not `needed` are dead.
  bool needed = true;
  uint8_t element =
      kNoElement;      // In the patch signature unless `rate` is Vertex; otherwise in the input or output one.
  uint8_t row = 0;     // Within the element.
  uint8_t column = 0;  // Within the element.
};

// The values are DXIL's SemanticKind. A User element is called TEXCOORD.
enum class Semantic : uint8_t {
  User = 0,
  VertexId = 1,
  InstanceId = 2,
  Position = 3,
  RenderTargetArrayIndex = 4,
  ViewportArrayIndex = 5,
  ClipDistance = 6,
  CullDistance = 7,
  PrimitiveId = 10,
  SampleIndex = 12,
  IsFrontFace = 13,
  Coverage = 14,
  Target = 16,
  Depth = 17,
  DepthLessEqual = 18,
  DepthGreaterEqual = 19,
  StencilRef = 20,
  TessFactor = 25,
  InsideTessFactor = 26,
  Barycentrics = 28,
  ShadingRate = 29,
  CullPrimitive = 30,
};

constexpr uint8_t kUnallocated = 0xff;

// A rectangle of a signature. Only tessellation factors have more than one row. The emitter works out usage masks.
struct SignatureElement {
  Semantic semantic = Semantic::User;
  uint16_t semantic_index = 0;
  ComponentType type = ComponentType::F32;
  Interpolation interpolation = Interpolation::Undefined;
  uint8_t row = kUnallocated;
  uint8_t column = 0;
  uint8_t rows = 1;
  uint8_t columns = 1;
  uint8_t stream = 0;
};

}  // namespace dovetail::ir
