#include "dxil_emit/llvm/module.h"

#include <charconv>

namespace dovetail::dxil {
namespace {

using ir::Type;

constexpr uint64_t sign_extend(uint64_t bits, uint32_t width) {
  return static_cast<uint64_t>(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
}

}  // namespace

// The capacities suit a typical shader.
Module::Module(ir::Arena& memory)
    : arena(memory),
      types(memory),
      values(memory, 96),
      elements(memory),
      variables(memory),
      functions(memory, 16),
      bodies(memory),
      nodes(memory, 96),
      node_operands(memory, 256),
      strings(memory, 12),
      named_nodes(memory),
      patch_sites(memory) {}

Ref Module::make_i32(uint32_t value) {
  const Ref made = add_value(ValueKind::Integer, types.of(Type::I32), sign_extend(value, 32));
  if (value < kSmallConstants) small_i32_[value] = made;
  return made;
}

Ref Module::make_i8(uint8_t value) {
  return small_i8_[value] = add_value(ValueKind::Integer, types.byte(), sign_extend(value, 8));
}

Ref Module::boolean(bool value) {
  Ref& known = booleans_[value ? 1 : 0];
  if (known == kNotMade) known = add_value(ValueKind::Integer, types.of(Type::Bool), value ? ~uint64_t{0} : 0);
  return known;
}

Ref Module::scalar(Type type, uint64_t bits) {
  if (type == Type::I32) return i32(static_cast<uint32_t>(bits));
  if (type == Type::Bool) return boolean(bits != 0);
  if (ir::is_float(type)) return add_value(ValueKind::Float, types.of(type), bits);
  return add_value(ValueKind::Integer, types.of(type), sign_extend(bits, ir::bit_width(type)));
}

Ref Module::patchable(uint32_t word, uint32_t value) {
  patch_sites.push_back({word, arena.make<uint32_t>()});
  return add_value(ValueKind::Patchable, types.of(Type::I32), value, patch_sites.size() - 1);
}

Ref Module::negative_zero(Type type) {
  Ref& known = negative_zeros_[static_cast<size_t>(type)];
  return known != kNotMade ? known : known = scalar(type, sign_bit(type));
}

Ref Module::aggregate(TypeId type, std::initializer_list<Ref> members) {
  for (const Ref member : members) elements.push_back(static_cast<uint32_t>(member));
  return finish_array(ValueKind::Aggregate, type, ir::size32(members));
}

Ref Module::finish_array(ValueKind kind, TypeId type, uint32_t count) {
  return add_value(kind, type, elements.size() - count, count);
}

Ref Module::add_variable(Variable variable) {
  variable.value = add_value(ValueKind::Variable, types.pointer(variable.type, variable.space));
  variables.push_back(variable);
  return variable.value;
}

Ref Module::add_function(Function function) {
  function.value = add_value(ValueKind::Function, types.pointer(function.type));
  functions.push_back(function);
  return function.value;
}

std::string_view Module::digits(uint32_t number) const {
  const std::span<char> text = arena.make_span<char>(10);
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  return {text.data(), static_cast<size_t>(end - text.data())};
}

std::string_view Module::join(std::initializer_list<std::string_view> pieces) const {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  char* const text = arena.make_span<char>(size).data();
  char* end = text;
  for (const std::string_view piece : pieces) end = std::ranges::copy(piece, end).out;
  return {text, size};
}

std::string_view Module::struct_name(TypeId type) const {
  const TypeTable::Entry& record = types.records()[type];
  return record.number == 0 ? name_of(record.name) : join({name_of(record.name), digits(record.number)});
}

void Module::will_mark(Attachment attachment) {
  if (marked_node == Node::Null) marked_node = tuple({number(1)});
  will_attach(attachment);
}

Node Module::string(std::string_view text) {
  strings.push_back(text);
  return add_node(NodeKind::String, strings.size() - 1, ir::size32(text));
}

Node Module::make_node(Ref value) {
  return values[module_index(value)].node = add_node(NodeKind::Value, module_index(value), 0);
}

Node Module::tuple(std::span<const Node> operands) {
  const Node made = add_node(NodeKind::Tuple, node_operands.size(), ir::size32(operands));
  Node* stored = node_operands.extend(operands.size());
  for (const Node operand : operands) *stored++ = operand;
  return made;
}

Node Module::record(NodeKind kind, std::initializer_list<uint32_t> fields) {
  const Node made = add_node(kind, node_operands.size(), ir::size32(fields));
  for (const uint32_t field : fields) node_operands.push_back(static_cast<Node>(field));
  return made;
}

void Module::name_nodes(std::string_view name, std::span<const Node> operands) {
  named_nodes.push_back({name, node_operands.size(), ir::size32(operands)});
  std::ranges::copy(operands, node_operands.extend(operands.size()));
}

Node Module::self_tuple(std::initializer_list<Node> operands) {
  const Node made = add_node(NodeKind::Distinct, node_operands.size(), ir::size32(operands) + 1);
  node_operands.push_back(made);
  for (const Node operand : operands) node_operands.push_back(operand);
  return made;
}

}  // namespace dovetail::dxil
