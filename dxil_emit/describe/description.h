// What a container says about its module and its shaders besides the code. Lowering gathers it from the instructions
// that it really emits, because the validator recomputes most of it and demands equality.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "dxil_emit/emit.h"
#include "dxil_emit/llvm/body.h"
#include "dxil_emit/llvm/buffer.h"
#include "ir/analysis/liveness.h"
#include "ir/shader.h"

namespace dovetail::dxil {

constexpr uint32_t kStreams = 4;

// Bit numbers in the module's shader flags (DXC's DxilShaderFlags.h).
enum class Flag : uint8_t {
  Doubles = 2,
  EarlyDepthStencil = 3,
  RawBuffers = 4,
  LowPrecision = 5,
  DoubleExtensions = 6,
  LayerBeforeGeometry = 9,
  InnerCoverage = 10,
  StencilRef = 11,
  TiledResources = 12,
  TypedUavLoads = 13,
  ManyUavs = 15,
  UavsAtEveryStage = 16,
  RasterizerOrdered = 18,
  WaveOps = 19,
  Int64 = 20,
  ViewId = 21,
  Barycentrics = 22,
  NativeLowPrecision = 23,
  ShadingRate = 24,
  RayQueries = 25,
  Atomic64OnTyped = 27,
  Atomic64OnShared = 28,
  MeshDerivatives = 29,
  ResourceHeap = 30,
  SamplerHeap = 31,
  Atomic64OnHeap = 32,
  AdvancedTextureOps = 34,
  WritableMultisampled = 35,
  CompareGradientOrBias = 37,
  CommandInfo = 38,
  // Not DXIL's: facts whose flag depends on the validator's version. `settle_flags` clears them.
  LodClamp = 56,
  AnyUav,
  AnyUavLoad,
  MultisampledUavHandle,
};

class Flags {
 public:
  void set(Flag flag, bool wanted = true) { bits_ |= wanted ? bit(flag) : 0; }
  void add(const Flags& others) { bits_ |= others.bits_; }
  bool has(Flag flag) const { return (bits_ & bit(flag)) != 0; }
  bool take(Flag flag) { return (std::exchange(bits_, bits_ & ~bit(flag)) & bit(flag)) != 0; }
  uint64_t bits() const { return bits_; }

 private:
  static constexpr uint64_t bit(Flag flag) { return uint64_t{1} << static_cast<uint32_t>(flag); }

  uint64_t bits_ = 0;
};

struct Signature {
  static constexpr uint32_t kNameSlots = 36;

  Signature(ir::Arena& arena, std::span<const ir::SignatureElement> laid_out, bool read)
      : elements(laid_out), used(arena.make_span<uint8_t>(laid_out.size())), is_input(read) {}

  bool has(ir::Semantic semantic) const;
  // One past the highest register.
  uint32_t rows(uint32_t stream = 0) const;
  uint32_t scalars() const;
  // An element's name is one of kNameSlots.
  uint32_t name_slot(size_t id) const;
  std::string_view name(size_t id) const;

  std::span<const ir::SignatureElement> elements;
  std::span<uint8_t> used;  // For each element, the columns that are read or written, counted from its first.
  bool is_input;
};

using LiveResources = ir::Table<ir::ResourceId, uint8_t>;

struct ResourceUse {
  uint32_t range = 0;  // Its number within its class, if it is declared.
  bool is_live = false;
  bool has_atomic64 = false;
  // In a DXIL library, the global that stands for it, and that global as metadata names it.
  Ref variable = Ref::None;
  Ref symbol = Ref::None;
  TypeId element = 0;  // What is loaded from it.
  std::string_view name;
};

// The resources of a module. Its shaders are all linked from one stage, so they number them alike.
struct ResourceTable {
  ResourceTable(const ir::Shader& shader, const LiveResources& live);

  std::span<const ir::ResourceId> declared(ir::ResourceClass resource_class) const;

  const ir::Table<ir::ResourceId, ir::Resource>& all;
  ir::Table<ir::ResourceId, ResourceUse> uses;
  Buffer<ir::ResourceId> declarations;  // The live resources outside the heaps, class by class.
  std::array<uint32_t, 5> class_starts{};
};

// What all the shaders of a module share.
struct ModuleDescription {
  // `live_resources` has an entry for each resource of `shader`: whether any of the module's shaders uses it.
  ModuleDescription(const ir::Shader& shader, const LiveResources& live_resources, const Target& allowed)
      : target(allowed), resources(shader, live_resources) {}

  // Raises the shader model, or fails if the target does not allow that.
  void need_model(uint32_t minor, const char* feature, uint32_t word) {
    if (minor > model) raise_model(minor, feature, word);
  }
  void need_validator(uint32_t minor, const char* feature, uint32_t word);

  Target target;
  uint32_t model = 0;
  uint32_t validator = 0;  // The least that will do, until `settle_flags`.
  ResourceTable resources;

 private:
  void raise_model(uint32_t minor, const char* feature, uint32_t word);
};

// One entry point, with the functions that it calls.
struct ShaderDescription {
  ShaderDescription(ModuleDescription& outer, const ir::Shader& source, const ir::Liveness& live);

  void need_model(uint32_t minor, const char* feature, uint32_t word) { module.need_model(minor, feature, word); }
  // Of a ray-tracing shader: the variables that it takes a pointer to, and the size of one, or 0.
  std::span<const ir::RayVariableId> parameters() const;
  uint32_t parameter_bytes(size_t position) const;

  ModuleDescription& module;
  const ir::Shader& shader;
  const ir::Liveness& liveness;
  std::string_view symbol = "main";  // Of the entry point.
  std::string_view export_name;      // In a library, the symbol before it is mangled.
  std::array<ir::RayVariableId, 2> incoming;
  Ref entry = Ref::None;
  Ref patch_function = Ref::None;
  Flags flags;
  Flags unlisted;  // What the device must have, whether or not the validator lets the container say so.
  Signature inputs;
  Signature outputs;
  Signature patch;
  uint32_t stream_mask = 0;
  uint64_t shared_bytes = 0;
  uint64_t payload_bytes = 0;
  Buffer<uint32_t> view_state;   // As in dx.viewIdState; empty if the module has none.
  Buffer<uint32_t> view_tables;  // The same sets, in PSV0's order.
};

// DXIL's numbers for a stage's modes.
uint32_t tessellator_output(const ir::Modes& modes);
uint32_t mesh_topology(const ir::Modes& modes);
uint32_t input_vertex_count(const ir::Shader& shader);

// A resource's shape.
constexpr bool is_typed(ir::ResourceKind kind) { return kind <= ir::ResourceKind::TypedBuffer; }
constexpr bool is_multisampled(ir::ResourceKind kind) {
  return kind == ir::ResourceKind::Texture2DMS || kind == ir::ResourceKind::Texture2DMSArray;
}
constexpr bool is_cube(ir::ResourceKind kind) {
  return kind == ir::ResourceKind::TextureCube || kind == ir::ResourceKind::TextureCubeArray;
}
constexpr bool has_64_bit_texels(const ir::Resource& resource) {
  return resource.component_type == ir::ComponentType::I64 || resource.component_type == ir::ComponentType::U64;
}
uint32_t last_register(const ir::Resource& resource);
uint32_t constant_bytes(const ir::Resource& resource);
uint32_t component_count(const ir::Resource& resource);
// DXC declares 64-bit texels as U32, and only the type of the resource tells them apart.
ir::ComponentType declared_component_type(const ir::Resource& resource);
// `is_numbered` gives each shape a name of its own.
TypeId resource_struct(TypeTable& types, const ir::Resource& resource, bool is_numbered);
// Its name is the same in every library of a pipeline.
TypeId ray_struct(TypeTable& types, const ir::Shader& shader, const ir::RayVariable& variable);

// Before lowering: raises the model for what the shader declares.
void require_declared_features(ShaderDescription& description);
// After it: picks the validator's version and completes the flags as that version would.
void settle_flags(ShaderDescription& description);
uint64_t feature_bits(const Flags& flags);
// Fails if the shader is more than D3D12 allows.
void check_limits(const ShaderDescription& description);
void check_quad_layout(const ir::Modes& modes, uint32_t word);

}  // namespace dovetail::dxil
