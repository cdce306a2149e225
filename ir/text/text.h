// The IR as text, for people and for tests. docs/ir.md has the grammar.
//
//   fragment
//   input @uv location=1
//   output @colour
//     %u = load_input @uv
//     %doubled = fmul %u, 2.0 !precise
//     store_output @colour, %doubled
//     return
#pragma once

#include <string_view>

#include "ir/analysis/liveness.h"
#include "ir/base/arena.h"
#include "ir/shader.h"

namespace dovetail::ir {

// Hides nops and, given `liveness`, dead code. What is left is numbered densely, so the text does not depend on what
// was hidden. The result is in the shader's arena.
String print_shader(const Shader& shader, const Liveness* liveness = nullptr);

// Builds exactly what is written: nothing is folded, and nothing is verified but the grammar and that regions nest.
// An instruction's `word` is its line. Throws an Error that names the line.
Shader parse_shader(Arena& arena, std::string_view text);

}  // namespace dovetail::ir
