// Reads a dovetail_pipeline_desc: checks it, and says what it means to each layer and to the cache.
#pragma once

#include <dovetail.h>

#include <array>
#include <span>

#include "dxil_emit/emit.h"
#include "ir/base/arena.h"
#include "ir/stage.h"
#include "linker/options.h"
#include "service/cache/key.h"
#include "translator/translate.h"

namespace dovetail::service {

// Everything below takes a description that has passed this.
void check_request(const dovetail_pipeline_desc& desc);

translator::Options translator_options(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                                       const dovetail_stage_desc& stage);
// `shaders` are those of the description's stages, in its order.
linker::Options linker_options(const dovetail_pipeline_desc& desc, std::span<ir::Shader* const> shaders);
dxil::Target emitter_target(const dovetail_pipeline_desc& desc);

// Each covers all that its entry depends on. No module needs scanning to find them.
struct CacheKeys {
  Key of_stage(const dovetail_pipeline_desc& desc, uint32_t index) const;

  std::array<Key, ir::kStageCount> first_stages;  // Only a ray-tracing pipeline has more.
  Key translation;
  Key pipeline;
};
CacheKeys cache_keys(const dovetail_pipeline_desc& desc);

}  // namespace dovetail::service
