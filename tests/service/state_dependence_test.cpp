// `depends_on`: changing state that it leaves out must change nothing.
#include "tests/support/api.h"
#include "tests/support/pipeline.h"

namespace dovetail::test {
namespace {

using PipelineState = dovetail_pipeline_state;

struct StateChange {
  dovetail_state_mask part;
  void (*apply)(PipelineState&);
};

// Not rasteriser discard or write masks: those only take code away, so the pipeline without them stays right.
constexpr std::array kStateChanges = {
    StateChange{DOVETAIL_STATE_VERTEX_INPUT, [](PipelineState& s) { s.instance_rate_bindings ^= 1; }},
    StateChange{DOVETAIL_STATE_TOPOLOGY, [](PipelineState& s) { s.topology = DOVETAIL_TOPOLOGY_FROM_VK(0); }},
    StateChange{DOVETAIL_STATE_TOPOLOGY, [](PipelineState& s) { s.topology = DOVETAIL_TOPOLOGY_FROM_VK(4); }},
    StateChange{DOVETAIL_STATE_PATCH_SIZE, [](PipelineState& s) { ++s.patch_size; }},
    StateChange{DOVETAIL_STATE_DOMAIN_ORIGIN, [](PipelineState& s) { s.lower_left_domain_origin ^= 1; }},
    StateChange{DOVETAIL_STATE_FLIP_Y, [](PipelineState& s) { s.flip_y ^= 1; }},
    StateChange{DOVETAIL_STATE_FLIP_Z, [](PipelineState& s) { s.flip_z ^= 1; }},
    StateChange{DOVETAIL_STATE_DEPTH_RANGE, [](PipelineState& s) { s.depth_minus_one_to_one ^= 1; }},
    StateChange{DOVETAIL_STATE_VIEWPORTS, [](PipelineState& s) { s.viewport_count ^= 3; }},
    StateChange{DOVETAIL_STATE_VIEW_MASK, [](PipelineState& s) { s.view_mask ^= 5; }},
    StateChange{DOVETAIL_STATE_POLYGON_MODE, [](PipelineState& s) { s.point_polygon_mode ^= 1; }},
    StateChange{DOVETAIL_STATE_CULL_MODE, [](PipelineState& s) { s.cull_mode ^= 1; }},
    StateChange{DOVETAIL_STATE_FRONT_FACE, [](PipelineState& s) { s.front_face ^= 1; }},
    StateChange{DOVETAIL_STATE_DEPTH_BIAS, [](PipelineState& s) { s.depth_bias ^= 1; }},
    StateChange{DOVETAIL_STATE_PROVOKING_VERTEX, [](PipelineState& s) { s.provoking_vertex_last ^= 1; }},
    StateChange{DOVETAIL_STATE_SAMPLE_SHADING, [](PipelineState& s) { s.sample_shading ^= 1; }},
    StateChange{DOVETAIL_STATE_ALPHA_TO_COVERAGE, [](PipelineState& s) { s.alpha_to_coverage ^= 1; }},
    StateChange{DOVETAIL_STATE_ALPHA_TO_ONE, [](PipelineState& s) { s.alpha_to_one ^= 1; }},
    StateChange{DOVETAIL_STATE_DUAL_SOURCE_BLEND, [](PipelineState& s) { s.dual_source_blend ^= 1; }},
};

// From the default state and from each change of it, makes each further change. Returns how many had to be harmless.
int expect_independent(Request& request) {
  const auto outcome = [](const Pipeline& pipeline) { return pipeline ? contents(pipeline) : "refused"; };
  const PipelineState start = request.desc.state;
  int harmless = 0;
  for (size_t first = 0; first <= kStateChanges.size(); ++first) {
    PipelineState base = start;
    if (first < kStateChanges.size()) kStateChanges[first].apply(base);
    request.desc.state = base;
    const Pipeline pipeline = request.try_create();
    if (!pipeline) continue;
    // All at once, which is also the stronger claim.
    for (const StateChange& change : kStateChanges) {
      if ((pipeline->depends_on & change.part) != 0) continue;
      change.apply(request.desc.state);
      ++harmless;
    }
    EXPECT_TRUE(outcome(request.try_create()) == outcome(pipeline))
        << "after change " << first << ": " << request.error.message;
  }
  request.desc.state = start;
  return harmless;
}

TEST(StateDependence, WhatItLeavesOutChangesNothing) {
  constexpr std::array<dovetail_viewport, 2> kViewports = {{{0, 0, 8, 8, 0.25F, 1}, {1, 2, 3, 4, 0, 1}}};
  constexpr dovetail_depth_bias kBias{1, 0, 2, 24};
  for (const char* name : {"points-expanded", "points-expanded-in-two-viewports", "last-provoking-triangle-list",
                           "last-provoking-in-geometry-strips", "five-stages", "tess-isolines", "dual-source-blending",
                           "alpha-to-coverage-with-sample-mask", "multiview-one-draw-per-view"}) {
    SCOPED_TRACE(name);
    const std::vector<Spirv> modules =
        compile_folder(std::filesystem::path(DOVETAIL_SOURCE_DIR "/tests/cases/full") / name);
    Request request({modules.begin(), modules.end()});
    request.desc.viewports = kViewports.data();
    request.desc.depth_bias_factors = &kBias;
    request.desc.state = {.patch_size = 3,
                          .large_points = DOVETAIL_LARGE_POINTS_EXPAND,
                          .topology = DOVETAIL_TOPOLOGY_FROM_VK(3),
                          .viewport_count = 2};
    for (const dovetail_bool apart : {0U, 1U}) {
      request.desc.options.stages_apart = apart;
      EXPECT_GT(expect_independent(request), 0);
    }
  }
}

TEST(StateDependence, AnOrdinaryPipelineDependsOnLittle) {
  Request request;
  request.desc.state.flip_y = request.desc.state.flip_z = DOVETAIL_FLIP_DYNAMIC;
  EXPECT_EQ(request.create()->depends_on, DOVETAIL_STATE_VERTEX_INPUT | DOVETAIL_STATE_DEPTH_RANGE |
                                              DOVETAIL_STATE_POLYGON_MODE | DOVETAIL_STATE_SAMPLE_SHADING |
                                              DOVETAIL_STATE_ALPHA_TO_ONE);
}

TEST(StateDependence, StateThatTookCodeAwayCounts) {
  Request request;
  request.desc.state.masked_components[0] = 1;
  EXPECT_NE(request.create()->depends_on & DOVETAIL_STATE_COLOR_WRITES, 0U);
  request.desc.state.rasterizer_discard = 1;
  EXPECT_NE(request.create()->depends_on & DOVETAIL_STATE_RASTERIZER_DISCARD, 0U);
}

TEST(StateDependence, TheCacheTellsViewportsAndBiasesApart) {
  const Cache cache = create(dovetail_cache_desc{});
  dovetail_viewport viewport{0, 0, 8, 8, 0, 1};
  dovetail_depth_bias bias{1, 0, 0, 16};
  Request request;
  request.desc.cache = cache.get();
  request.desc.viewports = &viewport;
  request.desc.depth_bias_factors = &bias;
  request.desc.state = {.point_polygon_mode = 1, .depth_bias = 1, .viewport_count = 1};
  const std::string first = contents(request.create());
  viewport.max_depth = 0.5F;
  const std::string second = contents(request.create());
  bias.constant_factor = 8;
  EXPECT_TRUE(first != second && second != contents(request.create()));
}

}  // namespace
}  // namespace dovetail::test
