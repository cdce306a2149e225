// VkComputePipelineCreateInfo.
#include "adapter/chain.h"
#include "adapter/pipeline.h"
#include "adapter/stages.h"

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_compute_pipeline(const dovetail_vk_object* device, dovetail_cache* cache,
                                                    const VkComputePipelineCreateInfo* info,
                                                    dovetail_vk_object** pipeline, dovetail_error* error) {
  return create_object(device, info, pipeline, error, [&](const Device& maker, const auto& given) {
    Owned<PipelineObject> made = start_pipeline(maker, pipeline_flags(given.pNext, given.flags));
    made->layout = &made->keep(maker.find<PipelineLayout>(given.layout));
    made->add_stage(describe_stage(maker, given.stage, *made));
    translate_first_variant(*made, cache);
    return made;
  });
}
