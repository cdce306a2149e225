// One backward sweep finds nearly everything, since definitions come before their uses. What the sweep has passed and
// only later turns out to matter (a loop's next values, a block's exits, the stores to an array) waits in a list and
// goes through a worklist. Each instruction is visited once.
#include "ir/analysis/liveness.h"

#include <algorithm>

#include "ir/base/inlining.h"
#include "ir/effects.h"

namespace dovetail::ir {
namespace {

enum class Roots : uint8_t { Effects, InvariantOutputs, Seeds };

uint8_t bits_used_by(const Inst& inst) { return static_cast<uint8_t>(inst.op == Op::Extract ? 1U << inst.imm : 1U); }

// A merge or a choice is marked too, since what replaces it must be as precise.
constexpr bool passes_or_computes(Op op) { return has_any(op, kArithmetic | kStructure) || op == Op::Select; }

class Marker {
 public:
  Marker(const Shader& shader, Roots roots, Liveness& result, std::span<const Seed> seeds = {})
      : shader_(shader),
        roots_(roots),
        seeds_(seeds),
        result_(result),
        places_(shader.functions.size(), shader.arena()),
        waiting_(shader.arena()),
        worklist_(shader.arena()),
        array_stores_(shader.arrays.size(), shader.arena()),
        output_stores_(shader.outputs.size(), shader.arena()) {}

  void run() {
    result_.inputs.resize(shader_.inputs.size());
    result_.outputs.resize(shader_.outputs.size());
    result_.resources.resize(shader_.resources.size());
    result_.arrays.resize(shader_.arrays.size());
    result_.ray_variables.resize(shader_.ray_variables.size());
    result_.functions.resize(shader_.functions.size(), Marks(shader_.arena()));
    if (shader_.functions.empty()) return;
    reach(kEntryPoint);
    if (shader_.patch_function) reach(shader_.patch_function);
    for (const FunctionId function : shader_.functions.ids()) {
      if (!result_.functions[function].empty()) sweep(function);
    }
  }

 private:
  static constexpr uint32_t kTopLevel = ~0U;

  struct Site {
    FunctionId function;
    uint32_t index;
  };
  // A list is named by the position of its first node plus one.
  struct Waiting {
    Site site;
    uint32_t next;
  };
  // For each instruction of a function.
  struct Places {
    std::span<uint32_t> parents;  // The opener of the region around it.
    std::span<uint32_t> jumps;    // For an opener, the list of jumps that wait for it. Empty in straight code.
  };

  void reach(FunctionId function) { result_.functions[function].resize(shader_.functions[function].size()); }

  void sweep(FunctionId number) {
    const Function& function = shader_.functions[number];
    uint8_t* marks = result_.functions[number].data();
    Places& places = places_[number];
    const std::span<uint32_t> parents = places.parents = shader_.arena().make_span<uint32_t>(function.size());
    uint32_t region = kTopLevel;
    const Inst* code = function.code.data();
    cursor_.function = number;
    loop_start_ = kTopLevel;
    for (uint32_t index = function.size(); index-- > 0;) {
      const Inst& inst = code[index];
      const Site site{number, index};
      if (inst.op == Op::End) {
        if (places.jumps.empty()) places.jumps = shader_.arena().make_span<uint32_t>(index);
        if (code[inst.imm].op == Op::Loop) loop_start_ = std::min(loop_start_, inst.imm);
        parents[inst.imm] = std::exchange(region, inst.imm);
        continue;
      }
      if (index == region) {
        region = parents[index];
      } else {
        parents[index] = region;
      }
      if (marks[index] == 0) {
        if (!has_any(inst.op, kSideEffect | kTerminator | kReadsMemory) || !is_root(site, inst)) continue;
        marks[index] = 1;
      }
      cursor_.index = index;
      // Only a param uses a value that the sweep has passed.
      if (inst.op == Op::Param) {
        visit(site);
      } else {
        if (region != kTopLevel) marks[region] = 1;
        if (inst.op == Op::Extract) {
          marks[inst.operands[0].position()] |= bits_used_by(inst);
          continue;
        }
        for (const Value operand : function.operands(inst)) {
          if (operand.is_instruction()) marks[operand.position()] = 1;
        }
        if (info(inst.op).immediate == Immediate::None) continue;
        visit_immediate(site, inst);
      }
      while (!worklist_.empty()) {
        const Site late = worklist_.back();
        worklist_.pop_back();
        visit(late);
      }
    }
  }

  // A jump or store that is no root is left waiting for whatever would make it live.
  bool is_root(Site site, const Inst& inst) {
    if (is_seed(site, Seed::Root)) return true;
    switch (inst.op) {
      case Op::Exit:
      case Op::Repeat: return wait_for_region(site, inst.operands[0].index());
      case Op::Switch: return wait_for_region(site, outermost_target(shader_.functions[site.function], inst));
      case Op::StoreOutput: {
        const Port& port = shader_.outputs[inst.port()];
        const bool wanted =
            roots_ == Roots::Effects ? port.needed : roots_ == Roots::InvariantOutputs && port.invariant;
        return wanted || result_.outputs[inst.port()] != 0 || wait(site, output_stores_[inst.port()]);
      }
      case Op::StoreArray: {
        const Array& array = shader_.arrays[inst.array()];
        // No load in the shader sees a store to a ray field.
        if (array.storage == ArrayStorage::RayField) return array.needed;
        const bool wanted = roots_ == Roots::Effects && array.storage == ArrayStorage::Payload && array.needed;
        return wanted || result_.arrays[inst.array()] != 0 || wait(site, array_stores_[inst.array()]);
      }
      case Op::Return:
      case Op::Call:
      case Op::EmitVertex: return true;
      default: return is_wanted(site, effects_of(shader_, shader_.functions[site.function], inst));
    }
  }

  bool is_wanted(Site site, Effects effects) const {
    // An invariant output may read back what was written.
    if (roots_ != Roots::Effects) return roots_ == Roots::InvariantOutputs && (effects & kWritesStorage) != 0;
    return (effects & kSideEffect) != 0 || ((effects & kSeesOthers) != 0 && site.index > loop_start_);
  }

  bool is_seed(Site site, Seed seed) const { return roots_ == Roots::Seeds && seeds_[site.index] == seed; }

  bool wait_for_region(Site site, uint32_t opener) {
    if (result_.functions[site.function][opener] != 0) return true;
    return wait(site, places_[site.function].jumps[opener]);
  }

  bool wait(Site site, uint32_t& list) {
    waiting_.push_back({site, list});
    list = size32(waiting_);
    return false;
  }

  void release(uint32_t& list) {
    for (; list != 0; list = waiting_[list - 1].next) mark(waiting_[list - 1].site);
  }

  void mark(Site site, uint8_t bits = 1) { mark(result_.functions[site.function].data(), site, bits); }

  void mark(uint8_t* marks, Site site, uint8_t bits) {
    const bool passed = site.index > cursor_.index || site.function != cursor_.function;
    if (passed && marks[site.index] == 0) worklist_.push_back(site);
    marks[site.index] |= bits;
  }

  void visit(Site site) {
    const Function& function = shader_.functions[site.function];
    uint8_t* marks = result_.functions[site.function].data();
    const Inst& inst = function[site.index];
    for (const Value operand : function.operands(inst)) {
      if (operand.is_instruction()) mark(marks, {site.function, operand.index()}, bits_used_by(inst));
    }
    const uint32_t parent = places_[site.function].parents[site.index];
    if (parent != kTopLevel) mark(marks, {site.function, parent}, 1);
    visit_immediate(site, inst);
  }

  DOVETAIL_ALWAYS_INLINE void visit_immediate(Site site, const Inst& inst) {
    switch (info(inst.op).immediate) {
      case Immediate::Marker:
        if (inst.op == Op::Phi) return mark({site.function, inst.imm});
        result_.functions[site.function][inst.imm] = 1;
        return release(places_[site.function].jumps[site.index]);
      case Immediate::Function: return reach(inst.callee());
      case Immediate::Resource: result_.resources[inst.resource()] = 1; return;
      case Immediate::RayVariable: result_.ray_variables[inst.ray_variable()] = 1; return;
      case Immediate::Input: result_.inputs[inst.port()] = 1; return;
      case Immediate::Output:
        if (is_seed(site, Seed::Leaf)) return;
        result_.outputs[inst.port()] = 1;
        return release(output_stores_[inst.port()]);
      case Immediate::Array: result_.arrays[inst.array()] = 1; return release(array_stores_[inst.array()]);
      default: return;
    }
  }

  const Shader& shader_;
  Roots roots_;
  std::span<const Seed> seeds_;
  Liveness& result_;
  Site cursor_{};
  uint32_t loop_start_ = kTopLevel;  // Of the outermost loop whose end the sweep has passed.
  Table<FunctionId, Places> places_;
  Vec<Waiting> waiting_;
  Vec<Site> worklist_;
  Table<ArrayId, uint32_t> array_stores_;
  Table<PortId, uint32_t> output_stores_;
};

}  // namespace

uint32_t outermost_target(const Function& function, const Inst& jump) {
  uint32_t outermost = ~0U;
  for (const Value operand : function.operands(jump)) {
    if (operand.type() == Type::Region) outermost = std::min(outermost, operand.index());
  }
  return outermost;
}

Liveness find_liveness(const Shader& shader) {
  Liveness liveness(shader.arena());
  Marker(shader, Roots::Effects, liveness).run();
  return liveness;
}

Marks find_slice(const Shader& shader, std::span<const Seed> seeds) {
  Liveness slice(shader.arena());
  Marker(shader, Roots::Seeds, slice, seeds).run();
  return std::move(slice.functions[kEntryPoint]);
}

void mark_invariant_arithmetic(Shader& shader) {
  if (std::none_of(shader.outputs.begin(), shader.outputs.end(), [](const Port& port) { return port.invariant; })) {
    return;
  }
  Liveness slice(shader.arena());
  Marker(shader, Roots::InvariantOutputs, slice).run();
  for (const FunctionId function : shader.functions.ids()) {
    const Marks& marks = slice.functions[function];
    for (uint32_t index = 0; index < size32(marks); ++index) {
      Inst& inst = shader.functions[function].code[index];
      if (marks[index] != 0 && is_float(inst.type) && passes_or_computes(inst.op)) inst.flags |= kPrecise;
    }
  }
}

}  // namespace dovetail::ir
