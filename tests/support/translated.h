// What the tests of the translator share.
#pragma once

#include <string>

#include "ir/verify.h"
#include "tests/support/ir_text.h"
#include "tests/support/spirv.h"
#include "translator/translate.h"

namespace dovetail::test {

inline const translator::Module& scanned(const Spirv& spirv) {
  return translator::scan_module(arena(), bytes_of(spirv));
}

inline ir::Shader translated(const Spirv& spirv, const translator::Options& options = {}) {
  ir::Shader shader = translator::translate(arena(), scanned(spirv), 0, options);
  ir::verify_shader(shader);
  return shader;
}

inline std::string translation_error(const Spirv& spirv, const translator::Options& options = {}) {
  return error_of([&] { translated(spirv, options); });
}

inline Spirv compute_glsl(const std::string& text) {
  return compile_glsl(ir::Stage::Compute, R"(
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) buffer B { uint b[]; };
    layout(binding = 2) coherent buffer C { uint c[]; };
    layout(binding = 3) uniform U { uint i, j; };
    layout(binding = 4, r32ui) uniform uimage2D image;
    shared uint s[8];
  )" + text);
}

}  // namespace dovetail::test
