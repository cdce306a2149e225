#include "ir/transform/plain_control_flow.h"

#include <algorithm>

#include "ir/transform/copier.h"
#include "ir/transform/untangle.h"

namespace dovetail::ir {
namespace {

bool has_branches(const Function& function) { return std::ranges::any_of(function.code, is_opener, &Inst::op); }

}  // namespace

bool hold_in_loops(Shader& shader, const Liveness& liveness, const PassWatch& watch) {
  constexpr CopyOptions kOnlyHold{.hold = true};
  bool changed = false;
  for (const FunctionId id : shader.functions.ids()) {
    const Marks& marks = liveness.functions[id];
    const Vec<Inst>& code = shader.functions[id].code;
    const auto first_loop = static_cast<uint32_t>(std::ranges::find(code, Op::Loop, &Inst::op) - code.begin());
    if (first_loop >= marks.size() ||
        !would_restructure({shader, shader.functions[id], marks, first_loop}, kOnlyHold)) {
      continue;
    }
    changed = true;
    run_pass(shader, "holding", watch, [&](Pass& pass) {
      pass.rebuild(id, Algebra::Off,
                   [&](Builder& builder, const Function& source) { copy_function(source, marks, builder, kOnlyHold); });
    });
  }
  return changed;
}

void make_control_flow_plain(Shader& shader, Liveness& liveness, const PassWatch& watch) {
  if (std::ranges::none_of(shader.functions, has_branches)) return;
  if (hold_in_loops(shader, liveness, watch)) liveness = find_liveness(shader);
  if (untangle(shader, liveness, watch)) liveness = find_liveness(shader);
}

}  // namespace dovetail::ir
