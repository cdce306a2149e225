// The liberties that the interpreter takes with lanes, without which random pipelines would miss whole kinds of fault.
#include <gmock/gmock.h>

#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

// Lane n runs `on_the_way_out` in iteration n, and then leaves the loop. That code stores at %at of %results.
std::vector<uint32_t> run_search(const std::string& on_the_way_out, bool has_dxil_loops) {
  const ir::Shader shader = parse(R"(
      compute workgroup_size=4
      resource kind=raw_buffer resource_class=uav
      resource kind=raw_buffer resource_class=uav binding=1 count=4
      %id = local_index
      %results = handle @0, 0
      %at = shl %id, 2
      %done = block
        %search = loop
          %i = param 0, %next
          %mine = ieq %i, %id
          if %mine
  )" + on_the_way_out + R"(
            exit %done
          end
          %next = iadd %i, 1
          repeat %search
        end
      end
      return)");
  Program program(shader);
  program.has_dxil_loops = has_dxil_loops;
  Device device;
  device.buffer(0, 0).resize(4);
  run_stage(program, {}, device);
  return device.buffer(0, 0);
}

TEST(InterpreterLanes, RunsABreakingPathAfterItsLoopOnlyInDxil) {
  const std::string count = "%lanes = wave_reduce 1, 0, 0\n store_buffer %results, %at, %lanes\n";
  EXPECT_THAT(run_search(count, false), testing::Each(1));
  EXPECT_THAT(run_search(count, true), testing::Each(4));
}

TEST(InterpreterLanes, RefusesAUniformIndexThatDiffers) {
  const std::string store = "\n store_buffer %chosen, 0, 1\n";
  EXPECT_NO_THROW(run_search("%chosen = handle @1, %i" + store, false));
  EXPECT_THROW(run_search("%chosen = handle @1, %i" + store, true), std::runtime_error);
  EXPECT_NO_THROW(run_search("%chosen = handle @1, %i !non_uniform" + store, true));
}

TEST(InterpreterLanes, LetsOneWaveWaitForAnother) {
  const ir::Shader shader = parse(R"(
      compute workgroup_size=8
      resource kind=raw_buffer resource_class=uav
      %id = local_index
      %flag = handle @0, 0
      %publishes = ule 4, %id
      if %publishes
        store_buffer %flag, 0, 7 !volatile
        return
      end
      %wait = loop
        %words = load_buffer %flag, 0 !volatile
        %seen = extract @0, %words
        %is_set = ine %seen, 0
        if %is_set
          store_buffer %flag, 4, %seen
          return
        end
        repeat %wait
      end)");
  Device device;
  run_stage(shader, {}, device);
  EXPECT_EQ(device.buffer(0, 0)[1], 7U);
}

}  // namespace
}  // namespace dovetail::test
