#include "tests/support/linked.h"

#include <sstream>

namespace dovetail::test {

namespace {

std::string with_repetitions(const std::string& text) {
  constexpr std::string_view kFor = "for # in ";
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const size_t start = line.find(kFor);
    if (start == std::string::npos) {
      result.append(line).append("\n");
      continue;
    }
    const size_t colon = line.find(':');
    for (size_t digit = start + kFor.size(); digit < colon; ++digit) {
      result.append(filled(line.substr(colon + 1), {{"#", line.substr(digit, 1)}})).append("\n");
    }
  }
  return result;
}

Device filled_device() {
  Device device;
  for (const Descriptor descriptor : {Descriptor{}, Descriptor{ir::ResourceOrigin::PushConstants}}) {
    for (uint32_t i = 0; i < 16; ++i) device.buffer(descriptor)[i] = bits_of(static_cast<float>(i + 1) / 8);
  }
  return device;
}

}  // namespace

std::string vertex_with(const std::string& declarations, const std::string& code) {
  const std::string text = R"(
      vertex
      input @x
      input @y location=1
      for # in 0123: output @p# built_in=position component=#
      $declarations
      %x = load_input @x
      %y = load_input @y
      $code
      store_output @p0, %x
      store_output @p1, %y
      store_output @p2, %x
      store_output @p3, 2.0
      return)";
  return filled(text, {{"$declarations", declarations}, {"$code", code}});
}

std::string fragment_with(const std::string& declarations, const std::string& code) {
  const std::string text = R"(
      fragment
      output @out
      $declarations
      $code
      store_output @out, %out
      return)";
  return filled(text, {{"$declarations", declarations}, {"$code", code}});
}

Linked::Linked(const Texts& stages, const linker::Options& options) : result(arena()) {
  std::vector<ir::Shader*> pointers;
  for (const std::string& stage : stages) {
    originals_.push_back(parse(with_repetitions(stage)));
    pointers.push_back(&shaders_.emplace_back(originals_.back(), arena()));
  }
  result = linker::link(arena(), pointers, options);
  for (const linker::LinkedStage& stage : result.stages) live_text(*stage.shader);
}

Frame Linked::run(const Draw& draw) const {
  std::vector<Program> programs;
  for (const linker::LinkedStage& stage : result.stages) programs.emplace_back(*stage.shader, &stage.liveness);
  return run_pipeline(programs, filled_device(), draw);
}

std::string Linked::difference() const {
  return first_difference(run_pipeline({originals_.begin(), originals_.end()}, filled_device()), run(), 1e-5F);
}

Values Linked::run_vertex(const std::vector<uint32_t>& runtime_data, Values system) const {
  Device device;
  device.buffer({ir::ResourceOrigin::RuntimeData}) = runtime_data;
  system.insert({{"0.0", bits_of(0.25F)}, {"1.0", bits_of(0.5F)}});
  return run_stage({(*this)[0], &result.stages[0].liveness}, {.system = system}, device).vertices[0];
}

Texts Linked::fates(size_t edge) const {
  Texts texts;
  for (const linker::VaryingReport& varying : result.report.edges[edge].varyings) {
    if (!varying.declared.starts_with("built-in"))
      texts.push_back(std::string(varying.name) + " " + name_of(varying.fate));
  }
  return texts;
}

std::string link_error(const Texts& stages, const linker::Options& options) {
  return error_of([&] { const Linked linked(stages, options); });
}

Texts signature_rows(std::span<const ir::SignatureElement> signature) {
  Texts texts;
  for (const ir::SignatureElement& element : signature) {
    const std::string name =
        element.semantic == ir::Semantic::User ? "user" : "sv" + std::to_string(static_cast<int>(element.semantic));
    texts.push_back(name + " " + (element.row == ir::kUnallocated ? "-" : std::to_string(element.row)) + "." +
                    std::string("xyzw").substr(element.column, element.columns));
  }
  return texts;
}

}  // namespace dovetail::test
