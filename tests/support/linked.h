// Tests of the linker: stages as IR text in, a linked pipeline out. In that text, a line such as
// `for # in 012: input @v# location=#` stands for one line for each of the digits.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "linker/link.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {

using Texts = std::vector<std::string>;

// A vertex shader that has the attributes %x and %y, and stores the position (x, y, x, 2) after `code`.
std::string vertex_with(const std::string& declarations, const std::string& code);

// A fragment shader that stores %out to the first target after `code`.
std::string fragment_with(const std::string& declarations, const std::string& code);

class Linked {
 public:
  explicit Linked(const Texts& stages, const linker::Options& options = {});

  const ir::Shader& operator[](size_t stage) const { return *result.stages[stage].shader; }

  Frame run(const Draw& draw = {}) const;

  // What differs from the unlinked stages' results.
  std::string difference() const;

  // The first stage's only vertex, for the attributes x = 0.25 and y = 0.5.
  Values run_vertex(const std::vector<uint32_t>& runtime_data = {0}, Values system = {}) const;

  // "name fate" for each user varying of an edge.
  Texts fates(size_t edge = 1) const;

  linker::Result result;

 private:
  std::deque<ir::Shader> originals_;
  std::deque<ir::Shader> shaders_;
};

// The message, or "no error".
std::string link_error(const Texts& stages, const linker::Options& options = {});

// Each element as "kind row.columns". The kind is "user", or "sv" and the number of the system value.
Texts signature_rows(std::span<const ir::SignatureElement> signature);

}  // namespace dovetail::test
