#include "ir/transform/resumable.h"

#include <algorithm>
#include <array>

#include "ir/base/error.h"

namespace dovetail::ir {
namespace {

constexpr uint32_t kPaused = 1U << 30;  // Added to a position.
constexpr uint32_t kMaxUnrolledLanes = 4;

constexpr bool is_merge(Op op) { return op == Op::Phi || op == Op::Param; }
constexpr ArrayId element_array(ArrayId first, uint32_t element) { return ArrayId(first.index() + element); }

}  // namespace

ArrayId add_array(Shader& shader, ArrayStorage storage, Type type, uint32_t length) {
  return shader.arrays.add({.storage = storage, .type = type, .length = length});
}

// Visits each live phi or param of the target with the value that a jump gives it. For a loop, exit 0 is its entry and
// exit 1 its back edge.
template <class Visit>
void ResumableCopy::for_each_carried(Value target, uint32_t exit_number, Visit visit) const {
  const bool is_loop = source_[target].op == Op::Loop;
  const Op merge = is_loop ? Op::Param : Op::Phi;
  uint32_t index = (is_loop ? target.index() : source_[target].imm) + 1;
  for (; index < source_.size() && source_[index].op == merge; ++index) {
    if (marks_[index] != 0) visit(index, source_.operands(source_[index])[exit_number]);
  }
}

// Visits each use in the stretch of a value that another stretch makes.
template <class Visit>
void ResumableCopy::for_each_import(const Stretch& stretch, Visit visit) const {
  uint32_t body = stretch.begin;
  while (body < stretch.end && is_merge(source_[body].op)) ++body;
  const auto use = [&](uint32_t, Value value) {
    if (value.is_instruction() && value.index() < body && value.type() != Type::Region) visit(value);
  };
  for (uint32_t index = body; index <= stretch.end && index < source_.size(); ++index) {
    if (marks_[index] == 0) continue;
    const Inst& inst = source_[index];
    for (const Value operand : source_.operands(inst)) {
      use(index, operand);
      if (operand.type() != Type::Region || !is_apart(operand)) continue;
      for_each_carried(operand, inst.op == Op::Repeat ? 1 : inst.op == Op::Exit ? inst.imm : 0, use);
    }
    if (inst.op == Op::Loop) for_each_carried(source_.value(index), 0, use);
  }
}

ResumableCopy::ResumableCopy(const Function& source, const Marks& marks, Builder& builder, Op cut, uint32_t lanes)
    : source_(source),
      marks_(marks),
      builder_(builder),
      cut_(cut),
      lanes_(lanes),
      stretches_(builder.shader().arena()),
      apart_(source.size(), builder.shader().arena()),
      arrays_(source.size(), builder.shader().arena()),
      map_(source.size(), builder.shader().arena()),
      operands_(builder.shader().arena()),
      loops_(builder.shader().arena()),
      positions_(reserve_array(Type::I32)) {
  find_stretches();
  for (const Stretch& stretch : stretches_) for_each_import(stretch, [this](Value value) { reserve(value); });
}

void ResumableCopy::find_stretches() {
  Vec<uint32_t> open(builder_.shader().arena());
  for (uint32_t index = 0; index < source_.size(); ++index) {
    if (marks_[index] == 0) continue;
    const Op op = source_[index].op;
    if (is_opener(op)) open.push_back(index);
    if (op == Op::End) open.pop_back();
    if (op != cut_) continue;
    for (size_t depth = open.size(); depth > 0 && apart_[open[depth - 1]] == 0; --depth) apart_[open[depth - 1]] = 1;
  }
  uint32_t begin = 0;
  for (uint32_t index = 0; index < source_.size(); ++index) {
    if (marks_[index] == 0) continue;
    const Inst& inst = source_[index];
    const bool apart = apart_[inst.op == Op::End ? inst.imm : index] != 0;
    if (inst.op == cut_ || (apart && inst.op == Op::Loop)) {
      first_cut_ = std::min(first_cut_, index);
      last_cut_ = std::max(last_cut_, inst.op == cut_ ? index : inst.imm);
    }
    if (inst.op != cut_ && (!apart || inst.op == Op::Block)) continue;
    stretches_.push_back({begin, index});
    begin = index + 1;
  }
  stretches_.push_back({begin, source_.size()});
}

ArrayId ResumableCopy::reserve_array(Type type) {
  return add_array(builder_.shader(), ArrayStorage::Local, is_scalar(type) && type != Type::Bool ? type : Type::I32,
                   lanes_);
}

void ResumableCopy::reserve(Value value) {
  // A handle cannot be stored, so it is made again from its index.
  if (value.type() == Type::Handle) value = source_[value].operands[0];
  if (!value.is_instruction() || arrays_[value.index()]) return;
  const Inst& inst = source_[value];
  if (inst.op == Op::RayQuery) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 cannot keep a ray query across this shader's '%s'", info(cut_).name);
  }
  const bool is_tuple = value.type() == Type::Tuple;
  arrays_[value.index()] = reserve_array(is_tuple ? element_type(inst.op, inst.type, 0) : value.type());
  for (uint32_t element = 1; is_tuple && element <= kStatusElement; ++element) {
    reserve_array(element_type(inst.op, inst.type, element));
  }
}

void ResumableCopy::run_all() { run(0, source_.size()); }

void ResumableCopy::run_to_cut() {
  pausing_ = true;
  run(0, last_cut_);
}

void ResumableCopy::run_from_cut() {
  pausing_ = false;
  diverged_ = true;
  save(positions_, builder_.binary(Op::And, restore(positions_, Type::I32), builder_.i32(kPaused - 1)));
  run(first_cut_ + 1, source_.size());
}

// Runs the stretches that begin between these two positions.
void ResumableCopy::run(uint32_t first, uint32_t last) {
  for (const Stretch& stretch : stretches_) {
    const bool is_reached = stretch.begin < source_.size() && source_[stretch.begin].op != Op::End;
    if (is_reached && stretch.begin >= first && stretch.begin <= last) run_lanes(stretch);
    if (stretch.end + 1 >= first && stretch.end <= last && stretch.end < source_.size())
      open_or_close_loop(stretch.end);
  }
}

void ResumableCopy::open_or_close_loop(uint32_t marker) {
  const Inst& inst = source_[marker];
  const Value zero = builder_.i32(0);
  if (inst.op == Op::Loop) {
    loops_.push_back({builder_.open_block(), add_array(builder_.shader(), ArrayStorage::Local, Type::I32, 1)});
    builder_.open_loop();
    builder_.emit(Op::StoreArray, Type::I32, {zero, zero}, loops_.back().again);
  } else if (inst.op == Op::End && source_[inst.imm].op == Op::Loop) {
    const Value again = builder_.emit(Op::LoadArray, Type::I32, {zero}, loops_.back().again);
    builder_.exit_if(builder_.binary(Op::IEq, again, zero), loops_.back().done);
    builder_.repeat({});
    builder_.end();
    builder_.end();
    loops_.pop_back();
  }
}

void ResumableCopy::run_lanes(const Stretch& stretch) {
  lane_ = builder_.i32(lanes_ - 1);
  if (lanes_ == 1) return run_stretch(stretch);
  const Value done = builder_.open_block();
  builder_.open_loop(lanes_ <= kMaxUnrolledLanes ? kUnroll : 0);
  lane_ = builder_.param(lane_);
  run_stretch(stretch);
  builder_.exit_if(builder_.binary(Op::IEq, lane_, builder_.i32(0)), done);
  builder_.repeat(std::array{builder_.binary(Op::ISub, lane_, builder_.i32(1))});
  builder_.end();
  builder_.end();
}

void ResumableCopy::run_stretch(const Stretch& stretch) {
  stretch_begin_ = stretch.begin;
  stretch_block_ = builder_.open_block();
  if (diverged_) {
    const Value position = restore(positions_, Type::I32);
    builder_.exit_if(builder_.binary(Op::INe, position, builder_.i32(stretch.begin)), stretch_block_);
  }
  for_each_import(stretch, [this](Value value) { import_value(value); });
  uint32_t index = stretch.begin;
  while (index < stretch.end && is_merge(source_[index].op)) ++index;
  for (uint32_t unsaved = index; index < stretch.end; ++index) {
    if (marks_[index] != 0 && apart_[index] == 0) copy(index);
    // Nothing may come between phis or params, so they are saved after the last.
    if (index + 1 < stretch.end && is_merge(source_[index + 1].op)) continue;
    for (; unsaved <= index; ++unsaved) {
      if (arrays_[unsaved]) export_value(unsaved);
    }
  }
  if (builder_.is_reachable()) finish_stretch(stretch.end);
  builder_.end();
}

void ResumableCopy::finish_stretch(uint32_t end) {
  const Inst& inst = source_[end];
  if (inst.op == Op::Loop) return jump(source_.value(end), 0);
  if (inst.op == Op::If) {
    const Value inside = builder_.i32(end + 1);
    return go_to(builder_.select(mapped(inst.operands[0]), inside, builder_.i32(inst.imm + 1)));
  }
  copy(end);
  save(positions_, builder_.i32(end + 1 + (pausing_ ? kPaused : 0)));
  diverged_ |= pausing_;
  builder_.exit(stretch_block_);
}

void ResumableCopy::copy(uint32_t index) {
  const Inst& inst = source_[index];
  builder_.set_word(inst.word);
  builder_.set_precise((inst.flags & kPrecise) != 0);
  Value& result = map_[index];
  switch (inst.op) {
    case Op::Block: result = builder_.open_block(inst.flags); return;
    case Op::If: builder_.open_if(mapped(inst.operands[0])); return;
    case Op::Loop: builder_.open_loop(inst.flags); return;
    case Op::End: return builder_.end();
    case Op::Return: return go_to(builder_.i32(source_.size()));
    case Op::Switch: return copy_switch(inst);
    case Op::Exit:
      return is_apart(inst.operands[0]) ? jump(inst.operands[0], inst.imm) : builder_.exit(mapped(inst.operands[0]));
    case Op::Repeat:
      if (is_apart(inst.operands[0])) return jump(inst.operands[0], 1);
      operands_.clear();
      for_each_carried(inst.operands[0], 1, [this](uint32_t, Value next) { operands_.push_back(mapped(next)); });
      return builder_.repeat(operands_);
    case Op::Param: result = builder_.param(mapped(inst.operands[0])); break;
    case Op::Phi: result = builder_.phi(map_operands(inst)); break;
    default:
      if (inst.op == Op::Extract && inst.operands[0].index() < stretch_begin_) {
        result = restore(element_array(arrays_[inst.operands[0].index()], inst.imm), inst.type);
      } else {
        result = lower(inst, map_operands(inst));
      }
  }
}

void ResumableCopy::export_value(uint32_t index) {
  const Value value = map_[index];
  if (value.type() != Type::Tuple) return save(arrays_[index], value);
  for (uint32_t element = 0; element <= kStatusElement; ++element) {
    if ((marks_[index] >> element & 1) != 0)
      save(element_array(arrays_[index], element), builder_.extract(value, element));
  }
}

// Each target that was taken apart gets a block of its own here, followed by the jump.
void ResumableCopy::copy_switch(const Inst& inst) {
  Vec<Value> targets(builder_.shader().arena());
  for (const Value operand : source_.operands(inst)) {
    if (operand.type() != Type::Region || !is_apart(operand) || map_[operand.index()]) continue;
    map_[operand.index()] = builder_.open_block();
    targets.push_back(operand);
  }
  const std::span<const Value> operands = map_operands(inst);
  builder_.switch_on(operands[0], operands[1], operands.subspan(2));
  for (; !targets.empty(); targets.pop_back()) {
    builder_.end();
    map_[targets.back().index()] = {};
    jump(targets.back(), 0);
  }
}

void ResumableCopy::jump(Value target, uint32_t exit_number) {
  for_each_carried(target, exit_number, [this](uint32_t merge, Value value) {
    if (arrays_[merge]) save(arrays_[merge], mapped(value));
  });
  const bool is_loop = source_[target].op == Op::Loop;
  if (is_loop && exit_number == 1) {
    builder_.emit(Op::StoreArray, Type::I32, {builder_.i32(0), builder_.i32(1)}, loops_.back().again);
  }
  go_to(builder_.i32((is_loop ? target.index() : source_[target].imm) + 1));
}

void ResumableCopy::go_to(Value position) {
  save(positions_, position);
  diverged_ = true;
  builder_.exit(stretch_block_);
}

void ResumableCopy::import_value(Value value) {
  if (value.type() == Type::Tuple) return;
  const Inst& inst = source_[value];
  const Value stored = value.type() == Type::Handle ? inst.operands[0] : value;
  if (stored.is_instruction()) map_[stored.index()] = restore(arrays_[stored.index()], stored.type());
  if (value.type() == Type::Handle) map_[value.index()] = lower(inst, map_operands(inst));
}

void ResumableCopy::save(ArrayId array, Value value) {
  if (value.type() == Type::Bool) value = builder_.convert(Op::ZExt, Type::I32, value);
  builder_.emit(Op::StoreArray, value.type(), {lane_, value}, array);
}

Value ResumableCopy::restore(ArrayId array, Type type) {
  const Value value = builder_.emit(Op::LoadArray, builder_.shader().arrays[array].type, {lane_}, array);
  return type == Type::Bool ? builder_.binary(Op::INe, value, builder_.i32(0)) : value;
}

std::span<Value> ResumableCopy::map_operands(const Inst& inst) {
  operands_.clear();
  for (const Value operand : source_.operands(inst)) operands_.push_back(mapped(operand));
  return operands_;
}

}  // namespace dovetail::ir
