// Handles, and the resources behind them.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// Sets of resource kinds.
template <class... Kinds>
constexpr uint32_t kinds_of(Kinds... kinds) {
  return ((1U << static_cast<uint32_t>(kinds)) | ...);
}

namespace kinds {
using enum ir::ResourceKind;
constexpr uint32_t kFlat = kinds_of(Texture1D, Texture1DArray, Texture2D, Texture2DArray);
constexpr uint32_t kCubes = kinds_of(TextureCube, TextureCubeArray);
constexpr uint32_t kSampled = kFlat | kCubes | kinds_of(Texture3D);
constexpr uint32_t kTexels = kFlat | kinds_of(Texture3D, Texture2DMS, Texture2DMSArray, TypedBuffer);
}  // namespace kinds

Ref lower_handle(FunctionContext& f, const Inst& inst);

// The resource of the handle at that place among the operands. Fails unless it has one of the `kinds`.
const ir::Resource& resource_of(const FunctionContext& f, const Inst& inst, size_t operand, uint32_t kinds);
const ir::Resource& writable_resource_of(const FunctionContext& f, const Inst& inst, uint32_t kinds);

}  // namespace dovetail::dxil
