#include "linker/reshape/hull_sharing.h"

#include <algorithm>

#include "linker/ports.h"
#include "linker/reshape/hull_plan.h"

namespace dovetail::linker {
namespace {

Value pass_word(Builder& b, Value word) {
  Shader& shader = b.shader();
  const PortId port = shader.outputs.add({.type = word.type(),
                                          .location = kNoLocation,
                                          .arrayed = true,
                                          .name = shader.add_name("(for the patch function)"),
                                          .needed = false});
  const Value id = b.emit(Op::ControlPointId, Type::I32, {});
  b.emit(Op::StoreOutput, word.type(), {word, id}, port);
  return b.emit(Op::LoadOutput, word.type(), {id}, port);
}

Value pass_through_output(Builder& b, Value result) {
  switch (result.type()) {
    case Type::Bool: return b.with(Op::INe, pass_word(b, b.convert(Op::ZExt, Type::I32, result)), 0);
    case Type::I16:
    case Type::F16: {
      const Value word = pass_word(b, b.resize(Type::I32, b.bitcast(Type::I16, result), false));
      return b.bitcast(result.type(), b.resize(Type::I16, word, false));
    }
    case Type::I64: {
      const Value low = b.resize(Type::I64, pass_word(b, b.resize(Type::I32, result, false)), false);
      const Value high = pass_word(b, b.resize(Type::I32, b.with(Op::LShr, result, 32), false));
      return b.binary(Op::Or, low, b.with(Op::Shl, b.resize(Type::I64, high, false), 32));
    }
    case Type::F64: {
      const Value words = b.unary(Op::SplitDouble, result);
      const Value low = pass_word(b, b.extract(words, 0));
      return b.emit(Op::MakeDouble, Type::F64, {low, pass_word(b, b.extract(words, 1))});
    }
    default: return pass_word(b, result);
  }
}

}  // namespace

void share_hull_results(Shader& shader, const Options& options) {
  const Vec<uint32_t> results = find_results_to_share(shader);
  if (results.empty()) return;
  rewrite_entry(shader, "sharing results", options, ir::Algebra::Off,
                [&](Builder& b, const ir::Function& source, const ir::Marks& marks) {
                  ir::Copier copier(source, marks, b);
                  while (copier.next() != nullptr) {
                    const Value copy = copier.copy();
                    if (std::ranges::binary_search(results, copier.index())) {
                      copier.bind(copier.index(), pass_through_output(b, copy));
                    }
                  }
                });
}

}  // namespace dovetail::linker
