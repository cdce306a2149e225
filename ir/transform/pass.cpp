#include "ir/transform/pass.h"

#include "ir/base/error.h"
#include "ir/transform/copier.h"
#include "ir/verify.h"

namespace dovetail::ir {

void Pass::recopy(FunctionId function, const Marks& marks, const CopyOptions& options) {
  rebuild(function, Algebra::On,
          [&](Builder& builder, const Function& source) { copy_function(source, marks, builder, options); });
}

const Inst& Pass::only_instruction(const Function& function, Value made, Type wanted) {
  if (function.size() != 1 || made != Value::instruction(0, wanted) || function[made].count == Inst::kPooled) {
    fail(ErrorKind::Internal, 0, "an instruction has a substitute that does not fit its place");
  }
  return function[made];
}

void Pass::finish(const char* name, const PassWatch& watch) const {
  // First, so that the code which fails can be read.
  if (watch.show != nullptr) watch.show(watch.user, name, shader_);
  if (!watch.verify) return;
  try {
    verify_shader(shader_);
  } catch (const Error& error) {
    fail(ErrorKind::Internal, error.word, "after %s: %.400s", name, error.what());
  }
}

}  // namespace dovetail::ir
