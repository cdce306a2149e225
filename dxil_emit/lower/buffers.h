// Constant buffers, raw buffers and atomics.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// No value stands for a row of zeros.
Ref load_constants(FunctionContext& f, const Inst& inst);
Ref load_buffer(FunctionContext& f, uint32_t index, const Inst& inst);
Ref store_buffer(FunctionContext& f, const Inst& inst);
Ref lower_atomic(FunctionContext& f, const Inst& inst);

}  // namespace dovetail::dxil
