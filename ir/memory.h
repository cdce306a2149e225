// What a shader keeps outside values: resources and arrays.
#pragma once

#include <cstdint>

#include "ir/interface.h"
#include "ir/value.h"

namespace dovetail::ir {

// The values of these two are DXIL's.
enum class ResourceClass : uint8_t { Srv, Uav, Cbv, Sampler };
enum class ResourceKind : uint8_t {
  Texture1D = 1,
  Texture2D,
  Texture2DMS,
  Texture3D,
  TextureCube,
  Texture1DArray,
  Texture2DArray,
  Texture2DMSArray,
  TextureCubeArray,
  TypedBuffer,
  RawBuffer,
  ConstantBuffer = 13,
  Sampler,
  AccelerationStructure = 16,
};

enum class ResourceOrigin : uint8_t {
  Descriptor,  // At (set, binding).
  PushConstants,
  RuntimeData,    // Added by the linker.
  HeapTable,      // Added by the linker: the heap indices of the descriptors of `set`.
  ShaderRecord,   // What follows the handle in a ray-tracing shader's entry of the binding table.
  BufferAddress,  // Stands for all buffers that addresses reach. Always in the heap.
};

// What a storage image or texel buffer declares of its format. Each value allows all that those before it do.
enum class TexelFormat : uint8_t { OneWord, Other, Unknown };

// How a view differs from what its Vulkan descriptor suggests.
enum class SpecialView : uint8_t {
  None,
  CubeAsArray,
  Planes,       // Each element has a descriptor for each plane of its image.
  SamplerData,  // Added by the linker: a constant buffer that describes the binding's sampler. Never in the heap.
};

constexpr uint32_t kUnbounded = 0;

// One view of a binding. A combined image sampler has two, and so has a sampler used with and without comparison, or
// a binding declared with two image types. Buffers that alias on one binding share a view.
struct Resource {
  ResourceOrigin origin = ResourceOrigin::Descriptor;
  ResourceKind kind = ResourceKind::ConstantBuffer;
  // The translator makes all storage Uav; the linker turns it into Srv where it is `read_only` and the layout agrees.
  ResourceClass resource_class = ResourceClass::Cbv;
  ComponentType component_type = ComponentType::None;  // Of textures and typed buffers.
  uint8_t components = 0;
  TexelFormat format = TexelFormat::OneWord;
  bool storage = false;    // A storage buffer, image or texel buffer, which someone may write while we run.
  bool read_only = false;  // Storage that every declaration calls NonWritable.
  bool aliased = false;    // Storage that is declared to share its memory with another binding.
  bool coherent = false;
  bool rasterizer_ordered = false;
  bool comparison = false;  // Of a sampler.
  bool input_attachment = false;
  SpecialView view = SpecialView::None;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;  // Descriptors, or kUnbounded.
  uint32_t bytes = 0;  // Of a constant buffer: every constant row that is read lies inside.
  NameId name{};
  uint32_t word = 0;  // Of its declaration.

  // The rest is the linker's.
  bool in_heap = false;  // Not declared in DXIL: a handle's operand is a heap index.
  bool in_root = false;  // A root descriptor.
  bool needs_float_view = false;
  uint32_t space = 0;
  uint32_t base_register = 0;
};

enum class ArrayStorage : uint8_t {
  Local,    // Each function that names it has its own.
  Private,  // One for the invocation, which all functions see.
  Constant,
  Shared,    // One for the workgroup.
  Payload,   // One member of the task payload, as i32; the payload is the `needed` ones, in order.
  RayField,  // One field of a ray variable (rays.h).
};

// A flat array of scalars. The builder keeps constant indices in range.
struct Array {
  ArrayStorage storage = ArrayStorage::Local;
  Type type = Type::I32;
  bool needed = true;  // The linker's, for a payload or a ray field: stores to one that is not needed are dead.
  uint8_t access = 0;  // The linker's, for a ray field: who reads and writes it, or 0 to say nothing.
  uint32_t length = 0;
  uint32_t first_constant = 0;  // Where a Constant array's elements start in Shader::array_data.
  NameId name{};                // Of a payload member or a ray field.
};

}  // namespace dovetail::ir
