// One backward sweep finds nearly everything, since definitions come before their uses. What the sweep has passed and
// only later turns out to matter (a loop's next values, a block's exits, the stores to an array) waits in a list and
// goes through a worklist. Each instruction is visited once.
#include "ir/analysis/liveness.h"

#include <algorithm>

namespace dovetail::ir {
namespace {

enum class Roots : uint8_t { Effects, InvariantOutputs, Seeds };

uint8_t bits_used_by(const Inst& inst) { return static_cast<uint8_t>(inst.op == Op::Extract ? 1U << inst.imm : 1U); }

class Marker {
 public:
  Marker(const Shader& shader, Roots roots, Liveness& result, std::span<const Seed> seeds = {})
      : shader_(shader),
        roots_(roots),
        seeds_(seeds),
        result_(result),
        parents_(shader.arena()),
        waiting_(shader.arena()),
        worklist_(shader.arena()),
        array_stores_(shader.arena().make_span<uint32_t>(shader.arrays.size())),
        output_stores_(shader.arena().make_span<uint32_t>(shader.outputs.size())) {}

  void run() {
    result_.inputs.resize(shader_.inputs.size());
    result_.outputs.resize(shader_.outputs.size());
    result_.resources.resize(shader_.resources.size());
    result_.arrays.resize(shader_.arrays.size());
    result_.functions.resize(shader_.functions.size(), Marks(shader_.arena()));
    parents_.resize(shader_.functions.size());
    if (shader_.functions.empty()) return;
    reach(0);
    reach(shader_.patch_function);
    for (uint32_t function = 0; function < size32(shader_.functions); ++function) {
      if (!result_.functions[function].empty()) sweep(function);
    }
  }

 private:
  static constexpr uint32_t kTopLevel = ~0U;

  struct Site {
    uint32_t function;
    uint32_t index;
  };
  // A list is named by the position of its first node plus one.
  struct Waiting {
    Site site;
    uint32_t next;
  };

  void reach(uint32_t function) { result_.functions[function].resize(shader_.functions[function].size()); }

  void sweep(uint32_t number) {
    const Function& function = shader_.functions[number];
    uint8_t* marks = result_.functions[number].data();
    const std::span<uint32_t> parents = parents_[number] = shader_.arena().make_span<uint32_t>(function.size());
    uint32_t region = kTopLevel;
    const Inst* code = function.code.data();
    cursor_.function = number;
    for (uint32_t index = function.size(); index-- > 0;) {
      const Inst& inst = code[index];
      const Site site{number, index};
      if (inst.op == Op::End) {
        // Until its opener is visited, an end's entry holds the list of jumps to the region.
        parents[inst.imm] = std::exchange(region, inst.imm);
        continue;
      }
      if (index == region) {
        region = parents[index];
      } else {
        parents[index] = region;
      }
      if (has_any(inst.op, kSideEffect | kTerminator) && is_root(site, inst)) marks[index] = 1;
      if (marks[index] == 0) continue;
      cursor_.index = index;
      // Only a param uses a value that the sweep has passed.
      if (inst.op == Op::Param) {
        visit(site);
      } else {
        const uint8_t bits = bits_used_by(inst);
        for (const Value operand : function.operands(inst)) {
          if (operand.is_instruction()) marks[operand.index()] |= bits;
        }
        if (region != kTopLevel) marks[region] = 1;
        if (inst.op == Op::Extract || info(inst.op).form != Form::Special) continue;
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
        const Port& port = shader_.outputs[inst.imm];
        const bool wanted =
            roots_ == Roots::Effects ? port.needed : roots_ == Roots::InvariantOutputs && port.invariant;
        return wanted || result_.outputs[inst.imm] != 0 || wait(site, output_stores_[inst.imm]);
      }
      case Op::StoreArray: {
        const Array& array = shader_.arrays[inst.imm];
        const bool wanted = roots_ == Roots::Effects && array.storage == ArrayStorage::Payload && array.needed;
        return wanted || result_.arrays[inst.imm] != 0 || wait(site, array_stores_[inst.imm]);
      }
      case Op::Return:
      case Op::Call:
      case Op::EmitVertex: return true;
      default: return roots_ == Roots::Effects;
    }
  }

  bool is_seed(Site site, Seed seed) const { return roots_ == Roots::Seeds && seeds_[site.index] == seed; }

  bool wait_for_region(Site site, uint32_t opener) {
    if (result_.functions[site.function][opener] != 0) return true;
    return wait(site, parents_[site.function][shader_.functions[site.function][opener].imm]);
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
    const uint32_t parent = parents_[site.function][site.index];
    if (parent != kTopLevel) mark(marks, {site.function, parent}, 1);
    if (info(inst.op).form == Form::Special) visit_immediate(site, inst);
  }

  void visit_immediate(Site site, const Inst& inst) {
    switch (inst.op) {
      case Op::Block:
      case Op::If:
      case Op::Loop: result_.functions[site.function][inst.imm] = 1; return release(parents_[site.function][inst.imm]);
      case Op::Phi: return mark({site.function, inst.imm});
      case Op::Call: return reach(inst.imm);
      case Op::Handle: result_.resources[inst.imm] = 1; return;
      case Op::LoadInput:
      case Op::EvalOffset:
      case Op::EvalSample:
      case Op::EvalCentroid: result_.inputs[inst.imm] = 1; return;
      case Op::LoadOutput:
      case Op::StoreOutput:
        if (is_seed(site, Seed::Leaf)) return;
        result_.outputs[inst.imm] = 1;
        return release(output_stores_[inst.imm]);
      case Op::LoadArray:
      case Op::StoreArray:
      case Op::ArrayAtomic:
      case Op::ArrayCompareSwap: result_.arrays[inst.imm] = 1; return release(array_stores_[inst.imm]);
      default: return;
    }
  }

  const Shader& shader_;
  Roots roots_;
  std::span<const Seed> seeds_;
  Liveness& result_;
  Site cursor_{};
  Vec<std::span<uint32_t>> parents_;  // For each instruction, the opener of the region around it.
  Vec<Waiting> waiting_;
  Vec<Site> worklist_;
  std::span<uint32_t> array_stores_;
  std::span<uint32_t> output_stores_;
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
  return std::move(slice.functions[0]);
}

void mark_invariant_arithmetic(Shader& shader) {
  if (std::none_of(shader.outputs.begin(), shader.outputs.end(), [](const Port& port) { return port.invariant; })) {
    return;
  }
  Liveness slice(shader.arena());
  Marker(shader, Roots::InvariantOutputs, slice).run();
  for (uint32_t function = 0; function < size32(shader.functions); ++function) {
    const Marks& marks = slice.functions[function];
    for (uint32_t index = 0; index < size32(marks); ++index) {
      Inst& inst = shader.functions[function].code[index];
      if (marks[index] != 0 && is_float(inst.type) && inst.op <= Op::DdyFine && inst.op != Op::Extract)
        inst.flags |= kPrecise;
    }
  }
}

}  // namespace dovetail::ir
