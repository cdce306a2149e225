// Whole pipelines, taken through the layers one at a time so that a test can look in between.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "linker/link.h"
#include "tests/support/interpreter.h"
#include "tests/support/spirv.h"
#include "translator/translate.h"

namespace dovetail::test {

using GlslPipeline = std::map<ir::Stage, std::string>;

// From first stage to last.
std::vector<Spirv> compile_pipeline(const GlslPipeline& sources);

// The same for a case, as tests/cases has them. Empty for a folder without shaders.
std::vector<Spirv> compile_folder(const std::filesystem::path& folder);

// Each step verifies the IR that it leaves, and throws ir::Error.
class Layers {
 public:
  // Translates the first entry point of each module.
  explicit Layers(const std::vector<Spirv>& modules, const translator::Options& options = {});

  const linker::Result& link(const linker::Options& options = {});

  // All code before linking, and live code after.
  std::vector<Program> programs() const;
  std::string text() const;

  // Signed containers. It must be linked.
  std::vector<std::vector<uint8_t>> emit() const;

 private:
  ir::Arena arena_;
  std::deque<ir::Shader> shaders_;
  std::optional<linker::Result> linked_;
};

}  // namespace dovetail::test
