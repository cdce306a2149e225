// Ops and their properties, expanded from ops.def. Generic code asks for effects and traits, and neither lists
// opcodes nor compares them.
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

// What an op depends on and changes besides its operands and result. effects.h narrows these to one instruction.
using Effects = uint32_t;
constexpr Effects kPure = 0;

// The places that hold state.
constexpr Effects kReadsArray = 1 << 0;
constexpr Effects kReadsStorage = 1 << 1;   // Storage buffers and images, which may all alias.
constexpr Effects kReadsOutput = 1 << 2;    // Output ports, and the primitives made of them.
constexpr Effects kReadsRayQuery = 1 << 3;  // Also hit objects, and how far the current ray reaches.
constexpr Effects kReadsHelper = 1 << 4;    // Whether the invocation is a helper, whose stores do nothing.
constexpr Effects kReadsLane = 1 << 5;      // Which lane of which wave runs the invocation.
constexpr uint32_t kWriteShift = 6;
constexpr Effects kWritesArray = kReadsArray << kWriteShift;
constexpr Effects kWritesStorage = kReadsStorage << kWriteShift;
constexpr Effects kWritesOutput = kReadsOutput << kWriteShift;
constexpr Effects kWritesRayQuery = kReadsRayQuery << kWriteShift;
constexpr Effects kWritesHelper = kReadsHelper << kWriteShift;
constexpr Effects kWritesLane = kReadsLane << kWriteShift;

// Other invocations.
constexpr Effects kConvergent = 1 << 12;      // Depends on which lanes are active.
constexpr Effects kDerivative = 1 << 13;      // Needs its whole quad.
constexpr Effects kUniformOperand = 1 << 14;  // Needs a descriptor's index to be the same in all active lanes.
constexpr Effects kSeesOthers = 1 << 15;      // Exchanges data with invocations that run meanwhile.
constexpr Effects kWaitsForGroup = 1 << 16;   // The whole workgroup reaches it together.

constexpr Effects kGuarded = 1 << 17;  // May be safe only under the branches around it.
constexpr Effects kUnique = 1 << 18;   // Never equal to another, though it can go if unused.
constexpr Effects kMustRun = 1 << 19;  // Runs exactly as often as written, though it writes no place.

constexpr Effects kReadsAnything = (1 << kWriteShift) - 1;
constexpr Effects kWritesAnything = kReadsAnything << kWriteShift;
constexpr Effects kReadsMemory = kReadsArray | kReadsStorage;
constexpr Effects kWritesMemory = kWritesArray | kWritesStorage;
constexpr Effects kSideEffect = kWritesAnything | kMustRun;  // It stays even if its result is unused.
// It may give another result, or none that is defined, when another set of lanes runs it together.
constexpr Effects kDependsOnLanes = kConvergent | kDerivative | kUniformOperand;

// What kind of op it is, for code that treats a family alike. These share one word with the effects.
constexpr uint32_t kPlain = 0;
constexpr uint32_t kStructure = 1 << 20;   // Part of the control flow; made by the builder's region calls.
constexpr uint32_t kTerminator = 1 << 21;  // Nothing but an `end` may follow.
constexpr uint32_t kArithmetic = 1 << 22;  // Folds, simplifies and can be precise.
constexpr uint32_t kCommutative = 1 << 23;
constexpr uint32_t kDivision = 1 << 24;      // Of integers, by its second operand.
constexpr uint32_t kIntegral = 1 << 25;      // Its result is a float without a fraction.
constexpr uint32_t kInterpolates = 1 << 26;  // Evaluates an input somewhere else than its qualifiers say.
constexpr uint32_t kSamples = 1 << 27;       // Filters a texture.
constexpr uint32_t kCompares = 1 << 28;      // Takes a comparison sampler.
constexpr uint32_t kWave = 1 << 29;          // Needs D3D12's wave operations.
constexpr uint32_t kOnRayQuery = 1 << 30;
constexpr uint32_t kOnHitObject = 1U << 31;

// What an instruction's `imm` names.
enum class Immediate : uint8_t {
  None,
  Marker,   // For an opener its `end`; for an `end` or a `phi`, the opener.
  Ordinal,  // Which of its block's exits it is.
  Input,
  Output,
  Resource,
  Array,
  RayVariable,
  Function,
  Parameter,
  Element,  // Of a tuple.
  Opcode,   // DXIL's.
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
  Immediate immediate;
  Effects effects;
  uint32_t traits;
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
constexpr StageMask kRays = stages_with(kRayTracing), kRayGeneration = mask_of(Stage::RayGeneration),
                    kIntersection = mask_of(Stage::Intersection), kAnyHit = mask_of(Stage::AnyHit),
                    kHits = stages_with(kTakesAttributes), kOnShape = kHits | kIntersection,
                    kOnRay = kOnShape | mask_of(Stage::Miss),
                    kTracers = mask_of(Stage::RayGeneration, Stage::ClosestHit, Stage::Miss),
                    kCallers = kTracers | mask_of(Stage::Callable);

// An atomic or a barrier may be how an invocation learns that any shared or storage memory has changed.
constexpr Effects kSynchronises = kReadsMemory | kWritesMemory | kSeesOthers;
constexpr Effects kStorageLoad = kReadsStorage | kUniformOperand | kGuarded;
constexpr Effects kStorageStore = kWritesStorage | kReadsHelper | kUniformOperand;
constexpr Effects kStorageAtomic = kSynchronises | kReadsHelper | kUniformOperand;
constexpr Effects kArrayAtomic = kSynchronises;
constexpr Effects kFence = kSynchronises | kReadsOutput | kWritesOutput | kConvergent | kWaitsForGroup;
constexpr Effects kSnapshot = kUnique | kGuarded;  // Of a place whose writes the builder does not follow.
constexpr Effects kWaveEffects = kConvergent | kReadsHelper | kReadsLane;
// Another shader runs, and afterwards the invocation may be in another wave.
constexpr Effects kRunsShaders = kSynchronises | kReadsLane | kWritesLane;
constexpr Effects kChangesRay = kReadsRayQuery | kWritesRayQuery;
constexpr Effects kAnyEffect = kReadsAnything | kWritesAnything | kSeesOthers | kConvergent | kDerivative;

inline constexpr std::array kRows = {
#define OP(name, text, signature, overloads, immediate, effects, traits, stages, form, ...) \
  OpInfo{text, signature, overloads, Immediate::immediate, effects, traits, stages, Form::form, __VA_ARGS__},
#include "ir/ops.def"
#undef OP
};

// The one column that every walk reads, packed.
inline constexpr auto kProperties = [] {
  std::array<uint32_t, kRows.size()> properties{};
  for (size_t op = 0; op < kRows.size(); ++op) properties[op] = kRows[op].effects | kRows[op].traits;
  return properties;
}();

// How many operands each op has; for one that takes a list, more than any other.
inline constexpr auto kOperandCounts = [] {
  std::array<uint8_t, kRows.size()> counts{};
  for (size_t op = 0; op < kRows.size(); ++op) {
    counts[op] = kRows[op].signature.ends_with('*') ? UINT8_MAX : static_cast<uint8_t>(kRows[op].operands().size());
  }
  return counts;
}();

// What each op yields: the bits of its overload that it keeps, all or none, and the type that it has otherwise.
struct Yield {
  uint8_t kept = 0;
  Type fixed = Type::Void;
};

inline constexpr auto kResults = [] {
  std::array<Yield, kRows.size()> results{};
  for (size_t op = 0; op < kRows.size(); ++op) {
    switch (kRows[op].result()) {
      case 'T': results[op].kept = UINT8_MAX; break;
      case 'b': results[op].fixed = Type::Bool; break;
      case 'i': results[op].fixed = Type::I32; break;
      case 'f': results[op].fixed = Type::F32; break;
      case 'h': results[op].fixed = Type::Handle; break;
      case 'r': results[op].fixed = Type::Region; break;
      case 'v': break;
      default: results[op].fixed = Type::Tuple;
    }
  }
  return results;
}();

}  // namespace op_table

constexpr uint32_t kOpCount = static_cast<uint32_t>(op_table::kRows.size());
constexpr uint32_t kMaxFixedOperands = 17;  // Of an op whose signature has no `*`.

constexpr const OpInfo& info(Op op) { return op_table::kRows[static_cast<size_t>(op)]; }
// Takes effects, traits or both.
constexpr bool has_any(Op op, uint32_t properties) {
  return (op_table::kProperties[static_cast<size_t>(op)] & properties) != 0;
}
constexpr uint32_t operand_count(Op op) { return op_table::kOperandCounts[static_cast<size_t>(op)]; }
constexpr bool is_opener(Op op) { return op == Op::Block || op == Op::If || op == Op::Loop; }

// The type of the value that `op` yields with the given overload.
constexpr Type result_type(Op op, Type overload) {
  const op_table::Yield yield = op_table::kResults[static_cast<size_t>(op)];
  return static_cast<Type>((static_cast<uint8_t>(overload) & yield.kept) | static_cast<uint8_t>(yield.fixed));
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
