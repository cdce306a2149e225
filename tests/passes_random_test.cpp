// Random control flow must do the same on the interpreter before and after each pass. DOVETAIL_SEEDS runs more of it.
#include <gmock/gmock.h>

#include <cstdlib>

#include "ir/text/text.h"
#include "ir/transform/copier.h"
#include "ir/transform/pass.h"
#include "ir/transform/untangle.h"
#include "ir/verify.h"
#include "linker/reshape/hull.h"
#include "linker/reshape/hull_plan.h"
#include "linker/reshape/mesh.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/random_code.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

using Generate = std::function<void(ir::Builder&, uint32_t seed)>;
using Pass = std::function<void(ir::Shader&, uint32_t seed)>;

uint32_t seed_count() {
  const char* text = std::getenv("DOVETAIL_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? static_cast<uint32_t>(std::stoul(text)) : 200;
}

void expect_same_results(const std::string& declarations, const Generate& generate, const Pass& pass) {
  for (uint32_t seed = 0; seed < seed_count() && !::testing::Test::HasFailure(); ++seed) {
    ir::Arena memory;
    ir::Shader before = ir::parse_shader(memory, declarations + "\nreturn");
    before.entry().code.clear();
    ir::Builder builder(before, before.entry(), ir::Algebra::Off);
    generate(builder, seed);
    ir::verify_shader(before);
    ir::Shader after(before, memory);
    const auto both = [&] { return std::string(ir::print_shader(before) + "\nbecame\n" + ir::print_shader(after)); };
    const auto check = [&] {
      pass(after, seed);
      ir::verify_shader(after);
      const ir::Liveness liveness = ir::find_liveness(after);
      for (const uint32_t uniform : {0U, 3U, 5U, 6U}) {
        const StageInputs inputs{.system = {{"view_index.0", uniform}, {"workgroup_id.0", uniform}}};
        Device expected;
        Device actual;
        ASSERT_TRUE(run_stage(before, inputs, expected) == run_stage({after, &liveness}, inputs, actual) &&
                    expected.buffer(0, 0) == actual.buffer(0, 0))
            << "seed " << seed << ", view " << uniform << "\n"
            << both();
      }
    };
    ASSERT_NO_THROW(check()) << "seed " << seed << "\n" << both();
  }
}

ir::CopyOptions options_for(uint32_t seed) {
  constexpr std::array kLimits = {0U, 8U, ir::CopyOptions::kFlattenAll, ir::CopyOptions::kFlattenAll};
  return seed % 5 == 4 ? ir::CopyOptions{} : ir::CopyOptions::optimised(kLimits[seed % 5]);
}

void copy_twice(ir::Shader& shader, uint32_t seed) {
  for (int i = 0; i < 2; ++i)
    ir::run_pass(shader, "a copy", {}, [&](ir::Pass& pass) {
      pass.recopy(ir::kEntryPoint, ir::find_liveness(shader).entry(), options_for(seed));
    });
}

Value read(ir::Builder& b, Op op) { return b.emit(op, Type::I32, {}); }

// Each invocation folds what it is given into a word of its own.
void log_to_buffer(ir::Builder& b, Value id, Value value) {
  const Value buffer = b.emit(Op::Handle, Type::Void, {b.i32(0)});
  const Value offset = b.binary(Op::Shl, id, b.i32(2));
  const Value old = b.extract(b.emit(Op::LoadBuffer, Type::I32, {buffer, offset}), 0);
  b.emit(Op::StoreBuffer, Type::I32, {buffer, offset, b.binary(Op::IAdd, b.binary(Op::IMul, old, b.i32(31)), value)});
}

constexpr const char* kBuffer = "\nresource kind=raw_buffer resource_class=uav storage";

void write_logs_and_sums(ir::Builder& b, uint32_t seed) {
  const Value id = read(b, Op::LocalIndex);
  RandomCode(b, seed, id, read(b, Op::ViewId), [&](RandomCode& code) {
    const uint32_t choice = code.below(8);
    if (choice == 0) log_to_buffer(b, id, code.variable());
    if (choice == 1) code.mix_in(b.emit(Op::WaveReduce, Type::I32, {code.variable(), b.i32(0), b.i32(1)}));
  }).emit([&](RandomCode& code) {
    for (int i = 0; i < 4; ++i) log_to_buffer(b, id, code.variable());
  });
}

TEST(RandomCode, SurvivesTheCopier) {
  expect_same_results(std::string("compute workgroup_size=4") + kBuffer, write_logs_and_sums, copy_twice);
}

TEST(RandomCode, IsPlainOnceUntangled) {
  uint32_t tangled = 0;
  const auto untangle = [&](ir::Shader& shader, uint32_t seed) {
    if (seed % 2 == 0) copy_twice(shader, seed);
    tangled += ir::untangle(shader, ir::find_liveness(shader), {.verify = true}) ? 1 : 0;
    ir::Shader again(shader, shader.arena());
    EXPECT_FALSE(ir::untangle(again, ir::find_liveness(again), {})) << "seed " << seed << "\n" << live_text(shader);
  };
  expect_same_results(std::string("compute workgroup_size=4") + kBuffer, write_logs_and_sums, untangle);
  EXPECT_GT(tangled, seed_count() / 4);
}

TEST(RandomCode, KeepsItsDiscards) {
  const auto generate = [](ir::Builder& b, uint32_t seed) {
    const Value id = b.emit(Op::WaveLane, Type::Void, {});
    RandomCode(b, seed, id, read(b, Op::ViewId), [&](RandomCode& code) {
      if (code.below(3) != 0) return;
      const Value first = code.condition();
      code.when(b.binary(Op::And, first, code.condition()), [&] {
        b.emit(Op::Discard, Type::Void, {b.boolean(true)});
        if (code.below(2) == 0) b.ret();
      });
    }).emit([&](RandomCode& code) { b.emit(Op::StoreOutput, Type::I32, {code.variable()}); });
  };
  expect_same_results("fragment\noutput type=i32", generate, copy_twice);
}

// Outputs 0 and 1 are per vertex, and the next two belong to the patch. Each seed allows only some statements, so that
// every way to split is taken.
void hull_statement(ir::Builder& b, RandomCode& code, Value id, uint32_t allowed) {
  const uint32_t vertices = b.shader().modes.output_vertices;
  const auto barrier = [&] { b.emit(Op::Barrier, Type::Void, {b.i32(ir::kSyncGroup)}); };
  const uint32_t choice = code.below(8);
  const uint32_t port = code.below(2);
  const Value other = b.i32(code.below(vertices));
  if (choice >= 2 && (allowed >> (choice - 2) & 1) == 0) return;
  if (choice == 0) b.emit(Op::StoreOutput, Type::I32, {code.variable(), id}, port);
  if (choice == 1)
    code.when(b.binary(Op::IEq, id, b.i32(0)), [&] { b.emit(Op::StoreOutput, Type::I32, {code.variable()}, 2); });
  if (choice == 2) code.mix_in(b.emit(Op::LoadOutput, Type::I32, {id}, port));
  if (choice == 3) {
    code.when(b.binary(Op::IEq, id, b.i32(vertices - 1)),
              [&] { b.emit(Op::StoreOutput, Type::I32, {code.variable()}, 3); });
  }
  if (choice == 4) {
    const Value buffer = b.emit(Op::Handle, Type::Void, {b.i32(0)});
    b.emit(Op::Atomic, Type::I32, {buffer, b.i32(0), b.i32(0), {}, {}, code.variable()});
  }
  if (choice < 5 || !code.is_uniform()) return;
  barrier();
  if (choice == 6) code.mix_in(b.emit(Op::LoadOutput, Type::I32, {other}, port));
  if (choice == 7) code.mix_in(b.emit(Op::LoadOutput, Type::I32, {}, 2 + port));
  barrier();
}

TEST(RandomCode, SurvivesTheHullSplit) {
  const auto generate = [](ir::Builder& b, uint32_t seed) {
    b.shader().modes.output_vertices = 1 + seed % 7;
    const Value id = read(b, Op::ControlPointId);
    for (uint32_t port = 0; port < 4; ++port)
      b.emit(Op::StoreOutput, Type::I32, {b.i32(port), port < 2 ? id : Value()}, port);
    b.emit(Op::Barrier, Type::Void, {b.i32(ir::kSyncGroup)});
    RandomCode(b, seed, id, read(b, Op::ViewId), [&](RandomCode& code) {
      hull_statement(b, code, id, seed);
    }).emit([&](RandomCode& code) {
      b.emit(Op::StoreOutput, Type::I32, {code.variable(), id}, 1);
    });
  };
  std::array<int, 4> ways{};
  const auto split = [&](ir::Shader& shader, uint32_t seed) {
    const linker::HullPlan plan = linker::plan_hull(shader);
    ++ways[(plan.control_point.simulated ? 2 : 0) + (plan.patch.simulated ? 1 : 0)];
    linker::split_hull(
        shader,
        {.optimise = seed % 5 != 4, .flatten_limit = options_for(seed).flatten_limit, .watch = {.verify = true}});
    EXPECT_EQ(count_live(shader, Op::Barrier), 0U);
  };
  const std::string declarations = R"(tess-ctrl
    output type=i32 arrayed
    output type=i32 arrayed location=1
    output type=i32 rate=patch location=2
    output type=i32 rate=patch location=3)";
  expect_same_results(declarations + kBuffer, generate, split);
  EXPECT_GT(std::min({ways[0], ways[1], ways[3]}), 0);
}

void store_indices(ir::Builder& b, RandomCode& code, Value id, bool scattered) {
  const uint32_t first = code.below(3);
  for (uint32_t i = 0; i < 3; ++i) {
    const Value primitive = scattered ? b.binary(Op::Xor, id, b.i32(i)) : id;
    b.emit(Op::StoreOutput, Type::I32, {b.binary(Op::And, code.variable(), b.i32(3)), primitive}, 1 + (first + i) % 3);
  }
}

TEST(RandomCode, SurvivesMeshLegalisation) {
  const auto generate = [](ir::Builder& b, uint32_t seed) {
    const Value id = read(b, Op::LocalIndex);
    const Value zero = b.i32(0);
    b.emit(Op::StoreArray, Type::I32, {zero, zero});
    RandomCode(b, seed, id, read(b, Op::ViewId), [&](RandomCode& code) {
      const Value is_set = b.binary(Op::INe, b.emit(Op::LoadArray, Type::I32, {zero}), zero);
      if (!code.is_uniform() || code.below(2) == 0) {
        return code.when(is_set, [&] { b.emit(Op::StoreOutput, Type::I32, {code.variable(), id}); });
      }
      code.when(b.invert(is_set), [&] {
        b.emit(Op::SetMeshCounts, Type::Void, {b.i32(4 + code.below(2)), b.i32(4)});
        b.emit(Op::StoreArray, Type::I32, {zero, b.i32(1)});
        store_indices(b, code, id, seed % 3 == 0);
      });
    }).emit([&](RandomCode& code) { log_to_buffer(b, id, code.variable()); });
  };
  const auto legalise = [](ir::Shader& shader, uint32_t seed) {
    linker::legalise_mesh(shader, {.optimise = seed % 2 == 0, .watch = {.verify = true}});
    EXPECT_EQ(count_live(shader, Op::SetMeshCounts), 1U);
    for (const ir::Inst& inst : shader.entry().code) EXPECT_FALSE(inst.op == Op::StoreOutput && inst.imm != 0);
  };
  const std::string declarations =
      R"(mesh workgroup_size=4 output_vertices=5 output_primitives=4 output_primitive=triangles
    output type=i32 arrayed
    output type=i32 arrayed rate=primitive built_in=primitive_index
    output type=i32 arrayed rate=primitive built_in=primitive_index component=1
    output type=i32 arrayed rate=primitive built_in=primitive_index component=2
    array length=1)";
  expect_same_results(declarations + kBuffer, generate, legalise);
}

TEST(RandomCode, SurvivesTaskLegalisation) {
  const auto generate = [](ir::Builder& b, uint32_t seed) {
    const Value group = b.emit(Op::GroupId, Type::I32, {b.i32(0)});
    RandomCode(b, seed, b.binary(Op::IAdd, group, b.i32(seed)), group, [](RandomCode&) {}).emit([&](RandomCode& code) {
      if (code.below(4) != 0) b.emit(Op::DispatchMesh, Type::Void, {code.variable(), code.variable(), b.i32(1)});
    });
  };
  expect_same_results("task", generate, [](ir::Shader& shader, uint32_t seed) {
    linker::legalise_task(shader, {.optimise = seed % 2 == 0, .watch = {.verify = true}});
    EXPECT_EQ(count_live(shader, Op::DispatchMesh), 1U);
    EXPECT_EQ(count_live(shader, Op::Return), 1U);
  });
}

// With `exact_floats`, no bit of any result but a NaN's may change.
TEST(RandomCode, ExactFloatIdentitiesChangeNoBit) {
  const auto generate = [](ir::Builder& b, uint32_t seed) {
    constexpr std::array kOps = {Op::FAdd, Op::FSub, Op::FMul,  Op::FDiv,     Op::FNeg,
                                 Op::FNeg, Op::FAbs, Op::Floor, Op::Saturate, Op::Sqrt};
    constexpr std::array kNumbers = {0.0F, -0.0F, 1.0F, -1.0F, 0.5F, 3.0F, 1e30F, -0.1F};
    std::mt19937 random(seed);
    const Value id = read(b, Op::LocalIndex);
    std::vector<Value> values = {b.emit(Op::LoadArray, Type::F32, {id})};
    for (int i = 0; i < 12; ++i) {
      const Op op = kOps[random() % kOps.size()];
      const Value x = values[values.size() - 1 - random() % std::min<size_t>(values.size(), 3)];
      const Value y =
          random() % 3 == 0 ? values[random() % values.size()] : b.f32(kNumbers[random() % kNumbers.size()]);
      const bool swapped = random() % 2 == 0;
      const Value result =
          ir::info(op).operands().size() == 1 ? b.unary(op, x) : b.binary(op, swapped ? y : x, swapped ? x : y);
      const Value is_nan = b.binary(Op::FUNe, result, result);
      log_to_buffer(b, id, b.select(is_nan, b.i32(1), b.bitcast(Type::I32, result)));
      values.push_back(result);
    }
    b.ret();
  };
  const std::string declarations = R"(compute workgroup_size=8 exact_floats
    array storage=constant type=f32 length=8 data=0.0,-0.0,1.0,-2.5,0.1,3e38,0x7f800000:f32,0x7fc00000:f32)";
  expect_same_results(declarations + kBuffer, generate, copy_twice);
}

}  // namespace
}  // namespace dovetail::test
