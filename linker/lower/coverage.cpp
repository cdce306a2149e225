#include "linker/lower/coverage.h"

#include <algorithm>

#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// The nearest whole number of samples is covered. Rounding up would show an edge that is all but transparent.
Value coverage_of(Builder& b, Value alpha) {
  const ir::PreciseScope precise(b);
  const Value samples = b.emit(Op::SampleCount, Type::Void, {});
  const Value opacity = b.unary(Op::Saturate, alpha);
  const Value share = b.unary(Op::Ceil, b.fsub(b.fmul(opacity, b.convert(Op::UToF, Type::F32, samples)), b.f32(0.5F)));
  const Value count = b.convert(Op::FToU, Type::I32, share);
  const Value lowest = b.with(Op::ISub, b.binary(Op::Shl, b.i32(1), b.with(Op::And, count, 31)), 1);
  return b.select(b.with(Op::ULt, count, 32), lowest, b.i32(~0U));
}

PortId find_alpha(const Shader& shader) {
  for (const PortId port : shader.outputs.ids()) {
    if (is_first_colour(shader.outputs[port]) && shader.outputs[port].component == kAlpha) return port;
  }
  return {};
}

}  // namespace

void lower_coverage(const Pipeline& pipeline, Unit& fragment) {
  const PipelineState& state = pipeline.state;
  Shader& shader = *fragment.shader;
  const auto is_drawn = [](const Port& port) { return is_first_colour(port) && port.needed; };
  if (!(state.alpha_to_coverage || state.alpha_to_one) || std::ranges::none_of(shader.outputs, is_drawn)) return;
  fragment.refresh_liveness();
  PortId alpha = find_alpha(shader);
  PortId mask = find_port(shader.outputs, BuiltIn::SampleMask);
  const bool covers =
      state.alpha_to_coverage && fragment.writes(alpha) && (state.alpha_to_one || fragment.writes(mask));
  if (!covers && !state.alpha_to_one) return;
  if (!alpha) alpha = shader.outputs.add({.component = kAlpha});
  if (covers) mask = ensure_output(shader, BuiltIn::SampleMask, 0, Type::I32);

  // All outputs are stored in a row before one return. Any other follows a discard.
  const auto write = [&](Builder& b, const ir::Function& source, const ir::Marks& marks) {
    Value given_alpha;
    Value given_mask = b.i32(~0U);
    bool has_outputs = false;
    ir::Copier copier(source, marks, b);
    while (const Inst* inst = copier.next()) {
      if (inst->op == Op::StoreOutput) {
        has_outputs = true;
        if (inst->port() == alpha) given_alpha = copier.operands()[0];
        if (inst->port() == mask) given_mask = copier.operands()[0];
        if ((inst->port() == alpha && state.alpha_to_one) || (inst->port() == mask && covers)) continue;
      } else if (inst->op == Op::Return && std::exchange(has_outputs, false)) {
        if (state.alpha_to_one) b.emit(Op::StoreOutput, Type::F32, {b.f32(1)}, alpha);
        if (covers) b.emit(Op::StoreOutput, Type::I32, {b.bit_and(coverage_of(b, given_alpha), given_mask)}, mask);
      }
      copier.copy();
    }
  };
  rewrite_entry(shader, "coverage", pipeline.options, ir::Algebra::Off, write);
  fragment.liveness_is_stale = true;
}

}  // namespace dovetail::linker
