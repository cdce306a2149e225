#include "translator/memory/resources.h"

#include <algorithm>
#include <tuple>

namespace dovetail::translator {
namespace {

using ir::ComponentType;
using ir::ResourceClass;
using ir::ResourceKind;

constexpr uint32_t kMaxConstantBufferBytes = 65536;
constexpr uint32_t kHeapIndexMask = (1U << 20) - 1;  // The bits of an address above these are a tag.

ResourceKind kind_of(Context& c, const ImageType& image) {
  const bool is_2d = image.dimension == spv::Dim::Dim2D || image.dimension == spv::Dim::SubpassData;
  if (is_2d) {
    const bool arrayed = image.arrayed || image.dimension == spv::Dim::SubpassData;
    if (image.multisampled) return arrayed ? ResourceKind::Texture2DMSArray : ResourceKind::Texture2DMS;
    return arrayed ? ResourceKind::Texture2DArray : ResourceKind::Texture2D;
  }
  if (!image.multisampled) {
    switch (image.dimension) {
      case spv::Dim::Dim1D: return image.arrayed ? ResourceKind::Texture1DArray : ResourceKind::Texture1D;
      case spv::Dim::Dim3D: return ResourceKind::Texture3D;
      case spv::Dim::Buffer: return ResourceKind::TypedBuffer;
      case spv::Dim::Cube:
        if (image.storage) return ResourceKind::Texture2DArray;  // D3D12 has no cube UAVs.
        return image.arrayed ? ResourceKind::TextureCubeArray : ResourceKind::TextureCube;
      default: break;
    }
  }
  fail(Unsupported, c.word(), "Vulkan has no image of this dimension");
}

uint8_t components_of(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  // clang-format off
  switch (format) {
    case R32f: case R16f: case R16: case R8: case R16Snorm: case R8Snorm: case R32i: case R16i: case R8i: case R32ui:
    case R16ui: case R8ui: case R64ui: case R64i:
      return 1;
    case Rg32f: case Rg16f: case Rg16: case Rg8: case Rg16Snorm: case Rg8Snorm: case Rg32i: case Rg16i: case Rg8i:
    case Rg32ui: case Rg16ui: case Rg8ui:
      return 2;
    case R11fG11fB10f: return 3;
    default: return 4;
  }
  // clang-format on
}

ir::TexelFormat texel_format_of(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  if (format == Unknown) return ir::TexelFormat::Unknown;
  return format == R32f || format == R32i || format == R32ui ? ir::TexelFormat::OneWord : ir::TexelFormat::Other;
}

ComponentType component_type_of(const Type& image) {
  using enum spv::ImageFormat;
  const Type& number = *image.element;
  if (number.kind == TypeKind::Int) {
    if (number.bits == 64) return number.is_signed ? ComponentType::I64 : ComponentType::U64;
    return number.is_signed ? ComponentType::I32 : ComponentType::U32;
  }
  const spv::ImageFormat format = image.image.storage ? image.image.format : Unknown;
  if (format == Rgba8 || (format >= Rgba16 && format <= R8)) return ComponentType::UNorm;
  return format == Rgba8Snorm || (format >= Rgba16Snorm && format <= R8Snorm) ? ComponentType::SNorm
                                                                              : ComponentType::F32;
}

void describe_image(Context& c, const Type& type, ir::Resource& resource) {
  const bool is_64_bit = type.element->bits == 64;
  if (type.element->bits != 32 && !(is_64_bit && type.element->kind == TypeKind::Int && type.image.storage)) {
    fail(Unsupported, c.word(), "an image of %u-bit numbers is not supported", type.element->bits);
  }
  resource.kind = kind_of(c, type.image);
  resource.storage = type.image.storage;
  resource.resource_class = resource.storage ? ResourceClass::Uav : ResourceClass::Srv;
  resource.component_type = component_type_of(type);
  resource.components = is_64_bit ? 1 : resource.storage ? components_of(type.image.format) : 4;
  if (resource.storage) resource.format = texel_format_of(type.image.format);
  if (resource.storage && type.image.dimension == spv::Dim::Cube) resource.view = ir::SpecialView::CubeAsArray;
  resource.input_attachment = type.image.dimension == spv::Dim::SubpassData;
}

void describe_view(Context& c, const Variable& variable, const Type& type, View view, ir::Resource& resource) {
  if (variable.home == Home::UniformBuffer) {
    resource.bytes = (std::clamp(type.bytes, 1U, kMaxConstantBufferBytes) + 15) & ~15U;
  } else if (variable.home == Home::StorageBuffer) {
    resource.kind = ResourceKind::RawBuffer;
    resource.resource_class = ResourceClass::Uav;
    resource.storage = true;
  } else if (view != View::Resource) {
    resource.kind = ResourceKind::Sampler;
    resource.resource_class = ResourceClass::Sampler;
    resource.comparison = view == View::ComparisonSampler;
  } else if (type.kind == TypeKind::AccelerationStructure) {
    resource.kind = ResourceKind::AccelerationStructure;
    resource.resource_class = ResourceClass::Srv;
  } else {
    describe_image(c, type.kind == TypeKind::SampledImage ? *type.element : type, resource);
  }
}

uint32_t descriptor_count(Context& c, const Variable& variable) {
  constexpr uint32_t kMostDescriptors = 1U << 24;
  uint64_t count = 1;
  const Type* type = variable.type;
  for (uint32_t level = 0; level < variable.outer_levels; ++level, type = type->element) {
    count *= type->length;
    if (count > kMostDescriptors)
      fail(OverLimit, c.word(), "an array is over the limit of %u descriptors", kMostDescriptors);
  }
  return static_cast<uint32_t>(count);
}

ResourceId add_resource(Context& c, const ir::Resource& resource) {
  const auto identity = [](const ir::Resource& r) {
    return std::tuple(r.binding, r.set, r.origin, r.kind, r.resource_class, r.component_type, r.components,
                      r.comparison, r.origin == ir::ResourceOrigin::BufferAddress && r.coherent);
  };
  auto& resources = c.shader.resources;
  c.spend(size32(resources) / 16);
  const auto same = std::ranges::find(resources, identity(resource), identity);
  if (same != resources.end()) {
    same->read_only &= resource.read_only;
    same->aliased |= resource.aliased;
    same->coherent |= resource.coherent;
    same->format = std::max(same->format, resource.format);
    same->bytes = std::max(same->bytes, resource.bytes);
    const bool is_unbounded = same->count == ir::kUnbounded || resource.count == ir::kUnbounded;
    same->count = is_unbounded ? ir::kUnbounded : std::max(same->count, resource.count);
    return ResourceId(static_cast<uint32_t>(same - resources.begin()));
  }
  if (resources.size() == ir::limits::kResources) {
    fail(OverLimit, c.word(), "the shader uses more than the limit of %u resources", ir::limits::kResources);
  }
  if (resources.empty()) resources.reserve(8);
  return resources.add(resource);
}

ResourceHandle make_handle(Context& c, ResourceId index, Value element, Usage usage) {
  ir::Resource& resource = c.shader.resources[index];
  if (resource.storage) {
    resource.read_only &= !usage.writes;
    resource.coherent |= usage.is_coherent;
    resource.rasterizer_ordered |= c.in_critical_section && !resource.read_only;
  }
  if (!element || (resource.count == 1 && !resource.in_heap)) element = c.b().i32(0);
  // A wave of a ray-tracing shader may hold any invocations, with different records.
  const bool is_mixed = has_any(c.shader.stage, ir::kRegroupsLanes) && element.is_instruction();
  const uint8_t flags = is_mixed || c.is_non_uniform(element) ? ir::kNonUniform : 0;
  return {c.b().emit(Op::Handle, ir::Type::Void, {element}, index, flags), index};
}

ResourceHandle variable_handle(Context& c, Variable& variable, View view, Value element, Usage usage) {
  ResourceId& resource = variable.resources[static_cast<size_t>(view)];
  if (!resource) resource = add_resource(c, describe_resource(c, variable, view));
  return make_handle(c, resource, element, usage);
}

[[noreturn]] void refuse_ordered_address(Context& c) {
  fail(Unsupported, c.word(), "fragment shader interlock cannot order writes through a buffer address");
}

}  // namespace

const Type& descriptor_type(const Variable& variable) {
  const Type* type = variable.type;
  for (uint32_t level = 0; level < variable.outer_levels; ++level) type = type->element;
  return *type;
}

ir::Resource describe_resource(Context& c, const Variable& variable, View view) {
  const Module& module = *variable.module;
  const Id id = variable.use->id;
  const Type& type = descriptor_type(variable);
  const auto has = [&](spv::Decoration kind) { return module.find_decoration(id, kind) != nullptr; };
  ir::Resource resource;
  describe_view(c, variable, type, view, resource);
  resource.read_only = resource.storage && (type.is_read_only || has(spv::Decoration::NonWritable));
  resource.aliased = resource.storage && has(spv::Decoration::Aliased);
  resource.coherent =
      resource.storage && (type.access_flags != 0 || has(spv::Decoration::Coherent) || has(spv::Decoration::Volatile));
  resource.count = descriptor_count(c, variable);
  resource.word = variable.use->word;
  resource.name = c.shader.add_name(module.name(module.name(id).empty() ? type.id : id));
  if (variable.use->storage == spv::StorageClass::PushConstant) {
    resource.origin = ir::ResourceOrigin::PushConstants;
  } else if (variable.use->storage == spv::StorageClass::ShaderRecordBufferKHR) {
    resource.origin = ir::ResourceOrigin::ShaderRecord;
  } else {
    // Old compilers leave out a set or binding of 0.
    resource.set = module.decoration_value(id, spv::Decoration::DescriptorSet).value_or(0);
    resource.binding = module.decoration_value(id, spv::Decoration::Binding).value_or(0);
  }
  return resource;
}

ResourceHandle buffer_handle(Context& c, const Pointer& pointer, Usage usage) {
  if (pointer.variable->home != Home::Address) {
    return variable_handle(c, *pointer.variable, View::Resource, pointer.element, usage);
  }
  return address_handle(c, ResourceKind::RawBuffer, pointer.element, usage);
}

ResourceHandle address_handle(Context& c, ResourceKind kind, Value high_word, Usage usage) {
  const bool is_buffer = kind == ResourceKind::RawBuffer;
  if (c.in_critical_section && usage.writes) refuse_ordered_address(c);
  const ResourceId resource = add_resource(c, {.origin = ir::ResourceOrigin::BufferAddress,
                                               .kind = kind,
                                               .resource_class = is_buffer ? ResourceClass::Uav : ResourceClass::Srv,
                                               .storage = is_buffer,
                                               .coherent = usage.is_coherent,
                                               .count = ir::kUnbounded,
                                               .word = c.word(),
                                               .in_heap = true});
  // Any invocation may hold any address.
  const Value index = c.b().with(Op::And, high_word, kHeapIndexMask);
  const uint8_t flags = index.is_constant() ? 0 : ir::kNonUniform;
  return {c.b().emit(Op::Handle, ir::Type::Void, {index}, resource, flags), resource};
}

void order_earlier_accesses(Context& c) {
  c.spend(size32(c.shader.resources));
  for (ir::Resource& resource : c.shader.resources) {
    if (!resource.storage || resource.read_only) continue;
    if (resource.origin == ir::ResourceOrigin::BufferAddress) refuse_ordered_address(c);
    resource.rasterizer_ordered = true;
  }
}

Descriptor find_descriptor(Context& c, const Value* scalars) {
  if (!scalars[0].is_constant()) {
    fail(Unsupported, c.word(), "a choice between image or sampler variables at run time is not supported");
  }
  const uint64_t place = c.b().bits(scalars[0]) - 1;
  if (place >= c.globals.size() || c.globals[place]->home != Home::Descriptor) {
    fail(Invalid, c.word(), "an image or sampler does not come from a descriptor");
  }
  return {c.globals[place], &descriptor_type(*c.globals[place]), scalars[1]};
}

ResourceHandle descriptor_handle(Context& c, const Descriptor& descriptor, View view, Usage usage) {
  const TypeKind kind = descriptor.type->kind;
  if (kind != TypeKind::SampledImage && (kind == TypeKind::Sampler) == (view == View::Resource)) {
    fail(Invalid, c.word(), "a sampler is used as an image, or an image as a sampler");
  }
  return variable_handle(c, *descriptor.variable, view, descriptor.element, usage);
}

}  // namespace dovetail::translator
