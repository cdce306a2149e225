// What involves other invocations: derivatives, helpers, subgroups, and a workgroup's barriers, locks and flags.
#include <algorithm>

#include "tests/random/spirv/shader_writer.h"

namespace dovetail::test::generator {
namespace {

enum Signal : uint8_t { kLock, kFlag, kMessage, kSignalWords = 4 };

}  // namespace

bool ShaderWriter::has_whole_quads() const { return stage_ == ir::Stage::Fragment && f_.control <= Spread::Quad; }

// Vulkan leaves open whether helpers take part, and which invocations meet in a switch.
bool ShaderWriter::has_subgroups() const {
  if (!features_.subgroups || stage_ == ir::Stage::Vertex) return false;
  return features_.runner == Runner::Interpreter || (stage_ != ir::Stage::Fragment && !f_.in_switch);
}

// Where the quad is not whole, the result is undefined and goes unused. It may still be echoed later.
void ShaderWriter::take_derivative() {
  Value value;
  if (choices_.one_in(3)) {
    const auto [texture, coordinates] = prepare_sample(number(choices_.below(kDescriptorsInArray)));
    value = {emit(OpImageSampleImplicitLod, type_of(Kind::Texel), {texture, coordinates.id}), Kind::Texel};
  } else {
    module_.require(Capability::DerivativeControl);
    const spv::Op op = choices_.pick({OpDPdxFine, OpDPdyFine, OpDPdxCoarse, OpDPdyCoarse});
    Value operand = tame(Kind::F32, Spread::Lane, 1);
    if (f_.counter) {
      Value iteration = make(OpConvertUToF, Kind::F32, {*f_.counter});
      iteration.digits = {3, 0};
      operand = tame_sum(OpFAdd, operand, iteration);
    }
    value = make(op, Kind::F32, {coarsen(operand)});
    ++value.digits.whole;
  }
  value.spread = Spread::Lane;
  keep(value, Echo::InWholeQuads, has_whole_quads());
  if (has_whole_quads() && choices_.below(4) != 3) observe(value);
}

void ShaderWriter::use_subgroup() {
  const uint32_t scope = number(Word(spv::Scope::Subgroup).value).id;
  const bool is_whole = group_size_ != 0 && f_.control == Spread::Uniform;
  const Kind kind = features_.runner == Runner::Vkd3d ? Kind::U32 : choices_.pick(features_.integers);
  module_.require(Capability::GroupNonUniform);
  Value value;
  switch (choices_.below(8)) {
    case 0: value = make(OpGroupNonUniformElect, Kind::Bool, {}, std::array{scope}); break;
    case 1: {
      module_.require(Capability::GroupNonUniformVote);
      const spv::Op op = choices_.pick({OpGroupNonUniformAny, OpGroupNonUniformAll, OpGroupNonUniformAllEqual});
      value = make(op, Kind::Bool, {condition(Spread::Unsure, 0)}, std::array{scope});
      break;
    }
    case 2:
      module_.require(Capability::GroupNonUniformBallot);
      value = make(OpGroupNonUniformBroadcastFirst, kind, {integer(Spread::Unsure, 1, kind)}, std::array{scope});
      break;
    case 3: {
      module_.require(Capability::GroupNonUniformBallot);
      const Id test = condition(Spread::Unsure, 0).id;
      value = extract({emit(OpGroupNonUniformBallot, vector_of(Kind::U32, 4), {scope, test})}, Kind::U32, 0);
      break;
    }
    case 4:
      if (is_whole || has_whole_quads()) {
        module_.require(Capability::GroupNonUniformQuad);
        const Value own = integer(Spread::Lane, 1, kind);
        value = make(OpGroupNonUniformQuadSwap, kind, {own, number(choices_.below(3))}, std::array{scope});
        observe(keep({value.id, kind, Spread::Unsure}, Echo::Never));
        return;
      }
      [[fallthrough]];
    default: {
      module_.require(Capability::GroupNonUniformArithmetic);
      const spv::Op op = choices_.pick(
          {OpGroupNonUniformIAdd, OpGroupNonUniformIAdd, OpGroupNonUniformUMax, OpGroupNonUniformBitwiseXor});
      // Other scans become loops that read every lane, which helpers and vkd3d cannot join.
      const bool scans = op == OpGroupNonUniformIAdd || (features_.runner != Runner::Vkd3d && group_size_ != 0);
      const uint32_t group_operation = scans ? choices_.below(3) : 0;
      value = make(op, kind, {integer(Spread::Unsure, 1, kind)}, std::array{scope, group_operation});
    }
  }
  value.spread = Spread::Unsure;
  keep(value, Echo::InSubgroups);
  if (choices_.below(4) != 3) observe(value);
}

// On vkd3d, a demoted invocation does not go on serving its neighbours.
void ShaderWriter::demote() {
  if (stage_ != ir::Stage::Fragment) return;
  const bool kills = features_.kills && is_ending_ && choices_.one_in(2);
  if (!kills && (!features_.demotes || (features_.runner == Runner::Vkd3d && !is_ending_))) return;
  if (!kills) module_.require(Capability::DemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation");
  const Body leave = [&] { kills ? terminate(OpKill) : act(OpDemoteToHelperInvocation); };
  if (!kills && nesting_ != 0 && choices_.one_in(2)) return leave();
  branch(make(OpLogicalAnd, Kind::Bool, {condition(Spread::Unsure, 0), condition(Spread::Unsure, 0)}), leave);
  if (!kills && features_.runner == Runner::Interpreter && choices_.one_in(3))
    keep({emit(OpIsHelperInvocationEXT, type_of(Kind::Bool), {}), Kind::Bool, Spread::Lane});
}

void ShaderWriter::fence(bool waits) {
  using Mask = spv::MemorySemanticsMask;
  const Id scope = number(Word(spv::Scope::Workgroup).value).id;
  const Id semantics = number(Word(Mask::AcquireRelease | Mask::WorkgroupMemory | Mask::UniformMemory).value).id;
  waits ? act(OpControlBarrier, {scope, scope, semantics}) : act(OpMemoryBarrier, {scope, semantics});
}

Value ShaderWriter::atomic(spv::Op op, Id pointer, Value operand) {
  const Id scope = number(Word(spv::Scope::Device).value).id;
  return {emit(op, type_of(Kind::U32), {pointer, scope, number(0).id, operand.id}), Kind::U32, Spread::Unsure};
}

void ShaderWriter::prepare_workgroup() {
  const Id word = type_of(Kind::U32);
  const auto own_words = [&] { return module_.global(StorageClass::Workgroup, array_of(word, group_size_)); };
  own_shared_ = {own_words(), own_words()};
  shared_signals_ = module_.global(StorageClass::Workgroup, array_of(word, kSignalWords));
  for (const Id array : own_shared_)
    act(OpStore, {element(StorageClass::Workgroup, word, array, {lane().id}), slot().id});
  if (!features_.pointers || !choices_.one_in(2)) return;
  for (Id& tally : tallies_) tally = module_.global(StorageClass::Workgroup, word);
  tally_pointer_ = module_.global(StorageClass::Private, type_of(Kind::SharedPointer), tallies_[0]);
  branch(is(OpIEqual, lane(), 0), [&] {
    for (const Id tally : tallies_) act(OpStore, {tally, number(0).id});
  });
  fence(true);
}

void ShaderWriter::add_to_tally() {
  if (choices_.one_in(2))
    branch(condition(Spread::Unsure, 0), [&] { act(OpStore, {tally_pointer_, tallies_[choices_.between(1, 2)]}); });
  const Id pointer = load(tally_pointer_, {.kind = Kind::SharedPointer}).id;
  atomic(OpAtomicIAdd, pointer, integer(Spread::Unsure, 0));
}

void ShaderWriter::read_tallies() {
  if (tally_pointer_ == 0) return;
  fence(true);
  for (const Id tally : tallies_) observe(load(tally, {}));
  fence(true);
}

void ShaderWriter::cooperate() {
  const uint32_t roll = features_.signals ? choices_.below(3) : 0;
  if (roll == 0) return exchange();
  // A driver need not let one subgroup run while another waits for it.
  roll == 1 || features_.runner != Runner::Interpreter ? take_lock() : wait_for_flag();
}

void ShaderWriter::exchange() {
  const Id word = type_of(Kind::U32);
  const Id array = choices_.pick(own_shared_);
  const Value other = with(OpUMod, integer(Spread::Unsure, 1), group_size_);
  const auto read_other = [&] {
    fence(true);
    const Value value = load(element(StorageClass::Workgroup, word, array, {other.id}), {.spread = Spread::Unsure});
    fence(true);
    observe(keep(value, Echo::Never));
  };
  if (choices_.one_in(2)) read_other();
  act(OpStore, {element(StorageClass::Workgroup, word, array, {lane().id}), integer(Spread::Unsure, 1).id});
  read_other();
}

Id ShaderWriter::signal(bool is_shared, uint32_t which) {
  const Value offset = number(which);
  if (is_shared) return element(StorageClass::Workgroup, type_of(Kind::U32), shared_signals_, {offset.id});
  const Value group = built_in(spv::BuiltIn::WorkgroupId, Spread::Uniform);
  return buffer_element(bindings::kSignals, make(OpIAdd, Kind::U32, {with(OpIMul, group, kSignalWords), offset}));
}

// The lock is released on the path that leaves the loop.
void ShaderWriter::take_lock() {
  const bool is_shared = !owns_storage_ || (features_.runner != Runner::Vkd3d && choices_.one_in(2));
  const Id lock = signal(is_shared, kLock);
  const Id sum = signal(is_shared, kMessage);
  const Value addend = integer(Spread::Unsure, 1);
  branch(is(OpIEqual, lane(), 0), [&] {
    for (const Id word : {lock, sum}) act(OpStore, {word, number(0).id});
  });
  fence(true);
  loop_forever([&] {
    const Id zero = number(0).id;
    const Id scope = number(Word(spv::Scope::Workgroup).value).id;
    const Id old = emit(OpAtomicCompareExchange, type_of(Kind::U32), {lock, scope, zero, zero, number(1).id, zero});
    branch(is(OpIEqual, {.id = old, .spread = Spread::Unsure}, 0), [&] {
      if (choices_.one_in(2)) {
        fence(false);
        act(OpStore, {sum, make(OpIAdd, Kind::U32, {load(sum, {}), addend}).id});
        fence(false);
      } else {
        atomic(OpAtomicIAdd, sum, addend);
      }
      atomic(OpAtomicExchange, lock, number(0));
      leave_loop();
    });
  });
  fence(true);
  observe(load(sum, {}));
  fence(true);
}

// The last invocation publishes a message, and those of other subgroups wait for it.
void ShaderWriter::wait_for_flag() {
  const bool is_shared = !owns_storage_ || choices_.one_in(2);
  const Id flag = signal(is_shared, kFlag);
  const Id message = signal(is_shared, kMessage);
  const Value is_last = is(OpIEqual, lane(), group_size_ - 1);
  const Words is_volatile{Word(spv::MemoryAccessMask::Volatile).value};
  branch(is_last, [&] { act(OpStore, {flag, number(0).id}); });
  fence(true);
  module_.require(Capability::GroupNonUniformVote);
  const Body publish = [&] {
    act(OpStore, {message, integer(Spread::Unsure, 1).id});
    fence(false);
    act(OpStore, {flag, number(1).id}, is_volatile);
  };
  const Body wait = [&] {
    const bool is_atomic = choices_.one_in(3);
    loop_forever([&] {
      const Id scope = number(Word(spv::Scope::Workgroup).value).id;
      const Id seen = is_atomic ? emit(OpAtomicLoad, type_of(Kind::U32), {flag, scope, number(0).id})
                                : emit(OpLoad, type_of(Kind::U32), {flag}, is_volatile);
      branch(is(OpINotEqual, {.id = seen, .spread = Spread::Unsure}, 0), [&] { leave_loop(); });
    });
    fence(false);
    observe(load(message, {}));
  };
  const std::array subgroup{number(Word(spv::Scope::Subgroup).value).id};
  branch(
      make(OpGroupNonUniformAny, Kind::Bool, {is_last}, subgroup), [&] { branch(is_last, publish); }, wait);
  fence(true);
}

}  // namespace dovetail::test::generator
