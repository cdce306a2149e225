// The public structs that grow into their `reserved` words. A size that changed would break every program built before.
#include <dovetail.h>

#include <cstddef>

namespace dovetail::service {
namespace {

template <class Struct>
constexpr bool holds(size_t words, size_t pointers = 0) {
  return sizeof(Struct) == words * 4 + pointers * sizeof(void*);
}

static_assert(holds<dovetail_error>(136));
static_assert(holds<dovetail_root_parameter>(8));
static_assert(holds<dovetail_root_binding>(14));
static_assert(holds<dovetail_binding_desc>(16, 1));
static_assert(holds<dovetail_cache_statistics>(20));
static_assert(holds<dovetail_stage_desc>(6, 5));
static_assert(holds<dovetail_device>(8));
static_assert(holds<dovetail_pipeline_state>(34));
static_assert(holds<dovetail_options>(16));
static_assert(holds<dovetail_shader>(10, 2));
static_assert(holds<dovetail_resource>(16, 1));
static_assert(holds<dovetail_varying_report>(4, 5));
static_assert(holds<dovetail_edge_report>(8, 1));
static_assert(holds<dovetail_stage_report>(8, 1));
static_assert(holds<dovetail_ray_data_report>(8, 4));
static_assert(holds<dovetail_ray_export>(6, 1));
static_assert(holds<dovetail_ray_group>(6, 4));
static_assert(holds<dovetail_declared_resource>(16, 2));
static_assert(holds<dovetail_declared_variable>(10, 1));
static_assert(holds<dovetail_declared_constant>(10));

}  // namespace
}  // namespace dovetail::service
