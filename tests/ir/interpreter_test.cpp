// The interpreter, by which other tests judge what code computes.
#include <gmock/gmock.h>

#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Runs four lanes of `code`, which leaves a result for lane %id in %out.
std::vector<uint32_t> results_of(const std::string& code, const std::string& arrays = "",
                                 const std::string& callees = "") {
  const std::string head = R"(
      compute workgroup_size=4
      resource kind=raw_buffer resource_class=uav
  )";
  const std::string store = R"(
      %h = handle @0, 0
      %at = shl %id, 2
      store_buffer %h, %at, %out
      return
  )";
  const ir::Shader shader = parse(head + arrays + "\n%id = local_index\n" + code + store + callees);
  Device device;
  device.buffer(0, 0).resize(4);
  run_stage(shader, {}, device);
  return device.buffer(0, 0);
}

TEST(Interpreter, SwapsParamsAllAtOnce) {
  const std::string code = R"(
      %b = block
        %l = loop
          %i = param 0, %n
          %out = param 5, %y
          %y = param 7, %out
          %done = ieq %i, %id
          if %done
            exit %b
          end
          %n = iadd %i, 1
          repeat %l
        end
      end)";
  EXPECT_THAT(results_of(code), ElementsAre(5, 7, 5, 7));
}

TEST(Interpreter, FollowsSwitchesAndCalls) {
  const std::string code = R"(
      %a = block
        %b = block
          switch %id, %a, 1, %b, 3, %b
        end
        %x = call.i32 @1, %id
        exit %a
      end
      %out = phi 9, %x)";
  const std::string callee = R"(
      function parameters=i32 result=i32
        %p = arg @0
        %r = imul %p, 10
        return %r)";
  EXPECT_THAT(results_of(code, "", callee), ElementsAre(9, 10, 9, 30));
}

TEST(Interpreter, SharesMemoryAcrossABarrier) {
  const std::string code = R"(
      store_array @0, %id, %id
      barrier 9
      %other = xor %id, 1
      %out = load_array @0, %other)";
  EXPECT_THAT(results_of(code, "array storage=shared length=4"), ElementsAre(1, 0, 3, 2));
}

TEST(Interpreter, ShowsAMissingBarrier) {
  const std::string code = R"(
      store_array @0, %id, %id
      %other = xor %id, 1
      %out = load_array @0, %other)";
  EXPECT_THAT(results_of(code, "array storage=shared length=4"), ElementsAre(kPoison, 0, kPoison, 2));
}

TEST(Interpreter, StopsAtAnIndexOutsideAnArray) {
  EXPECT_THROW(results_of("%out = load_array @0, %id", "array length=3"), std::runtime_error);
}

TEST(Interpreter, ReconvergesForWaveOps) {
  const std::string code = R"(
      %b = block
        %odd = and %id, 1
        %c = ine %odd, 0
        if %c
          %x = wave_reduce %id, 0, 1
          exit %b
        end
        exit %b
      end
      %y = phi %x, 1
      %out = wave_prefix %y, 0, 1)";
  EXPECT_THAT(results_of(code), ElementsAre(0, 1, 5, 6));
}

TEST(Interpreter, InterpolatesAndDiscards) {
  const ir::Shader vertex = parse(R"(
      vertex
      input built_in=vertex_index type=i32
      output
      %i = load_input @0
      %f = utof %i
      store_output @0, %f
      return)");
  const ir::Shader fragment = parse(R"(
      fragment
      input
      output
      %x = load_input @0
      %d = ddy_fine %x
      %c = folt 6.0, %x
      discard %c
      %y = fadd %x, %d
      store_output @0, %y
      return)");
  const Frame frame = run_pipeline({vertex, fragment}, {}, {.instances = 1});
  ASSERT_EQ(frame.pixels.size(), 8U);
  EXPECT_EQ(frame.pixels[0], (Values{{"0.0", bits_of(5.375F + 0.25F)}}));
  EXPECT_EQ(frame.pixels[4], (Values{{"discarded", 1}}));

  Frame changed = frame;
  changed.pixels[0]["0.0"] = bits_of(5.63F);
  EXPECT_EQ(first_difference(frame, changed, 1e-3F), "");
  EXPECT_THAT(first_difference(frame, changed), HasSubstr("pixel 0, 0.0 is 5.63"));
}

}  // namespace
}  // namespace dovetail::test
