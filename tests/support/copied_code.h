// Tests of the copier and of the passes that it carries out. Their code is the body of a fragment shader, without the
// final `return`. It may use the floats %x and %y, the integers %i and %j, the condition %c, and what
// copied_code.cpp declares: outputs @f, @n and @unused, resources @push, @tex, @buf and @root, and the array @a.
#pragma once

#include <string>

#include "ir/transform/copier.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {

constexpr ir::CopyOptions kPlainCopy{};
constexpr ir::CopyOptions kOptimised = ir::CopyOptions::optimised();
constexpr ir::CopyOptions kFlattenAll = ir::CopyOptions::optimised(ir::CopyOptions::kFlattenAll);

ir::Shader shader_around(const std::string& code);
ir::Shader copied(const std::string& code, const ir::CopyOptions& options);
void expect_copy(const std::string& code, const ir::CopyOptions& options, const std::string& expected);
void expect_unchanged(const std::string& code, const ir::CopyOptions& options);

// A branch on %c whose first arm makes %t, and whose other arm gives %y. The result goes to @f.
std::string diamond(const std::string& arm, const std::string& hint = "");

// A loop over %k from 0 up to `bound`, whose body makes %t. That is added to %s, which starts as %x and goes to @f.
std::string counted(const std::string& bound, const std::string& body, const std::string& hint = "");

}  // namespace dovetail::test
