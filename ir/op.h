// Ops and their properties, expanded from ops.def. Generic code asks for a trait and does not list opcodes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/stage.h"
#include "ir/value.h"

namespace dovetail::ir {

enum class Op : uint8_t {
#define OP(name, ...) name,
#include "ir/ops.def"
#undef OP
};

enum Trait : uint16_t {
  kPure = 0,
  kCommutative = 1 << 0,
  kStructure = 1 << 1,     // Part of the control flow; made by the builder's region calls and not by `emit`.
  kTerminator = 1 << 2,    // Nothing but an `end` may follow.
  kSideEffect = 1 << 3,    // Stays even if unused, and runs exactly as often as written.
  kReadsMemory = 1 << 4,   // Equal to an earlier one only if nothing wrote in between.
  kWritesMemory = 1 << 5,  // Writes, or lets the writes of others be seen.
  kConvergent = 1 << 6,    // Depends on which lanes are active, so it is never merged or moved.
  kDerivative = 1 << 7,    // Needs its whole quad: it may leave a branch, but never enter one.
  kGuarded = 1 << 8,       // May be safe only under the branches around it.
  kUnique = 1 << 9,        // Never equal to another, though it can go if unused.
};

// How the emitter writes an op.
enum class Form : uint8_t { Binary, Compare, Cast, Intrinsic, Special };

// The values are DXIL's.
enum class AtomicOp : uint8_t { Add, And, Or, Xor, SMin, SMax, UMin, UMax, Exchange };
enum BarrierFlags : uint8_t { kSyncGroup = 1, kFenceStorage = 2, kFenceShared = 8 };

using TypeMask = uint16_t;

template <class... Types>
constexpr TypeMask type_mask(Types... types) {
  return static_cast<TypeMask>(((1U << static_cast<unsigned>(types)) | ...));
}

struct OpInfo {
  const char* name;
  std::string_view signature;
  TypeMask overloads;
  uint16_t traits;
  StageMask stages;
  Form form;
  uint16_t code;
  std::string_view dxil_class;
  uint8_t shader_model;

  constexpr char result() const { return signature[0]; }
  constexpr std::string_view operands() const { return {signature.data() + 2, signature.size() - 2}; }
};

namespace op_table {

constexpr TypeMask kNone = type_mask(Type::Void), kBool = type_mask(Type::Bool), kI16 = type_mask(Type::I16),
                   kI32 = type_mask(Type::I32), kI64 = type_mask(Type::I64), kF32 = type_mask(Type::F32),
                   kF64 = type_mask(Type::F64), kInt = kI16 | kI32 | kI64, kNarrow = type_mask(Type::F16) | kF32,
                   kFloat = kNarrow | kF64, kScalar = kBool | kInt | kFloat;
constexpr StageMask kAny = kAllStages, kVertex = mask_of(Stage::Vertex), kHull = mask_of(Stage::TessControl),
                    kDomain = mask_of(Stage::TessEval), kGeometry = mask_of(Stage::Geometry),
                    kTask = mask_of(Stage::Task), kMesh = mask_of(Stage::Mesh), kPixel = mask_of(Stage::Fragment),
                    kGroups = kWorkgroupStages, kQuads = kPixel | kGroups;

inline constexpr std::array kRows = {
#define OP(name, text, signature, overloads, traits, stages, form, code, dxil_class, shader_model) \
  OpInfo{text, signature, overloads, traits, stages, Form::form, code, dxil_class, shader_model},
#include "ir/ops.def"
#undef OP
};

}  // namespace op_table

constexpr uint32_t kOpCount = static_cast<uint32_t>(op_table::kRows.size());
constexpr uint32_t kMaxFixedOperands = 17;  // Of an op whose signature has no `*`.

constexpr const OpInfo& info(Op op) { return op_table::kRows[static_cast<size_t>(op)]; }
constexpr bool has_any(Op op, unsigned traits) { return (info(op).traits & traits) != 0; }
constexpr bool is_opener(Op op) { return op == Op::Block || op == Op::If || op == Op::Loop; }

// The type of the value that `op` yields with the given overload.
constexpr Type result_type(Op op, Type overload) {
  switch (info(op).result()) {
    case 'T': return overload;
    case 'b': return Type::Bool;
    case 'i': return Type::I32;
    case 'f': return Type::F32;
    case 'h': return Type::Handle;
    case 'r': return Type::Region;
    case 'v': return Type::Void;
    default: return Type::Tuple;
  }
}

// For an op of the form Cast, whose overloads already bound `to`.
constexpr bool is_legal_conversion(Op op, Type from, Type to) {
  switch (op) {
    case Op::Trunc: return is_integer(from) && bit_width(from) > bit_width(to);
    case Op::ZExt:
    case Op::SExt: return !is_float(from) && bit_width(from) < bit_width(to);
    case Op::FToU:
    case Op::FToS: return is_float(from);
    case Op::UToF:
    case Op::SToF: return !is_float(from);
    case Op::FTrunc: return is_float(from) && bit_width(from) > bit_width(to);
    case Op::FExt: return is_float(from) && bit_width(from) < bit_width(to);
    default: return bit_width(from) == bit_width(to) && from != to;
  }
}

constexpr uint32_t kStatusElement = 4;

// The type of one result of a tuple, or Void if it has no such result.
constexpr Type element_type(Op op, Type overload, uint32_t element) {
  switch (info(op).result()) {
    case 'R': return element < 4 ? overload : element == kStatusElement ? Type::I32 : Type::Void;
    case 'C': return element < 4 ? overload : Type::Void;
    case 'D':
    case 'Q': return element < 4 ? Type::I32 : Type::Void;
    case 'S': return element < 2 ? Type::I32 : Type::Void;
    case 'P': return element < 2 ? Type::F32 : Type::Void;
    default: return Type::Void;
  }
}

}  // namespace dovetail::ir
