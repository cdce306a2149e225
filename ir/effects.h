// What one instruction depends on and changes. Every step that merges, moves, defers or drops an instruction asks
// here; docs/ir.md states the rules. The op table gives the most that an op may do, and `effects_of` what it does with
// these operands.
#pragma once

#include <span>

#include "ir/shader.h"

namespace dovetail::ir {

// `operands` are values of `function`.
Effects effects_of(const Shader& shader, const Function& function, const Inst& head, std::span<const Value> operands);

inline Effects effects_of(const Shader& shader, const Function& function, const Inst& inst) {
  const Effects most = info(inst.op).effects;
  return most == kPure ? kPure : effects_of(shader, function, inst, function.operands(inst));
}

// Whether two instructions must keep their order. Arrays count as one place here, and so does all storage.
constexpr bool must_keep_order(Effects a, Effects b) {
  const auto written = [](Effects effects) { return (effects & kWritesAnything) >> kWriteShift; };
  const auto touched = [&](Effects effects) { return (effects & kReadsAnything) | written(effects); };
  return ((written(a) & touched(b)) | (written(b) & touched(a))) != 0 || (a & b & kSeesOthers) != 0;
}

// Whether no other invocation sees the array.
constexpr bool is_own(const Array& array) {
  return array.storage == ArrayStorage::Local || array.storage == ArrayStorage::Private;
}

}  // namespace dovetail::ir
