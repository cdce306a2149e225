#include "ir/verify.h"

#include <algorithm>

#include "ir/base/error.h"
#include "ir/build/dominance.h"

namespace dovetail::ir {
namespace {

bool is_known_constant(const Shader& shader, Value value) {
  return value.is_constant() && is_scalar(value.type()) && value.index() < shader.constants.size();
}

// Whether `value` may stand where a signature has `code`.
bool fits(char code, Type overload, Value value) {
  if (!value) return code == 'U' || code == 'I' || code == 'F';
  switch (code) {
    case 'T':
    case 'U': return value.type() == overload;
    case 'b': return value.type() == Type::Bool;
    case 'i':
    case 'I': return value.type() == Type::I32;
    case 'f':
    case 'F': return value.type() == Type::F32;
    case 'k':
    case 'c': return value.type() == Type::I32 && value.is_constant();
    case 'h': return value.type() == Type::Handle;
    case 'r': return value.type() == Type::Region;
    case 't': return value.type() == Type::Tuple;
    default: return is_scalar(value.type());
  }
}

class FunctionVerifier {
 public:
  FunctionVerifier(const Shader& shader, FunctionId id)
      : shader_(shader),
        function_(shader.functions[id]),
        id_(id),
        dominance_(shader.arena(), function_.size()),
        regions_(shader.arena()),
        depths_(function_.size(), 0, shader.arena()) {}

  void verify() {
    for (at_ = 0; at_ < function_.size(); ++at_) {
      const Inst& inst = function_[at_];
      if (static_cast<uint32_t>(inst.op) >= kOpCount) fail(ErrorKind::Internal, inst.word, "an op is out of range");
      if (inst.op == Op::Nop) continue;
      require(reachable_ || inst.op == Op::End, "it cannot be reached");
      check_types(inst);
      if (has_any(inst.op, kStructure | kTerminator)) {
        check_structure(inst);
      } else {
        check_meaning(inst);
      }
      previous_ = inst.op;
    }
    --at_;
    require(regions_.empty(), "a region is still open at the function's end");
    require(!reachable_, "the function runs off its end");
  }

 private:
  struct Region {
    uint32_t opener = 0;
    Dominance::Segment dominator = 0;  // Of what follows the end.
    uint32_t exits = 0;
    uint32_t outermost_target = ~0U;  // The least depth of a region that is left from inside. A return leaves depth 0.
    bool repeats = false;
  };

  void require(bool holds, const char* problem) const {
    if (holds) return;
    const Inst& inst = function_[at_];
    fail(ErrorKind::Internal, inst.word, "function %u, instruction %u (%s): %s", id_.index(), at_, info(inst.op).name,
         problem);
  }

  std::span<const Value> operands_of(const Inst& inst) const {
    require(inst.count == Inst::kPooled
                ? uint64_t{inst.operands[0].raw()} + inst.operands[1].raw() <= function_.pool.size()
                : inst.count <= Inst::kInlineOperands,
            "operands lie outside their storage");
    return function_.operands(inst);
  }

  bool is_visible(Value value) const {
    return !value.is_instruction() || (value.index() < at_ && dominance_.dominates(value.index()));
  }

  void check_types(const Inst& inst) const {
    const OpInfo& op = info(inst.op);
    require(inst.type <= Type::F64 && (op.overloads & type_mask(inst.type)) != 0, "the op has no such overload");
    require((op.stages & mask_of(shader_.stage)) != 0, "the op is not allowed in this stage");
    const std::span<const Value> operands = operands_of(inst);
    const std::string_view codes = op.operands();
    const size_t fixed = codes.size() - (codes.ends_with('*') ? 1 : 0);
    require(operands.size() == fixed || (operands.size() > fixed && fixed != codes.size()), "wrong number of operands");
    for (size_t i = 0; i < operands.size(); ++i) {
      const Value value = operands[i];
      require(value.is_instruction() ? value.index() < function_.size() && value == function_.value(value.index())
                                     : !value || is_known_constant(shader_, value),
              "an operand names no value of its type");
      require(i < fixed ? fits(codes[i], inst.type, value) : static_cast<bool>(value), "an operand has the wrong type");
      // The rest are checked at the jump that carries them.
      if (inst.op != Op::Phi && !(inst.op == Op::Param && i == 1)) {
        require(is_visible(value), "an operand does not dominate its use");
      }
    }
  }

  // Control flow.

  void check_structure(const Inst& inst) {
    const std::span<const Value> operands = function_.operands(inst);
    switch (inst.op) {
      case Op::End: end_region(inst); break;
      case Op::Exit: require(inst.imm == leave(operands[0]), "wrong exit ordinal"); break;
      case Op::Repeat: check_repeat(operands[0]); break;
      case Op::Switch: check_switch(operands); break;
      case Op::Return:
        require(operands.size() <= 1 && (operands.empty() ? Type::Void : operands[0].type()) == function_.result,
                "the value does not match the function's result");
        note_jump_to(0);
        break;
      case Op::Phi: check_phi(inst, operands); break;
      case Op::Param: require(previous_ == Op::Loop || previous_ == Op::Param, "it does not start a loop"); break;
      default: open_region(inst); break;
    }
    if (has_any(inst.op, kTerminator)) reachable_ = false;
  }

  void open_region(const Inst& inst) {
    require(inst.imm > at_ && inst.imm < function_.size() && function_[inst.imm].op == Op::End &&
                function_[inst.imm].imm == at_,
            "it is not paired with an end");
    regions_.push_back({at_, dominance_.current()});
    depths_[at_] = size32(regions_);
    if (inst.op == Op::If) dominance_.start_segment(at_ + 1, dominance_.current());
  }

  void end_region(const Inst& inst) {
    require(!regions_.empty() && regions_.back().opener == inst.imm && function_[inst.imm].imm == at_,
            "it does not close the innermost region");
    require(!reachable_, "the region does not end in a terminator");
    closed_ = regions_.back();
    const Op opener = function_[inst.imm].op;
    if (opener == Op::Loop) {
      require(closed_.outermost_target < regions_.size(), "the loop has no way out");
      for_each_after(closed_.opener, Op::Param, [&](std::span<const Value> operands) {
        require(static_cast<bool>(operands[1]) == closed_.repeats,
                "a param has a next value only if there is a repeat");
      });
    }
    regions_.pop_back();
    depths_[inst.imm] = 0;
    note_jump_to(closed_.outermost_target);
    reachable_ = opener == Op::If || closed_.exits != 0;
    if (reachable_) dominance_.start_segment(at_ + 1, closed_.dominator);
  }

  void note_jump_to(uint32_t depth) {
    if (!regions_.empty()) regions_.back().outermost_target = std::min(regions_.back().outermost_target, depth);
  }

  // Visits the operands of each `op` in the run that follows `marker`.
  template <class Visit>
  void for_each_after(uint32_t marker, Op op, Visit&& visit) const {
    for (uint32_t i = marker + 1; i < function_.size() && (function_[i].op == op || function_[i].op == Op::Nop); ++i) {
      if (function_[i].op == op) visit(operands_of(function_[i]));
    }
  }

  Region& enclosing_block(Value block) {
    require(block.type() == Type::Region && function_[block].op == Op::Block && depths_[block.index()] != 0,
            "the target is not an enclosing block");
    return regions_[depths_[block.index()] - 1];
  }

  // Returns the exit's ordinal.
  uint32_t leave(Value block) {
    Region& target = enclosing_block(block);
    target.dominator = target.exits == 0 ? dominance_.current() : dominance_.common_dominator(target.dominator);
    for_each_after(function_[block].imm, Op::Phi, [&](std::span<const Value> incoming) {
      require(target.exits < incoming.size(), "a phi has no operand for this exit");
      require(is_visible(incoming[target.exits]), "a phi's operand does not dominate this exit");
    });
    note_jump_to(depths_[block.index()]);
    return target.exits++;
  }

  void check_phi(const Inst& inst, std::span<const Value> incoming) const {
    require((previous_ == Op::End || previous_ == Op::Phi) && inst.imm == closed_.opener &&
                function_[inst.imm].op == Op::Block,
            "it does not follow the end of its block");
    require(incoming.size() == closed_.exits, "it needs one operand for each exit");
    for (const Value value : incoming) require(value.type() == inst.type, "an operand has the wrong type");
  }

  void check_repeat(Value loop) {
    require(!regions_.empty() && regions_.back().opener == loop.index() && function_[loop].op == Op::Loop,
            "the target is not the innermost region, or not a loop");
    regions_.back().repeats = true;
    for_each_after(loop.index(), Op::Param, [&](std::span<const Value> operands) {
      require(is_visible(operands[1]), "a param's next value does not dominate the repeat");
    });
  }

  void check_switch(std::span<const Value> operands) {
    require(is_integer(operands[0].type()) && operands.size() % 2 == 0, "it needs an integer and pairs of cases");
    Vec<uint32_t> labels(shader_.arena());
    for (size_t i = 2; i < operands.size(); i += 2) {
      require(operands[i].is_constant() && operands[i].type() == operands[0].type(),
              "a case is not a constant of the selector's type");
      labels.push_back(operands[i].raw());
    }
    std::sort(labels.begin(), labels.end());
    require(std::adjacent_find(labels.begin(), labels.end()) == labels.end(), "two cases have the same constant");
    for (size_t i = 1; i < operands.size(); i += 2) {
      require(enclosing_block(operands[i]).exits == 0, "a target already has an exit");
    }
    for (size_t i = 1; i < operands.size(); i += 2) {
      if (enclosing_block(operands[i]).exits == 0) leave(operands[i]);
    }
  }

  // Everything else.

  void check_meaning(const Inst& inst) const {
    const std::span<const Value> operands = function_.operands(inst);
    if (info(inst.op).form == Form::Cast)
      require(is_legal_conversion(inst.op, operands[0].type(), inst.type), "no such conversion");
    switch (info(inst.op).immediate) {
      case Immediate::Input: return check_port(inst, shader_.inputs, operands);
      case Immediate::Output: return check_port(inst, shader_.outputs, operands);
      case Immediate::Array: return check_array(inst, operands[0]);
      case Immediate::Resource: return require(shader_.resources.contains(inst.resource()), "no such resource");
      case Immediate::RayVariable:
        require(shader_.ray_variables.contains(inst.ray_variable()), "no such variable");
        break;
      case Immediate::Function: return check_call(inst, operands);
      default: break;
    }
    if (inst.op == Op::Arg) {
      require(inst.imm < function_.parameters.size() && function_.parameters[inst.imm] == inst.type,
              "no such parameter");
    } else if (inst.op == Op::Extract) {
      const Inst& tuple = function_[operands[0]];
      require(element_type(tuple.op, tuple.type, inst.imm) == inst.type, "the tuple has no such element");
    } else if (inst.op == Op::StoreBuffer) {
      require(std::is_partitioned(operands.begin(), operands.end(), [](Value value) { return value != Value(); }),
              "the values have a gap");
    }
    if (info(inst.op).operands().starts_with('h')) check_resource_use(inst, operands);
  }

  void check_port(const Inst& inst, const Ports& ports, std::span<const Value> operands) const {
    require(shader_.is_entry(id_), "only an entry point may touch a port");
    require(ports.contains(inst.port()), "no such port");
    require(ports[inst.port()].type == inst.type, "the port has another type");
    const bool names_vertex = info(inst.op).operands().ends_with('I') && operands.back();
    // Once a hull shader is split, each control point stores to its own vertex.
    const bool own_vertex = inst.op == Op::StoreOutput && shader_.patch_function;
    require(names_vertex == (ports[inst.port()].arrayed && !own_vertex),
            "an arrayed port needs a vertex, and no other");
  }

  void check_array(const Inst& inst, Value index) const {
    require(shader_.arrays.contains(inst.array()), "no such array");
    const Array& array = shader_.arrays[inst.array()];
    require(array.type == inst.type, "the array has another type");
    require(!index.is_constant() || shader_.constants.bits(index) < array.length, "the index is out of range");
    require(inst.op == Op::LoadArray || array.storage != ArrayStorage::Constant, "the array is constant");
  }

  void check_call(const Inst& inst, std::span<const Value> arguments) const {
    require(inst.callee() > id_ && shader_.functions.contains(inst.callee()) && !shader_.is_entry(inst.callee()) &&
                shader_.functions[inst.callee()].size() != 0,
            "the callee is not a later function");
    const Function& callee = shader_.functions[inst.callee()];
    require(callee.result == inst.type &&
                std::equal(arguments.begin(), arguments.end(), callee.parameters.begin(), callee.parameters.end(),
                           [](Value argument, Type type) { return argument.type() == type; }),
            "it does not match the callee's type");
  }

  void check_resource_use(const Inst& inst, std::span<const Value> operands) const {
    const auto resource_at = [&](size_t i) -> const Resource& {
      return shader_.resources[function_[operands[i]].resource()];
    };
    const Resource& resource = resource_at(0);
    const bool is_texture = resource.kind <= ResourceKind::TextureCubeArray;
    bool suits = resource.kind <= ResourceKind::RawBuffer;
    if (inst.op == Op::TraceRay)
      return require(resource.kind == ResourceKind::AccelerationStructure, "it traces no acceleration structure");
    if (inst.op == Op::LoadConstants) suits = resource.kind == ResourceKind::ConstantBuffer;
    if (inst.op == Op::LoadBuffer || inst.op == Op::StoreBuffer) suits = resource.kind == ResourceKind::RawBuffer;
    if (inst.op == Op::LoadTexel || inst.op == Op::StoreTexel) suits = resource.kind <= ResourceKind::TypedBuffer;
    if (info(inst.op).operands().starts_with("hh")) suits = is_texture && resource_at(1).kind == ResourceKind::Sampler;
    require(suits, "the resource is of another kind");
    require(!has_any(inst.op, kWritesMemory) || resource.resource_class == ResourceClass::Uav,
            "the resource cannot be written");
  }

  const Shader& shader_;
  const Function& function_;
  FunctionId id_;
  Dominance dominance_;
  Vec<Region> regions_;
  Vec<uint32_t> depths_;  // For each open region's opener, from 1.
  Region closed_;
  uint32_t at_ = 0;
  Op previous_ = Op::Nop;
  bool reachable_ = true;
};

template <class Tag>
void require_of(const char* kind, Id<Tag> id, bool holds, const char* problem) {
  if (!holds) fail(ErrorKind::Internal, 0, "%s %u: %s", kind, id.index(), problem);
}

void verify_ports(const Shader& shader, const char* kind, const Ports& ports) {
  const bool is_input = &ports == &shader.inputs;
  for (const PortId id : ports.ids()) {
    const Port& port = ports[id];
    require_of(kind, id, port.type == Type::F32 || port.type == Type::I32 || port.type == Type::Bool, "no such type");
    require_of(kind, id, static_cast<uint32_t>(port.name) < shader.names.size(), "no such name");
    if (port.element == kNoElement) continue;
    const bool in_patch = port.rate != Rate::Vertex && shader.stage != Stage::Fragment;
    const Vec<SignatureElement>& signature = in_patch   ? shader.patch_signature
                                             : is_input ? shader.input_signature
                                                        : shader.output_signature;
    require_of(kind, id,
               port.element < signature.size() && port.row < signature[port.element].rows &&
                   port.column < signature[port.element].columns,
               "it lies outside its signature element");
  }
}

void verify_array(const Shader& shader, ArrayId id) {
  const Array& array = shader.arrays[id];
  require_of("array", id, (is_integer(array.type) || is_float(array.type)) && array.length != 0, "it holds no numbers");
  if (array.storage != ArrayStorage::Constant) return;
  require_of("array", id, uint64_t{array.first_constant} + array.length <= shader.array_data.size(), "data is missing");
  for (const Value value : std::span(shader.array_data).subspan(array.first_constant, array.length)) {
    require_of("array", id, is_known_constant(shader, value) && value.type() == array.type, "data has another type");
  }
}

void verify_ray_variable(const Shader& shader, RayVariableId id) {
  const RayVariable& variable = shader.ray_variables[id];
  for (uint32_t at = 0; at < variable.fields; ++at) {
    const ArrayId field = variable.field(at);
    require_of("ray variable", id,
               shader.arrays.contains(field) && shader.arrays[field].storage == ArrayStorage::RayField,
               "one of its fields is no ray field");
  }
}

void verify_entry(const Shader& shader, FunctionId id) {
  require_of("function", id, shader.functions.contains(id) && shader.functions[id].size() != 0, "it is missing");
  require_of("function", id, shader.functions[id].parameters.empty() && shader.functions[id].result == Type::Void,
             "an entry point has no parameters and no result");
}

}  // namespace

void verify_shader(const Shader& shader) {
  verify_ports(shader, "input", shader.inputs);
  verify_ports(shader, "output", shader.outputs);
  for (const ArrayId id : shader.arrays.ids()) verify_array(shader, id);
  for (const RayVariableId id : shader.ray_variables.ids()) verify_ray_variable(shader, id);
  verify_entry(shader, kEntryPoint);
  if (shader.patch_function) verify_entry(shader, shader.patch_function);
  for (const FunctionId id : shader.functions.ids()) {
    if (shader.functions[id].size() != 0) FunctionVerifier(shader, id).verify();
  }
}

}  // namespace dovetail::ir
