#include "dxil_emit/lower/textures.h"

#include <algorithm>
#include <bit>

#include "dxil_emit/lower/handles.h"
#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ErrorKind;
using ir::fail;
using ir::ResourceClass;

struct Shape {
  uint8_t coordinates;
  uint8_t axes;        // The coordinates without the layer.
  uint8_t dimensions;  // The results of getDimensions that mean something, as a mask.
};

constexpr Shape shape_of(ir::ResourceKind kind) {
  switch (kind) {
    case kinds::Texture1D: return {1, 1, 0b1001};
    case kinds::Texture1DArray: return {2, 1, 0b1011};
    case kinds::Texture2D:
    case kinds::Texture2DMS: return {2, 2, 0b1011};
    case kinds::Texture2DArray:
    case kinds::Texture2DMSArray: return {3, 2, 0b1111};
    case kinds::Texture3D: return {3, 3, 0b1111};
    case kinds::TextureCube: return {3, 3, 0b1011};
    case kinds::TextureCubeArray: return {4, 3, 0b1111};
    default: return {1, 1, 0b0001};
  }
}

constexpr uint32_t offset_count(ir::ResourceKind kind) { return is_cube(kind) ? 0 : shape_of(kind).axes; }
constexpr bool compares(Op op) { return ir::has_any(op, ir::kCompares); }

constexpr uint32_t kQueryable = kinds::kTexels | kinds::kCubes | kinds_of(kinds::RawBuffer);
constexpr uint8_t kAllComponents = 0xf;
constexpr float kLeastBias = -16.0F, kMostBias = 15.99F;
// Where the operands of a sample or gather start.
constexpr size_t kCoordinates = 2, kOffsets = 6, kAfterOffsets = 9;

void gather_coordinates(FunctionContext& f, const Inst& inst, size_t first, size_t slots, size_t count, Type type,
                        Ref* arguments) {
  const Operands operands = f.operands(inst);
  for (size_t at = first; at < first + slots; ++at) {
    arguments[at] = at < first + count ? f.use_or_zero(operands[at], type) : f.module.undef(type);
  }
}

// DXC gives a load all of them or none, and a sample or gather zeros for none.
void gather_load_offsets(FunctionContext& f, const Inst& inst, size_t first, size_t slots, size_t count,
                         Ref* arguments) {
  const Operands offsets = f.operands(inst).subspan(first, count);
  const bool any = std::ranges::any_of(offsets, [](Value offset) { return static_cast<bool>(offset); });
  gather_coordinates(f, inst, first, slots, any ? count : 0, Type::I32, arguments);
}

bool are_immediate(const FunctionContext& f, std::span<const Ref> offsets) {
  return std::ranges::all_of(
      offsets, [&](Ref offset) { return is_module_value(offset) && f.module.known_bits(offset).value_or(0) + 8 < 16; });
}

const ir::Resource& sampled_texture_of(const FunctionContext& f, const Inst& inst, uint32_t allowed) {
  const ir::Resource& texture = resource_of(f, inst, 0, allowed);
  const ir::Resource& sampler = resource_of(f, inst, 1, kinds_of(kinds::Sampler));
  if (texture.resource_class != ResourceClass::Srv) fail(ErrorKind::Invalid, inst.word, "a storage image is sampled");
  if (sampler.comparison != compares(inst.op) && inst.op != Op::CalculateLod) {
    fail(ErrorKind::Internal, inst.word, "%s has the wrong kind of sampler", ir::info(inst.op).name);
  }
  return texture;
}

void note_sampling(FunctionContext& f, const Inst& inst, const ir::Resource& texture, std::span<const Ref> arguments) {
  using ir::ComponentType;
  Flags& flags = f.description.flags;
  if (texture.component_type < ComponentType::F32) {
    if (compares(inst.op) ||
        (texture.component_type != ComponentType::I32 && texture.component_type != ComponentType::U32)) {
      fail(ErrorKind::Unsupported, inst.word, "D3D12 cannot apply %s to this integer texture", ir::info(inst.op).name);
    }
    f.description.need_model(7, "sampling an integer texture", inst.word);
    f.description.unlisted.set(Flag::AdvancedTextureOps);
  }
  const std::span<const Ref> offsets = arguments.subspan(kOffsets, 3);
  if (!are_immediate(f, offsets)) {
    f.description.need_model(7, "a texel offset that is not a constant from -8 to 7", inst.word);
    flags.set(Flag::AdvancedTextureOps, !std::ranges::all_of(offsets, is_module_value));
  }
  flags.set(Flag::AdvancedTextureOps, inst.op == Op::SampleCmpLevel);
  if (!ir::info(inst.op).signature.ends_with('F')) return;
  const Ref clamp = arguments.back();
  flags.set(Flag::LodClamp, !is_module_value(clamp) || (f.module.known_bits(clamp).value_or(0) & 0x7fffffff) != 0);
  f.last_sample_needs_flag = inst.op == Op::SampleCmpGrad || inst.op == Op::SampleCmpBias;
  f.description.unlisted.set(Flag::CompareGradientOrBias, f.last_sample_needs_flag);
}

}  // namespace

Ref load_texel(FunctionContext& f, const Inst& inst) {
  constexpr size_t kLevel = 1, kTexel = 2, kTexelOffsets = 5;
  const ir::Resource& image = resource_of(f, inst, 0, kinds::kTexels);
  const Operands operands = f.operands(inst);
  const bool is_uav = image.resource_class == ResourceClass::Uav;
  f.description.flags.set(Flag::AnyUavLoad, is_uav);
  f.description.flags.set(Flag::TypedUavLoads, is_uav && component_count(image) > 1);
  f.description.unlisted.set(Flag::TypedUavLoads, is_uav && image.format != ir::TexelFormat::OneWord);
  const Ref handle = f.lookup(operands[0]);
  const Ref unused = f.module.undef(Type::I32);
  if (image.kind == kinds::TypedBuffer)
    return f.call(DxOp::BufferLoad, inst.type, {handle, f.lookup(operands[kTexel]), unused});

  Arguments arguments;
  const Shape shape = shape_of(image.kind);
  arguments[0] = handle;
  arguments[kLevel] = is_uav && !is_multisampled(image.kind) ? unused : f.use_or_zero(operands[kLevel], Type::I32);
  gather_coordinates(f, inst, kTexel, 3, shape.coordinates, Type::I32, arguments.data());
  gather_load_offsets(f, inst, kTexelOffsets, 3, shape.axes, arguments.data());
  require_linked(
      arguments[kTexelOffsets] == unused || (!is_uav && are_immediate(f, {&arguments[kTexelOffsets], shape.axes})),
      inst, "has an offset that it cannot take");
  return f.call(DxOp::TextureLoad, inst.type, std::span(arguments).first(operands.size()));
}

Ref store_texel(FunctionContext& f, const Inst& inst) {
  constexpr size_t kValues = 4, kSample = 8;
  const ir::Resource& image = writable_resource_of(f, inst, kinds::kTexels);
  Arguments given;
  f.gather_arguments(inst, 0, 1, given.data());
  gather_coordinates(f, inst, 1, 3, shape_of(image.kind).coordinates, Type::I32, given.data());
  f.gather_arguments(inst, kValues, kSample, given.data());
  if (has_64_bit_texels(image)) std::copy_n(&given[kValues], 2, &given[kValues + 2]);  // As DXC does.
  const Ref mask = f.module.i8(kAllComponents);
  if (image.kind == kinds::TypedBuffer) {
    return f.call(DxOp::BufferStore, inst.type,
                  {given[0], given[1], given[2], given[4], given[5], given[6], given[7], mask});
  }
  const bool has_sample = is_multisampled(image.kind);
  given[kSample] = mask;
  if (has_sample) {
    given[kSample + 1] = f.use_or_zero(f.operands(inst)[kSample], Type::I32);
    f.description.flags.set(Flag::WritableMultisampled);
    f.description.flags.set(Flag::AdvancedTextureOps);
  }
  const Intrinsic& store = intrinsic(has_sample ? DxOp::TextureStoreSample : DxOp::TextureStore);
  return f.call(store, inst.type, store.opcode, {given.data(), store.signature.size() - 2}, false);
}

Ref lower_dimensions(FunctionContext& f, const Inst& inst) {
  const ir::ResourceKind kind = resource_of(f, inst, 0, kQueryable).kind;
  const bool has_levels = (kinds_of(kind) & kinds::kSampled) != 0;
  return f.call(inst, std::array{f.lookup(inst.operands[0]),
                                 has_levels ? f.use_or_zero(inst.operands[1], Type::I32) : f.module.undef(Type::I32)});
}

bool has_dimension(const FunctionContext& f, const Inst& query, uint32_t element) {
  return (shape_of(resource_of(f, query, 0, kQueryable).kind).dimensions >> element & 1) != 0;
}

Ref lower_sample(FunctionContext& f, const Inst& inst) {
  const ir::Resource& texture =
      sampled_texture_of(f, inst, compares(inst.op) ? kinds::kFlat | kinds::kCubes : kinds::kSampled);
  const size_t count = f.operands(inst).size();
  Arguments arguments;
  f.gather_arguments(inst, 0, kCoordinates, arguments.data());
  gather_coordinates(f, inst, kCoordinates, 4, shape_of(texture.kind).coordinates, Type::F32, arguments.data());
  gather_coordinates(f, inst, kOffsets, 3, offset_count(texture.kind), Type::I32, arguments.data());
  f.gather_arguments(inst, kAfterOffsets, count, arguments.data());
  if (inst.op == Op::SampleBias || inst.op == Op::SampleCmpBias) {
    Ref& bias = arguments[count - 2];
    const auto known = std::bit_cast<float>(static_cast<uint32_t>(f.module.known_bits(bias).value_or(0)));
    if (known < kLeastBias || known > kMostBias) {
      bias = f.module.scalar(Type::F32, std::bit_cast<uint32_t>(known < 0 ? kLeastBias : kMostBias));
    }
  }
  note_sampling(f, inst, texture, {arguments.data(), count});
  return f.call(inst, {arguments.data(), count});
}

Ref lower_gather(FunctionContext& f, const Inst& inst) {
  const ir::Resource& texture =
      sampled_texture_of(f, inst, kinds::kCubes | kinds_of(kinds::Texture2D, kinds::Texture2DArray));
  const size_t count = f.operands(inst).size();
  Arguments arguments;
  f.gather_arguments(inst, 0, kCoordinates, arguments.data());
  gather_coordinates(f, inst, kCoordinates, 4, shape_of(texture.kind).coordinates, Type::F32, arguments.data());
  gather_coordinates(f, inst, kOffsets, 2, offset_count(texture.kind), Type::I32, arguments.data());
  f.gather_arguments(inst, kOffsets + 2, count, arguments.data());
  return f.call(inst, {arguments.data(), count});
}

Ref lower_lod_query(FunctionContext& f, const Inst& inst) {
  constexpr size_t kClamped = 5;
  const ir::Resource& texture = sampled_texture_of(f, inst, kinds::kSampled);
  if (resource_of(f, inst, 1, kinds_of(kinds::Sampler)).comparison) {
    f.description.need_model(8, "a level-of-detail query with a comparison sampler", inst.word);
  }
  Arguments arguments;
  f.gather_arguments(inst, 0, kCoordinates, arguments.data());
  gather_coordinates(f, inst, kCoordinates, 3, shape_of(texture.kind).axes, Type::F32, arguments.data());
  f.gather_arguments(inst, kClamped, kClamped + 1, arguments.data());
  return f.call(inst, {arguments.data(), kClamped + 1});
}

Ref lower_residency_test(FunctionContext& f, const Inst& inst) {
  const Value status = inst.operands[0];
  if (!status.is_instruction() || f.function[status].op != Op::Extract ||
      f.function[status].imm != ir::kStatusElement) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 can test a residency code only as it comes from the access");
  }
  return f.call(inst);
}

}  // namespace dovetail::dxil
