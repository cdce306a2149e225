// Texel access, queries and sampling. The validator wants exactly the coordinates and offsets that the resource's
// shape has, and undef for the rest.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

Ref load_texel(FunctionContext& f, const Inst& inst);
Ref store_texel(FunctionContext& f, const Inst& inst);
Ref lower_dimensions(FunctionContext& f, const Inst& inst);
Ref lower_sample(FunctionContext& f, const Inst& inst);
Ref lower_gather(FunctionContext& f, const Inst& inst);
Ref lower_lod_query(FunctionContext& f, const Inst& inst);
Ref lower_residency_test(FunctionContext& f, const Inst& inst);
// Whether that result of a `dimensions` means something.
bool has_dimension(const FunctionContext& f, const Inst& query, uint32_t element);

}  // namespace dovetail::dxil
