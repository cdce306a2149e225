#include "linker/layout/storage_classes.h"

namespace dovetail::linker {

void StorageClasses::find_writes() {
  if (!written_.empty()) return;
  written_ = shader_.arena().make_span<bool>(shader_.resources.size());
  for (const ir::Function& function : shader_.functions) {
    for (const ir::Inst& inst : function.code) {
      if (!has_any(inst.op, ir::kWritesStorage)) continue;
      for (const ir::Value operand : function.operands(inst)) {
        if (operand.type() != ir::Type::Handle) continue;
        written_[function[operand].resource().index()] = true;
      }
    }
  }
}

// SPIR-V lets us assume that two bindings are not the same memory, unless they are decorated Aliased.
bool StorageClasses::may_be_written(const ir::Resource& resource) {
  find_writes();
  for (const ir::ResourceId id : shader_.resources.ids()) {
    const ir::Resource& other = shader_.resources[id];
    const bool is_same_binding =
        other.origin == resource.origin && other.set == resource.set && other.binding == resource.binding;
    if (written_[id.index()] && (is_same_binding || resource.aliased)) return true;
  }
  return false;
}

void StorageClasses::choose(ir::ResourceId id, ReadOnlyStorage rule, bool infer_read_only) {
  ir::Resource& resource = shader_.resources[id];
  if (!resource.storage || rule == ReadOnlyStorage::Uav) return;
  if (rule == ReadOnlyStorage::SrvForBuffers && resource.kind != ir::ResourceKind::RawBuffer) return;
  if (rule == ReadOnlyStorage::OnlySrv) {
    find_writes();
    if (written_[id.index()]) return;
  } else if (resource.coherent) {
    return;  // An SRV would not see what others write meanwhile.
  } else if (!resource.read_only && (!infer_read_only || may_be_written(resource))) {
    return;
  }
  resource.resource_class = ir::ResourceClass::Srv;
  resource.rasterizer_ordered = false;
}

}  // namespace dovetail::linker
