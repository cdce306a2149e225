// Keeps docs/walkthrough.md true: its shaders are translated, and its listings must be in what that prints.
#include <gmock/gmock.h>

#include <dovetail.hpp>
#include <span>
#include <string>
#include <vector>

#include "tests/support/dxil.h"
#include "tests/support/spirv.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

// What stands between each `open` and the next `close`.
std::vector<std::string> pieces_of(const std::string& text, const std::string& open, const std::string& close) {
  std::vector<std::string> pieces;
  for (size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    pieces.push_back(text.substr(at, text.find(close, at) - at));
  }
  return pieces;
}

class Walkthrough : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::vector<std::string> sources = pieces_of(page, "```glsl\n", "```");
    ASSERT_EQ(sources.size(), 2U);
    const Spirv vertex = compile_glsl(ir::Stage::Vertex, sources[0]);
    const Spirv fragment = compile_glsl(ir::Stage::Fragment, sources[1]);
    const dovetail_stage_desc stages[] = {{.spirv = vertex.data(), .spirv_size = bytes_of(vertex).size()},
                                          {.spirv = fragment.data(), .spirv_size = bytes_of(fragment).size()}};
    dovetail_pipeline_desc desc{.stages = stages, .stage_count = 2, .state = {.flip_y = 1}};
    desc.options.report = desc.options.log_ir = desc.options.log_passes = 1;
    desc.logger = {&printed, [](void* user, dovetail_log_level, const char* message) {
                     std::string& text = static_cast<std::string*>(user)->append(message);
                     if (!text.ends_with('\n')) text += '\n';
                   }};
    dovetail_error error{};
    pipeline = create(desc, &error);
    ASSERT_TRUE(pipeline) << error.message;
    const dovetail_shader& last = pipeline->shaders[1];
    printed += disassemble_dxil({static_cast<const uint8_t*>(last.code), last.size});
  }

  const std::string page = read_file(DOVETAIL_SOURCE_DIR "/docs/walkthrough.md");
  std::string printed;
  Pipeline pipeline;
};

TEST_F(Walkthrough, ListingsAreWhatIsPrintedInThatOrder) {
  const std::vector<std::string> listings = pieces_of(page, "```text\n", "```");
  ASSERT_FALSE(listings.empty());
  size_t at = 0;
  for (const std::string& listing : listings) {
    for (const std::string& run : pieces_of("...\n" + listing, "...\n", "...\n")) {
      at = printed.find(run, at);
      ASSERT_NE(at, std::string::npos) << "The page shows\n" << run << "but the program prints\n" << printed;
      at += run.size();
    }
  }
}

TEST_F(Walkthrough, FatesAreThoseOfTheReport) {
  std::vector<std::string> reported;
  for (const dovetail_edge_report& edge : std::span(pipeline->report->edges, pipeline->report->edge_count)) {
    for (const dovetail_varying_report& varying : std::span(edge.varyings, edge.varying_count)) {
      reported.push_back(std::string(varying.name) + "` | `" + varying.fate);
    }
  }
  const std::vector<std::string> rows = pieces_of(page, "\n| `", "\n");
  ASSERT_FALSE(rows.empty());
  for (const std::string& row : rows) EXPECT_THAT(reported, ::testing::Contains(row.substr(0, row.rfind('`'))));
}

}  // namespace
}  // namespace dovetail::test
