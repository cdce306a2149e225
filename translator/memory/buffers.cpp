// Memory that is addressed by byte offset: uniform and storage buffers, buffer addresses, and workgroup memory that is
// packed or has an explicit layout. Going by offset covers std140, std430, the scalar layout and row-major matrices
// alike.
#include <numeric>
#include <utility>

#include "translator/memory/memory.h"
#include "translator/memory/resources.h"
#include "translator/values/numbers.h"

namespace dovetail::translator {
namespace {

constexpr uint32_t kRowBytes = 16;

class ByteAccess {
 public:
  ByteAccess(Context& c, const Pointer& pointer, const Access& access, bool writes)
      : c_(c),
        b_(c.b()),
        home_(pointer.variable->home),
        array_(pointer.variable->array),
        flags_(flags_of(pointer, access)) {
    for (const Term* term = pointer.terms; term != nullptr; term = term->next) {
      alignment_ = std::gcd(alignment_, term->stride);
    }
    if (array_) {
      flags_ &= ir::kVolatile;
      has_wide_cells_ = c.shader.arrays[array_].type == ir::Type::I64;
    } else {
      const ResourceHandle handle = buffer_handle(c, pointer, {.writes = writes, .is_coherent = flags_ != 0});
      handle_ = handle.value;
      if (c.shader.resources[handle.resource].coherent || c.in_critical_section) flags_ |= ir::kCoherent;
    }
    base_ = sum_terms(c, pointer.terms, indexes_whole_rows() ? kRowBytes : 1);
    if (stands_alone()) c.buffers.forget();
  }
  ByteAccess(const ByteAccess&) = delete;
  ByteAccess& operator=(const ByteAccess&) = delete;
  ~ByteAccess() {
    if (stands_alone()) c_.buffers.forget();
  }

  Value load(uint32_t offset, const Type& type) {
    if (type.bits == 32) {
      const Value word = load_word(base_, offset, type.scalar == ir::Type::F32 ? type.scalar : ir::Type::I32);
      return word.type() == type.scalar ? word : from_word(b_, word, type);
    }
    if (type.bits == 64 && has_wide_cells_) return b_.bitcast(type.scalar, load_cell(locate(offset)));
    if (type.bits == 64) {
      const Value low = load_word(base_, offset, ir::Type::I32);
      return join_words(b_, type.scalar, low, load_word(base_, offset + 4, ir::Type::I32));
    }
    const PartialWord part = find_part(offset);
    return from_word(b_, b_.binary(Op::LShr, load_word(part.base, part.offset, ir::Type::I32), part.shift), type);
  }

  // `finish` must follow the last.
  void store(uint32_t offset, const Type& type, Value scalar) {
    if (type.bits == 32) return store_word(offset, to_word(b_, scalar));
    if (type.bits == 64 && has_wide_cells_) return store_cell(locate(offset), b_.bitcast(ir::Type::I64, scalar));
    if (type.bits == 64) {
      const auto [low, high] = split_words(b_, scalar);
      store_word(offset, low);
      return store_word(offset + 4, high);
    }
    if (ir::bit_width(scalar.type()) == 16 && handle_) {
      b_.emit(Op::StoreBuffer, ir::Type::I16, {handle_, b_.plus(base_, offset), b_.bitcast(ir::Type::I16, scalar)}, {},
              flags_);
      return;
    }
    const PartialWord part = find_part(offset);
    if (part.base != pending_.base || part.offset != pending_.offset) finish();
    const Value mask = b_.binary(Op::Shl, b_.constant(ir::Type::I32, type.mask()), part.shift);
    const Value bits = b_.binary(Op::Shl, to_word(b_, scalar), part.shift);
    pending_ = {part.base, part.offset, pending_.base ? b_.bit_or(pending_.mask, mask) : mask,
                pending_.base ? b_.bit_or(pending_.bits, bits) : bits};
  }

  void finish() {
    const auto [base, offset, mask, bits] = std::exchange(pending_, {});
    if (!base) return;
    if (b_.known_bits(mask) == ~0U) return store_word(offset, bits);
    store_bits(locate(base, offset), mask, bits);
  }

  Location locate(uint32_t offset) { return locate(base_, offset); }

 private:
  struct PartialWord {
    Value base;
    uint32_t offset;
    Value shift;
  };
  // The narrow scalars of one word, which are stored together.
  struct PendingWord {
    Value base;
    uint32_t offset = 0;
    Value mask;
    Value bits;
  };

  // Its words combine with each other, but with those of no other access.
  bool stands_alone() const { return flags_ != 0 || !b_.optimises(); }
  bool indexes_whole_rows() const { return home_ == Home::UniformBuffer && alignment_ == kRowBytes; }

  PartialWord find_part(uint32_t offset) {
    if (alignment_ >= 4) return {base_, offset & ~3U, b_.i32(offset % 4 * 8)};
    const Value address = b_.plus(base_, offset);
    return {b_.with(Op::And, address, ~3U), 0, b_.with(Op::Shl, b_.with(Op::And, address, 3), 3)};
  }

  Location locate(Value base, uint32_t offset) {
    const Value address = b_.plus(base, offset);
    if (handle_) return {handle_, {address}};
    Location cell{.coordinates = {b_.with(Op::LShr, address, has_wide_cells_ ? 3 : 2)}, .array = array_};
    if (has_wide_cells_)
      cell.shift = b_.convert(Op::ZExt, ir::Type::I64, b_.with(Op::Shl, b_.with(Op::And, address, 4), 3));
    return cell;
  }

  Value load_cell(const Location& at) {
    return b_.emit(Op::LoadArray, c_.shader.arrays[array_].type, {at.coordinates[0]}, array_, flags_);
  }
  void store_cell(const Location& at, Value value) {
    b_.emit(Op::StoreArray, value.type(), {at.coordinates[0], value}, array_, flags_);
  }

  // Other invocations may be writing the rest of the word or cell.
  void store_bits(Location at, Value mask, Value bits) {
    if (const Value shift = std::exchange(at.shift, Value())) {
      mask = word_in_cell(b_, mask, shift);
      bits = word_in_cell(b_, bits, shift);
    }
    emit_atomic(b_, at, ir::AtomicOp::And, b_.invert(mask));
    emit_atomic(b_, at, ir::AtomicOp::Or, bits);
  }

  Value load_from_row(Value base, uint32_t offset, ir::Type type) {
    if (indexes_whole_rows()) {
      if (!row_ || row_number_ != offset / kRowBytes || row_type_ != type) {
        row_number_ = offset / kRowBytes;
        row_type_ = type;
        row_ = b_.emit(Op::LoadConstants, type, {handle_, b_.plus(base, row_number_)});
      }
      return b_.extract(row_, offset / 4 % 4);
    }
    const Value address = b_.plus(base, offset);
    const Value row = b_.emit(Op::LoadConstants, type, {handle_, b_.with(Op::LShr, address, 4)});
    const Value within = b_.with(Op::And, address, 12);
    // A stride of 8 leaves only two places in the row.
    const uint32_t step = alignment_ == 8 ? 2 : 1;
    uint32_t lane = offset / 4 % step;
    Value word = b_.extract(row, lane);
    for (lane += step; lane < 4; lane += step) {
      const Value is_here = b_.with(Op::IEq, within, uint64_t{lane} * 4);
      word = b_.select(is_here, b_.extract(row, lane), word);
    }
    return word;
  }

  // A constant buffer gives the word as `preferred`, and all else as an i32.
  Value load_word(Value base, uint32_t offset, ir::Type preferred) {
    if (home_ == Home::UniformBuffer) return load_from_row(base, offset, preferred);
    if (handle_) return c_.buffers.load(b_, {handle_, base, offset}, flags_);
    const Location at = locate(base, offset);
    return at.shift ? word_of_cell(b_, load_cell(at), at.shift) : load_cell(at);
  }

  void store_word(uint32_t offset, Value word) {
    if (handle_) return c_.buffers.store(b_, {handle_, base_, offset}, word, flags_);
    const Location at = locate(offset);
    if (at.shift) return store_bits(at, b_.i32(~0U), word);
    store_cell(at, word);
  }

  Context& c_;
  Builder& b_;
  Home home_;
  ArrayId array_;
  uint8_t flags_;
  Value handle_;
  Value base_;                      // In rows if it indexes whole rows, else in bytes.
  uint32_t alignment_ = kRowBytes;  // Of the base.
  bool has_wide_cells_ = false;     // It is in an array of I64.
  PendingWord pending_;
  Value row_;
  uint32_t row_number_ = 0;
  ir::Type row_type_ = ir::Type::Void;
};

uint32_t start_of(const Pointer& pointer) { return pointer.variable->first_byte + pointer.offset; }

void check_plain(Context& c, const Pointer& pointer) {
  if (!pointer.type->is_plain) fail(Invalid, c.word(), "a buffer cannot hold images, samplers or logical pointers");
}

void load_scalars(Context& c, const Pointer& pointer, Value* scalars, const Access& access) {
  ByteAccess memory(c, pointer, access, false);
  for_each_scalar(c, *pointer.type, pointer.variable->layout, pointer.matrix, start_of(pointer),
                  [&](uint32_t offset, const Type& type) { *scalars++ = memory.load(offset, type); });
}

// Only a runtime array's index has no bound, and it comes last in the list. The record ends where the caller says.
Pointer bound_in_record(Context& c, Pointer pointer) {
  const Term** link = &pointer.terms;
  uint64_t end = uint64_t{pointer.offset} + pointer.type->bytes;
  while (*link != nullptr) {
    Term* term = c.arena.make<Term>(**link);
    if (term->count == 0) {
      const uint32_t bytes = c.options.shader_record_bytes;
      if (bytes == 0)
        fail(Unsupported, c.word(),
             "a runtime array in a shader record can be indexed only if the record's size is given");
      term->count = end > bytes || term->stride == 0 ? 1 : static_cast<uint32_t>(bytes - end) / term->stride + 1;
    }
    end += uint64_t{term->count - 1} * term->stride;
    *link = term;
    link = &term->next;
  }
  return pointer;
}

}  // namespace

void load_from_buffer(Context& c, const Pointer& pointer, Value* scalars, const Access& access) {
  check_plain(c, pointer);
  if (!pointer.variable->is_root_constants()) return load_scalars(c, pointer, scalars, access);
  const bool is_record = pointer.variable->is_in(spv::StorageClass::ShaderRecordBufferKHR);
  select_place(c, is_record ? bound_in_record(c, pointer) : pointer, scalars, [&](uint32_t offset, Value* into) {
    Pointer place = pointer;
    place.terms = nullptr;
    place.offset = offset;
    load_scalars(c, place, into, access);
  });
}

void store_to_buffer(Context& c, const Pointer& pointer, const Value* scalars, const Access& access) {
  check_plain(c, pointer);
  ByteAccess memory(c, pointer, access, true);
  for_each_scalar(c, *pointer.type, pointer.variable->layout, pointer.matrix, start_of(pointer),
                  [&](uint32_t offset, const Type& type) { memory.store(offset, type, *scalars++); });
  memory.finish();
}

Location locate_in_buffer(Context& c, const Pointer& pointer) {
  Location at = ByteAccess(c, pointer, {}, true).locate(start_of(pointer));
  if (pointer.type->bits == 64) at.shift = {};
  return at;
}

void translate_array_length(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  Pointer array = c.pointer(inst[op_array_length::kStruct]);
  step_into(c, array, b.i32(inst[op_array_length::kMember]));
  Value length;
  for_chosen_variable(c, array, {&length, 1}, [&](const Pointer& chosen, Value* result) {
    if (chosen.variable->home != Home::StorageBuffer || chosen.outer_levels != 0 || chosen.type->stride == 0) {
      fail(Invalid, inst.word(), "OpArrayLength needs a runtime array in a storage buffer");
    }
    const Value size = b.extract(b.emit(Op::Dimensions, ir::Type::Void, {buffer_handle(c, chosen, {}).value}), 0);
    // A descriptor's range may end before the array starts.
    const Value bytes =
        chosen.offset == 0 ? size : b.with(Op::ISub, b.with(Op::UMax, size, chosen.offset), chosen.offset);
    *result = b.with(Op::UDiv, bytes, chosen.type->stride);
  });
  c.result(inst, b.resize(c.type(inst.result_type()).scalar, length, false));
}

}  // namespace dovetail::translator
