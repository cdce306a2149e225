#include "linker/lower/scratch.h"

#include "ir/limits.h"

namespace dovetail::linker {

Scratch find_scratch(Shader& shader, const ir::Liveness& liveness, uint32_t length) {
  uint64_t bytes = uint64_t{4} * length;
  ArrayId lender;
  for (const ArrayId id : shader.arrays.ids()) {
    const ir::Array& array = shader.arrays[id];
    const bool is_live =
        array.storage == ir::ArrayStorage::Shared && (!liveness.arrays.contains(id) || liveness.arrays[id] != 0);
    if (is_live || array.storage == ir::ArrayStorage::Payload)
      bytes += uint64_t{array.length} * ir::bit_width(array.type) / 8;
    if (is_live && array.length >= length && (array.type == Type::I32 || (array.type == Type::I64 && !lender)))
      lender = id;
  }
  const uint32_t limit = shader.stage == Stage::Mesh ? ir::limits::kMeshWorkgroupBytes : ir::limits::kWorkgroupBytes;
  if (bytes > limit && lender) return {.array = lender, .is_borrowed = true};
  return {.array = shader.arrays.add({.storage = ir::ArrayStorage::Shared, .length = length}), .is_borrowed = false};
}

}  // namespace dovetail::linker
