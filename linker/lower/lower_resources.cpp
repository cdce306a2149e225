#include "linker/lower/lower_resources.h"

#include <algorithm>

namespace dovetail::linker {
namespace {

using ir::Resource;
using ir::ResourceOrigin;

constexpr uint32_t kRowBytes = 16;
constexpr uint32_t kRowWords = 4;
constexpr uint32_t kEntryBytes = 8;

// The linker's resources come last, so the search starts there.
ResourceId ensure_resource(Shader& shader, const Resource& wanted) {
  for (uint32_t i = size32(shader.resources); i-- > 0;) {
    const Resource& known = shader.resources[ResourceId(i)];
    if (known.origin == wanted.origin && known.set == wanted.set) return ResourceId(i);
  }
  return shader.resources.add(wanted);
}

// Calls `visit(word, load)` for each word that live code reads from a fixed row of the constant buffer of an origin.
template <class Visit>
void for_each_word_read(const Unit& unit, ResourceOrigin origin, Visit visit) {
  const Shader& shader = *unit.shader;
  if (std::ranges::count(shader.resources, origin, &Resource::origin) == 0) return;
  for (const FunctionId f : shader.functions.ids()) {
    const ir::Function& function = shader.functions[f];
    const ir::Marks& marks = unit.liveness.functions[f];
    for (uint32_t i = 0; i < marks.size(); ++i) {
      const Inst& inst = function[i];
      if (inst.op != Op::LoadConstants || !inst.operands[1].is_constant()) continue;
      if (shader.resources[function[inst.operands[0]].resource()].origin != origin) continue;
      for (uint32_t column = 0; column < kRowWords; ++column) {
        if ((marks[i] >> column & 1U) != 0) visit(kRowWords * shader.constants.bits(inst.operands[1]) + column, inst);
      }
    }
  }
}

}  // namespace

Value load_runtime_word(const Options& options, Builder& b, RuntimeWord word, uint32_t offset, Type type) {
  const uint32_t at = static_cast<uint32_t>(word) + offset;
  const Register where = options.bindings.runtime_data;
  const ResourceId resource = ensure_resource(
      b.shader(), {.origin = ResourceOrigin::RuntimeData, .space = where.space, .base_register = where.index});
  uint32_t& bytes = b.shader().resources[resource].bytes;
  bytes = std::max(bytes, (at / kRowWords + 1) * kRowBytes);
  const Value handle = b.emit(Op::Handle, Type::Void, {b.i32(0)}, resource);
  return b.extract(b.emit(Op::LoadConstants, type, {handle, b.i32(at / kRowWords)}), at % kRowWords);
}

uint32_t find_runtime_words(const Unit& unit) {
  uint32_t words = 0;
  for_each_word_read(unit, ResourceOrigin::RuntimeData, [&](uint64_t word, const Inst&) { words |= 1U << word; });
  return words;
}

void check_push_constants(const Unit& unit, uint32_t bytes) {
  for_each_word_read(unit, ResourceOrigin::PushConstants, [&](uint64_t word, const Inst& load) {
    if (word * 4 < bytes) return;
    fail(ErrorKind::Invalid, load.word, "the shader reads push constants at byte %u, but the layout has only %u bytes",
         static_cast<uint32_t>(word * 4), bytes);
  });
}

uint64_t count_record_words(const Unit& unit) {
  uint64_t words = 0;
  for_each_word_read(unit, ResourceOrigin::ShaderRecord,
                     [&](uint64_t word, const Inst&) { words = std::max(words, word + 1); });
  return words;
}

Value load_heap_index(Builder& b, ResourceId resource, Value element) {
  const Resource descriptor = b.shader().resources[resource];
  const ResourceId table = ensure_resource(b.shader(), {.origin = ResourceOrigin::HeapTable,
                                                        .kind = ir::ResourceKind::RawBuffer,
                                                        .resource_class = ir::ResourceClass::Srv,
                                                        .set = descriptor.set,
                                                        .space = descriptor.set});
  const bool is_sampler = descriptor.resource_class == ir::ResourceClass::Sampler;
  const Value handle = b.emit(Op::Handle, Type::Void, {b.i32(0)}, table);
  // A root descriptor has no bounds check, and a handle may be made outside the branch that guards its use.
  if (descriptor.count != ir::kUnbounded) {
    element = descriptor.count == 1 ? b.i32(0) : b.binary(Op::UMin, element, b.i32(descriptor.count - 1));
  }
  const Value within = b.binary(Op::IMul, element, b.i32(kEntryBytes));
  const Value offset = b.binary(Op::IAdd, within, b.i32(descriptor.base_register * kEntryBytes + (is_sampler ? 4 : 0)));
  return b.extract(b.emit(Op::LoadBuffer, Type::I32, {handle, offset}), 0);
}

}  // namespace dovetail::linker
