#include "tests/support/ir_text.h"

#include <gtest/gtest.h>

#include <map>
#include <sstream>
#include <stdexcept>

#include "ir/base/error.h"
#include "ir/text/text.h"
#include "ir/verify.h"

namespace dovetail::test {
namespace {

bool starts_with_stage(std::string_view text) {
  std::string word;
  std::istringstream(std::string(text)) >> word;
  for (uint32_t stage = 0; stage < ir::kStageCount; ++stage) {
    if (word == ir::name_of(static_cast<ir::Stage>(stage))) return true;
  }
  return false;
}

// The shader's declarations, under the names that they have in `source`.
std::string declarations_of(const ir::Shader& shader, std::string_view source) {
  ir::Shader without_code(shader, arena());
  without_code.functions.clear();
  std::string text(ir::print_shader(without_code));
  std::map<std::string, uint32_t> counts;
  std::istringstream lines{std::string(source)};
  for (std::string line; std::getline(lines, line);) {
    std::string keyword;
    std::string label;
    std::istringstream(line) >> keyword >> label;
    const std::string number = "@" + std::to_string(counts[keyword]++);
    const size_t at = text.find(std::string("\n").append(keyword).append(" ").append(number));
    if (label.starts_with('@') && at != std::string::npos) text.replace(at + keyword.size() + 2, number.size(), label);
  }
  return text;
}

}  // namespace

ir::Arena& arena() {
  thread_local ir::Arena instance;
  return instance;
}

std::string filled(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
  for (const auto& [name, value] : values) {
    for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + value.size())) {
      text.replace(at, name.size(), value);
    }
  }
  return text;
}

ir::Shader parse(std::string_view text) {
  ir::Shader shader = ir::parse_shader(arena(), text);
  try {
    ir::verify_shader(shader);
  } catch (const ir::Error& error) {
    throw std::runtime_error("line " + std::to_string(error.word) + " of the test's text: " + error.what());
  }
  return shader;
}

std::string live_text(const ir::Shader& shader) {
  try {
    ir::verify_shader(shader);
  } catch (const ir::Error& error) {
    throw std::runtime_error(error.what() + ("\n" + std::string(ir::print_shader(shader))));
  }
  const ir::Liveness liveness = ir::find_liveness(shader);
  return std::string(ir::print_shader(shader, &liveness));
}

size_t count_live(const ir::Shader& shader, ir::Op op) {
  const ir::Liveness liveness = ir::find_liveness(shader);
  size_t count = 0;
  for (const ir::FunctionId function : shader.functions.ids()) {
    const ir::Marks& marks = liveness.functions[function];
    for (uint32_t i = 0; i < marks.size(); ++i)
      count += marks[i] != 0 && shader.functions[function][i].op == op ? 1 : 0;
  }
  return count;
}

void expect_shader(const ir::Shader& shader, std::string_view expected, std::string_view source) {
  const std::string actual = live_text(shader);
  const std::string whole = (starts_with_stage(expected) ? "" : declarations_of(shader, source)).append(expected);
  std::string normalised;
  const std::string problem = error_of([&] { normalised = ir::print_shader(ir::parse_shader(arena(), whole)); });
  if (actual != normalised) {
    ADD_FAILURE() << "The shader is\n" << actual << "and should be\n" << (normalised.empty() ? problem : normalised);
  }
}

void expect_pass(std::string_view source, const std::function<void(ir::Shader&)>& pass, std::string_view expected) {
  ir::Shader shader = parse(source);
  pass(shader);
  expect_shader(shader, expected, source);
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const ir::Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace dovetail::test
