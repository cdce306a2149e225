#include "linker/finishing.h"

#include "ir/transform/plain_control_flow.h"
#include "linker/layout/bindings.h"
#include "linker/layout/stream_output.h"
#include "linker/lower/lower_resources.h"
#include "linker/sampling/sampling.h"

namespace dovetail::linker {

void check_resources(const Pipeline& pipeline, const Unit& unit) {
  check_bindings(pipeline, unit);
  if (const uint32_t bytes = pipeline.options.bindings.push_constant_bytes) check_push_constants(unit, bytes);
}

void finish_stage(Pipeline& pipeline, Unit& unit) {
  Result& result = pipeline.result;
  ir::make_control_flow_plain(*unit.shader, unit.liveness, pipeline.options.watch);
  if (unit.feeds_rasterizer) declare_stream_outputs(unit, result);
  result.runtime_words |= find_runtime_words(unit);
  for (const ResourceId id : unit.shader->resources.ids()) {
    const bool is_address = unit.shader->resources[id].origin == ir::ResourceOrigin::BufferAddress;
    result.uses_buffer_addresses |= is_address && unit.liveness.resources[id] != 0;
  }
  announce_sampler_data(pipeline.options, unit, result);
  result.stages.push_back({unit.shader, std::move(unit.liveness)});
}

}  // namespace dovetail::linker
