// The translator alone: SPIR-V in, IR out. What the IR computes is tested by running it, in tests/cases.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "ir/base/error.h"
#include "ir/verify.h"
#include "tests/support/translated.h"

namespace dovetail::test {
namespace {

using testing::HasSubstr;

// A fragment shader with a float input %in and output %out. `code` follows the entry block's label.
Spirv fragment_assembly(const std::string& code, const std::string& declarations = "", const std::string& preamble = "",
                        const std::string& decorations = "") {
  return assemble("OpCapability Shader\n" + preamble + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %in %out
    OpExecutionMode %main OriginUpperLeft
    )" + decorations +
                  R"(
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %one = OpConstant %float 1
    %in_type = OpTypePointer Input %float
    %out_type = OpTypePointer Output %float
    %in = OpVariable %in_type Input
    %out = OpVariable %out_type Output
    )" + declarations +
                  R"(
    %main = OpFunction %void None %action
    %entry = OpLabel
    )" + code + "\nOpFunctionEnd");
}

constexpr const char* kCompare = "%x = OpLoad %float %in\n%c = OpFOrdLessThan %bool %x %one\n";

TEST(Translator, BuildsPhisOnlyForVariablesThatOutliveABranch) {
  const ir::Shader shader = translated(compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) in float x;
    layout(location = 0) out float y;
    void main() { float r = x; if (x < 1.0) { float t = sin(x); r = cos(t); } y = r; })"));
  expect_shader(shader, R"(
    %x = load_input @0
    %c = folt %x, 1.0
    %merge = block
      if %c
        %t = sin %x
        %r = cos %t
        exit %merge
      end
      exit %merge
    end
    %y = phi %r, %x
    store_output @0, %y
    return)");
  EXPECT_EQ(std::ranges::count(shader.entry().code, ir::Op::Phi, &ir::Inst::op), 1);
}

TEST(Translator, ReadsEitherByteOrder) {
  const Spirv little = compute_glsl("void main() { a[i] = b[j] + 1; }");
  Spirv big = little;
  for (uint32_t& word : big) word = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
  EXPECT_EQ(live_text(translated(big)), live_text(translated(little)));
}

TEST(Translator, IgnoresDebugInformation) {
  const std::string source =
      "layout(binding = 0) buffer A { uint a[]; };\n"
      "uint f(uint x) { for (int k = 0; k < a[1]; ++k) x *= 3; return x; }\n"
      "void main() { a[0] = f(a[2]); }";
  EXPECT_EQ(live_text(translated(compile_glsl(ir::Stage::Compute, source, {"-gVS"}))),
            live_text(translated(compile_glsl(ir::Stage::Compute, source))));
}

TEST(Translator, DoesNotDependOnTheOrderOfBlocks) {
  const std::string header = R"(
    %v = OpVariable %local Function
    OpStore %v %one
    OpBranch %header
    %header = OpLabel
    %x = OpLoad %float %in
    %old = OpLoad %float %v
    %c = OpFOrdLessThan %bool %old %x
    OpLoopMerge %merge %body None
    OpBranchConditional %c %body %merge
  )";
  const std::string body = "%body = OpLabel\n%new = OpFAdd %float %old %x\nOpStore %v %new\nOpBranch %header\n";
  const std::string merge = "%merge = OpLabel\n%last = OpLoad %float %v\nOpStore %out %last\nOpReturn\n";
  const std::string local = "%local = OpTypePointer Function %float";
  const ir::Shader merge_first = translated(fragment_assembly(header + merge + body, local));
  EXPECT_EQ(live_text(merge_first), live_text(translated(fragment_assembly(header + body + merge, local))));
  EXPECT_EQ(count_live(merge_first, ir::Op::Param), 1U);
}

TEST(Translator, StoresOnlyOutputsThatTheSourceWrites) {
  const ir::Shader shader = translated(compile_glsl(ir::Stage::Geometry, R"(
    layout(triangles) in;
    layout(points, max_vertices = 3) out;
    void main() { for (int k = 0; k < 3; ++k) { gl_Position = gl_in[k].gl_Position; EmitVertex(); } })"));
  EXPECT_EQ(count_live(shader, ir::Op::StoreOutput), 4U);
}

TEST(Translator, LetsDecorationsOnlyMoveBarycentrics) {
  const auto mode = [](const std::string& built_in, const std::string& decoration) {
    const std::string decorations = "OpDecorate %in BuiltIn " + built_in + "\nOpDecorate %in " + decoration;
    return translated(fragment_assembly("OpReturn", "", "OpCapability FragmentBarycentricKHR", decorations))
        .inputs.front()
        .interpolation;
  };
  EXPECT_EQ(mode("BaryCoordKHR", "Flat"), ir::Interpolation::Linear);
  EXPECT_EQ(mode("BaryCoordKHR", "NoPerspective"), ir::Interpolation::Linear);
  EXPECT_EQ(mode("BaryCoordKHR", "Sample"), ir::Interpolation::LinearSample);
  EXPECT_EQ(mode("BaryCoordNoPerspKHR", "Flat"), ir::Interpolation::NoPerspective);
  EXPECT_EQ(mode("BaryCoordNoPerspKHR", "Centroid"), ir::Interpolation::NoPerspectiveCentroid);
}

TEST(Translator, CapturesEachBlockOfAnArrayInItsOwnBuffer) {
  const ir::Shader shader = translated(compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 0, xfb_buffer = 1) out Block { layout(xfb_offset = 8) float x; } blocks[2];
    void main() { blocks[0].x = 1; blocks[1].x = 2; })"));
  std::vector<std::pair<int, int>> places;
  for (const ir::Port& port : shader.outputs) places.emplace_back(port.capture_buffer, port.capture_offset);
  EXPECT_THAT(places, testing::ElementsAre(std::pair(1, 8), std::pair(2, 8)));
}

TEST(Translator, SpecializesLengthsAndWorkgroupSizes) {
  const Spirv spirv = compile_glsl(ir::Stage::Compute, R"(
    layout(local_size_x_id = 1) in;
    layout(constant_id = 2) const int n = 3;
    layout(binding = 0) buffer A { uint a[]; };
    shared uint s[2 * n + 1];
    void main() { s[a[0]] = 1; barrier(); a[1] = s[a[2]]; })");
  const std::vector<translator::Specialization> values{{1, 48}, {2, 10}};
  EXPECT_EQ(translated(spirv).arrays.front().length, 7U);
  const ir::Shader shader = translated(spirv, {.specializations = values});
  EXPECT_EQ(shader.arrays.front().length, 21U);
  EXPECT_EQ(shader.modes.workgroup_size[0], 48U);
  EXPECT_EQ(translator::find_specialization(scanned(spirv), 2).type, translator::SpecializationType::Signed);
}

TEST(Translator, NeverIndexesPushConstants) {
  const ir::Shader shader = translated(compute_glsl(R"(
    layout(push_constant) uniform P { uint k; uvec4 rows[2]; };
    void main() { a[0] = rows[k].y; })"));
  EXPECT_THAT(live_text(shader), HasSubstr("select"));
  for (const ir::Inst& inst : shader.entry().code) {
    EXPECT_TRUE(inst.op != ir::Op::LoadConstants || inst.operands[1].is_constant());
  }
}

// Returns the bindings of the rasteriser-ordered views. "@N" in `code` stores to binding N, of 0 to 2.
std::vector<uint32_t> ordered_bindings(std::string code) {
  std::string declarations = R"(
    %zero = OpConstant %uint 0
    %block = OpTypeStruct %float
    %block_type = OpTypePointer Uniform %block
    %member_type = OpTypePointer Uniform %float)";
  std::string decorations = R"(
    OpExecutionMode %main PixelInterlockOrderedEXT
    OpDecorate %block BufferBlock
    OpMemberDecorate %block 0 Offset 0)";
  for (const std::string n : {"0", "1", "2"}) {
    const std::string buffer = "%buffer" + n;
    declarations.append("\n").append(buffer).append(" = OpVariable %block_type Uniform");
    decorations.append("\nOpDecorate ").append(buffer).append(" Binding ").append(n);
    code.replace(code.find("@" + n), 2,
                 std::string("%p")
                     .append(n)
                     .append(" = OpAccessChain %member_type ")
                     .append(buffer)
                     .append(" %zero\nOpStore %p")
                     .append(n)
                     .append(" %x"));
  }
  const ir::Shader shader = translated(fragment_assembly(kCompare + code, declarations,
                                                         "OpCapability FragmentShaderPixelInterlockEXT\n"
                                                         "OpExtension \"SPV_EXT_fragment_shader_interlock\"",
                                                         decorations));
  std::vector<uint32_t> bindings;
  for (const ir::Resource& resource : shader.resources) {
    if (resource.rasterizer_ordered) bindings.push_back(resource.binding);
  }
  return bindings;
}

TEST(Translator, OrdersAllThatAnInterlockMayCover) {
  EXPECT_THAT(ordered_bindings(R"(
    @0
    OpBeginInvocationInterlockEXT
    @1
    OpEndInvocationInterlockEXT
    @2
    OpReturn)"),
              testing::ElementsAre(1));
  // One arm's end says nothing of the other arm.
  EXPECT_THAT(ordered_bindings(R"(
    @0
    OpBeginInvocationInterlockEXT
    OpSelectionMerge %merge None
    OpBranchConditional %c %left %right
    %left = OpLabel
    @1
    OpEndInvocationInterlockEXT
    OpBranch %merge
    %right = OpLabel
    @2
    OpEndInvocationInterlockEXT
    OpBranch %merge
    %merge = OpLabel
    OpReturn)"),
              testing::ElementsAre(1, 2));
  // The first iteration begins the section, so the second runs all of the loop inside it.
  EXPECT_THAT(ordered_bindings(R"(
    OpBranch %header
    %header = OpLabel
    %again = OpPhi %bool %c %entry %never %latch
    @0
    OpLoopMerge %merge %latch None
    OpBranchConditional %again %latch %merge
    %latch = OpLabel
    OpBeginInvocationInterlockEXT
    %never = OpFOrdLessThan %bool %one %one
    OpBranch %header
    %merge = OpLabel
    @1
    OpEndInvocationInterlockEXT
    @2
    OpReturn)"),
              testing::ElementsAre(0, 1));
}

TEST(Translator, MarksOnlyNonUniformIndices) {
  const ir::Shader shader = translated(compile_glsl(ir::Stage::Fragment, R"(#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D t[];
    layout(push_constant) uniform P { int even; };
    layout(location = 0) flat in int uneven;
    layout(location = 0) out vec4 y;
    void main() { y = texture(t[even], vec2(0)) + texture(t[nonuniformEXT(uneven)], vec2(0)); })"));
  std::vector<bool> flagged;
  for (const ir::Inst& inst : shader.entry().code) {
    if (inst.op == ir::Op::Handle && inst.operands[0].is_instruction())
      flagged.push_back((inst.flags & ir::kNonUniform) != 0);
  }
  EXPECT_THAT(flagged, testing::ElementsAre(false, false, true, true));
}

// SPIR-V allows only 32 bits here, but glslang writes other widths too. lavapipe cannot run the signed ones.
TEST(Translator, FindsTheHighestBitAtEveryWidth) {
  const auto text_of = [](const std::string& code) {
    return live_text(translated(compile_glsl(ir::Stage::Compute, R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer A { int a; };
      void main() { )" + code + " }")));
  };
  for (const auto& [declaration, bit] : {std::pair("uint64_t x = 0x10000000001ul;", 40),
                                         {"uint64_t x = 0;", -1},
                                         {"int64_t x = -0x10000000001l;", 40},
                                         {"int64_t x = -6;", 2},
                                         {"int64_t x = -1;", -1},
                                         {"int16_t x = -6s;", 2},
                                         {"int8_t x = int8_t(-128);", 6}}) {
    EXPECT_EQ(text_of(std::string(declaration) + "a = int(findMSB(x));"), text_of("a = " + std::to_string(bit) + ";"))
        << declaration;
  }
}

TEST(Translator, KeepsOnlyFunctionsThatAreWorthItAndAllowed) {
  std::string large;
  for (int k = 0; k < 12; ++k) large += "x = x * x + " + std::to_string(k) + "u;";
  const auto functions = [&](const std::string& text, bool keep = true) {
    return translated(compute_glsl(text), {.keep_functions = keep}).functions.size();
  };
  const std::string f = "uint f(uint x) {" + large + "return x; }";
  const std::string twice = "void main() { a[0] = f(i) + f(j); }";
  EXPECT_EQ(functions(f + twice), 2U);
  EXPECT_EQ(functions(f + twice, false), 1U);
  EXPECT_EQ(functions("uint f(uint x) { return x * x; }" + twice), 1U) << "tiny";
  EXPECT_EQ(functions(f + "void main() { a[0] = f(i) + 1; }"), 1U) << "called once";
  EXPECT_EQ(functions("void f(uint x) {" + large + "a[0] = x; } void main() { if (j > 0) { f(i); return; } f(j); }"),
            1U)
      << "in tail position";
  EXPECT_EQ(functions("uint f(uint x) {" + large + "return x + gl_LocalInvocationIndex; }" + twice), 1U)
      << "reads an input";
}

TEST(Translator, HonoursDontInline) {
  const Spirv spirv = fragment_assembly(R"(
    %x = OpLoad %float %in
    %y = OpFunctionCall %float %f %x
    OpStore %out %y
    OpReturn
    OpFunctionEnd
    %f = OpFunction %float DontInline %unary
    %p = OpFunctionParameter %float
    %start = OpLabel
    OpReturnValue %p)",
                                        "%unary = OpTypeFunction %float %float");
  EXPECT_EQ(translated(spirv, {.keep_functions = true}).functions.size(), 2U);
  EXPECT_EQ(translated(spirv).functions.size(), 1U);
}

TEST(Translator, HidesTheCallersValuesFromAKeptFunction) {
  const Spirv spirv = fragment_assembly(R"(
    %x = OpLoad %float %in
    %y = OpFunctionCall %float %f %x
    OpReturn
    OpFunctionEnd
    %f = OpFunction %float DontInline %unary
    %p = OpFunctionParameter %float
    %start = OpLabel
    OpReturnValue %y)",
                                        "%unary = OpTypeFunction %float %float");
  EXPECT_THAT(translation_error(spirv, {.keep_functions = true}), HasSubstr("is not a value that is defined here"));
}

TEST(Translator, CarriesNoOutputThroughTheLoopOfAKeptFunction) {
  const Spirv spirv = compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) in float x;
    layout(location = 0) out float y;
    float sum = 0;
    void put(float v) { y = sin(sin(v) * v); }
    void add(float v) { sum += v; }
    float f(float v) { for (int k = 0; k < int(v); ++k) add(v); return sum; }
    void main() { put(f(x) + f(x + 1)); })");
  EXPECT_EQ(translated(spirv, {.keep_functions = true}).functions.size(), 2U);
}

Spirv library_exporting(const std::string& name, const std::string& type) {
  return assemble(
      "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
      "OpDecorate %f LinkageAttributes \"" +
      name + "\" Export\n%t = " + type + R"(
    %unary = OpTypeFunction %t %t
    %f = OpFunction %t None %unary
    %p = OpFunctionParameter %t
    %start = OpLabel
    %r = OpFMul %t %p %p
    OpReturnValue %r
    OpFunctionEnd)");
}

TEST(Translator, ResolvesImportsAndNamesTheSymbolsThatItCannot) {
  const Spirv user =
      fragment_assembly("%x = OpLoad %float %in\n%y = OpFunctionCall %float %f %x\nOpStore %out %y\nOpReturn",
                        "%unary = OpTypeFunction %float %float\n%f = OpFunction %float None %unary\n%p = "
                        "OpFunctionParameter %float\nOpFunctionEnd",
                        "OpCapability Linkage", "OpDecorate %f LinkageAttributes \"square\" Import");
  const translator::Module* right = &scanned(library_exporting("square", "OpTypeFloat 32"));
  const translator::Module* mistyped = &scanned(library_exporting("square", "OpTypeFloat 64"));
  const translator::Module* other = &scanned(library_exporting("cube", "OpTypeFloat 32"));
  expect_shader(translated(user, {.libraries = std::vector{other, right}}),
                "%x = load_input @0\n%y = fmul %x, %x\nstore_output @0, %y\nreturn");
  EXPECT_THAT(translation_error(user, {.libraries = std::vector{other}}),
              HasSubstr("'square' is imported, but no library"));
  EXPECT_THAT(translation_error(user, {.libraries = std::vector{right, right}}),
              HasSubstr("'square' is exported twice"));
  EXPECT_THAT(translation_error(user, {.libraries = std::vector{mistyped}}),
              HasSubstr("'square' is imported with one type"));
}

TEST(Translator, NamesWhatIsWrongWithAModule) {
  const std::string compare = kCompare;
  const std::vector<std::pair<Spirv, const char*>> cases = {
      {{}, "is empty"},
      {words_of("#version 450\nvoid main() {}\n"), "this is text"},
      {words_of(std::string("DXBC\0\0\0\0", 8)), "DXIL"},
      {{0x07230203, 0x10700, 0, 1, 0}, "SPIR-V 1.7 is not supported"},
      {{0x07230203, 0x10000, 0, 1000000000, 0}, "over the limit of 4194304 ids"},
      {{0x07230203, 0x10000, 0, 9, 0, 0x00050011}, "cut short"},
      {fragment_assembly("OpReturn", "", "", "!0x00030047 %in !33"), "a decoration lacks its operand"},
      {fragment_assembly("OpReturn", "", "OpCapability CooperativeMatrixNV"), "CooperativeMatrixNV is not supported"},
      {fragment_assembly("OpReturn", "", "", "OpExecutionMode %main PostDepthCoverage"),
       "PostDepthCoverage is not supported"},
      {fragment_assembly("OpStore %out %nothing\nOpReturn"), "is not a value"},
      {fragment_assembly("OpStore %in %one\nOpReturn"), "read-only"},
      {fragment_assembly("%x = OpIAdd %float %one %one\nOpReturn"), "cannot take operands of these types"},
      {fragment_assembly("%x = OpFunctionCall %void %main\nOpReturn"), "is recursive"},
      {fragment_assembly(compare + "OpBranchConditional %c %a %b\n%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpReturn"),
       "not structured"},
      {fragment_assembly(compare + "OpSelectionMerge %b None\nOpBranchConditional %c %a %b\n%a = OpLabel\n"
                                   "%y = OpFMul %float %x %x\nOpBranch %b\n%b = OpLabel\nOpStore %out %y\nOpReturn"),
       "does not dominate"},
      {fragment_assembly(
           "%v = OpVariable %local Function\nOpReturn",
           "%n = OpConstant %uint 1000000000\n%huge = OpTypeArray %float %n\n%local = OpTypePointer Function %huge"),
       "limit of 262144 scalars"},
  };
  for (const auto& [spirv, message] : cases) EXPECT_THAT(translation_error(spirv), HasSubstr(message));
}

TEST(Translator, RefusesAPointerOfAnotherFunction) {
  // %owner runs in a branch, so its variable's value does not reach %thief, which stores to it on one path only.
  const auto module_using = [](const std::string& pointer, const std::string& earlier = "") {
    return fragment_assembly(std::string(kCompare) + R"(
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      %first = OpFunctionCall %void %owner
      OpBranch %merge
      %merge = OpLabel
      %second = OpFunctionCall %void %thief
      OpReturn
      OpFunctionEnd
      %thief = OpFunction %void None %action
      %thief_entry = OpLabel
      OpSelectionMerge %done None
      OpBranchConditional %c %steal %done
      %steal = OpLabel
      OpStore )" + pointer + R"( %one
      OpBranch %done
      %done = OpLabel
      OpReturn
      OpFunctionEnd
      %owner = OpFunction %void None %action
      %owner_entry = OpLabel
      %variable = OpVariable %local Function
      %derived = OpCopyObject %local %variable
      %old = OpLoad %float %variable
      %sum = OpFAdd %float %old %x
      %square = OpFMul %float %sum %sum
      OpStore %variable %square
      OpReturn)",
                             "%local = OpTypePointer Function %float\n" + earlier);
  };
  EXPECT_THAT(translation_error(module_using("%variable")), HasSubstr("which belongs to another function"));
  EXPECT_THAT(translation_error(module_using("%derived")), HasSubstr("which belongs to another function"));
  // This makes the scan meet %thief before it knows where the pointer leads.
  const std::string early_call =
      "%early = OpFunction %void None %action\n%e = OpLabel\n%call = OpFunctionCall %void "
      "%thief\nOpReturn\nOpFunctionEnd";
  EXPECT_THAT(translation_error(module_using("%derived", early_call)), HasSubstr("does not dominate"));
}

TEST(Translator, SaysWhereAFaultIs) {
  const Spirv spirv = fragment_assembly("OpStore %in %one\nOpReturn");
  try {
    translated(spirv);
    FAIL();
  } catch (const ir::Error& error) {
    EXPECT_EQ(error.stage, ir::Stage::Fragment);
    EXPECT_EQ(error.word, spirv.size() - 5) << "OpStore has three words, and two instructions of one follow";
  }
}

TEST(Translator, RefusesExponentialInlining) {
  std::string text = "void f0() { a[i] += 1; }";
  for (int k = 1; k <= 40; ++k) {
    const std::string callee = "f" + std::to_string(k - 1) + "();";
    text.append("void f").append(std::to_string(k)).append("() {").append(callee).append(callee).append("}");
  }
  EXPECT_THAT(translation_error(compute_glsl(text + "void main() { f40(); }")),
              HasSubstr("inlining would take the shader past"));
}

TEST(Translator, TakesDeepNestingUpToItsLimit) {
  const auto nested = [](int depth) {
    std::string code = kCompare;
    for (int k = 0; k < depth; ++k) {
      const std::string n = std::to_string(k);
      code.append("OpSelectionMerge %m").append(n).append(" None\nOpBranchConditional %c %t").append(n);
      code.append(" %m").append(n).append("\n%t").append(n).append(" = OpLabel\n");
    }
    code += "OpStore %out %x\n";
    for (int k = depth - 1; k >= 0; --k) {
      code.append("OpBranch %m")
          .append(std::to_string(k))
          .append("\n%m")
          .append(std::to_string(k))
          .append(" = OpLabel\n");
    }
    return fragment_assembly(code + "OpReturn");
  };
  EXPECT_EQ(translation_error(nested(1023)), "no error");
  EXPECT_THAT(translation_error(nested(5000)), HasSubstr("nest deeper than the limit"));
}

}  // namespace
}  // namespace dovetail::test
