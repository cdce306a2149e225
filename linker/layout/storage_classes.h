// Chooses between an SRV and a UAV for the storage of one shader. The translator makes it all UAVs.
#pragma once

#include <span>

#include "ir/shader.h"
#include "linker/options.h"

namespace dovetail::linker {

class StorageClasses {
 public:
  explicit StorageClasses(ir::Shader& shader) : shader_(shader) {}

  // Changes the resource's class to Srv where the layout allows it.
  void choose(ir::ResourceId id, ReadOnlyStorage rule, bool infer_read_only);

 private:
  // Only the layouts that need it pay for this walk.
  void find_writes();
  bool may_be_written(const ir::Resource& resource);

  ir::Shader& shader_;
  std::span<bool> written_;  // By resource.
};

}  // namespace dovetail::linker
