// Functions that stay out of line, on request.
//
// Outside a library, DXIL lets a function take and return only scalars. So a composite is passed as its scalars, and a
// pointer as what it points to, copied in and back out. The first result is returned, and each other one goes through
// a private array of one element, as do the arguments past a limit. Private variables live in arrays too, so that all
// functions see them.
#include <algorithm>
#include <numeric>

#include "translator/memory/memory.h"
#include "translator/values/patchable.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

constexpr uint32_t kTinyBlocks = 2;
constexpr uint32_t kTinyInstructions = 45;
constexpr uint32_t kMostScalars = 256;
// dxil-spirv, through which Proton reads DXIL, overruns a buffer on a call with more.
constexpr uint32_t kMostArguments = 12;

struct Parameter {
  const VariableUse* use;
  const Type* declared;
  const Type* passed;  // What a pointer points to.

  bool is_pointer() const { return declared != passed; }
  bool is_result() const { return is_pointer() && use->stores > 0; }
};

Parameter parameter(Context& c, const FunctionInfo& function, uint32_t index) {
  const VariableUse& use = c.module().variables[function.first_variable + index];
  const Type& type = c.type(c.module().at(use.word).result_type());
  return {&use, &type, type.kind == TypeKind::Pointer && !type.is_address() ? type.element : &type};
}

const Type& return_type(Context& c, const FunctionInfo& function) {
  return c.type(c.module().at(function.word).result_type());
}

void append_types(Context& c, const Type& type, Vec<ir::Type>& types) {
  for_each_scalar(c, type, Layout::Scalars, {}, 0,
                  [&](uint32_t, const Type& scalar) { types.push_back(scalar.scalar); });
}

// The return value, then what the function may have stored through each pointer.
Vec<ir::Type> result_types(Context& c, const FunctionInfo& function) {
  Vec<ir::Type> types(c.arena);
  append_types(c, return_type(c, function), types);
  for (uint32_t i = 0; i < function.parameters; ++i) {
    if (const Parameter p = parameter(c, function, i); p.is_result()) append_types(c, *p.passed, types);
  }
  return types;
}

// Copying in and out is right only for the caller's own variables, each passed once.
bool can_pass_arguments(Context& c, const Instruction& call, const FunctionInfo& function) {
  uint64_t scalars = return_type(c, function).scalars;
  Vec<const VariableUse*> passed(c.arena);
  for (uint32_t i = 0; i < function.parameters && scalars <= kMostScalars; ++i) {
    const Parameter p = parameter(c, function, i);
    if (!p.passed->is_plain) return false;
    scalars += std::max(p.passed->scalars, 1U);
    if (!p.is_pointer()) continue;
    const Pointer pointer = c.pointer(call[op_call::kArguments + i]);
    const VariableUse* use = pointer.variable->use;
    if (use == nullptr || use->function == kAbsent || pointer.type != p.passed ||
        std::ranges::count(passed, use) != 0) {
      return false;
    }
    passed.push_back(use);
  }
  return scalars <= kMostScalars && return_type(c, function).is_plain;
}

bool is_tail_call(const Module& module, const Instruction& call) {
  Instruction next = module.at(call.next_word());
  while (next.opcode() == spv::Op::OpLine || next.opcode() == spv::Op::OpNoLine) next = module.at(next.next_word());
  return next.opcode() == spv::Op::OpReturn ||
         (next.opcode() == spv::Op::OpReturnValue && next[op_return_value::kValue] == call.result());
}

ir::Type stored_type(ir::Type type) { return type == ir::Type::Bool ? ir::Type::I32 : type; }

// Makes a cell, which is a private array of one element, for each type but the first `skipped`.
void add_cells(Context& c, std::span<const ir::Type> types, size_t skipped) {
  for (size_t i = skipped; i < types.size(); ++i) {
    c.shader.arrays.push_back({.storage = ir::ArrayStorage::Private, .type = stored_type(types[i]), .length = 1});
  }
}

// The cells of a function's arguments follow those of its results.
ArrayId cell_of_argument(const KeptFunction& kept, uint32_t results, uint32_t index) {
  return kept.array_of_result(std::max(results, 1U) + index - kMostArguments);
}

void store_in_cell(Builder& b, ArrayId cell, Value value) {
  const Value stored = b.convert(Op::ZExt, stored_type(value.type()), value);
  b.emit(Op::StoreArray, stored.type(), {b.i32(0), stored}, cell);
}

Value load_from_cell(Builder& b, ArrayId cell, ir::Type type) {
  const Value stored = b.emit(Op::LoadArray, stored_type(type), {b.i32(0)}, cell);
  return stored.type() == type ? stored : b.with(Op::INe, stored, 0);
}

// The entry point is not in the list.
const KeptFunction& kept_function(const Context& c, ir::FunctionId id) { return c.kept_functions[id.index() - 1]; }

ir::FunctionId id_of(Context& c, const Callee& callee, std::span<const ir::Type> arguments,
                     std::span<const ir::Type> results) {
  ir::FunctionId& id = c.kept_ids[callee.index()];
  if (!id) {
    c.kept_functions.push_back({callee.info, c.shader.arrays.next_id(), results.empty() ? ir::Type::Void : results[0]});
    id = ir::FunctionId(size32(c.kept_functions));
    add_cells(c, results, 1);
    add_cells(c, arguments, kMostArguments);
  }
  return id;
}

ir::Function translate_kept_function(Context& c, KeptFunction kept) {
  const FunctionInfo& info = *kept.info;
  ir::Function function(c.arena);
  function.result = kept.result;
  c.start_function(function, info.instructions + 16);
  Builder& b = c.b();
  open_patchables(c);
  b.set_word(info.word);
  const uint32_t result_count = size32(result_types(c, info));
  Vec<ir::Type> types(c.arena);
  for (uint32_t i = 0; i < info.parameters; ++i) {
    const Parameter p = parameter(c, info, i);
    const uint32_t first = size32(types);
    append_types(c, *p.passed, types);
    const std::span<Value> scalars = c.new_scalars(p.passed->scalars);
    for (uint32_t k = first; k < types.size(); ++k) {
      const bool is_direct = k < kMostArguments;
      if (is_direct) function.parameters.push_back(types[k]);
      scalars[k - first] = is_direct ? b.emit(Op::Arg, types[k], {}, k)
                                     : load_from_cell(b, cell_of_argument(kept, result_count, k), types[k]);
    }
    if (!p.is_pointer()) {
      c.define(p.use->id, *p.declared, scalars.data());
      continue;
    }
    VariableUse* copy = c.arena.make<VariableUse>(*p.use);
    copy->is_passed = true;
    copy->constant = 0;
    store(c, declare_local(c, *copy, *p.declared), scalars);
  }

  const std::span<const Value> returned = translate_body(c, info);
  if (!b.is_reachable()) return function;
  Vec<Value> results(returned.begin(), returned.end(), c.arena);
  for (uint32_t i = 0; i < info.parameters; ++i) {
    const Parameter p = parameter(c, info, i);
    if (p.is_result()) std::ranges::copy(load(c, c.pointer(p.use->id)), std::back_inserter(results));
  }
  for (uint32_t i = 1; i < results.size(); ++i) store_in_cell(b, kept.array_of_result(i), results[i]);
  b.ret(results.empty() ? Value() : results[0]);
  return function;
}

// The IR wants each callee after its callers.
void order_callers_first(Context& c) {
  Vec<uint32_t> order(c.kept_functions.size(), c.arena);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(~c.kept_functions[i].info->height, i); });
  Vec<uint32_t> renumbered(order.size() + 1, c.arena);
  ir::Table<ir::FunctionId, ir::Function> functions(c.shader.arena());
  functions.push_back(std::move(c.shader.entry()));
  for (const uint32_t i : order) {
    renumbered[i + 1] = size32(functions);
    functions.push_back(std::move(c.shader.functions[ir::FunctionId(i + 1)]));
  }
  for (ir::Function& function : functions) {
    for (ir::Inst& inst : function.code) {
      if (inst.op == Op::Call) inst.imm = renumbered[inst.imm];
    }
  }
  c.shader.functions = std::move(functions);
}

}  // namespace

void plan_kept_functions(Context& c) {
  // The split of a control shader needs to see all of it.
  if (!c.options.keep_functions || c.shader.stage == ir::Stage::TessControl || c.module().functions.size() < 2) return;
  if (ir::is_ray_tracing(c.shader.stage)) return;  // Its data is in the entry point's parameters.
  c.kept_ids = c.arena.make_span<ir::FunctionId>(c.module().functions.size());
}

bool should_keep(Context& c, const Instruction& call, const Callee& callee) {
  const FunctionInfo& function = *callee.info;
  if (c.kept_ids.empty() || callee.unit != c.units.data() || c.unit != callee.unit || function.needs_entry ||
      c.has_private_handles || c.in_critical_section) {
    return false;
  }
  const uint32_t control = c.module().at(function.word)[op_function::kControl];
  const bool is_tiny = function.blocks <= kTinyBlocks && function.instructions <= kTinyInstructions;
  const bool is_better_inlined = has_bit(control, spv::FunctionControlMask::Inline) || is_tiny ||
                                 function.callers == 1 || is_tail_call(c.module(), call);
  return (has_bit(control, spv::FunctionControlMask::DontInline) || !is_better_inlined) &&
         can_pass_arguments(c, call, function);
}

void call_kept_function(Context& c, const Instruction& call, const Callee& callee) {
  Builder& b = c.b();
  const FunctionInfo& function = *callee.info;
  Vec<Value> arguments(c.arena);
  Vec<ir::Type> expected(c.arena);
  for (uint32_t i = 0; i < function.parameters; ++i) {
    const Parameter p = parameter(c, function, i);
    const auto scalars = p.is_pointer() ? load(c, c.pointer(call[op_call::kArguments + i]))
                                        : c.operand(call[op_call::kArguments + i]).span();
    arguments.append(scalars.begin(), scalars.end());
    append_types(c, *p.passed, expected);
  }
  if (!std::ranges::equal(arguments, expected, {}, &Value::type)) {
    fail(Invalid, call.word(), "a call's arguments are not of its parameters' types");
  }

  const Vec<ir::Type> types = result_types(c, function);
  const ir::FunctionId id = id_of(c, callee, expected, types);
  const KeptFunction kept = kept_function(c, id);
  for (; arguments.size() > kMostArguments; arguments.pop_back()) {
    store_in_cell(b, cell_of_argument(kept, size32(types), size32(arguments) - 1), arguments.back());
  }
  const Value returned = b.emit(Op::Call, kept.result, arguments, id);
  std::span<Value> results = c.new_scalars(size32(types));
  for (uint32_t i = 0; i < results.size(); ++i) {
    results[i] = i == 0 ? returned : load_from_cell(b, kept.array_of_result(i), types[i]);
  }
  const auto take = [&](const Type& type) {
    return std::exchange(results, results.subspan(type.scalars)).first(type.scalars);
  };
  const std::span<const Value> value = take(return_type(c, function));
  for (uint32_t i = 0; i < function.parameters; ++i) {
    if (const Parameter p = parameter(c, function, i); p.is_result())
      store(c, c.pointer(call[op_call::kArguments + i]), take(*p.passed));
  }
  c.result(call, value);
}

void translate_kept_functions(Context& c) {
  // The list grows as its functions are translated.
  while (c.shader.functions.size() <= c.kept_functions.size()) {
    c.shader.functions.push_back(translate_kept_function(c, kept_function(c, c.shader.functions.next_id())));
  }
  if (c.kept_functions.size() > 1) order_callers_first(c);
}

}  // namespace dovetail::translator
