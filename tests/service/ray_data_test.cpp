// What linking makes of payloads, callable data and hit attributes. tests/cases/rays runs the same rules.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/rays.h"

namespace dovetail::test {
namespace {

using enum ir::Stage;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A line for each class, and then one for each of its fields.
Lines fates_of(const Pipeline& pipeline) {
  Lines lines;
  for (const auto& data : std::span(pipeline->report->ray_data, pipeline->report->ray_data_count)) {
    lines.push_back(data.kind + (" " + std::to_string(data.bytes_before)) + " -> " + std::to_string(data.bytes_after));
    for (const dovetail_varying_report& field : std::span(data.fields, data.field_count)) {
      lines.push_back(std::string(field.name) + " " + field.fate + (*field.reason != '\0' ? ": " : "") + field.reason);
    }
  }
  return lines;
}

std::string sending(const std::string& members, const std::string& code) {
  return "struct Data { " + members + " };\nlayout(location = 0) rayPayloadEXT Data data;\nvoid main() { " + code +
         " }";
}

std::string taking(const std::string& members, const std::string& code) {
  return "struct Data { " + members + " };\nlayout(location = 0) rayPayloadInEXT Data data;\nvoid main() { " + code +
         " }";
}

TEST(RayData, GivesEachFieldItsFate) {
  const std::string members = "float unread, constant, unwritten, own, sent, returned;";
  RayRequest request;
  request.add(RayGeneration, sending(members, R"(
      data.unread = out_at[0]; data.constant = 2.0; data.own = out_at[1]; data.sent = out_at[2];
      TRACE(0, 0);
      out_at[0] = data.unwritten + data.own + data.sent + data.returned;)"));
  request.add(Miss, "layout(binding = 2) uniform sampler2D sky;\n" + taking(members, R"(
      data.unread = textureLod(sky, vec2(0), 0).x; data.returned = data.sent * data.constant;)"));
  const Pipeline pipeline = request.checked();
  EXPECT_THAT(
      fates_of(pipeline),
      ElementsAre("payload 24 -> 8", "unread dropped: nobody reads it", "constant constant: always 2",
                  "unwritten zero: nobody writes it", "own moved: no callee touches it, so it stays in the caller",
                  "sent kept: read(miss) write(caller)", "returned kept: read(caller, miss) write(caller, miss)"));
  EXPECT_EQ(pipeline->ray_tracing->max_payload_size, 8U);
  EXPECT_EQ(pipeline->resource_count, 2U);

  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 5);
  EXPECT_THAT(fates_of(request.checked()), testing::Contains("sent kept"));
}

TEST(RayData, DropsWhatOnlyFeedsItselfThroughRecursion) {
  RayRequest request;
  request.add(RayGeneration, sending("float cycle, depth;", "data.cycle = data.depth = out_at[0]; TRACE(0, 0);"));
  request.add(
      Miss, taking("float cycle, depth;", "data.cycle += 1.0; if (++data.depth < 3.0) TRACE(0, 0); out_at[0] = 1.0;"));
  EXPECT_THAT(fates_of(request.checked()),
              ElementsAre("payload 8 -> 4", "cycle dropped: nobody reads it", "depth kept: read(miss) write(caller)"));
}

TEST(RayData, IgnoresAStageThatConstantFlagsExclude) {
  const auto with_flags = [](const std::string& flags) {
    RayRequest request;
    request.add(RayGeneration, sending("float sent;", "data.sent = out_at[0]; TRACE(" + flags + ", 0);"));
    return fates_of(request.add(AnyHit, taking("float sent;", "out_at[0] = data.sent;")).checked()).at(1);
  };
  EXPECT_EQ(with_flags("gl_RayFlagsOpaqueEXT"), "sent dropped: nobody reads it");
  EXPECT_EQ(with_flags("gl_LaunchIDEXT.x"), "sent kept: read(anyhit) write(caller)");
}

// A stage that says only `write` destroys the old value, even where its record is null.
TEST(RayData, SaysOnlyWriteWhereNothingCanBeLost) {
  const auto qualifiers = [](const std::string& before, uint32_t flags) {
    RayRequest request;
    request.rays.flags = flags;
    request.add(RayGeneration, sending("float found;", before + "TRACE(0, 0); out_at[0] = data.found;"));
    request.add(Miss, taking("float found;", "data.found = -1.0;"));
    return fates_of(request.add(ClosestHit, taking("float found;", "data.found = gl_HitTEXT;")).checked()).at(1);
  };
  EXPECT_EQ(qualifiers("", 0), "found kept: read(caller) write(closesthit, miss)");
  EXPECT_EQ(qualifiers("data.found = 3.0;", 0),
            "found kept: read(caller, closesthit, miss) write(caller, closesthit, miss)");
  EXPECT_EQ(qualifiers("data.found = 3.0;", DOVETAIL_RAYS_NO_NULL_MISS),
            "found kept: read(caller, closesthit) write(caller, closesthit, miss)");
}

TEST(RayData, PacksNarrowScalarsIntoWords) {
  const std::string members = "bool flag; uint8_t a, b; uint16_t c; uint64_t wide;";
  const std::string extension = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  RayRequest request;
  request.add(compile_ray_stage(
      RayGeneration, sending(members, "data = Data(true, uint8_t(1), uint8_t(2), 3us, 4ul); TRACE(0, 0);"), extension));
  EXPECT_EQ(fates_of(request.checked()).at(0), "payload 16 -> 4");
}

TEST(RayData, NamesBothShadersIfTypesCannotAgree) {
  RayRequest request;
  request.add(RayGeneration, sending("vec3 colour;", "TRACE(0, 0); out_at[0] = data.colour.x;"));
  request.add(Miss, taking("uint count; float weight;", "data.count = 1;"));
  EXPECT_EQ(
      request.refusal(),
      "the payload 'data' of stage 0 (raygen), which is 3 floats, cannot agree with the payload 'data' of stage 1 "
      "(miss), which is 1 integer + 1 float");
  EXPECT_EQ(request.error.stage_index, 2U);

  // With a miss shader that does agree, the other is one that no call reaches.
  const Pipeline pipeline = request.add(Miss, taking("vec3 colour;", "data.colour.x = 1.0;")).checked();
  ASSERT_EQ(pipeline->notice_count, 1U);
  EXPECT_THAT(pipeline->notices[0], HasSubstr("no call passes the payload 'data' of stage 1"));
}

// As when a pipeline for shadows takes the hit groups of one for colours.
TEST(RayData, TakesAnyTypeInAMemberThatTheGroupsCallsSkip) {
  const auto verdict = [](const std::string& flags, ir::Stage agreeing) {
    RayRequest request;
    request.add(RayGeneration, sending("uint lit;", "TRACE(" + flags + ", 0); out_at[data.lit] = 1.0;"));
    for (const ir::Stage stage : {ClosestHit, AnyHit}) {
      request.add(stage, stage == agreeing ? taking("uint lit;", "data.lit = gl_PrimitiveID;")
                                           : taking("vec3 colour;", "data.colour = gl_WorldRayOriginEXT;"));
    }
    // With a group that has no shaders, only the one that has both can be at fault.
    return request.group(general(0)).group(hit_group(1, 2)).group(hit_group(DOVETAIL_UNUSED)).refusal();
  };
  EXPECT_EQ(verdict("gl_RayFlagsSkipClosestHitShaderEXT", AnyHit), "accepted");
  EXPECT_EQ(verdict("gl_RayFlagsOpaqueEXT", ClosestHit), "accepted");
  EXPECT_THAT(verdict("0", AnyHit), HasSubstr("cannot agree"));
  EXPECT_THAT(verdict("0", ClosestHit), HasSubstr("cannot agree"));
}

TEST(RayData, TakesAnyTypeInAStageThatSomeGroupLacks) {
  for (const ir::Stage stage : {ClosestHit, AnyHit}) {
    RayRequest request;
    request.add(RayGeneration, sending("uint lit;", "TRACE(0, 0); out_at[data.lit] = 1.0;"));
    request.add(stage, taking("vec3 colour;", "data.colour = gl_WorldRayOriginEXT;"));
    request.group(general(0)).group(stage == ClosestHit ? hit_group(1) : hit_group(DOVETAIL_UNUSED, 1));
    EXPECT_THAT(request.refusal(), HasSubstr("cannot agree"));
    EXPECT_EQ(request.group(hit_group(DOVETAIL_UNUSED)).checked()->notice_count, 1U);
  }
}

TEST(RayData, GivesAShaderWithoutAPayloadThatOfItsGroup) {
  RayRequest request;
  request.add(RayGeneration, R"(
    layout(location = 0) rayPayloadEXT vec2 colour;
    layout(location = 1) rayPayloadEXT uint lit;
    layout(constant_id = 0) const uint flags = gl_RayFlagsOpaqueEXT;
    void main() { TRACE(0, 0); TRACE(flags, 1); out_at[lit] = colour.x + colour.y; })");
  request.add(Miss, taking("uint lit;", "data.lit = gl_LaunchIDEXT.x;"));
  request.add(ClosestHit, taking("vec2 colour;", "data.colour = gl_WorldRayOriginEXT.xy;"))
      .add(AnyHit, "void main() {}");
  const Pipeline pipeline = request.checked();
  EXPECT_THAT(fates_of(pipeline), testing::IsSupersetOf({"payload 8 -> 8", "payload 4 -> 4"}));
  EXPECT_THAT(disassembly(pipeline, 3), HasSubstr("RayPayload1 = type { float, float }"));

  // Once the other call may run the any-hit shader too, both must pass one struct.
  request.specialize(0, 0);
  EXPECT_THAT(disassembly(request.checked(), 3), HasSubstr("RayPayload1 = type { i32, float }"));
}

TEST(RayData, PrunesAttributesBeforeItChecksTheirSize) {
  const auto reading = [](RayRequest& request, const std::string& sum) -> RayRequest& {
    const std::string attributes = "hitAttributeEXT mat3 all;\n";
    request.add(ClosestHit, attributes + "void main() { out_at[0] = " + sum + "; }");
    return request.add(Intersection, attributes + R"(
      void main() { all = mat3(gl_ObjectToWorldEXT); reportIntersectionEXT(1.0, 0); })");
  };
  RayRequest some;
  EXPECT_EQ(reading(some, "all[0].x + all[1].y + all[2].z").checked()->ray_tracing->max_attribute_size, 12U);
  RayRequest every;
  EXPECT_EQ(reading(every, "determinant(all)").refusal(),
            "the hit attributes take 36 bytes, but D3D12 allows at most 32");
}

TEST(RayData, GivesATriangleTwoFloatsWhateverIsDeclared) {
  RayRequest request;
  request.add(ClosestHit,
              "hitAttributeEXT vec3 weights; void main() { out_at[0] = weights.x; out_at[3] = weights.z; }");
  EXPECT_THAT(disassembly(request.checked(), 0),
              AllOf(HasSubstr("= type { float, float }"), HasSubstr("i32 12, i32 undef, i32 0,")));
}

TEST(RayData, ReadsAgainWhatACallMayHaveChanged) {
  const auto count = [](const std::string& text, const std::string& call) {
    size_t found = 0;
    for (size_t at = 0; (at = text.find(call, at)) != std::string::npos; ++at) ++found;
    return found;
  };
  RayRequest request;
  request.add(compile_ray_stage(Intersection, R"(
    void main() {
      const float before = gl_RayTmaxEXT + float(gl_SubgroupInvocationID) + out_at[0];
      reportIntersectionEXT(1.0, 0);
      out_at[1] = before + gl_RayTmaxEXT + float(gl_SubgroupInvocationID) + out_at[0];
    })",
                                "#extension GL_KHR_shader_subgroup_basic : require\n"));
  const std::string text = disassembly(request.checked(), 0);
  for (const char* call : {"rayTCurrent.f32(i32 154", "waveGetLaneIndex(i32 111", "rawBufferLoad.i32(i32 139"}) {
    EXPECT_EQ(count(text, call), 2U) << call;
  }
}

// Neither call returns, and dxil-spirv refuses a block that goes on after one.
TEST(RayData, PutsNoCodeAfterTheEndOfAnAnyHitShader) {
  for (const char* code : {"for (int i = 0; i < data.count; ++i) { if (out_at[i] > 0) ignoreIntersectionEXT; }",
                           "for (int i = 0; i < data.count; ++i) { if (out_at[i] > 0) terminateRayEXT; out_at[i]++; }",
                           R"(if (data.count > 1) {
                                if (data.count > 2) { if (out_at[0] > 0) ignoreIntersectionEXT; else terminateRayEXT; }
                                out_at[1] = 1;
                              })",
                           "if (data.count > 1) ignoreIntersectionEXT; terminateRayEXT;", "ignoreIntersectionEXT;"}) {
    RayRequest request;
    request.add(RayGeneration, sending("int count;", "data.count = int(out_at[0]); TRACE(0, 0);"));
    std::istringstream lines(disassembly(request.add(AnyHit, taking("int count;", code)).checked(), 1));
    int endings = 0;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("  call void @dx.op.ignoreHit") && !line.starts_with("  call void @dx.op.accept")) continue;
      ++endings;
      std::getline(lines, line);
      EXPECT_THAT(line, testing::AnyOf("  unreachable", "  ret void")) << code;
    }
    EXPECT_GT(endings, 0) << code;
  }
}

TEST(RayData, RefusesAPayloadOfAFunctionType) {
  const Spirv miss = assemble(R"(
    OpCapability RayTracingKHR
    OpExtension "SPV_KHR_ray_tracing"
    OpMemoryModel Logical GLSL450
    OpEntryPoint MissKHR %main "main" %payload
    OpMemberName %function 0 "parameter"
    %void = OpTypeVoid
    %entry = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %function = OpTypeFunction %uint %uint
    %pointer = OpTypePointer IncomingRayPayloadKHR %function
    %payload = OpVariable %pointer IncomingRayPayloadKHR
    %main = OpFunction %void None %entry
    %start = OpLabel
    %loaded = OpLoad %function %payload
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(RayRequest().add(miss).refusal(), HasSubstr("data for another shader cannot hold"));
}

TEST(RayData, IndexesAnUnboundedArrayWithAConstant) {
  RayRequest request;
  request.add(compile_ray_stage(RayGeneration, R"(
    layout(set = 1, binding = 0) buffer Many { float value; } many[];
    void main() { out_at[0] = many[0].value + many[3].value + many[gl_LaunchIDEXT.x].value; })",
                                "#extension GL_EXT_nonuniform_qualifier : require\n"));
  EXPECT_THAT(disassembly(request.checked(), 0), HasSubstr("add i32 3, 0"));
}

TEST(RayData, DropsAHintToReorderBeforeShaderModelSixNine) {
  RayRequest request;
  request.add(compile_ray_stage(RayGeneration, "void main() { reorderThreadNV(gl_LaunchIDEXT.x, 2); out_at[0] = 1.0; }",
                                "#extension GL_NV_shader_invocation_reorder : require\n"));
  EXPECT_THAT(disassembly(request.checked(), 0), HasSubstr("maybeReorderThread"));
  request.desc.device.max_shader_model = DOVETAIL_VERSION_OF(6, 8);
  EXPECT_THAT(disassembly(request.checked(), 0), Not(HasSubstr("maybeReorderThread")));
}

}  // namespace
}  // namespace dovetail::test
