// Every operation in every overload, and shaders too large for the short encodings.
#include <gmock/gmock.h>

#include <sstream>

#include "ir/text/text_syntax.h"
#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Type;
using ::testing::HasSubstr;

// One use of `op`, on operands that are not constant where they need not be, whose result is stored.
std::string use_of(Op op, Type overload) {
  const auto name = [](Type type) { return std::string(ir::syntax::type_name(type)); };
  const std::string id = std::to_string(static_cast<int>(op)) + name(overload);
  const Type result = ir::result_type(op, overload);
  std::string text = "%r" + id + " = " + ir::info(op).name + (overload == Type::Void ? "" : "." + name(overload));
  for (const char letter : ir::info(op).operands()) {
    const Type type = letter == 'T' ? overload : letter == 'b' ? Type::Bool : letter == 'f' ? Type::F32 : Type::I32;
    text += letter == 'k' || letter == 'c' ? " 0" : " %" + name(type);
  }
  if (result == Type::Tuple) text += "\n%e" + id + " = extract @1, %r" + id;
  const Type stored = result == Type::Tuple ? ir::element_type(op, overload, 1) : result;
  const std::string value = (result == Type::Tuple ? "%e" : "%r") + id;
  if (stored == Type::I32) return text + "\nstore_buffer %b, 0, " + value + "\n";
  const char* cast = is_float(stored) ? "ftou" : stored == Type::I64 ? "trunc" : "zext";
  return text + "\n%s" + id + " = " + cast + ".i32 " + value + "\nstore_buffer %b, 0, %s" + id + "\n";
}

TEST(EmitOperations, WritesEveryOverloadOfEveryComputation) {
  const std::string operands = R"(
      %i32 = iadd %x, 1
      %bool = ieq %x, 0
      %i16 = trunc.i16 %x
      %i64 = sext.i64 %x
      %f32 = stof.f32 %x
      %f16 = ftrunc.f16 %f32
      %f64 = fext.f64 %f32
  )";
  for (const ir::Stage stage : {ir::Stage::Fragment, ir::Stage::Compute}) {
    std::string code = operands;
    std::vector<std::string> expected;
    for (uint32_t index = 0; index < ir::kOpCount; ++index) {
      const auto op = static_cast<Op>(index);
      const ir::OpInfo& row = ir::info(op);
      const bool needs_more = row.signature.find_first_of("hvx") != std::string_view::npos || op >= Op::RayQuery ||
                              op == Op::IsResident || op == Op::InnerCoverage || op == Op::ViewId;
      if (row.form == ir::Form::Special || needs_more || (row.stages & mask_of(stage)) == 0) continue;
      for (auto type = Type::Void; type <= Type::F64; type = static_cast<Type>(static_cast<int>(type) + 1)) {
        if ((row.overloads & ir::type_mask(type)) != 0) code += use_of(op, type);
      }
      if (row.form == ir::Form::Intrinsic) expected.push_back("(i32 " + std::to_string(row.code));
    }
    const dxil::Container container =
        emitted(with_buffer(std::string(name_of(stage)) + " workgroup_size=4", code + "return"));
    EXPECT_EQ(validator_problems(container.bytes), "");
    const std::string text = disassemble_dxil(container.bytes);
    for (const std::string& call : expected) EXPECT_THAT(text, HasSubstr(call));
  }
}

// Far-apart values, many types and many constants leave every short encoding behind.
TEST(EmitOperations, WritesLargeShaders) {
  std::ostringstream head;
  std::ostringstream code;
  head << "compute";
  code << "%v0 = iadd %x, 1";
  for (int step = 1; step <= 20000; ++step) {
    code << "\n%v" << step << " = imul %v" << step - 1 << ", " << step * 7919;
    if (step > 300) continue;
    head << "\narray @a" << step << " length=" << step;
    code << "\nstore_array @a" << step << ", 0, %x";
    code << "\n%l" << step << " = load_array @a" << step << ", %x";
    code << "\nstore_buffer %b, 0, %l" << step;
  }
  code << "\n%y = iadd %v20000, %v0";
  EXPECT_EQ(container_problems(emitted(computing(head.str(), code.str())).bytes), "");
}

}  // namespace
}  // namespace dovetail::test
