#include "linker/layout/storage_classes.h"

namespace dovetail::linker {
namespace {

bool is_buffer_view(const ir::Resource& resource) {
  return resource.kind == ir::ResourceKind::RawBuffer || resource.kind == ir::ResourceKind::TypedBuffer;
}

}  // namespace

void StorageClasses::find_writes() {
  if (!written_.empty()) return;
  written_ = shader_.arena().make_span<bool>(shader_.resources.size());
  for (const ir::Function& function : shader_.functions) {
    for (const ir::Inst& inst : function.code) {
      if (!has_any(inst.op, ir::kWritesStorage)) continue;
      for (const ir::Value operand : function.operands(inst)) {
        if (operand.type() != ir::Type::Handle) continue;
        const ir::ResourceId id = function[operand].resource();
        written_[id.index()] = true;
        if (shader_.resources[id].storage)
          (is_buffer_view(shader_.resources[id]) ? writes_buffers_ : writes_images_) = true;
      }
    }
  }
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
  } else if (!resource.read_only) {
    if (!infer_read_only) return;
    // Two bindings may be the same memory, and an SRV would not see what is written through the other.
    find_writes();
    if (is_buffer_view(resource) ? writes_buffers_ : writes_images_) return;
  }
  resource.resource_class = ir::ResourceClass::Srv;
  resource.rasterizer_ordered = false;
}

}  // namespace dovetail::linker
