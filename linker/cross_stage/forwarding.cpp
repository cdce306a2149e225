#include "linker/cross_stage/forwarding.h"

#include <algorithm>

#include "ir/build/float_freedom.h"
#include "linker/cross_stage/transplant.h"
#include "linker/layout/bindings.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// A later stage runs more often, so only this much arithmetic may move there for each scalar that stops crossing.
constexpr int kUniformOperations = 4;

struct Stores {
  Value value;          // The last one stored; none if the port is never stored.
  bool varies = false;  // Another store has another value.
  PortId leader;        // Ports with one leader are equal at every vertex. None where that is not known.
  Value current;        // For the vertex being put together.
};

// Splits the groups of equal ports where the vertex just finished tells them apart.
void finish_vertex(std::span<Stores> ports) {
  // Backward, so that the ports before each one still have their old leaders.
  for (size_t i = ports.size(); i-- > 0;) {
    Stores& port = ports[i];
    const auto equal = std::ranges::find_if(
        ports, [&](const Stores& other) { return other.current == port.current && other.leader == port.leader; });
    port.leader = PortId(static_cast<uint32_t>(equal - ports.begin()));
    port.current = {};
  }
}

PerPort<Stores> survey_stores(const Shader& shader) {
  PerPort<Stores> ports(shader.outputs.size(), shader.arena());
  // In the other stages outputs are memory, and no point in the code sees a whole vertex.
  const bool has_whole_vertices = shader.stage != Stage::TessControl && shader.stage != Stage::Mesh;
  for (const Inst& inst : shader.entry().code) {
    if (inst.op == Op::StoreOutput) {
      Stores& port = ports[inst.port()];
      port.varies = port.varies || (port.value && port.value != inst.operands[0]);
      port.value = port.current = inst.operands[0];
    } else if (has_whole_vertices && (inst.op == Op::EmitVertex || inst.op == Op::Return)) {
      finish_vertex(ports);
    }
  }
  return ports;
}

// In order. None in a stage that stores its outputs at its end, since it makes what it stores on every path.
Vec<uint32_t> find_unbound_handles(const Shader& shader) {
  Vec<uint32_t> handles(shader.arena());
  if (shader.stage == Stage::Vertex || shader.stage == Stage::TessEval) return handles;
  BoundResources bound;
  for (uint32_t index = 0; index < shader.entry().size(); ++index) {
    const Inst& inst = shader.entry()[index];
    bound.visit(inst);
    if (inst.op == Op::Handle && !bound.is_bound(shader.resources[inst.resource()], index)) handles.push_back(index);
  }
  return handles;
}

class Forwarder {
 public:
  Forwarder(const Pipeline& pipeline, Unit& unit)
      : pipeline_(pipeline),
        unit_(unit),
        producer_(*unit.producer->shader),
        stores_(survey_stores(producer_)),
        may_be_unbound_(find_unbound_handles(producer_)) {}

  void decide(PortId index) {
    Source& source = unit_.sources[index];
    const Stores& stores = stores_[source.output];
    if (!stores.value) {
      source.fate = Fate::Zero;
    } else if (!pipeline_.options.optimise) {
      return;
    } else if (!stores.varies && may_replace(unit_.shader->inputs[index], stores.value)) {
      source.fate = stores.value.is_constant() ? Fate::Constant : Fate::Uniform;
      source.value = stores.value;
    } else if (stores.leader) {
      source.twin = find_twin(index);
      if (source.twin) source.fate = Fate::Merged;
    }
  }

 private:
  bool may_replace(const Port& input, Value value) const {
    // Interpolation turns an infinity into NaN.
    const ir::FloatFreedom freedom = std::min(freedom_of(producer_.modes), freedom_of(unit_.shader->modes));
    const bool must_stay_finite = freedom < ir::FloatFreedom::Finite && unit_.stage() == Stage::Fragment &&
                                  input.interpolation != Interpolation::Constant;
    if (value.is_constant()) {
      constexpr uint64_t kExponent = 0x7f800000;
      return !must_stay_finite || (producer_.constants.bits(value) & kExponent) != kExponent;
    }
    // Arithmetic stays under the rule for denormals that it was written for.
    int budget = producer_.modes.denorms == unit_.shader->modes.denorms ? kUniformOperations : 0;
    return !must_stay_finite && is_cheap_uniform(value, budget);
  }

  // The budget bounds the depth.
  bool is_cheap_uniform(Value value, int& budget) const {
    if (value.is_constant()) return true;
    const ir::Function& function = producer_.entry();
    const Inst& inst = function[value];
    if (inst.op == Op::Extract) {
      const Inst& load = function[inst.operands[0]];
      return is_shareable_row(pipeline_, producer_, load, *unit_.shader) &&
             !std::ranges::binary_search(may_be_unbound_, load.operands[0].index());
    }
    if (!is_portable_arithmetic(inst) || --budget < 0) return false;
    return std::ranges::all_of(function.operands(inst),
                               [&](Value operand) { return is_cheap_uniform(operand, budget); });
  }

  PortId find_twin(PortId index) const {
    const Port& input = unit_.shader->inputs[index];
    if (input.built_in != BuiltIn::None) return {};
    const PortId leader = stores_[unit_.sources[index].output].leader;
    for (const PortId i : ir::IdRange<PortId>(index.index())) {
      const Source& source = unit_.sources[i];
      if (!source.output || stores_[source.output].leader != leader) continue;
      const Port& other = unit_.shader->inputs[i];
      const bool same_mode = unit_.stage() != Stage::Fragment || other.interpolation == input.interpolation;
      if (source.fate == Fate::Kept && unit_.reads(i) && other.built_in == BuiltIn::None && same_mode &&
          other.arrayed == input.arrayed) {
        return i;
      }
    }
    return {};
  }

  const Pipeline& pipeline_;
  Unit& unit_;
  const Shader& producer_;
  PerPort<Stores> stores_;
  Vec<uint32_t> may_be_unbound_;
};

}  // namespace

void forward_outputs(const Pipeline& pipeline, Unit& unit) {
  Forwarder forwarder(pipeline, unit);
  for (const PortId i : unit.sources.ids()) {
    if (unit.sources[i].output && unit.reads(i)) forwarder.decide(i);
  }
}

}  // namespace dovetail::linker
