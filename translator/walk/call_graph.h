// What a function and all that it calls do to global variables. The scan lists each function's own uses only, since
// lists that included the callees' would grow with the square of the module.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

struct ReachedGlobal {
  Variable* variable;
  const GlobalUse* use;
};

enum class Reach : uint8_t { Everything, Stores };

// A variable may come several times. It costs no more than inlining the function does.
Vec<ReachedGlobal> find_reached_globals(Context& c, const Callee& start, Reach reach);

}  // namespace dovetail::translator
