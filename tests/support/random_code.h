// Seeded random control flow over a few integer variables: branches, switches with fall-through, counted loops, jumps
// out of any depth, and a local array. The caller adds the statements that are particular to a stage.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "ir/build/builder.h"

namespace dovetail::test {

class RandomCode {
 public:
  using Statement = std::function<void(RandomCode&)>;

  // `varying` differs between invocations and `uniform` does not.
  RandomCode(ir::Builder& builder, uint32_t seed, ir::Value varying, ir::Value uniform, Statement special);

  // Emits a whole function. `finish` comes before each return.
  void emit(const Statement& finish);

  uint32_t below(uint32_t bound) { return static_cast<uint32_t>(random_() % bound); }
  ir::Value variable() { return variables_[below(kVariables)]; }
  ir::Value uniform_condition();
  ir::Value condition();
  void mix_in(ir::Value value);
  void when(ir::Value condition, const std::function<void()>& body);
  // Whether all invocations get here together, so that a barrier is allowed.
  bool is_uniform() const { return diverged_until_ == kNone; }

 private:
  static constexpr uint32_t kVariables = 3;
  static constexpr uint32_t kArrayLength = 4;
  static constexpr size_t kNone = ~size_t{0};
  using Variables = std::array<ir::Value, kVariables>;

  struct Target {
    ir::Value block;
    std::vector<Variables> incoming;
  };

  void statements(uint32_t depth);
  void compute();
  void use_array();
  void branch(uint32_t depth);
  void multiway(uint32_t depth);
  void loop(uint32_t depth);
  void jump();
  void open();
  void exit(size_t target);
  void close();
  void diverge(size_t target) { diverged_until_ = std::min(diverged_until_, target); }

  ir::Builder& b_;
  std::mt19937 random_;
  Statement special_;
  Statement finish_;
  Variables variables_;
  ir::Value uniform_;
  ir::Value counter_;
  ir::ArrayId array_;
  std::vector<Target> targets_;
  size_t diverged_until_ = kNone;  // The target at whose end the invocations are together again.
  size_t uniform_loop_body_ = 0;   // Only all invocations together may jump beyond this target.
};

}  // namespace dovetail::test
