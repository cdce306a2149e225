#include "service/result/fixed_constants.h"

#include <algorithm>

#include "ir/base/error.h"

namespace dovetail::service {

void note_fixed_constants(std::span<ir::Shader* const> shaders, ir::Vec<ir::String>& notices) {
  for (const ir::Shader* shader : shaders) {
    ir::Vec<uint32_t> ids(shader->arena());
    for (const ir::PatchableConstant& constant : shader->patchables) {
      if (constant.fixed) ids.push_back(constant.id);
    }
    if (ids.empty()) continue;
    std::ranges::sort(ids);
    ir::String& notice = notices.emplace_back(shader->arena());
    ir::append_format(notice, "the %s shader is shaped by these specialization constants, which cannot be patched: %u",
                      name_of(shader->stage), ids[0]);
    for (size_t i = 1; i < ids.size(); ++i) {
      if (ids[i] != ids[i - 1]) ir::append_format(notice, ", %u", ids[i]);
    }
  }
}

}  // namespace dovetail::service
