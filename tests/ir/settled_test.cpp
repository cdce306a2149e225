// The builder's quick test for arithmetic that no identity changes must agree with the identities.
#include <gtest/gtest.h>

#include <vector>

#include "ir/build/simplify.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Value;

// Those that take only floats.
std::vector<Op> float_arithmetic() {
  std::vector<Op> ops;
  for (uint32_t row = 0; row < ir::kOpCount; ++row) {
    const auto op = static_cast<Op>(row);
    const bool takes_floats = (ir::info(op).overloads & ir::type_mask(ir::Type::F32)) != 0 &&
                              ir::info(op).operands().find_first_not_of('T') == std::string_view::npos;
    if (ir::has_any(op, ir::kArithmetic) && takes_floats) ops.push_back(op);
  }
  return ops;
}

std::vector<Value> alternating(Op op, Value x, Value y) {
  std::vector<Value> operands(ir::info(op).operands().size(), x);
  for (size_t at = 1; at < operands.size(); at += 2) operands[at] = y;
  return operands;
}

TEST(Settled, NoIdentityAppliesToWhatItPasses) {
  ir::Shader shader = parse("fragment\ninput\ninput location=1\nreturn");
  ir::Function function(arena());
  ir::Builder b(shader, function);
  const Value x = b.emit(Op::LoadInput, ir::Type::F32, {}, ir::PortId(0));
  const Value y = b.emit(Op::LoadInput, ir::Type::F32, {}, ir::PortId(1));
  std::vector<Value> values = {x, y, b.f32(1)};
  for (const Op op : float_arithmetic()) {
    if (ir::result_type(op, ir::Type::F32) != ir::Type::F32) continue;
    values.push_back(b.emit(op, ir::Type::F32, alternating(op, x, y)));
    values.push_back(b.emit(op, ir::Type::F32, alternating(op, x, b.f32(2))));
  }
  size_t settled = 0;
  for (const Op op : float_arithmetic()) {
    for (const Value first : values) {
      for (const Value second : values) {
        const std::vector<Value> operands = alternating(op, first, second);
        const ir::Inst head{op, ir::Type::F32};
        if (!is_settled(b, op, std::span(operands))) continue;
        ++settled;
        ASSERT_FALSE(simplify(b, head, operands)) << ir::info(op).name;
      }
    }
  }
  EXPECT_GT(settled, 0U);
}

}  // namespace
}  // namespace dovetail::test
