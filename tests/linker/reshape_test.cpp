// How hull, mesh and task shaders get the shape that D3D12 wants.
#include <gmock/gmock.h>

#include "ir/transform/copier.h"
#include "linker/reshape/hull.h"
#include "linker/reshape/hull_plan.h"
#include "linker/reshape/hull_sharing.h"
#include "linker/reshape/mesh.h"
#include "tests/support/ir_text.h"
#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ::testing::HasSubstr;

std::string control_shader(const std::string& code) {
  const std::string head = R"(
      tess-ctrl output_vertices=3
      input @in arrayed
      output @v arrayed
      output @w arrayed location=1
      output @p rate=patch location=2
      resource @buf kind=raw_buffer resource_class=uav storage
      %id = control_point_id
      %x = load_input @in, %id
  )";
  return head + code + "\nreturn";
}

void split(ir::Shader& shader) { linker::split_hull(shader, {}); }

TEST(Hull, TakesTheUsualShadersApartWithoutSimulation) {
  ir::Shader shader = parse(control_shader(
      R"(
      store_output @v, %x, %id
      %own = load_output @v, %id
      %y = fneg %own
      store_output @w, %y, %id
      barrier 1
      %b = block
        %first = ieq %id, 0
        if %first
          %last = load_output @w, 2
          %sum = fadd %x, %last
          store_output @p, %sum
          exit %b
        end
        exit %b
      end)"));
  split(shader);
  EXPECT_THAT(live_text(shader), HasSubstr(R"(
function @0
  %0 = control_point_id
  %1 = load_input @0, %0
  store_output @0, %1
  %2 = fneg %1
  store_output @1, %2
  return
function @1
  %0 = load_input @0, 0
  %1 = load_output @1, 2
  %2 = fadd %0, %1
  store_output @2, %2
  return)"));
}

TEST(Hull, UnrollsASmallSimulationAway) {
  ir::Shader shader = parse(control_shader(R"(
      %b = block
        %is = ieq %id, 2
        if %is
          store_output @p, %x
          exit %b
        end
        exit %b
      end)"));
  split(shader);
  EXPECT_THAT(live_text(shader), HasSubstr(R"(
function @1
  %0 = load_input @0, 2
  store_output @2, %0
  return)"));
}

TEST(Hull, SimulatesALoopOnlyIfItsInvocationsMayDiffer) {
  const auto is_simulated = [](const std::string& first, const std::string& step) {
    return linker::plan_hull(parse(control_shader(R"(
        %done = block
          %loop = loop
            %i = param )" + first + R"(, %next
            %over = ult 9, %i
            if %over
              exit %done
            end
            %f = utof.f32 %i
            store_output @p, %f
            %next = iadd %i, )" + step + R"(
            repeat %loop
          end
        end)")))
        .patch.simulated;
  };
  EXPECT_FALSE(is_simulated("0", "1"));
  EXPECT_TRUE(is_simulated("%id", "1"));
  EXPECT_TRUE(is_simulated("0", "%id"));
}

TEST(Hull, KeepsASideEffectInOneFunction) {
  const std::string count = R"(
      %h = handle @buf, 0
      %old = atomic %h, 0, 0, _, _, 1
      %t = utof.f32 %old
  )";
  for (const char* use : {"store_output @v, %t, %id", "store_output @p, %t"}) {
    ir::Shader shader = parse(control_shader(count + use));
    linker::split_hull(shader, {.optimise = false});
    EXPECT_EQ(count_live(shader, Op::Atomic), 1U);
  }
}

TEST(Hull, RefusesASideEffectThatBothFunctionsNeed) {
  ir::Shader shader = parse(control_shader(R"(
      %h = handle @buf, 0
      %old = atomic %h, 0, 0, _, _, 1
      %t = utof.f32 %old
      store_output @v, %t, %id
      store_output @p, %t)"));
  EXPECT_THAT(error_of([&] { split(shader); }), HasSubstr("own writes to storage"));
}

constexpr const char* kTicket = R"(
    %h = handle @buf, 0
    %old = atomic %h, 0, 0, _, _, 1
    %t = utof.f32 %old
)";

// The outputs that sharing adds to a shader that can then be split.
size_t outputs_added(const std::string& code) {
  ir::Shader shader = parse(control_shader(code));
  const size_t before = shader.outputs.size();
  linker::share_hull_results(shader, {.watch = {.verify = true}});
  split(shader);
  return shader.outputs.size() - before;
}

TEST(HullSharing, PassesAResultOnlyWhereItWasMade) {
  ir::Shader shader = parse(control_shader(R"(
      %b = block
        %first = ieq %id, 0
        if %first)" + std::string(kTicket) +
                                           R"(
          store_output @v, %t, %id
          store_output @p, %t
          exit %b
        end
        exit %b
      end)"));
  linker::share_hull_results(shader, {});
  split(shader);
  EXPECT_EQ(count_live(shader, Op::Atomic), 1U);
  EXPECT_THAT(live_text(shader), HasSubstr(R"(
function @1
  %0 = load_output @3, 0
  %1 = utof %0
  store_output @2, %1
  return)"));
}

TEST(HullSharing, LeavesAResultThatOneFunctionNeeds) {
  EXPECT_EQ(outputs_added(std::string(kTicket) + "store_output @v, %t, %id\nstore_output @p, %x"), 0U);
  EXPECT_EQ(outputs_added(std::string(kTicket) + "store_output @v, %x, %id\nstore_output @p, %t"), 0U);
}

TEST(HullSharing, PassesEveryReadOfThePatchIfTheControlPointSeesAWrite) {
  const std::string point = std::string(kTicket) + "store_output @v, %t, %id\n";
  const std::string patch = "\n%f = utof.f32 %n\nstore_output @p, %f";
  EXPECT_EQ(outputs_added(point + "%n = atomic %h, 0, 4, _, _, 1" + patch), 1U);
  EXPECT_EQ(outputs_added(point + "%l = load_buffer.i32 %h, 4\n%n = extract @0, %l" + patch), 1U);
}

TEST(HullSharing, PassesEveryWidth) {
  const auto words_for = [](const std::string& type) {
    return outputs_added("%y = ftou." + type + R"( %x
        %r = wave_read_first %y
        %t = utof.f32 %r
        store_output @v, %t, %id
        store_output @p, %t)");
  };
  EXPECT_EQ(words_for("i16"), 1U);
  EXPECT_EQ(words_for("i64"), 2U);
}

TEST(HullSharing, LeavesAResultInALoopToBeRefused) {
  const std::string loop = R"(
      %done = block
        %loop = loop)" + std::string(kTicket) +
                           R"(
          store_output @v, %t, %id
          store_output @p, %t
          %over = ult 9, %old
          if %over
            exit %done
          end
          repeat %loop
        end
      end)";
  EXPECT_THAT(error_of([&] { outputs_added(loop); }), HasSubstr("own writes to storage"));
}

TEST(Mesh, LeavesTheUsualShaderInPlace) {
  const std::string before = R"(
      mesh output_vertices=2 output_primitives=1 output_primitive=lines
      input @c type=bool
      output @a type=i32 arrayed rate=primitive built_in=primitive_index
      output @b type=i32 arrayed rate=primitive built_in=primitive_index component=1
      %c = load_input @c
      if %c
        set_mesh_counts 0, 0
        return
      end
      set_mesh_counts 2, 1
      store_output @b, 1, 0
      store_output @a, 0, 0
      return)";
  const std::string after = R"(
      %body = block
        %c = load_input @c
        if %c
          exit %body
        end
        set_mesh_counts 2, 1
        emit_indices 0, 0, 1
        exit %body
      end
      return)";
  expect_pass(
      before, [](ir::Shader& shader) { linker::legalise_mesh(shader, {}); }, after);
}

TEST(Task, MergesItsDispatches) {
  const std::string before = R"(
      task
      %g = group_id 0
      %c = ieq %g, 1
      if %c
        dispatch_mesh 2, 3, 1
        return
      end
      return)";
  const std::string after = R"(
      %b = block
        %g = group_id 0
        %c = ieq %g, 1
        if %c
          exit %b
        end
        exit %b
      end
      %x = phi 2, 0
      %y = phi 3, 0
      %z = phi 1, 0
      dispatch_mesh %x, %y, %z
      return)";
  expect_pass(
      before, [](ir::Shader& shader) { linker::legalise_task(shader, {}); }, after);
}

// The constant makes the linker look at the branch again, and find the liveness before the split.
TEST(Hull, WithAConstantInputIsLiveInBothFunctions) {
  const std::string hull = R"(
      tess-ctrl output_vertices=3 domain=isolines
      input @a arrayed
      input @b location=1 arrayed
      output @density built_in=tess_level_outer rate=patch
      %a = load_input @a, 0
      %b = load_input @b, 0
      %less = folt %a, %b
      if %less
        store_output @density, 5.0
        return
      end
      return)";
  const Linked linked(
      {vertex_with("output @a\noutput @b location=1", "store_output @a, 2.0\nstore_output @b, %x"), hull},
      {.state = {.patch_size = 3}});
  EXPECT_EQ(linked.result.stages[1].liveness.functions.size(), linked[1].functions.size());
}

}  // namespace
}  // namespace dovetail::test
