#include "service/result/features.h"

#include <array>
#include <bit>

#include "ir/base/error.h"

namespace dovetail::service {

void require_features(uint64_t features, const dovetail_device& device) {
  const uint64_t missing = features & device.missing_features;
  if (missing == 0) return;
  const char* name = dovetail_feature_name(uint64_t{1} << std::countr_zero(missing));
  ir::fail(ir::ErrorKind::Unsupported, 0, "the shader needs the optional feature %s, which the device lacks",
           name != nullptr ? name : "with no name");
}

}  // namespace dovetail::service

const char* dovetail_feature_name(uint64_t feature) {
  static constexpr std::array<const char*, 33> kNames = {"doubles",
                                                         nullptr,
                                                         "uavs-at-every-stage",
                                                         "64-uavs",
                                                         "minimum-precision",
                                                         "double-extensions",
                                                         "shader-extensions",
                                                         "level-9-comparison-filtering",
                                                         "tiled-resources",
                                                         "stencil-ref",
                                                         "inner-coverage",
                                                         "typed-uav-load-additional-formats",
                                                         "rasterizer-ordered-views",
                                                         "viewport-and-layer-from-any-stage",
                                                         "wave-ops",
                                                         "int64-ops",
                                                         "view-id",
                                                         "barycentrics",
                                                         "native-16-bit-ops",
                                                         "shading-rate",
                                                         "raytracing-tier-1.1",
                                                         "sampler-feedback",
                                                         "atomic-int64-on-typed-resource",
                                                         "atomic-int64-on-group-shared",
                                                         "derivatives-in-mesh-and-task-shaders",
                                                         "resource-heap-indexing",
                                                         "sampler-heap-indexing",
                                                         nullptr,
                                                         "atomic-int64-on-heap-resource",
                                                         "advanced-texture-ops",
                                                         "writeable-msaa-textures",
                                                         "sample-comparison-gradient-or-bias",
                                                         "extended-command-info"};
  const auto bit = static_cast<size_t>(std::countr_zero(feature));
  return std::has_single_bit(feature) && bit < kNames.size() ? kNames[bit] : nullptr;
}
