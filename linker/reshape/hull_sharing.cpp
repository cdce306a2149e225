#include "linker/reshape/hull_sharing.h"

#include <algorithm>

#include "linker/ports.h"
#include "linker/reshape/hull_plan.h"

namespace dovetail::linker {
namespace {

Value pass_through_output(Builder& b, Value result) {
  Shader& shader = b.shader();
  const bool is_bool = result.type() == Type::Bool;
  const Value stored = is_bool ? b.convert(Op::ZExt, Type::I32, result) : result;
  const PortId port = shader.outputs.add({.type = stored.type(),
                                          .location = kNoLocation,
                                          .arrayed = true,
                                          .name = shader.add_name("(for the patch function)")});
  const Value id = b.emit(Op::ControlPointId, Type::I32, {});
  b.emit(Op::StoreOutput, stored.type(), {stored, id}, port);
  const Value loaded = b.emit(Op::LoadOutput, stored.type(), {id}, port);
  return is_bool ? b.with(Op::INe, loaded, 0) : loaded;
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
