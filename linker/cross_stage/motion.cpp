#include "linker/cross_stage/motion.h"

#include <algorithm>
#include <cmath>

#include "ir/build/evaluate.h"
#include "ir/build/float_freedom.h"
#include "linker/cross_stage/transplant.h"
#include "linker/layout/bindings.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// How a value varies over a primitive.
enum class Kind : uint8_t { Fixed, Uniform, Varying };

struct Fact {
  Kind kind = Kind::Fixed;
  bool crosses = false;   // Code that stays uses it.
  bool is_steep = false;  // Of a Uniform: it may be huge or infinite, though the uniforms are ordinary.
  PortId input;           // Of a Varying: one of the inputs that it is made from.
};

// Shaders count on `saturate(x / width)` to be a step if the width is 0, but interpolation turns an infinity into NaN.
constexpr bool may_overflow(Op op) {
  return op == Op::FDiv || op == Op::Rsqrt || op == Op::Log2 || op == Op::Exp2 || op == Op::Tan || op == Op::Sinh ||
         op == Op::Cosh;
}

// By a modest power of two, so that no ordinary value overflows or underflows at a vertex.
bool scales_exactly(const Shader& shader, const Inst& inst) {
  constexpr int kFarthest = 16;
  if (inst.op != Op::FMul || !inst.operands[1].is_constant()) return inst.op == Op::FNeg;
  int exponent = 0;
  const double factor = ir::to_double(inst.type, shader.constants.bits(inst.operands[1]));
  return std::abs(std::frexp(factor, &exponent)) == 0.5 && std::abs(exponent) <= kFarthest;
}

// A set of inputs that movable arithmetic ties together.
struct Group {
  PortId parent;
  int32_t scalars_saved = 0;
  bool has_work = false;
  bool is_pinned = false;

  bool moves() const { return has_work && !is_pinned && scalars_saved >= 0; }
};

class Motion {
 public:
  Motion(const Pipeline& pipeline, Unit& fragment)
      : pipeline_(pipeline),
        unit_(fragment),
        shader_(*fragment.shader),
        producer_(*fragment.producer->shader),
        function_(shader_.entry()),
        facts_(function_.size(), pipeline.arena),
        groups_(shader_.inputs.size(), pipeline.arena),
        results_(pipeline.arena),
        loads_(pipeline.arena) {
    for (const PortId i : groups_.ids()) groups_[i].parent = i;
  }

  bool plan() {
    const ir::Marks& marks = unit_.liveness.entry();
    for (uint32_t i = 0; i < function_.size(); ++i) {
      if (marks[i] != 0) classify(i);
    }
    if (!has_work_) return false;
    count_scalars();
    for (uint32_t i = 0; i < function_.size(); ++i) {
      if (facts_[i].kind != Kind::Varying || !group_of(facts_[i].input).moves()) continue;
      if (function_[i].op == Op::LoadInput) {
        loads_.push_back(i);
      } else if (facts_[i].crosses) {
        results_.push_back(i);
      }
    }
    return !results_.empty();
  }

  void apply() {
    const uint32_t first_output = size32(producer_.outputs);
    for (const uint32_t result : results_) producer_.outputs.push_back(new_port(result));
    extend_producer(first_output);
    for (const uint32_t load : loads_) {
      if (!facts_[load].crosses) unit_.sources[function_[load].port()].fate = Fate::Moved;
    }
    ir::run_pass(shader_, "motion", pipeline_.options.watch, [&](ir::Pass& pass) {
      for (uint32_t i = 0; i < results_.size(); ++i) read_result(pass, results_[i], PortId(first_output + i));
    });
  }

 private:
  Fact fact(Value value) const {
    if (value.is_instruction()) return facts_[value.index()];
    constexpr uint64_t kMagnitude = 0x7fffffff;
    constexpr uint64_t kHuge = 0x4f800000;  // 2^32
    return {.kind = Kind::Uniform,
            .is_steep = value.type() == Type::F32 && (shader_.constants.bits(value) & kMagnitude) > kHuge};
  }
  Interpolation mode_of(const Fact& fact) const { return shader_.inputs[fact.input].interpolation; }

  PortId root_of(PortId input) {
    while (groups_[input].parent != input) input = groups_[input].parent = groups_[groups_[input].parent].parent;
    return input;
  }
  Group& group_of(PortId input) { return groups_[root_of(input)]; }

  void classify(uint32_t index) {
    const Inst& inst = function_[index];
    bound_.visit(inst);
    Fact own;
    if (inst.op == Op::LoadInput) {
      const Port& port = shader_.inputs[inst.port()];
      if (port.built_in == BuiltIn::None && !port.arrayed) own = {.kind = Kind::Varying, .input = inst.port()};
    } else if (inst.op == Op::Handle) {
      if (bound_.is_bound(shader_.resources[inst.resource()], index)) own.kind = Kind::Uniform;
    } else if (inst.op == Op::Extract) {
      const Inst& load = function_[inst.operands[0]];
      if (is_shareable_row(pipeline_, shader_, load, producer_)) own.kind = fact(load.operands[0]).kind;
    } else if (is_portable_arithmetic(inst)) {
      own = classify_arithmetic(inst);
    }
    // A loop's param uses its next value before that is classified.
    own.crosses = facts_[index].crosses;
    facts_[index] = own;
    if (own.kind == Kind::Uniform) return;
    for (const Value operand : function_.operands(inst)) {
      if (!operand.is_instruction()) continue;
      Fact& used = facts_[operand.index()];
      if (own.kind == Kind::Fixed) {
        used.crosses = true;
      } else if (used.kind == Kind::Varying) {
        group_of(used.input).parent = root_of(own.input);
        has_work_ = true;
      }
    }
  }

  Fact classify_arithmetic(const Inst& inst) const {
    Fact result{Kind::Uniform};
    uint32_t varying = 0;  // One bit for each operand.
    bool is_steep = may_overflow(inst.op);
    const auto operands = function_.operands(inst);
    for (uint32_t i = 0; i < operands.size(); ++i) {
      const Fact operand = fact(operands[i]);
      if (operand.kind == Kind::Fixed) return {};
      is_steep = is_steep || operand.is_steep;
      if (operand.kind == Kind::Uniform) continue;
      if (varying != 0 && mode_of(result) != mode_of(operand)) return {};
      result = {.kind = Kind::Varying, .input = operand.input};
      varying |= 1U << i;
    }
    if (varying == 0) return {.kind = Kind::Uniform, .is_steep = is_steep};
    const bool may_move =
        mode_of(result) == Interpolation::Constant || (!is_steep && commutes_with_interpolation(inst, varying));
    return may_move ? result : Fact{};
  }

  bool commutes_with_interpolation(const Inst& inst, uint32_t varying) const {
    const ir::FloatFreedom freedom = freedom_of(shader_.modes);
    if ((inst.flags & ir::kPrecise) != 0 || freedom < ir::FloatFreedom::Finite) return false;
    return freedom == ir::FloatFreedom::Reals ? is_affine(inst, varying) : scales_exactly(shader_, inst);
  }

  static bool is_affine(const Inst& inst, uint32_t varying) {
    switch (inst.op) {
      case Op::FAdd:
      case Op::FSub:
      case Op::FNeg: return true;
      case Op::FMul:
      case Op::FMad: return (varying & 3U) != 3;
      case Op::Dot2: return (varying & varying >> 2U) == 0;
      case Op::Dot3: return (varying & varying >> 3U) == 0;
      case Op::Dot4: return (varying & varying >> 4U) == 0;
      default: return false;
    }
  }

  void count_scalars() {
    PerPort<uint8_t> stays(shader_.inputs.size(), 0, pipeline_.arena);
    const ir::Marks& marks = unit_.liveness.entry();
    for (uint32_t i = 0; i < function_.size(); ++i) {
      const Inst& inst = function_[i];
      const bool is_evaluated = ir::has_any(inst.op, ir::kInterpolates) && marks[i] != 0;
      if (is_evaluated || (inst.op == Op::LoadInput && facts_[i].crosses)) stays[inst.port()] = 1;
      if (facts_[i].kind != Kind::Varying || inst.op == Op::LoadInput) continue;
      Group& group = group_of(facts_[i].input);
      group.has_work = true;
      if (!facts_[i].crosses) continue;
      --group.scalars_saved;
      group.is_pinned = group.is_pinned || function_.value(i).type() == Type::Bool;
    }
    for (const PortId i : stays.ids()) {
      const PortId output = unit_.source(i).output;
      if (unit_.reads(i) && stays[i] == 0 && output && !is_captured(producer_.outputs[output])) {
        ++group_of(i).scalars_saved;
      }
    }
  }

  Port new_port(uint32_t result) const {
    const Type type = function_.value(result).type();
    return {.type = type,
            .location = kNoLocation,
            .interpolation = mode_of(facts_[result]),
            .declared_float = type == Type::F32};
  }

  // The builder does no algebra here, so the producer's own arithmetic stays as it is in every other pipeline.
  void extend_producer(uint32_t first_output) {
    unit_.producer->refresh_liveness();
    ir::run_pass(producer_, "motion", pipeline_.options.watch, [&](ir::Pass& pass) {
      pass.rebuild(kEntryPoint, ir::Algebra::Off, [&](Builder& b, const ir::Function& source) {
        PerPort<Value> stored(first_output, Value(), pipeline_.arena);
        ir::Copier copier(source, unit_.producer->liveness.entry(), b);
        while (const Inst* inst = copier.next()) {
          if (inst->op == Op::StoreOutput) stored[inst->port()] = copier.operands()[0];
          if (inst->op == Op::Return) compute_results(b, stored, first_output);
          copier.copy();
        }
      });
    });
  }

  void read_result(ir::Pass& pass, uint32_t result, PortId output) {
    const PortId input = shader_.inputs.add(producer_.outputs[output]);
    unit_.sources.push_back({output});
    const Value value = function_.value(result);
    pass.substitute(kEntryPoint, value, [&](Builder& b) { return b.emit(Op::LoadInput, value.type(), {}, input); });
  }

  void compute_results(Builder& b, const PerPort<Value>& stored, uint32_t first_output) const {
    Transplant transplant(shader_, b);
    for (const uint32_t load : loads_)
      transplant.bind(function_.value(load), stored[unit_.sources[function_[load].port()].output]);
    for (uint32_t i = 0; i < results_.size(); ++i) {
      const Value value = transplant.bring(function_.value(results_[i]));
      b.emit(Op::StoreOutput, value.type(), {value}, PortId(first_output + i));
    }
  }

  const Pipeline& pipeline_;
  Unit& unit_;
  Shader& shader_;
  Shader& producer_;
  const ir::Function& function_;
  Vec<Fact> facts_;
  PerPort<Group> groups_;  // For each input.
  Vec<uint32_t> results_;  // The instructions that become inputs.
  Vec<uint32_t> loads_;    // The loads that they are made from.
  BoundResources bound_;
  bool has_work_ = false;
};

// All that moves begins with arithmetic on an input. This look costs far less than a plan, and most shaders fail it.
bool may_have_work(const Shader& shader) {
  const ir::FloatFreedom freedom = freedom_of(shader.modes);
  const auto is_flat = [](const Port& port) { return port.interpolation == Interpolation::Constant; };
  if (freedom == ir::FloatFreedom::Reals || std::ranges::any_of(shader.inputs, is_flat)) return true;
  const ir::Function& function = shader.entry();
  return std::ranges::any_of(function.code, [&](const Inst& inst) {
    const Value scaled = inst.op == Op::FMul || inst.op == Op::FNeg ? inst.operands[0] : Value();
    return scaled.is_instruction() && function[scaled].op == Op::LoadInput && scales_exactly(shader, inst);
  });
}

}  // namespace

void move_work_to_producer(const Pipeline& pipeline, Unit& fragment) {
  if (fragment.producer == nullptr) return;
  const Shader& producer = *fragment.producer->shader;
  const ir::Modes& modes = fragment.shader->modes;
  if (producer.stage != Stage::Vertex && producer.stage != Stage::TessEval) return;
  if (producer.modes.denorms != modes.denorms || !may_have_work(*fragment.shader)) return;
  Motion motion(pipeline, fragment);
  if (!motion.plan() || std::ranges::count(producer.entry().code, Op::Return, &Inst::op) != 1) return;
  motion.apply();
  fragment.liveness_is_stale = fragment.producer->liveness_is_stale = true;
  fragment.refresh_liveness();
}

}  // namespace dovetail::linker
