// Reads and writes ports. Narrow scalars cross the interface widened to 32 bits, and 64-bit ones as two words.
#include "translator/memory/memory.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

Value load_port(Context& c, const Pointer& pointer, uint32_t word, const Access& access) {
  Builder& b = c.b();
  const PortId index = pointer.variable->ports[word];
  if (!index) return b.i32(0);
  if (pointer.variable->use->storage == spv::StorageClass::Output) {
    return b.emit(Op::LoadOutput, c.shader.outputs[index].type, {pointer.element}, index);
  }
  const ir::Port& port = c.shader.inputs[index];
  if (access.interpolation != Op::Nop && port.type == ir::Type::F32 && !port.arrayed) {
    return b.emit(access.interpolation, port.type, access.interpolation_operands, index);
  }
  return b.emit(Op::LoadInput, port.type, {pointer.element}, index);
}

void store_scalar(Context& c, const Variable& variable, uint32_t word, const Type& type, Value scalar, Value vertex) {
  Builder& b = c.b();
  const auto store_port = [&](PortId index, Value value) {
    if (index) b.emit(Op::StoreOutput, c.shader.outputs[index].type, {value, vertex}, index);
  };
  if (type.bits == 64) {
    const auto [low, high] = split_words(b, scalar);
    store_port(variable.ports[word], low);
    return store_port(variable.ports[word + 1], high);
  }
  if (type.kind == TypeKind::Float && type.bits == 16) scalar = from_half(b, scalar);
  if (type.kind == TypeKind::Int) {
    scalar = b.resize(ir::Type::I32, type.is_signed ? as_signed(b, scalar, type) : scalar, type.is_signed);
  }
  store_port(variable.ports[word], scalar);
}

}  // namespace

void load_from_ports(Context& c, const Pointer& pointer, Value* scalars, const Access& access) {
  Builder& b = c.b();
  select_place(c, pointer, scalars, [&](uint32_t first, Value* into) {
    for_each_scalar(c, *pointer.type, Layout::Words, {}, first, [&](uint32_t word, const Type& type) {
      Value value = load_port(c, pointer, word, access);
      if (type.bits == 64) {
        value = join_words(b, type.scalar, value, load_port(c, pointer, word + 1, access));
      } else if (type.bits < 32) {
        value = type.kind == TypeKind::Float ? to_half(b, value, type) : from_word(b, value, type);
      }
      *into++ = value;
    });
  });
}

void store_to_ports(Context& c, const Pointer& pointer, const Value* scalars) {
  for_each_place(c, pointer.terms, pointer.offset, Value(), true, [&](uint32_t first, Value condition) {
    c.b().when(condition, [&] {
      const Value* next = scalars;
      for_each_scalar(c, *pointer.type, Layout::Words, {}, first, [&](uint32_t word, const Type& type) {
        store_scalar(c, *pointer.variable, word, type, *next++, pointer.element);
      });
    });
  });
}

void store_outputs(Context& c, uint32_t stream) {
  for (const Variable* output : c.outputs) {
    uint32_t slot = output->first_slot;
    c.spend(output->type->scalars);
    for_each_scalar(c, *output->type, Layout::Words, {}, 0, [&](uint32_t word, const Type& type) {
      const Value scalar = c.slots[slot++].value;
      const PortId port = output->ports[word];
      if (scalar && port && c.shader.outputs[port].stream == stream) {
        store_scalar(c, *output, word, type, scalar, Value());
      }
    });
  }
}

void drop_unwritten_outputs(Context& c) {
  Vec<bool> is_stored(c.shader.outputs.size(), c.arena);
  bool has_stray_store = false;
  for (const Variable* output : c.outputs) {
    uint32_t slot = output->first_slot;
    for_each_scalar(c, *output->type, Layout::Words, {}, 0, [&](uint32_t first, const Type& type) {
      const Slots::Slot& state = c.slots[slot++];
      has_stray_store |= !state.is_stored && (state.value || c.shader.stage == ir::Stage::Geometry);
      for (const PortId port : output->ports.subspan(first, type.bits == 64 ? 2 : 1)) {
        if (port && state.is_stored) is_stored[port.index()] = true;
      }
    });
  }
  const ir::Function& function = c.b().function();
  for (uint32_t i = 0; has_stray_store && i < function.size(); ++i) {
    if (function[i].op == Op::StoreOutput && !is_stored[function[i].port().index()]) c.b().erase_store(i);
  }
}

}  // namespace dovetail::translator
