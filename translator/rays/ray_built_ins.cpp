// The built-ins of the ray-tracing stages. No pipeline state bears on them, so each is an operation at once.
#include <algorithm>

#include "translator/rays/tracing.h"

namespace dovetail::translator {
namespace {

struct RayBuiltIn {
  spv::BuiltIn built_in;
  Op op;
  ir::Type type;
  uint8_t scalars;
};

constexpr std::array kRayBuiltIns = {
    RayBuiltIn{spv::BuiltIn::LaunchIdKHR, Op::LaunchIndex, ir::Type::I32, 3},
    RayBuiltIn{spv::BuiltIn::LaunchSizeKHR, Op::LaunchSize, ir::Type::I32, 3},
    // Vulkan's custom index is D3D12's InstanceID, and Vulkan's id is D3D12's InstanceIndex.
    RayBuiltIn{spv::BuiltIn::InstanceCustomIndexKHR, Op::HitInstanceId, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::InstanceId, Op::HitInstanceIndex, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::RayGeometryIndexKHR, Op::HitGeometry, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::PrimitiveId, Op::HitPrimitive, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::HitKindKHR, Op::HitKind, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::IncomingRayFlagsKHR, Op::RayFlags, ir::Type::I32, 1},
    RayBuiltIn{spv::BuiltIn::WorldRayOriginKHR, Op::WorldRayOrigin, ir::Type::F32, 3},
    RayBuiltIn{spv::BuiltIn::WorldRayDirectionKHR, Op::WorldRayDirection, ir::Type::F32, 3},
    RayBuiltIn{spv::BuiltIn::ObjectRayOriginKHR, Op::ObjectRayOrigin, ir::Type::F32, 3},
    RayBuiltIn{spv::BuiltIn::ObjectRayDirectionKHR, Op::ObjectRayDirection, ir::Type::F32, 3},
    RayBuiltIn{spv::BuiltIn::ObjectToWorldKHR, Op::ObjectToWorld, ir::Type::F32, 12},
    RayBuiltIn{spv::BuiltIn::WorldToObjectKHR, Op::WorldToObject, ir::Type::F32, 12},
    RayBuiltIn{spv::BuiltIn::RayTminKHR, Op::RayTMin, ir::Type::F32, 1},
    RayBuiltIn{spv::BuiltIn::RayTmaxKHR, Op::RayTCurrent, ir::Type::F32, 1},
    RayBuiltIn{spv::BuiltIn::HitTNV, Op::RayTCurrent, ir::Type::F32, 1},
};

}  // namespace

bool is_ray_built_in(spv::BuiltIn built_in) {
  return built_in == spv::BuiltIn::CullMaskKHR ||
         std::ranges::count(kRayBuiltIns, built_in, &RayBuiltIn::built_in) != 0;
}

Value compute_ray_built_in(Context& c, spv::BuiltIn built_in, uint32_t component) {
  const auto row = std::ranges::find(kRayBuiltIns, built_in, &RayBuiltIn::built_in);
  if (row == kRayBuiltIns.end())
    fail(Unsupported, c.word(), "D3D12 has no CullMask: a shader cannot read its ray's mask");
  if (component >= row->scalars)
    fail(Invalid, c.word(), "the built-in %s has the wrong type", name_of(built_in).c_str());
  Builder& b = c.b();
  if (row->scalars == 1) return b.emit(row->op, row->type, {});
  if (row->scalars == 3) return b.emit(row->op, row->type, {b.i32(component)});
  return b.emit(row->op, row->type, {b.i32(component % 3), b.i32(component / 3)});
}

}  // namespace dovetail::translator
