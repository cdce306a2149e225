// Tests of passes: text in, text out.
//
//   expect_pass(R"(fragment
//                  input @x
//                  output @y
//                    %x = load_input @x
//                    %y = fmul %x, 1.0
//                    store_output @y, %y
//                    return)",
//               my_pass,
//               R"(%x = load_input @x
//                  store_output @y, %x
//                  return)");
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "ir/base/arena.h"
#include "ir/shader.h"

namespace dovetail::test {

// Lasts as long as the thread.
ir::Arena& arena();

// `text` with each placeholder, such as "$body", replaced wherever it stands.
std::string filled(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> values);

// Parsed into that arena, and verified.
ir::Shader parse(std::string_view text);

// Verifies the shader, and prints what is live. An error from the verifier comes with the whole text.
std::string live_text(const ir::Shader& shader);

// How many live instructions are an `op`.
size_t count_live(const ir::Shader& shader, ir::Op op);

// Fails the test unless the shader verifies and its live code is `expected`, up to spacing and the names of values.
// If `expected` does not start with a stage, it is only the code, and may use the @names that `source` declares.
void expect_shader(const ir::Shader& shader, std::string_view expected, std::string_view source = {});

void expect_pass(std::string_view source, const std::function<void(ir::Shader&)>& pass, std::string_view expected);

// The message of the ir::Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

}  // namespace dovetail::test
