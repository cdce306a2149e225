// The emitter alone: laid-out IR text in, containers out. LLVM 14 reads each one back, and Microsoft's validator judges
// it when DXIL_LIBRARY is set.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "dxil_emit/emit.h"
#include "ir/text/text_syntax.h"
#include "tests/support/dxil.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/random_code.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Type;
using ::testing::HasSubstr;
using ::testing::Not;

// In these texts `|` stands for a line break.
dxil::Container emit(std::string text, const dxil::Target& target = {}) {
  std::ranges::replace(text, '|', '\n');
  const ir::Shader shader = parse(text);
  dxil::Container container = dxil::emit(shader, ir::find_liveness(shader), target);
  dxil::sign(std::array{std::span(container.bytes)});
  return container;
}

size_t count_of(const std::string& text, std::string_view wanted) {
  size_t count = 0;
  for (size_t at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + 1)) ++count;
  return count;
}

// The lines of the bodies, without labels.
std::string code_of(const std::string& text) {
  std::string code;
  const std::string all = disassemble_dxil(emit(text).bytes);
  for (size_t at = all.find("\n  "); at != std::string::npos; at = all.find("\n  ", at + 1)) {
    code += all.substr(at + 3, all.find('\n', at + 1) - at - 3) + "\n";
  }
  return code;
}

std::string joined(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text.append(piece).append("|");
  return text;
}

// A shader with a storage buffer %b and a value %x that nothing is known of.
std::string with_buffer(std::string_view head, std::string_view code) {
  return joined({head, "resource @b kind=raw_buffer resource_class=uav storage space=9",
                 "%b = handle @b, 0|%loaded = load_buffer %b, 0|%x = extract @0, %loaded|%f = bitcast.f32 %x", code});
}

// Also stores %y, an i32, and returns.
std::string computing(std::string_view head, std::string_view code) {
  return with_buffer(head, joined({code, "store_buffer %b, 4, %y|return"}));
}

// Takes %y from the tuple %r of floats.
std::string sampling(std::string_view head, std::string_view texture, std::string_view sampler, std::string_view code) {
  return computing(joined({head, "resource @t resource_class=srv " + std::string(texture),
                           "resource @s kind=sampler resource_class=sampler " + std::string(sampler)}),
                   joined({"%t = handle @t, 0|%s = handle @s, 0", code, "%e = extract @0, %r|%y = bitcast.i32 %e"}));
}

constexpr std::string_view kPosition =
    "output_element semantic=position interpolation=no_perspective row=0 columns=4|output @px element=0";
constexpr std::string_view kTexture2D = "kind=texture_2d component_type=f32 components=4";
constexpr std::string_view kMesh = "mesh workgroup_size=32 output_vertices=3 output_primitives=1";

constexpr uint64_t kDoubles = 0x1, kUavsAtEveryStage = 0x4, kManyUavs = 0x8, kDoubleExtensions = 0x20, kTiled = 0x100,
                   kStencilRef = 0x200, kTypedLoads = 0x800, kOrdered = 0x1000, kEarlyLayer = 0x2000, kWaves = 0x4000,
                   kInt64 = 0x8000, kViewId = 0x10000, kBarycentrics = 0x20000, kNative16 = 0x40000,
                   kShadingRate = 0x80000, kRayQueries = 0x100000, kTypedAtomic64 = 0x400000,
                   kSharedAtomic64 = 0x800000, kMeshDerivatives = 0x1000000, kResourceHeap = 0x2000000,
                   kSamplerHeap = 0x4000000, kHeapAtomic64 = 0x10000000, kAdvancedTextures = 0x20000000,
                   kWritableMultisampled = 0x40000000, kCompareGradient = 0x80000000, kCommandInfo = 0x100000000;

struct Case {
  const char* name;
  uint32_t model;
  uint64_t features;
  const char* expected;  // In the disassembly.
  std::string text;
  uint32_t validator = model;
};

std::vector<Case> stage_cases() {
  std::string crowded = "vertex";
  for (int element = 0; element < 40; ++element) {
    crowded += "|output_element interpolation=constant semantic_index=" + std::to_string(element) +
               " row=" + std::to_string(element * 7 % 20) + " column=" + std::to_string(element / 20);
  }
  return {
      {"empty", 0, 0, "ret void", "fragment|return"},
      {"crowded registers", 0, 0, "ret void", crowded + "|return"},
      {"vertex", 0, kEarlyLayer, "@dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 0.0",
       joined({"vertex", kPosition, "input @a element=0 column=1|input_element semantic_index=3 row=0 columns=2",
               "output_element semantic=render_target_array_index type=u32 interpolation=constant row=1",
               "%a = load_input @a|store_output @px, %a|return"})},
      {"hull", 0, 0, "@dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0)",
       "tess-ctrl input_vertices=3 output_vertices=4 domain=isolines spacing=equal patch_function=@1|"
       "input @i arrayed element=0|output @o arrayed element=0|output @t rate=patch element=0 row=1|"
       "input_element interpolation=linear row=0|output_element interpolation=linear row=0|"
       "patch_element semantic=tess_factor row=0 column=3 rows=2|"
       "function @0|%id = control_point_id|%v = load_input @i, %id|store_output @o, %v|return|"
       "function @1|%p = load_output @o, 9|store_output @t, %p|return"},
      {"domain", 1, kViewId, "@dx.op.loadPatchConstant.f32(i32 104, i32 2, i32 0, i8 0)",
       joined({"tess-eval input_vertices=4 domain=quads", kPosition,
               "input @i arrayed element=0|input @p rate=patch element=2|input_element interpolation=linear row=0",
               "patch_element semantic=tess_factor row=0 column=3 rows=4",
               "patch_element semantic=inside_tess_factor row=4 column=3 rows=2|patch_element row=0",
               "%view = view_id|%v = load_input @i, %view|%p = load_input @p|%u = domain_location 1",
               "%w = domain_location 2|%d = dot2 %v, %p, %u, %w|store_output @px, %d|return"})},
      {"geometry streams", 1, kViewId, "@dx.op.emitStream(i32 97, i8 2)",
       joined({"geometry input_primitive=lines output_primitive=points output_vertices=4 invocations=2", kPosition,
               "input @i arrayed element=0|input_element interpolation=linear row=0|output @s stream=2 element=1",
               "output_element interpolation=linear row=9 stream=2|%view = view_id|%v = load_input @i, %view",
               "%w = load_input @i, 2|store_output @px, %v|emit_vertex 0|store_output @s, %w|emit_vertex 2",
               "end_primitive 3|return"})},
      {"fragment", 0, kStencilRef, "@dx.op.evalSnapped.f32(i32 87, i32 0, i32 0, i8 0, i32 -8, i32 7)",
       "fragment early_fragment_tests|input @i element=0|input @flat element=1|input @front type=bool element=2|"
       "output @c element=0|input_element interpolation=linear_sample row=0|"
       "input_element semantic_index=1 interpolation=constant row=1|"
       "input_element semantic=is_front_face type=u32 interpolation=constant row=1 column=1|"
       "input_element semantic=sample_index type=u32 interpolation=constant|"
       "output_element semantic=target semantic_index=2 row=2 columns=4|output_element semantic=depth|"
       "output_element semantic=stencil_ref type=u32|output_element semantic=coverage type=u32|"
       "%a = eval_offset @i, -8, 7|%n = sample_index|%b = eval_sample @i, %n|%c = eval_centroid @i|"
       "%d = eval_centroid @flat|%front = load_input @front|discard %front|%e = dot2 %a, %b, %c, %d|"
       "store_output @c, %e|return"},
      {"per-vertex inputs", 1, kBarycentrics, "@dx.op.attributeAtVertex.i32(i32 137, i32 0, i32 0, i8 0, i8 2)",
       computing("fragment|input @v type=i32 arrayed element=0|input_element type=u32 interpolation=constant row=0|"
                 "input_element semantic=barycentrics interpolation=linear columns=3",
                 "%y = load_input @v, %x")},
      {"shading rate", 4, kShadingRate, "SV_ShadingRate",
       "fragment|input_element semantic=shading_rate type=u32 interpolation=constant row=0|return"},
      {"task", 5, 0, "@dx.op.dispatchMesh.struct.Payload(i32 173, i32 1, i32 2, i32 3, %struct.Payload addrspace(3)*",
       "task workgroup_size=32|array @gone storage=payload length=9 needed=false|array @p storage=payload length=4|"
       "%id = local_index|store_array @p, %id, 1|dispatch_mesh 1, 2, 3|return"},
      {"task without a payload", 5, 0, "%struct.Payload = type { i32 }", "task|dispatch_mesh 1, 1, 1|return"},
      {"mesh", 5, kViewId, "%struct.Payload = type { [2 x i32], [4 x i32] }",
       joined(
           {std::string(kMesh) + " output_primitive=triangles",
            "array @first storage=payload length=2|array @p storage=payload length=4|array @s storage=shared length=3",
            "output @v arrayed element=0|output @cull type=bool rate=primitive arrayed element=1",
            "output_element interpolation=linear row=0|patch_element semantic_index=1 interpolation=constant row=0",
            "patch_element semantic=cull_primitive type=bool interpolation=constant",
            "%id = view_id|%n = load_array @p, %id|%m = array_atomic @s, %n, 0, 1|set_mesh_counts 3, 1",
            "store_output @v, 1.0, %m|%c = ieq %n, 0|store_output @cull, %c, 0|emit_indices 0, 0, 1, 2|return"})},
      {"mesh derivatives", 6, kMeshDerivatives, "@dx.op.unary.f32(i32 85",
       computing(std::string(kMesh) + " output_primitive=lines", "%d = ddx_fine %f|%y = bitcast.i32 %d"), 8},
      {"wave size", 6, 0, ", i32 11, !", computing("compute wave_size=32", "%y = iadd %x, 1")},
      {"wave size at 6.8", 8, kCompareGradient, "!{i32 32, i32 0, i32 0}",
       sampling("compute wave_size=32", kTexture2D, "comparison",
                "%r = sample_cmp_grad %t, %s, %f, %f, _, _, _, _, _, %f, %f, %f, _, %f, %f")},
      {"denormals", 2, 0, "\"fp32-denorm-mode\"=\"ftz\"", computing("compute denorms=flush", "%y = iadd %x, 1")},
      {"helpers", 7, kWaves, "\"waveops-include-helper-lanes\"",
       computing("fragment helpers_in_wave_ops", "%y = wave_read_first %x")},
      {"base vertex", 8, kCommandInfo | kUavsAtEveryStage, "startVertexLocation",
       computing("vertex", "%y = start_vertex")},
  };
}

std::vector<Case> memory_cases() {
  const std::string uav = "compute|resource @u resource_class=uav storage ";
  return {
      {"arrays", 0, 0, "internal constant [3 x i32] [i32 1, i32 -2, i32 3]",
       computing("compute|array @c storage=constant length=3 data=1,-2,3|array @l length=4|"
                 "array @p storage=private type=f32 length=2|array @s storage=shared length=8",
                 "%c = load_array @c, %x|store_array @l, %c, %x|%l = load_array @l, 1|store_array @p, %l, %f|"
                 "%p = load_array @p, 0|%i = bitcast.i32 %p|%a = array_atomic @s, %i, 4, %x|barrier 1|"
                 "%y = array_compare_swap @s, 7, %a, 5")},
      {"halves", 2, kNative16, "[2 x half] [half 0xH3800, half 0xH0000]",
       computing("compute|array @c storage=constant type=f16 length=2 data=0.5:f16,0.0:f16",
                 "%h = load_array @c, %x|%n = fneg %h|%i = bitcast.i16 %n|store_buffer %b, 8, %i, %i|"
                 "%r = load_buffer.i16 %b, 16|%e = extract @2, %r|%y = zext.i32 %e")},
      {"doubles", 0, kDoubles | kDoubleExtensions, "fdiv fast double",
       computing("compute", "%d = fext.f64 %f|%q = fdiv %d, 0.1:f64|%t = split_double %q|%y = extract @1, %t")},
      {"shared 64-bit atomics", 6, kInt64 | kSharedAtomic64, "atomicrmw umax i64 addrspace(3)*",
       computing("compute|array @s storage=shared type=i64 length=2",
                 "%a = array_atomic @s, %x, 7, 0x8000000000000000:i64|%y = trunc.i32 %a")},
      {"typed 64-bit atomics", 6, kInt64 | kTypedAtomic64, "@dx.op.atomicCompareExchange.i64",
       computing(uav + "kind=texture_2d component_type=u64 components=1",
                 "%u = handle @u, 0|%a = compare_swap %u, %x, 1, _, 1:i64, 2:i64|%y = trunc.i32 %a")},
      {"heaps", 6, kInt64 | kResourceHeap | kSamplerHeap | kHeapAtomic64, "(i32 218, i32 0, i1 true, i1 false)",
       sampling("fragment|resource @u kind=raw_buffer resource_class=uav storage in_heap coherent",
                std::string(kTexture2D) + " in_heap", "in_heap",
                "%u = handle @u, %x !non_uniform|%a = atomic %u, 0, 0, _, _, 1:i64|%r = sample.f32 %t, %s, %f, %f")},
      {"descriptor arrays", 0, kManyUavs, "@dx.op.createHandle(i32 57, i8 1, i32 0, i32 4, i1 false)",
       computing(uav + "kind=raw_buffer count=9 base_register=4|resource @c count=0 base_register=2 bytes=20",
                 "%c = handle @c, %x !non_uniform|%row = load_constants.i32 %c, 1|%y = extract @0, %row|"
                 "%u = handle @u, 9|store_buffer %u, 0, 1, 2, 3")},
      {"row past the end", 0, 0, "i32 4, i32 undef, i32 0, i32 undef",
       computing("compute|resource @c bytes=16",
                 "%c = handle @c, %x|%row = load_constants.i32 %c, 1|%y = extract @0, %row")},
      {"typed buffer", 0, kTypedLoads | kOrdered, "i8 15)",
       computing("fragment|resource @u resource_class=uav storage kind=typed_buffer component_type=u32 components=2 "
                 "rasterizer_ordered",
                 "%u = handle @u, 0|%r = load_texel.i32 %u, _, %x|%y = extract @1, %r|"
                 "store_texel %u, 0, _, _, %y, %y, %y, %y|barrier 11")},
      {"storage image", 0, 0, "i32 undef, i32 3, i32 0, i32 0, i32 undef, i32 undef, i32 undef)",
       computing(uav + "kind=texture_3d component_type=unorm components=1",
                 "%u = handle @u, 0|%r = load_texel.f32 %u, _, 1, _, _, 2|%e = extract @0, %r|"
                 "store_texel %u, 0, 1, 2, %e, %e, %e, %e|%d = dimensions %u|%y = extract @2, %d")},
      {"multisampled storage", 7, kAdvancedTextures | kWritableMultisampled, "@dx.op.textureStoreSample.i32",
       computing(uav + "kind=texture_2d_ms component_type=i32 components=1",
                 "%u = handle @u, 0|%r = load_texel.i32 %u, 1, 0, 0|%y = extract @0, %r|"
                 "store_texel %u, 0, 1, _, %y, %y, %y, %y, 2")},
      {"ray query", 5, kRayQueries, "@dx.op.rayQuery_StateMatrix.f32(i32 186",
       computing("compute|resource @a kind=acceleration_structure resource_class=srv",
                 "%a = handle @a, 0|%q = ray_query 0|ray_trace %q, %a, 0, 255, %f, %f, %f, %f, %f, %f, %f, %f|"
                 "%p = ray_proceed %q|%v = ray_vector @193, %q, 1|%m = ray_matrix @186, %q, 2, 3|%s = fadd %v, %m|"
                 "ray_commit_procedural %q, %s|ray_commit_triangle %q|ray_abort %q|%y = ray_scalar.i32 @184, %q")},
      {"calls", 0, 0, "define internal i32 @function2(i32 %0, double %1)",
       "compute|resource @b kind=raw_buffer resource_class=uav storage|array @l length=2|function @0|"
       "%b = handle @b, 0|%y = call.i32 @2, 1, 2.0:f64|store_buffer %b, 0, %y|return|function @1|return|"
       "function @2 parameters=i32,f64 result=i32|%a = arg @0|store_array @l, %a, %a|%v = load_array @l, 0|return %v"},
  };
}

std::vector<Case> texture_cases() {
  const auto plain = [](std::string_view code) { return sampling("fragment", kTexture2D, "", code); };
  const auto shadow = [](std::string_view code) { return sampling("fragment", kTexture2D, "comparison", code); };
  return {
      {"bias", 0, 0, "i32 -8, i32 0, i32 undef, float -1.6",
       plain("%r = sample_bias.f32 %t, %s, %f, %f, %f, _, -8, _, _, -99.0")},
      {"level", 0, 0, "sampleLevel", plain("%r = sample_level.f32 %t, %s, %f, %f, _, _, _, _, _, 1.0")},
      {"clamp", 0, 0, "sampleGrad",
       plain("%r = sample_grad.f32 %t, %s, %f, %f, _, _, _, _, _, %f, %f, _, %f, %f, _, 1.0")},
      {"variable offset", 7, kAdvancedTextures, "dx.op.sample.f32",
       plain("%r = sample.f32 %t, %s, %f, %f, _, _, %x, 0")},
      {"far offset", 7, 0, "i32 8, i32 0", plain("%r = sample.f32 %t, %s, %f, %f, _, _, 8, 0")},
      {"fetch with a variable offset", 0, 0, "add i32 7, %", plain("%r = load_texel.f32 %t, _, 7, 7, _, %x, 1")},
      {"gather", 0, 0, "textureGather.f32", plain("%r = gather.f32 %t, %s, %f, %f, _, _, %x, -32, 2")},
      {"residency", 0, kTiled, "checkAccessFullyMapped",
       plain("%r = sample.f32 %t, %s, %f, %f|%code = extract @4, %r|%ok = is_resident %code|discard %ok")},
      {"level query", 0, 0, "float undef, i1 true)",
       plain("%l = calculate_lod %t, %s, %f, %f, %f, true|%r = sample.f32 %t, %s, %l, %f")},
      {"compare", 0, 0, "sampleCmp.f32", shadow("%r = sample_cmp %t, %s, %f, %f, _, _, _, _, _, %f")},
      {"compare at zero", 0, 0, "LevelZero", shadow("%r = sample_cmp_zero %t, %s, %f, %f, _, _, _, _, _, %f")},
      {"compare at a level", 7, kAdvancedTextures, "sampleCmpLevel.",
       shadow("%r = sample_cmp_level %t, %s, %f, %f, _, _, _, _, _, %f, %f")},
      {"compare with a bias", 8, kCompareGradient, "float 0x402FFAE",
       shadow("%r = sample_cmp_bias %t, %s, %f, %f, _, _, _, _, _, %f, 16.0")},
      {"gather and compare", 0, 0, "textureGatherCmp", shadow("%r = gather_cmp %t, %s, %f, %f, _, _, _, _, 0, %f")},
      {"integers", 7, kAdvancedTextures, "dx.op.sampleLevel.i32",
       sampling("fragment", "kind=texture_cube_array component_type=u32 components=4", "",
                "%i = sample_level.i32 %t, %s, %f, %f, %f, %f, 1, _, _, 0.0|%j = extract @0, %i|"
                "%r = sample_position %j")},
  };
}

TEST(DxilEmit, WritesValidContainersAtTheLowestModel) {
  for (const std::vector<Case>& cases : {stage_cases(), memory_cases(), texture_cases()}) {
    for (const Case& one : cases) {
      SCOPED_TRACE(one.name);

      const dxil::Container container = emit(one.text);
      EXPECT_EQ(container.shader_model, one.model);
      EXPECT_EQ(container.features, one.features);
      EXPECT_THAT(disassemble_dxil(container.bytes), HasSubstr(one.expected));
      for (uint32_t validator = one.validator; validator <= 9; ++validator) {
        EXPECT_EQ(validator_problems(emit(one.text, {.validator = validator}).bytes), "") << validator;
      }
      if (one.model == 0) continue;

      EXPECT_THAT(error_of([&] { emit(one.text, {.max_shader_model = one.model - 1}); }),
                  HasSubstr("needs shader model 6."));
      EXPECT_THAT(error_of([&] { emit(one.text, {.validator = one.validator - 1}); }), HasSubstr("needs validator 1."));
    }
  }
}

TEST(DxilEmit, PipelineStateGrowsWithTheValidator) {
  const std::array<uint8_t, 10> info_bytes = {24, 36, 36, 36, 36, 36, 48, 48, 52, 52};
  for (uint32_t validator = 0; validator < info_bytes.size(); ++validator) {
    const dxil::Container container = emit("fragment|return", {.validator = validator});
    EXPECT_EQ(find_part(container.bytes, "PSV0")[0], info_bytes[validator]);
    EXPECT_THAT(disassemble_dxil(container.bytes), HasSubstr("!{i32 1, i32 " + std::to_string(validator) + "}"));
  }
}

// One use of `op`, on operands that are not constant where they need not be, whose result is stored.
std::string use_of(Op op, Type overload) {
  const auto name = [](Type type) { return std::string(ir::syntax::type_name(type)); };
  const std::string id = std::to_string(static_cast<int>(op)) + name(overload);
  const Type result = ir::result_type(op, overload);
  std::string text = "%r" + id + " = " + ir::info(op).name + (overload == Type::Void ? "" : "." + name(overload));
  for (const char letter : ir::info(op).operands()) {
    const Type type = letter == 'T' ? overload : letter == 'b' ? Type::Bool : letter == 'f' ? Type::F32 : Type::I32;
    text += letter == 'k' || letter == 'c' ? " 0" : " %" + name(type);
  }
  if (result == Type::Tuple) text += "|%e" + id + " = extract @1, %r" + id;
  const Type stored = result == Type::Tuple ? ir::element_type(op, overload, 1) : result;
  const std::string value = (result == Type::Tuple ? "%e" : "%r") + id;
  if (stored == Type::I32) return text + "|store_buffer %b, 0, " + value + "|";
  const char* cast = is_float(stored) ? "ftou" : stored == Type::I64 ? "trunc" : "zext";
  return text + "|%s" + id + " = " + cast + ".i32 " + value + "|store_buffer %b, 0, %s" + id + "|";
}

TEST(DxilEmit, WritesEveryOverloadOfEveryComputation) {
  const std::string operands =
      "%i32 = iadd %x, 1|%bool = ieq %x, 0|%i16 = trunc.i16 %x|%i64 = sext.i64 %x|%f32 = stof.f32 %x|"
      "%f16 = ftrunc.f16 %f32|%f64 = fext.f64 %f32|";
  for (const ir::Stage stage : {ir::Stage::Fragment, ir::Stage::Compute}) {
    std::string code = operands;
    std::vector<std::string> expected;
    for (uint32_t index = 0; index < ir::kOpCount; ++index) {
      const auto op = static_cast<Op>(index);
      const ir::OpInfo& row = ir::info(op);
      const bool needs_more = row.signature.find_first_of("hvx") != std::string_view::npos || op >= Op::RayQuery ||
                              op == Op::IsResident || op == Op::InnerCoverage || op == Op::ViewId;
      if (row.form == ir::Form::Special || needs_more || (row.stages & mask_of(stage)) == 0) continue;
      for (auto type = Type::Void; type <= Type::F64; type = static_cast<Type>(static_cast<int>(type) + 1)) {
        if ((row.overloads & ir::type_mask(type)) != 0) code += use_of(op, type);
      }
      if (row.form == ir::Form::Intrinsic) expected.push_back("(i32 " + std::to_string(row.code));
    }
    const dxil::Container container =
        emit(with_buffer(std::string(name_of(stage)) + " workgroup_size=4", code + "return"));
    EXPECT_EQ(validator_problems(container.bytes), "");
    const std::string text = disassemble_dxil(container.bytes);
    for (const std::string& call : expected) EXPECT_THAT(text, HasSubstr(call));
  }
}

TEST(DxilEmit, UsesFewBranches) {
  struct Shape {
    const char* code;
    size_t branches;
  };
  const Shape shapes[] = {
      // One arm, two arms, and two empty arms of which a phi needs one.
      {"%o = block|if %c|exit %o|end|store_buffer %b, 0, 1|exit %o|end|%y = phi 1, 2", 2},
      {"%o = block|if %c|store_buffer %b, 0, 1|exit %o|end|store_buffer %b, 0, 2|exit %o|end|%y = phi 1, 2", 3},
      {"%o = block|if %c|exit %o|end|exit %o|end|%y = phi 1, 2", 2},
      // A landing place that only jumps on.
      {"%o = block|if %c|exit %o|end|%d = ieq %x, 2|%i = block|if %d|store_buffer %b, 0, 1|exit %i|end|exit %i|end|"
       "exit %o|end|%y = phi 1, 2",
       3},
      // Loops that test last, test first and never repeat.
      {"%o = block|%l = loop|%i = param 0, %y|%y = iadd %i, 1|%d = ult %x, %y|if %d|exit %o|end|repeat %l|end|end", 2},
      {"%o = block|%l = loop|%y = param 0, %n|%d = ult %x, %y|if %d|exit %o|end|%n = iadd %y, 1|repeat %l|end|end", 3},
      {"%o = block|%l = loop|%z = param 0|%y = udiv %x, %z|exit %o|end|end", 0},
      // A switch whose cases all go where its default does.
      {"%o = block|%p = block|switch %x, %o, 1, %p, 2, %p|end|exit %o|end|%y = iadd %x, 1", 0},
      {"%o = block|store_buffer %b, 0, 1|%p = block|switch 7:i64, %o, 1:i64, %p|end|exit %o|end|%y = iadd %x, 1", 0},
      // Cases that bring different values cannot both go straight to the phi.
      {"%o = block|%p = block|%q = block|switch %x, %p, 1, %q, 2, %q|end|exit %o|end|exit %o|end|%y = phi 1, 2", 1},
      {"%n = xor %c, true|%o = block|if %n|store_buffer %b, 0, 1|exit %o|end|exit %o|end|%y = phi 1, 2", 2},
  };
  for (const Shape& shape : shapes) {
    SCOPED_TRACE(shape.code);
    const std::string text = computing("compute", joined({"%c = ieq %x, 1", shape.code}));
    EXPECT_EQ(validator_problems(emit(text).bytes), "");
    const std::string code = code_of(text);
    EXPECT_EQ(count_of(code, "br "), shape.branches) << code;
    EXPECT_THAT(code, Not(HasSubstr("xor")));
    EXPECT_TRUE(shape.branches != 0 || count_of(code, "switch") == 0) << code;
  }
}

TEST(DxilEmit, SwapsTheTargetsOfANegatedBranch) {
  const std::string code = code_of(
      computing("compute",
                "%c = ieq %x, 1|%n = xor %c, true|%o = block|if %n|store_buffer %b, 0, 1|exit %o|end|exit %o|end|"
                "%y = phi 10, 20"));
  EXPECT_THAT(code, HasSubstr("br i1 %4, label %6, label %5"));
  EXPECT_THAT(code, HasSubstr("phi i32 [ 20, %0 ], [ 10, %5 ]"));
}

// A vertex shader that calls many random functions, each on several arguments, and stores a digest of what they saw.
ir::Shader random_shader(uint32_t functions) {
  const std::string text =
      "vertex\noutput @o type=i32 element=0\noutput_element type=u32 interpolation=constant row=0\n"
      "array @digest storage=private length=1\nreturn";
  ir::Shader shader = parse(text);
  shader.functions.reserve(functions + 1);
  for (uint32_t seed = 1; seed <= functions; ++seed) {
    ir::Function& function = shader.functions.emplace_back(arena());
    function.parameters = {Type::I32, Type::I32};
    ir::Builder b(shader, function, seed % 2 == 0);
    const auto note = [&](RandomCode& code) {
      const ir::Value scaled = b.binary(Op::IMul, b.emit(Op::LoadArray, Type::I32, {b.i32(0)}), b.i32(31));
      b.emit(Op::StoreArray, Type::I32, {b.i32(0), b.binary(Op::IAdd, scaled, code.variable())});
    };
    const ir::Value first = b.emit(Op::Arg, Type::I32, {}, 0);
    RandomCode(b, seed, first, b.emit(Op::Arg, Type::I32, {}, 1), [&](RandomCode& code) {
      if (code.below(3) == 0) note(code);
    }).emit(note);
  }
  shader.functions[0].code.clear();
  ir::Builder b(shader, shader.functions[0]);
  b.emit(Op::StoreArray, Type::I32, {b.i32(0), b.i32(0)});
  for (uint32_t call = 0; call < 8 * functions; ++call) {
    b.emit(Op::Call, Type::Void, {b.i32(call % 4), b.i32(call % 7)}, 1 + call / 8);
  }
  b.emit(Op::StoreOutput, Type::I32, {b.emit(Op::LoadArray, Type::I32, {b.i32(0)})});
  b.ret();
  return shader;
}

// The module for this machine, with a `main` that succeeds if the shader stores `expected`.
std::string as_host_program(const std::string& module, uint32_t expected) {
  std::string program;
  std::istringstream lines(module);
  for (std::string line; std::getline(lines, line);) {
    if (const size_t at = line.find("@main"); at != std::string::npos) line.replace(at, 5, "@shader");
    if (!line.starts_with("target") && !line.starts_with("declare")) program += line + "\n";
  }
  return program + R"(
    @stored = global i32 0
    define void @dx.op.storeOutput.i32(i32, i32, i32, i8, i32 %value) { store i32 %value, i32* @stored  ret void }
    define i32 @dx.op.binary.i32(i32 %op, i32 %a, i32 %b) {  ; SMax, SMin, UMax or UMin.
      %signed = icmp ult i32 %op, 39
      %slt = icmp slt i32 %a, %b
      %ult = icmp ult i32 %a, %b
      %less = select i1 %signed, i1 %slt, i1 %ult
      %max = trunc i32 %op to i1
      %first = xor i1 %less, %max
      %result = select i1 %first, i32 %a, i32 %b
      ret i32 %result
    }
    define i32 @main() {
      call void @shader()
      %value = load i32, i32* @stored
      %wrong = icmp ne i32 %value, )" +
         std::to_string(expected) + R"(
      %status = zext i1 %wrong to i32
      ret i32 %status
    })";
}

TEST(DxilEmit, RandomControlFlowComputesTheSameUnderLlvm) {
  const ir::Shader shader = random_shader(200);
  Device device;
  const uint32_t expected = run_stage(shader, {}, device).vertices.at(0).begin()->second;
  const dxil::Container container = dxil::emit(shader, ir::find_liveness(shader), {});
  EXPECT_EQ(validator_problems(container.bytes), "");
  const TemporaryFolder folder;
  write_file(folder.file("shader.ll"), as_host_program(disassemble_dxil(container.bytes), expected));
  const ProgramResult result = run_program({DOVETAIL_LLI, "-force-interpreter", folder.file("shader.ll")});
  EXPECT_EQ(result.status, 0) << result.error;
}

TEST(DxilEmit, KeepsPrecisionAndHints) {
  const std::string text = computing(
      "compute",
      "%o = block|%l = loop !dont_unroll|%i = param %f, %n|%m = fmul %i, 3.0|%a = fadd %m, 1.0 !precise|"
      "%n = sqrt %a !precise|%k = block !flatten|%c = folt %n, 2.0|if %c|store_buffer %b, 0, 1|exit %k|end|exit %k|end|"
      "%go = opaque|if %go|exit %o|end|repeat %l|end|end|%inf = log2 0xff800000:f32|%s = fadd %n, %inf|%y = ftou.i32 "
      "%s");
  EXPECT_EQ(validator_problems(emit(text).bytes), "");
  const std::string all = disassemble_dxil(emit(text).bytes);
  for (const char* wanted : {"fmul fast float", "fadd float", "), !dx.precise !", ", !dx.controlflow.hints !",
                             ", !llvm.loop !", "llvm.loop.unroll.disable", "@dx.break.cond"}) {
    EXPECT_THAT(all, HasSubstr(wanted));
  }
}

// Far-apart values, many types and many constants leave every short encoding behind.
TEST(DxilEmit, WritesLargeShaders) {
  std::ostringstream head;
  std::ostringstream code;
  head << "compute";
  code << "%v0 = iadd %x, 1";
  for (int step = 1; step <= 20000; ++step) {
    code << "|%v" << step << " = imul %v" << step - 1 << ", " << step * 7919;
    if (step > 300) continue;
    head << "|array @a" << step << " length=" << step;
    code << "|store_array @a" << step << ", 0, %x|%l" << step << " = load_array @a" << step << ", %x"
         << "|store_buffer %b, 0, %l" << step;
  }
  code << "|%y = iadd %v20000, %v0";
  EXPECT_EQ(container_problems(emit(computing(head.str(), code.str())).bytes), "");
}

TEST(DxilEmit, RefusesWhatD3D12Would) {
  const std::string geometry = "geometry input_primitive=points output_primitive=line_strip output_vertices=";
  const std::pair<std::string, const char*> cases[] = {
      {"compute workgroup_size=1,1,65|return", "depth is 65, but D3D12 allows at most 64"},
      {"compute workgroup_size=64,32|return", "invocations in a workgroup is 2048"},
      {"compute wave_size=24|return", "powers of two"},
      {computing("compute|array @s storage=shared length=8193", "%y = load_array @s, %x"), "bytes is 32772"},
      {computing("compute workgroup_size=3,2", "%d = ddx_fine %f|%y = ftou.i32 %d"), "not 3x2x1"},
      {computing("compute", "%y = view_id"), "no view index in a compute shader"},
      {sampling("fragment", "kind=texture_3d component_type=f32", "", "%r = gather.f32 %t, %s, %f, %f, %f, _, _, _, 0"),
       "cannot be applied"},
      {computing("compute", "%ok = is_resident %x|%y = zext.i32 %ok"), "residency code"},
      {computing("compute|resource @c bytes=65552",
                 "%c = handle @c, 0|%r = load_constants.i32 %c, 0|%y = extract @0, %r"),
       "uniform buffer's size"},
      {computing("fragment", "%m = coverage|%n = inner_coverage|%y = iadd %m, %n"), "FullyCovered"},
      {joined({geometry + "257", kPosition, "return"}), "all output vertices is 1028"},
      {geometry + "1|emit_vertex 1|return", "only for points"},
      {"tess-eval input_vertices=3|return", "domain"},
      {"task|return", "never launches"},
      {"task|array @p storage=payload length=4097|dispatch_mesh 1, 1, 1|return", "payload's size"},
      {std::string(kMesh) + " output_primitive=points|return", "lines or triangles"},
      {std::string(kMesh) + " output_primitive=lines|emit_indices 0, 0, 1|return", "before the counts"},
  };
  for (const auto& one : cases) EXPECT_THAT(error_of([&] { emit(one.first); }), HasSubstr(one.second)) << one.first;
}

std::vector<uint8_t> counting_bytes(size_t size) {
  std::vector<uint8_t> bytes(size);
  std::iota(bytes.begin(), bytes.end(), uint8_t{0});
  return bytes;
}

// The digests are those of DXC's ComputeHashRetail. The sizes lie on both sides of each rule for the last block.
TEST(DxilSign, MatchesKnownDigestsAloneAndSideBySide) {
  const std::pair<size_t, std::string> cases[] = {
      {12, "3f704087bf126ced066f6af5897b0218"},  {1000, "5079744649c72e4c5ffd8f879b1fd490"},
      {55, "008d86a5e78b619da55bbb1ec9006dec"},  {56, "a6c60780133dd6429f955c45074d4162"},
      {63, "e5ee7b301361e07d079ee60a926a2eca"},  {64, "4bf7ad06d216b95f4053be2eea4e0e20"},
      {300, "c3f0f4171e3e861f72af2c9da729095f"}, {300, "c3f0f4171e3e861f72af2c9da729095f"},
  };
  const auto digest_of = [](const std::vector<uint8_t>& container) {
    std::string text;
    for (size_t at = 4; at < 20; ++at)
      text += {"0123456789abcdef"[container[at] >> 4], "0123456789abcdef"[container[at] & 15]};
    return text;
  };
  std::vector<std::vector<uint8_t>> together;
  for (const auto& [size, digest] : cases) {
    std::vector<uint8_t> alone = together.emplace_back(counting_bytes(20 + size));
    dxil::sign(std::array{std::span(alone)});
    EXPECT_EQ(digest_of(alone), digest) << size;
  }
  dxil::sign(std::vector<std::span<uint8_t>>(together.begin(), together.end()));
  for (size_t index = 0; index < together.size(); ++index) EXPECT_EQ(digest_of(together[index]), cases[index].second);
}

// The words of dx.viewIdState: the input scalars, the output scalars, the view's set, and a set for each input.
TEST(DxilEmit, ClaimsOnlyTheDependencesThatMayHold) {
  const auto view_set = [](std::string_view code) {
    const std::string text = disassemble_dxil(
        emit(joined({"vertex|input @i element=0|input_element row=0|output @a element=0|output @b element=0 column=1",
                     "output_element interpolation=linear row=0 columns=2|array @m type=f32 length=2",
                     "%i = load_input @i|%view = view_id|%v = utof.f32 %view|%c = folt %v, 0.5", code, "return"}))
            .bytes);
    const std::string start = "[7 x i32] [i32 4, i32 4, i32 ";
    return text.at(text.find(start) + start.size());
  };
  EXPECT_EQ(view_set("store_output @a, %v|store_output @b, %i"), '1');
  EXPECT_EQ(
      view_set("%r = block|if %c|exit %r|end|exit %r|end|%p = phi 1.0, %i|store_output @a, %i|store_output @b, %p"),
      '2');
  EXPECT_EQ(view_set("store_output @a, %i|if %c|return|end|store_output @b, %i"), '2');
  EXPECT_EQ(view_set("store_array @m, %view, 1.0|%m = load_array @m, 0|store_output @a, %m|store_output @b, %i"), '1');
  EXPECT_EQ(view_set("%r = block|%l = loop|%s = param %i, %t|%d = folt 9.0, %s|if %d|exit %r|end|%t = fadd %s, %v|"
                     "repeat %l|end|end|store_output @a, %i|store_output @b, %s"),
            '2');
}

TEST(DxilEmit, NeverSaysThatAVaryingIsNotWritten) {
  constexpr size_t kNeverWritten = 8 + 25;
  const dxil::Container container =
      emit("vertex|output @a element=0|output_element interpolation=linear row=0 columns=3|store_output @a, 1.0|return",
           {.validator = 8});
  EXPECT_EQ(find_part(container.bytes, "OSG1")[kNeverWritten], 0b1000);
}

TEST(DxilEmit, WrapsAPart) {
  const std::vector<uint8_t> part = counting_bytes(24);
  const ir::Vec<uint8_t> container = dxil::wrap_part(arena(), "RTS0", part);
  EXPECT_EQ(container.size(), 32 + 4 + 8 + part.size());
  EXPECT_TRUE(std::ranges::equal(find_part(container, "RTS0"), part));
}

}  // namespace
}  // namespace dovetail::test
