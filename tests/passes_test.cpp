// Where each pass within a shader must fire, and where it must not. In these tables `|` stands for a line break.
#include <gmock/gmock.h>

#include "ir/transform/copier.h"
#include "linker/reshape/hull.h"
#include "linker/reshape/mesh.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ir::CopyOptions;
using ir::Op;
using ::testing::HasSubstr;

std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

// Code may use the floats %x and %y, the integers %i and %j and the condition %c.
std::string fragment(const std::string& code) {
  return lines(
      "fragment|input @x|input @y location=1|input @i type=i32 location=2|input @j type=i32 location=3|"
      "input @c built_in=front_facing type=bool|output @f|output @n type=i32 location=1|output @unused needed=false|"
      "resource @push origin=push_constants bytes=64|resource @tex kind=texture_2d resource_class=srv count=4|"
      "resource @buf kind=raw_buffer resource_class=uav storage binding=1|array @a type=f32 length=2|"
      "%x = load_input @x|%y = load_input @y|%i = load_input @i|%j = load_input @j|%c = load_input @c|" +
      code + "|return");
}

ir::Shader copied(const std::string& code, const CopyOptions& options) {
  ir::Shader shader = parse(fragment(code));
  ir::recopy_function(shader, 0, ir::find_liveness(shader), options);
  return shader;
}

void expect_copy(const std::string& code, const CopyOptions& options, const std::string& expected) {
  EXPECT_EQ(live_text(copied(code, options)), live_text(parse(fragment(expected)))) << code;
}

void expect_unchanged(const std::string& code, const CopyOptions& options) { expect_copy(code, options, code); }

// A branch whose first arm makes %t, and whose other arm gives %y.
std::string diamond(const std::string& arm, const std::string& hint = "") {
  return "%b = block " + hint + "|if %c|" + arm + "|exit %b|end|exit %b|end|%r = phi %t, %y|store_output @f, %r";
}

// A loop over %k from 0 up to `bound` that adds %t to %s.
std::string counted(const std::string& bound, const std::string& body, const std::string& hint = "") {
  return "%b = block|%l = loop " + hint + "|%k = param 0, %k1|%s = param %x, %s1|%done = sle " + bound +
         ", %k|if %done|exit %b|end|" + body +
         "|%s1 = fadd %s, %t|%k1 = iadd %k, 1|repeat %l|end|end|store_output @f, %s";
}

constexpr CopyOptions kDefault = CopyOptions::optimised();
constexpr CopyOptions kAll = CopyOptions::optimised(CopyOptions::kFlattenAll);

TEST(Liveness, DropsWhatNothingNeeds) {
  const std::pair<const char*, const char*> cases[] = {
      {"store_output @unused, %x", ""},
      {"store_array @a, %i, %x", ""},
      {"%v = load_array @a, %i|store_array @a, %j, %v", ""},
      {"%b = block|%l = loop|%p = param 0, %q|%q = iadd %p, 1|if %c|exit %b|end|repeat %l|end|end", ""},
      {"%b = block|if %c|%t = fmul %x, %x|exit %b|end|discard true|exit %b|end|%r = phi %t, %y",
       "%b = block|if %c|exit %b|end|discard true|exit %b|end"},
  };
  for (const auto& [code, live] : cases) EXPECT_EQ(live_text(parse(fragment(code))), live_text(parse(fragment(live))));
}

TEST(Liveness, KeepsAStoreThatOnlyTheNextIterationReads) {
  const ir::Shader shader = parse(fragment(counted("%i", "%t = load_array @a, %j|store_array @a, %k, %y")));
  EXPECT_EQ(count_live(shader, Op::StoreArray), 1U);
}

TEST(Liveness, MarksWhatAnInvariantOutputDependsOn) {
  expect_pass(lines("vertex|input @x|output @p invariant|output @q location=1|%x = load_input @x|%u = fadd %x, 1.0|"
                    "%b = block|%c = folt %u, 2.0|if %c|exit %b|end|exit %b|end|%r = phi 1.0, 2.0|%v = fmul %x, 3.0|"
                    "store_output @q, %v|store_output @p, %r|return"),
              ir::mark_invariant_arithmetic,
              lines("%x = load_input @x|%u = fadd %x, 1.0 !precise|%b = block|%c = folt %u, 2.0 !precise|if %c|exit %b|"
                    "end|exit %b|end|%r = phi 1.0, 2.0 !precise|%v = fmul %x, 3.0|store_output @q, %v|"
                    "store_output @p, %r|return"));
}

TEST(Copier, FollowsConstantsAndDropsNeedlessStructure) {
  const std::pair<const char*, const char*> cases[] = {
      {"%b = block|if true|exit %b|end|exit %b|end|%r = phi %x, %y|store_output @f, %r", "store_output @f, %x"},
      {"%b = block|if false|exit %b|end|exit %b|end|%r = phi %x, %y|store_output @f, %r", "store_output @f, %y"},
      {"%b = block|%p = block|%q = block|switch 7, %b, 1, %q, 7, %p|end|exit %b|end|exit %b|end|%r = phi 0.0, %x, %y|"
       "store_output @f, %r",
       "store_output @f, %y"},
      {"%b = block|%l = loop|%p = param %x|exit %b|end|end|store_output @f, %p", "store_output @f, %x"},
      {"%b = block|%l = loop|%p = param %x, %p|if %c|exit %b|end|repeat %l|end|end|store_output @f, %p",
       "store_output @f, %x"},
  };
  for (const auto& [code, expected] : cases) expect_copy(code, {}, expected);
}

TEST(Flattening, HonoursTheLimitAndTheHints) {
  const std::string two = "%u = fmul %x, %y|%t = fadd %y, %u";
  const std::string select = "|%r = select %c, %t, %y|store_output @f, %r";
  expect_copy(diamond("%t = bitcast.f32 %i"), CopyOptions::optimised(0), "%t = bitcast.f32 %i" + select);
  expect_copy(diamond(two), CopyOptions::optimised(2), two + select);
  expect_copy(diamond(two, "!flatten"), CopyOptions::optimised(0), two + select);
  expect_unchanged(diamond(two), CopyOptions::optimised(1));
  expect_unchanged(diamond(two, "!dont_flatten"), kAll);
  expect_unchanged(diamond(two, "!flatten"), {});
}

TEST(Flattening, SpeculatesTexturesOnlyOnRequest) {
  const std::string query = "%h = handle @tex, 1|%d = dimensions %h, 0|%w = extract @0, %d|%t = utof.f32 %w";
  expect_unchanged(diamond(query), kDefault);
  EXPECT_EQ(count_live(copied(diamond(query), kAll), Op::If), 0U);
  const std::string push = "%h = handle @push, 0|%d = load_constants.f32 %h, 1|%t = extract @0, %d";
  EXPECT_EQ(count_live(copied(diamond(push), kDefault), Op::If), 0U);
}

TEST(Flattening, NeverSpeculatesWhatABranchMayGuard) {
  for (const char* arm : {
           "%t = fneg %x|store_output @n, %i",
           "%t = wave_read_first %x",
           "%q = udiv %i, %j|%t = utof.f32 %q",
           "%t = load_array @a, %i",
           "%h = handle @buf, 0|%d = load_buffer.i32 %h, 0|%w = extract @0, %d|%t = utof.f32 %w",
           "%h = handle @tex, %i|%d = dimensions %h, 0|%w = extract @0, %d|%t = utof.f32 %w",
           "%h = handle @push, 0|%d = load_constants.f32 %h, %i|%t = extract @0, %d",
       }) {
    expect_unchanged(diamond(arm, "!flatten"), kAll);
  }
}

TEST(Flattening, TurnsChainsAndSwitchesIntoSelects) {
  expect_copy(
      "%b = block|if %c|exit %b|end|%d = slt %i, %j|if %d|exit %b|end|exit %b|end|%r = phi %x, %y, 0.0|store_output "
      "@f, %r",
      kDefault, "%d = slt %i, %j|%e = select %d, %y, 0.0|%r = select %c, %x, %e|store_output @f, %r");
  const ir::Shader shader = copied(
      "%b = block|%p = block|switch %i, %b, 1, %p, 2, %p|end|exit %b|end|%r = phi %x, %y|store_output @f, %r", kAll);
  EXPECT_EQ(count_live(shader, Op::Switch), 0U);
}

TEST(Flattening, MakesDiscardsConditional) {
  const std::string kill = "if %c|discard true|return|end|";
  expect_copy(kill + "store_output @f, %x", CopyOptions::optimised(0), "discard %c|store_output @f, %x");
  expect_copy("%b = block|%d = slt %i, %j|if %d|exit %b|end|" + kill + "exit %b|end", kDefault,
              "%d = slt %i, %j|%e = sle %j, %i|%k = and %c, %e|discard %k");
  // A helper that ran on might hang, fault, or be counted by its wave.
  expect_unchanged(kill + counted("%i", "%t = fmul %s, %s"), kAll);
  expect_unchanged(kill + "%v = load_array @a, %i|store_output @f, %v", kAll);
  expect_unchanged(kill + "%v = wave_read_first %x|store_output @f, %v", kAll);
  expect_unchanged(counted("%i", kill + "%t = fmul %s, %s"), kAll);
}

TEST(Unrolling, RemovesAnArrayOrFollowsAHint) {
  const std::string fill = "store_array @a, 0, %y|store_array @a, 1, 3.0|";
  const std::string load = "%t = load_array @a, %k";
  expect_copy(fill + counted("2", load), kDefault, "%u = fadd %x, %y|%v = fadd %u, 3.0|store_output @f, %v");
  expect_copy(counted("2", "%t = fmul %s, %s", "!unroll"), kDefault,
              "%t = fmul %x, %x|%u = fadd %x, %t|%v = fmul %u, %u|%w = fadd %u, %v|store_output @f, %w");
  expect_copy(counted("0", "%t = fmul %s, %s"), kDefault, "store_output @f, %x");
  expect_copy(counted("1", "%t = fneg %y"), kDefault, "%u = fsub %x, %y|store_output @f, %u");
  expect_unchanged(counted("2", "%t = fmul %s, %s"), kDefault);
  expect_unchanged(fill + counted("%i", load), kDefault);
  expect_unchanged(fill + counted("2", load, "!dont_unroll"), kDefault);
  expect_unchanged(fill + "store_array @a, %i, %x|" + counted("2", load), kDefault);
  expect_unchanged(counted("100000", "%t = fmul %s, %s", "!unroll"), kDefault);
  expect_unchanged(counted("2", "if %c|exit %b|end|%t = fmul %s, %s", "!unroll"), kDefault);
  expect_unchanged("%d = block|if %c|" + fill + "exit %d|end|exit %d|end|" + counted("2", load), kDefault);
  // The only test is one that an iteration may skip.
  expect_unchanged(
      "%b = block|%l = loop !unroll|%k = param 0, %k1|%next = block|if %c|exit %next|end|%done = sle 2, %k|if "
      "%done|exit %b|end|exit %next|end|%k1 = iadd %k, 1|repeat %l|end|end|store_output @n, %k",
      kDefault);
}

TEST(Hoisting, MovesOnlyWhatIsInvariantAndSafe) {
  const ir::Shader shader = copied(counted("%i", "%u = fmul %x, %y|%v = sqrt %u|%t = fmul %s, %v"), kDefault);
  EXPECT_THAT(live_text(shader), ::testing::ContainsRegex("fmul.*sqrt.*loop.*fmul"));
  expect_unchanged(counted("%i", "%q = udiv %i, %j|%t = utof.f32 %q"), kDefault);
  expect_unchanged(counted("%i", "%t = ddx_fine %x"), kDefault);
}

TEST(Convergence, HoldsAWaveOpOnABreakingPathInItsLoop) {
  const auto loop = [](const std::string& breaking) {
    return "%b = block|%l = loop|%first = wave_read_first %i|%mine = ieq %i, %first|if %mine|" + breaking +
           "|exit %b|end|repeat %l|end|end|store_output @f, %t";
  };
  const std::string held =
      "%b = block|%l = loop|%latch = block|%first = wave_read_first %i|%mine = ieq %i, %first|if %mine|"
      "%t = wave_read_first %x|%o = opaque|%never = xor %o, true|if %never|exit %latch|end|exit %b|end|exit %latch|end|"
      "repeat %l|end|end|store_output @f, %t";
  expect_copy(loop("%t = wave_read_first %x"), {}, held);
  expect_unchanged(held, {});
  expect_unchanged(loop("%t = fneg %x"), {});
  const std::string inner = "%d = block|%m = loop|%t = wave_read_first %x|if %c|exit %d|end|repeat %m|end|end";
  EXPECT_EQ(count_live(copied(loop(inner), {}), Op::Opaque), 1U);
}

// Each case makes %r, and expects code that does, or a bare value.
void expect_identities(const std::string& port, std::initializer_list<std::pair<const char*, const char*>> cases) {
  const std::string store = "|store_output " + port + ", ";
  for (const auto& [code, expected] : cases) {
    const bool is_value = std::string_view(expected).find('=') == std::string_view::npos;
    expect_copy(code + store + "%r", {}, is_value ? store + expected : expected + store + "%r");
  }
}

TEST(Simplify, Integers) {
  expect_identities("@n", {
                              {"%u = iadd %i, 3|%r = isub %u, 3", "%i"},
                              {"%u = imul %i, 6|%r = shl %u, 1", "%r = imul %i, 12"},
                              {"%u = shl %i, 4|%r = and %u, 15", "0"},
                              {"%u = and %i, 7|%r = and %u, 31", "%r = and %i, 7"},
                              {"%u = shl %i, 4|%r = lshr %u, 4", "%r = and %i, 0x0fffffff"},
                              {"%r = urem %i, 8", "%r = and %i, 7"},
                              {"%r = sdiv %i, 8", "%r = sdiv %i, 8"},
                              {"%u = slt %i, %j|%v = xor %u, true|%r = select %v, %i, %j", "%r = smax %i, %j"},
                              {"%u = zext.i32 %c|%v = ine %u, 0|%r = select %v, %i, %j", "%r = select %c, %i, %j"},
                              {"%u = zext.i64 %i|%r = trunc.i32 %u", "%i"},
                              {"%d = make_double %i, %j|%s = split_double %d|%r = extract @1, %s", "%j"},
                          });
}

TEST(Simplify, Floats) {
  expect_identities("@f", {
                              {"%u = fneg %y|%r = fadd %x, %u", "%r = fsub %x, %y"},
                              {"%u = fmul %x, 2.0|%r = fdiv %u, 8.0", "%r = fmul %x, 0.25"},
                              {"%u = fmax %x, 0.0|%r = fmin %u, 1.0", "%r = saturate %x"},
                              {"%u = sqrt %x|%r = fdiv 1.0, %u", "%r = rsqrt %x"},
                              {"%r = dot3 %x, %y, %y, %x, 0.0, 1.0", "%u = fmul %x, %x|%r = fadd %y, %u"},
                              {"%u = folt %x, %y|%v = xor %u, true|%r = select %v, %x, 2.0",
                               "%v = fule %y, %x|%r = select %v, %x, 2.0"},
                              {"%r = fmul %x, 0.0", "0.0"},
                              {"%u = fadd %x, 0.5|%r = fsub %u, 0.5", "%x"},
                              {"%u = fmax %x, %y|%r = fmax %u, %x", "%r = fmax %x, %y"},
                              {"%r = fdiv %x, 4.0 !precise", "%r = fmul %x, 0.25 !precise"},
                          });
  for (const std::string code : {
           "%r = fmul %x, 0.0 !precise",
           "%r = fadd %x, 0.0 !precise",
           "%r = fdiv %x, 3.0 !precise",
           "%u = fmul %x, 3.0 !precise|%r = fmul %u, 5.0",
           "%u = fmul %x, 1e30|%r = fmul %u, 1e30",
           "%u = fadd %x, 12582912.0|%r = fadd %u, -12582912.0",
           "%u = fsub 12582912.0, %x|%r = fsub 12582912.0, %u",
           "%u = fsub 1.0, %x|%r = fadd %u, 1e-8",
           "%u = fadd %x, -1.0|%r = fadd %u, 1e-6",
           "%u = fadd %x, 1.0|%r = fsub 1e-8, %u",
       }) {
    expect_unchanged(code + "|store_output @f, %r", {});
  }
}

std::string control_shader(const std::string& code) {
  return lines(
      "tess-ctrl output_vertices=3|input @in arrayed|output @v arrayed|output @w arrayed location=1|"
      "output @p rate=patch location=2|resource @buf kind=raw_buffer resource_class=uav storage|"
      "%id = control_point_id|%x = load_input @in, %id|" +
      code + "|return");
}

void split(ir::Shader& shader) { linker::split_hull(shader, true, kDefault); }

TEST(Hull, TakesTheUsualShadersApartWithoutSimulation) {
  ir::Shader shader = parse(control_shader(
      "store_output @v, %x, %id|%own = load_output @v, %id|%y = fneg %own|store_output @w, %y, %id|barrier 1|"
      "%b = block|%first = ieq %id, 0|if %first|%last = load_output @w, 2|%sum = fadd %x, %last|store_output @p, %sum|"
      "exit %b|end|exit %b|end"));
  split(shader);
  EXPECT_THAT(live_text(shader),
              HasSubstr(lines(
                  "function @0|  %0 = control_point_id|  %1 = load_input @0, %0|  store_output @0, %1|  %2 = fneg %1|"
                  "  store_output @1, %2|  return|"
                  "function @1|  %0 = load_input @0, 0|  %1 = load_output @1, 2|  %2 = fadd %0, %1|  store_output @2, "
                  "%2|  return")));
}

TEST(Hull, UnrollsASmallSimulationAway) {
  ir::Shader shader =
      parse(control_shader("%b = block|%is = ieq %id, 2|if %is|store_output @p, %x|exit %b|end|exit %b|end"));
  split(shader);
  EXPECT_THAT(live_text(shader),
              HasSubstr(lines("function @1|  %0 = load_input @0, 2|  store_output @2, %0|  return")));
}

TEST(Hull, KeepsASideEffectInOneFunctionOrRefuses) {
  const std::string count = "%h = handle @buf, 0|%old = atomic %h, 0, 0, _, _, 1|%t = utof.f32 %old|";
  for (const char* use : {"store_output @v, %t, %id", "store_output @p, %t"}) {
    ir::Shader shader = parse(control_shader(count + use));
    linker::split_hull(shader, false, {});
    EXPECT_EQ(count_live(shader, Op::Atomic), 1U);
  }
  ir::Shader shader = parse(control_shader(count + "store_output @v, %t, %id|store_output @p, %t"));
  EXPECT_THAT(error_of([&] { split(shader); }), HasSubstr("own writes to storage"));
}

TEST(Mesh, LeavesTheUsualShaderInPlace) {
  expect_pass(
      lines("mesh output_vertices=2 output_primitives=1 output_primitive=lines|input @c type=bool|"
            "output @a type=i32 arrayed rate=primitive built_in=primitive_index|"
            "output @b type=i32 arrayed rate=primitive built_in=primitive_index component=1|"
            "%c = load_input @c|if %c|set_mesh_counts 0, 0|return|end|set_mesh_counts 2, 1|"
            "store_output @b, 1, 0|store_output @a, 0, 0|return"),
      [](ir::Shader& shader) { linker::legalise_mesh(shader, true); },
      lines("%c = load_input @c|if %c|return|end|set_mesh_counts 2, 1|emit_indices 0, 0, 1|return"));
}

TEST(Task, MergesItsDispatches) {
  expect_pass(
      lines("task|%g = group_id 0|%c = ieq %g, 1|if %c|dispatch_mesh 2, 3, 1|return|end|return"),
      [](ir::Shader& shader) { linker::legalise_task(shader, true); },
      lines("%b = block|%g = group_id 0|%c = ieq %g, 1|if %c|exit %b|end|exit %b|end|%x = phi 2, 0|"
            "%y = phi 3, 0|%z = phi 1, 0|dispatch_mesh %x, %y, %z|return"));
}

}  // namespace
}  // namespace dovetail::test
