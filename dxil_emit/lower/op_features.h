// What an intrinsic asks of the device: a shader model, and flags.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

void note_features(FunctionContext& f, const Inst& inst);

}  // namespace dovetail::dxil
