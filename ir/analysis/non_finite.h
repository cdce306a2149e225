// For a shader that lets its arithmetic be fused and regrouped, but whose infinities and NaNs matter.
//
// DXIL has one switch for both. In D3D12 it allows what is equal in symbols (D3D11.3, dcl_globalFlags), but a driver
// that reads it as LLVM does also takes every result to be finite. The GPU's own arithmetic still makes and passes on
// infinities and NaNs, so that matters only where the driver can fold something away:
//
//   %q = fdiv %x, %y                      %q = fdiv %x, %y !precise
//   %n = is_nan %q              ->        %n = is_nan %q
//   %z = fmul %x, 0.0                     %z = fmul %x, 0.0 !precise
//
// Cost: linear.
#pragma once

#include "ir/shader.h"

namespace dovetail::ir {

// Sets kPrecise on what is trivial only for finite operands, and on all that a test for infinity or NaN looks at.
void mark_non_finite_arithmetic(Shader& shader);

}  // namespace dovetail::ir
