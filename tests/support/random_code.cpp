#include "tests/support/random_code.h"

#include <utility>

#include "ir/transform/resumable.h"

namespace dovetail::test {

using ir::Op;
using ir::Type;
using ir::Value;

RandomCode::RandomCode(ir::Builder& builder, uint32_t seed, Value varying, Value uniform, Statement special)
    : b_(builder),
      random_(seed),
      special_(std::move(special)),
      variables_{varying, uniform, builder.i32(seed % 5)},
      uniform_(uniform),
      counter_(builder.i32(1)),
      array_(ir::add_array(builder.shader(), ir::ArrayStorage::Local, Type::I32, kArrayLength)) {}

void RandomCode::emit(const Statement& finish) {
  finish_ = finish;
  for (uint32_t i = 0; i < kArrayLength; ++i) b_.emit(Op::StoreArray, Type::I32, {b_.i32(i), variable()}, array_);
  // Jumps to this block are made as returns.
  open();
  for (int i = 0; i < 3; ++i) statements(3);
  finish_(*this);
  b_.ret();
  b_.end();
}

Value RandomCode::uniform_condition() {
  if (below(8) == 0) return b_.boolean(below(2) == 0);
  const Value bit = b_.binary(Op::And, b_.binary(Op::IAdd, uniform_, counter_), b_.i32(1U << below(3)));
  return b_.binary(Op::IEq, bit, b_.i32(0));
}

Value RandomCode::condition() {
  constexpr std::array kTests = {Op::IEq, Op::INe, Op::ULt, Op::ULe, Op::SLt, Op::SLe};
  const Op test = kTests[below(kTests.size())];
  const Value x = variable();
  const Value masked = b_.binary(Op::And, x, b_.i32(3));
  const Value result = b_.binary(test, masked, below(2) == 0 ? variable() : b_.i32(below(5)));
  return below(4) == 0 ? b_.invert(result) : result;
}

void RandomCode::mix_in(Value value) {
  Value& changed = variables_[below(kVariables)];
  changed = b_.binary(Op::IAdd, b_.binary(Op::IMul, changed, b_.i32(3)), value);
}

void RandomCode::when(Value condition, const std::function<void()>& body) {
  const Value block = b_.open_block();
  b_.open_if(condition);
  body();
  if (b_.is_reachable()) b_.exit(block);
  b_.end();
  b_.exit(block);
  b_.end();
}

void RandomCode::statements(uint32_t depth) {
  for (uint32_t count = below(4); count > 0; --count) {
    switch (below(depth == 0 ? 6 : 12)) {
      case 0:
      case 1:
      case 2: compute(); break;
      case 3: below(2) == 0 ? use_array() : jump(); break;
      case 4:
      case 5: special_(*this); break;
      case 6: multiway(depth - 1); break;
      case 7:
      case 8: loop(depth - 1); break;
      default: branch(depth - 1);
    }
  }
}

void RandomCode::compute() {
  constexpr std::array kOps = {Op::IAdd, Op::ISub, Op::IMul, Op::And, Op::Or,   Op::Xor,  Op::SMin,  Op::UMin,
                               Op::UMax, Op::UDiv, Op::URem, Op::Shl, Op::LShr, Op::AShr, Op::Select};
  constexpr std::array<uint32_t, 8> kConstants = {0, 1, 2, 3, 4, 12, 31, ~0U};
  Value result = variable();
  for (uint32_t count = 1 + below(3); count > 0; --count) {
    const Op op = kOps[below(kOps.size())];
    const uint32_t constant = kConstants[below(kConstants.size())];
    if (op == Op::Select) {
      const Value test = condition();
      result = b_.select(test, below(2) == 0 ? result : b_.i32(7), b_.i32(constant));
    } else if (op >= Op::UDiv && op <= Op::AShr) {
      result = b_.binary(op, result, b_.i32(constant & 31));
    } else {
      const Value other = below(3) == 0 ? variable() : b_.i32(constant);
      result = below(4) == 0 ? b_.binary(op, other, result) : b_.binary(op, result, other);
    }
  }
  mix_in(result);
}

void RandomCode::use_array() {
  const Value index = b_.binary(Op::And, below(4) == 0 ? variable() : counter_, b_.i32(kArrayLength - 1));
  if (below(2) == 0) return mix_in(b_.emit(Op::LoadArray, Type::I32, {index}, array_));
  b_.emit(Op::StoreArray, Type::I32, {index, variable()}, array_);
}

void RandomCode::branch(uint32_t depth) {
  const size_t merge = targets_.size();
  const bool uniform = below(2) == 0;
  const Value test = uniform ? uniform_condition() : condition();
  open();
  if (!uniform) diverge(merge);
  const Variables before = variables_;
  b_.open_if(test);
  statements(depth);
  exit(merge);
  b_.end();
  variables_ = before;
  statements(depth);
  exit(merge);
  close();
}

void RandomCode::multiway(uint32_t depth) {
  const size_t merge = targets_.size();
  const bool uniform = below(2) == 0;
  const Value selector = b_.binary(Op::And, uniform ? uniform_ : variable(), b_.i32(3));
  for (int i = 0; i < 3; ++i) open();
  if (!uniform) diverge(merge);
  const std::array cases = {b_.i32(0), targets_[merge + 2].block, b_.i32(1), targets_[merge + 1].block,
                            b_.i32(3), targets_[merge + 2].block};
  b_.switch_on(selector, targets_[merge].block, cases);
  for (size_t i = 0; i < 3; ++i) targets_[merge + i].incoming.push_back(variables_);
  for (int i = 0; i < 2; ++i) {
    close();
    if (!uniform) diverge(merge);
    statements(depth);
    const size_t target = below(2) == 0 ? merge : targets_.size() - 1;
    if (!is_uniform()) diverge(target);
    exit(target);
  }
  close();
}

void RandomCode::loop(uint32_t depth) {
  const size_t merge = targets_.size();
  const bool uniform = is_uniform() && below(2) == 0;
  const Value trips = below(3) == 0 ? b_.binary(Op::And, uniform_, b_.i32(3)) : b_.i32(below(4));
  const bool tests_first = below(2) == 0;
  open();
  if (!uniform) diverge(merge);
  b_.open_loop(below(2) == 0 ? ir::kUnroll : 0);
  const Value outer_counter = std::exchange(counter_, b_.param(b_.i32(0)));
  for (Value& each : variables_) each = b_.param(each);
  const auto test = [&] {
    b_.open_if(b_.binary(Op::ULe, trips, counter_));
    exit(merge);
    b_.end();
  };
  if (tests_first) test();
  const size_t outer_body = std::exchange(uniform_loop_body_, uniform ? merge + 1 : uniform_loop_body_);
  open();
  statements(depth);
  exit(merge + 1);
  close();
  uniform_loop_body_ = outer_body;
  if (!tests_first) test();
  b_.repeat(std::array{b_.binary(Op::IAdd, counter_, b_.i32(1)), variables_[0], variables_[1], variables_[2]});
  b_.end();
  close();
  counter_ = outer_counter;
}

void RandomCode::jump() {
  const bool uniform = is_uniform() && below(2) == 0;
  const size_t outermost = uniform ? 0 : uniform_loop_body_;
  const size_t target = outermost + below(ir::size32(targets_) - static_cast<uint32_t>(outermost));
  const Variables before = variables_;
  b_.open_if(uniform ? uniform_condition() : condition());
  if (!uniform) diverge(target);
  if (below(2) == 0) special_(*this);
  if (target == 0) {
    finish_(*this);
    b_.ret();
  } else {
    exit(target);
  }
  b_.end();
  variables_ = before;
}

void RandomCode::open() { targets_.push_back({b_.open_block()}); }

void RandomCode::exit(size_t target) {
  targets_[target].incoming.push_back(variables_);
  b_.exit(targets_[target].block);
}

void RandomCode::close() {
  const Target target = std::move(targets_.back());
  targets_.pop_back();
  b_.end();
  if (diverged_until_ >= targets_.size()) diverged_until_ = kNone;
  for (size_t i = 0; i < kVariables; ++i) {
    std::vector<Value> incoming;
    incoming.reserve(target.incoming.size());
    for (const Variables& at_exit : target.incoming) incoming.push_back(at_exit[i]);
    variables_[i] = b_.phi(incoming);
  }
}

}  // namespace dovetail::test
