// From a record to Vulkan's create-info, and from that to the adapter's object.
#pragma once

#include "cli/archive/record.h"

namespace dovetail::cli {

struct AdapterDevice {
  // Calls one of the adapter's create functions on `object`, and throws a Failure with its message.
  template <class Create, class... Arguments>
  VulkanObject create(Create function, Arguments... arguments) const {
    dovetail_vk_object* made = nullptr;
    dovetail_error error;
    if (function(object.get(), arguments..., &made, &error) != DOVETAIL_OK) fail_with(error);
    return {made, dovetail_vk_destroy};
  }

  [[noreturn]] static void fail_with(const dovetail_error& error);

  VulkanObject object;
  dovetail_cache* cache = nullptr;
};

VulkanObject create_from(const AdapterDevice& device, Record& record);

struct RecordedPipeline {
  VulkanObject object;
  bool is_graphics_library = false;  // It has no shaders until another pipeline links it.
};

RecordedPipeline create_pipeline_from(const AdapterDevice& device, Record& record);

}  // namespace dovetail::cli
