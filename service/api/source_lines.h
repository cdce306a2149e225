// The source behind a stage, for debug information and for the file and line in an error.
#pragma once

#include <dovetail.h>

#include "dxil_emit/emit.h"
#include "service/api/boundary.h"

namespace dovetail::service {

// With the source of the stage's module and of the libraries, if debug information is asked for. Null stands for a
// stage that Dovetail added.
dxil::Target stage_target(ir::Arena& arena, const dovetail_pipeline_desc& desc, const dovetail_stage_desc* stage);

// Each puts "file:line: " before the message, if the module that is at fault says where.
void add_source_line(ir::Error& error, ir::Arena& arena, Bytes module);
void add_source_line(ir::Error& error, ir::Arena& arena, const dovetail_pipeline_desc& desc,
                     const dovetail_stage_desc* stage);

}  // namespace dovetail::service
