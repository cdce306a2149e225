// The entry point's execution modes.
#include <algorithm>

#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

template <class Visit>
void for_each_mode(Context& c, Id entry, Visit&& visit) {
  for (const uint32_t word : c.module().mode_words) {
    const Instruction inst = c.module().at(word);
    c.b().set_word(word);
    if (inst[op_mode::kEntry] == entry) visit(inst, spv::ExecutionMode{inst[op_mode::kMode]});
  }
}

[[noreturn]] void refuse_mode(const Instruction& inst, const char* reason) {
  fail(Unsupported, inst.word(), "the execution mode %s is not supported%s",
       name_of(spv::ExecutionMode{inst[op_mode::kMode]}).c_str(), reason);
}

// D3D12 always keeps 16- and 64-bit denormals, and always rounds arithmetic to nearest.
bool read_float_mode(Context& c, const Instruction& inst, spv::ExecutionMode mode) {
  using enum spv::ExecutionMode;
  switch (mode) {
    case DenormPreserve:
      if (inst[op_float_mode::kWidth] == 32) c.shader.modes.denorms = ir::DenormMode::Preserve;
      return true;
    case DenormFlushToZero:
      if (inst[op_float_mode::kWidth] != 32) refuse_mode(inst, " for this width: D3D12 flushes only 32-bit denormals");
      c.shader.modes.denorms = ir::DenormMode::Flush;
      return true;
    case SignedZeroInfNanPreserve: return c.modes.all_precise = c.shader.modes.exact_floats = true;
    case RoundingModeRTE: c.modes.round_halves_to_even |= inst[op_float_mode::kWidth] == 16; return true;
    case RoundingModeRTZ: refuse_mode(inst, ": D3D12 rounds to nearest");
    default: return false;
  }
}

bool read_primitive_mode(ir::Shader& shader, const Instruction& inst, spv::ExecutionMode mode) {
  using enum spv::ExecutionMode;
  ir::Modes& modes = shader.modes;
  switch (mode) {
    case SpacingEqual: modes.spacing = ir::TessSpacing::Equal; break;
    case SpacingFractionalEven: modes.spacing = ir::TessSpacing::FractionalEven; break;
    case SpacingFractionalOdd: modes.spacing = ir::TessSpacing::FractionalOdd; break;
    case VertexOrderCw: modes.winding = ir::TessWinding::Clockwise; break;
    case VertexOrderCcw: modes.winding = ir::TessWinding::CounterClockwise; break;
    case PointMode: modes.point_mode = true; break;
    case Quads: modes.domain = ir::TessDomain::Quads; break;
    case Isolines: modes.domain = ir::TessDomain::Isolines; break;
    case Triangles:
      if (shader.stage == ir::Stage::Geometry) {
        modes.input_primitive = ir::InputPrimitive::Triangles;
      } else {
        modes.domain = ir::TessDomain::Triangles;
      }
      break;
    case InputPoints: modes.input_primitive = ir::InputPrimitive::Points; break;
    case InputLines: modes.input_primitive = ir::InputPrimitive::Lines; break;
    case InputLinesAdjacency: modes.input_primitive = ir::InputPrimitive::LinesAdjacency; break;
    case InputTrianglesAdjacency: modes.input_primitive = ir::InputPrimitive::TrianglesAdjacency; break;
    case OutputPoints:
      if (shader.stage == ir::Stage::Mesh) refuse_mode(inst, " in a mesh shader: D3D12 has only lines and triangles");
      modes.output_primitive = ir::OutputPrimitive::Points;
      break;
    case OutputLineStrip: modes.output_primitive = ir::OutputPrimitive::LineStrip; break;
    case OutputTriangleStrip: modes.output_primitive = ir::OutputPrimitive::TriangleStrip; break;
    case OutputLinesEXT: modes.output_primitive = ir::OutputPrimitive::Lines; break;
    case OutputTrianglesEXT: modes.output_primitive = ir::OutputPrimitive::Triangles; break;
    case OutputVertices: modes.output_vertices = inst[op_mode::kValue]; break;
    case OutputPrimitivesEXT: modes.output_primitives = inst[op_mode::kValue]; break;
    case Invocations: modes.invocations = std::max(inst[op_mode::kValue], 1U); break;
    default: return false;
  }
  return true;
}

void read_mode(Context& c, const Instruction& inst, spv::ExecutionMode mode) {
  using enum spv::ExecutionMode;
  ir::Modes& modes = c.shader.modes;
  switch (mode) {
    case LocalSize:
      c.modes.declared_workgroup_size = {inst[op_local_size::kX], inst[op_local_size::kY], inst[op_local_size::kZ]};
      break;
    case EarlyFragmentTests: modes.early_fragment_tests = c.shader.stage == ir::Stage::Fragment; break;
    case DepthGreater: modes.depth = ir::DepthMode::Greater; break;
    case DepthLess: modes.depth = ir::DepthMode::Less; break;
    case DepthUnchanged: modes.depth = ir::DepthMode::Unchanged; break;
    case OriginLowerLeft: break;  // Early glslang wrote it. It is refused below where it would matter.
    case Xfb: c.modes.captures = true; break;
    case DerivativeGroupQuadsNV:
    case DerivativeGroupLinearNV:
      modes.derivative_groups = true;
      c.modes.linear_derivatives = mode == DerivativeGroupLinearNV;
      break;
      // clang-format off
    // What D3D12 does anyway, and hints.
    case OriginUpperLeft: case DepthReplacing: case StencilRefReplacingEXT: case LocalSizeId:
    case SampleInterlockOrderedEXT: case SampleInterlockUnorderedEXT:
    case PixelInterlockOrderedEXT: case PixelInterlockUnorderedEXT:
    case SubgroupUniformControlFlowKHR: case EarlyAndLateFragmentTestsAMD: case StencilRefUnchangedFrontAMD:
    case StencilRefGreaterFrontAMD: case StencilRefLessFrontAMD: case StencilRefUnchangedBackAMD:
    case StencilRefGreaterBackAMD: case StencilRefLessBackAMD:
      // clang-format on
      break;
    default:
      if (mode == newer::kRequireFullQuads || mode == newer::kMaximallyReconverges) {
        modes.helpers_in_wave_ops = c.shader.stage == ir::Stage::Fragment;
      } else if (mode != newer::kQuadDerivatives && mode != newer::kFastMathDefault &&
                 mode != newer::kOpacityMicromapId && !read_primitive_mode(c.shader, inst, mode) &&
                 !read_float_mode(c, inst, mode)) {
        refuse_mode(inst, "");
      }
  }
}

void settle_workgroup_size(Context& c) {
  std::array<uint32_t, 3>& size = c.modes.declared_workgroup_size;
  if (const Value* constant = c.modes.workgroup_size_constant) {
    for (size_t i = 0; i < size.size(); ++i) size[i] = static_cast<uint32_t>(c.b().bits(constant[i]));
  }
  constexpr uint32_t kMostInvocations = 1024;
  if (std::ranges::any_of(size, [](uint32_t length) { return length == 0 || length > kMostInvocations; })) {
    fail(Unsupported, c.word(), "D3D12 has no workgroups of %u x %u x %u invocations", size[0], size[1], size[2]);
  }
  // D3D12 forms quads from runs of four only in a one-dimensional group, so run as one and work out the ids.
  c.modes.linear_derivatives &= size[1] * size[2] > 1;
  c.shader.modes.workgroup_size = size;
  if (c.modes.linear_derivatives) c.shader.modes.workgroup_size = {size[0] * size[1] * size[2], 1, 1};
}

}  // namespace

bool adopt_fast_math_mode(Context& c, uint32_t mode) {
  constexpr uint32_t kFinite = 0x3;     // NotNaN and NotInf.
  constexpr uint32_t kFast = 0x10;      // Everything.
  constexpr uint32_t kLoose = 0x3000c;  // NSZ, AllowRecip, AllowContract and AllowReassoc, which DXIL has only as one.
  if ((mode & kFast) != 0) return true;
  if ((mode & kLoose) != kLoose) return false;
  c.shader.modes.keeps_non_finite |= (mode & kFinite) != kFinite;
  return true;
}

void read_modes(Context& c, Id entry) {
  c.shader.modes.exact_floats = c.options.strict_float;
  c.shader.modes.fast_math = c.options.fast_math;
  c.shader.modes.queries_micromaps = c.options.opacity_micromaps;
  for_each_mode(c, entry, [&](const Instruction& inst, spv::ExecutionMode mode) { read_mode(c, inst, mode); });
}

void read_specialised_modes(Context& c, Id entry) {
  using enum spv::ExecutionMode;
  for_each_mode(c, entry, [&](const Instruction& inst, spv::ExecutionMode mode) {
    if (mode == LocalSizeId) {
      c.modes.declared_workgroup_size = {c.constant(inst[op_local_size::kX]), c.constant(inst[op_local_size::kY]),
                                         c.constant(inst[op_local_size::kZ])};
    } else if (mode == newer::kFastMathDefault &&
               !adopt_fast_math_mode(c, c.constant(inst[op_fast_math_default::kMode]))) {
      c.modes.all_precise = c.shader.modes.exact_floats = true;
    } else if (mode == newer::kOpacityMicromapId) {
      c.shader.modes.queries_micromaps = c.b().known_bits(c.scalar(inst[op_mode::kValue])) != 0U;
    } else if (mode == OriginLowerLeft &&
               std::ranges::count(c.shader.inputs, ir::BuiltIn::FragCoord, &ir::Port::built_in) != 0) {
      refuse_mode(inst, " with FragCoord, since Vulkan has no such origin");
    } else if (c.shader.modes.sample_rate && (mode == PixelInterlockOrderedEXT || mode == PixelInterlockUnorderedEXT)) {
      refuse_mode(inst, " with sample shading: D3D12 then orders only the invocations of one sample");
    }
  });
  if (ir::has_workgroups(c.shader.stage)) settle_workgroup_size(c);
}

}  // namespace dovetail::translator
