#include "dxil_emit/lower/intrinsics.h"

#include <algorithm>

namespace dovetail::dxil {
namespace {

using ir::Op;
using ir::Type;
using enum Attributes;

// In the order of DxOp.
constexpr std::array<Intrinsic, kDxOpCount> kEmitterIntrinsics = {{
    {"loadInput", "T:iici", ReadNone, true, 4},
    {"storeOutput", "v:iicT", NoUnwind, true, 5},
    {"createHandle", "h:ciib", ReadOnly, false, 57},
    {"textureLoad", "R:hiiiiiii", ReadOnly, true, 66},
    {"textureStore", "v:hiiiTTTTc", NoUnwind, true, 67},
    {"bufferLoad", "R:hii", ReadOnly, true, 68},
    {"bufferStore", "v:hiiTTTTc", NoUnwind, true, 69},
    {"evalSnapped", "T:iicii", ReadNone, true, 87},
    {"evalSampleIndex", "T:iici", ReadNone, true, 88},
    {"evalCentroid", "T:iic", ReadNone, true, 89},
    {"loadOutputControlPoint", "T:iici", ReadNone, true, 103},
    {"loadPatchConstant", "T:iic", ReadNone, true, 104},
    {"storePatchConstant", "v:iicT", NoUnwind, true, 106},
    {"attributeAtVertex", "T:iicc", ReadNone, true, 137},
    {"rawBufferLoad", "R:hiici", ReadOnly, true, 139},
    {"rawBufferStore", "v:hiiTTTTci", NoUnwind, true, 140},
    {"getMeshPayload.struct.Payload", "p:", ReadOnly, false, 170},
    {"storeVertexOutput", "v:iicTi", NoUnwind, true, 171},
    {"storePrimitiveOutput", "v:iicTi", NoUnwind, true, 172},
    {"dispatchMesh.struct.Payload", "v:iiip", NoUnwind, false, 173},
    {"annotateHandle", "h:hA", ReadNone, false, 216},
    {"createHandleFromBinding", "h:Bib", ReadNone, false, 217},
    {"createHandleFromHeap", "h:ibb", ReadNone, false, 218},
    {"createHandleForLib", "h:s", ReadOnly, false, 160},
    {"allocateRayQuery2", "i:ii", NoUnwind, false, 258},
    {"textureStoreSample", "v:hiiiTTTTci", NoUnwind, true, 225},
}};

// What DXC's hctdb.py says of each operation.
constexpr Attributes attributes_of(Op op) {
  if (op == Op::Barrier) return NoDuplicate;
  if (op == Op::IgnoreHit || op == Op::AcceptHit) return NoReturn;
  if (op == Op::ObjectFromQuery) return ReadOnly;
  if (ir::has_any(op, ir::kOnHitObject) && !ir::has_any(op, ir::kWritesMemory)) return ReadNone;
  if (op == Op::RayQuery || ir::has_any(op, ir::kSideEffect | ir::kConvergent)) return NoUnwind;
  const bool reads = ir::info(op).operands().starts_with('h') || ir::has_any(op, ir::kUnique) || op == Op::WaveLane ||
                     op == Op::SamplePosition || op == Op::SampleCount || op == Op::IsResident;
  return reads ? ReadOnly : ReadNone;
}

// DXIL's is not the IR's where a struct or a hit object is passed.
constexpr std::string_view signature_of(Op op) {
  switch (op) {
    case Op::TraceRay: return "v:hiiiiiffffffffp";
    case Op::CallShader: return "v:ip";
    case Op::ReportHit: return "b:fip";
    case Op::ObjectTrace: return "H:hiiiiiffffffffp";
    case Op::ObjectFromQuery: return "H:iip";
    case Op::ObjectMakeMiss: return "H:iiffffffff";
    case Op::ObjectMakeNop: return "H:";
    case Op::ObjectSetIndex: return "H:Hi";
    case Op::ObjectInvoke:
    case Op::ObjectAttributes: return "v:Hp";
    case Op::Reorder: return "v:Hii";
    case Op::ObjectScalar: return "T:H";
    case Op::ObjectVector: return "T:Hi";
    case Op::ObjectMatrix: return "T:Hii";
    default: return ir::info(op).signature;
  }
}

constexpr std::array<Intrinsic, ir::kOpCount + kDxOpCount> make_table() {
  std::array<Intrinsic, ir::kOpCount + kDxOpCount> table{};
  for (uint32_t index = 0; index < ir::kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    const ir::OpInfo& row = ir::info(op);
    if (row.form != ir::Form::Intrinsic) continue;
    table[index] = {row.dxil_class, signature_of(op), attributes_of(op), row.overloads != ir::op_table::kNone,
                    row.code};
  }
  std::ranges::copy(kEmitterIntrinsics, table.begin() + ir::kOpCount);

  std::array<std::string_view, Declarations::kMaxFamilies> names{};
  for (Intrinsic& entry : table) {
    if (entry.name.empty()) continue;
    // Running out of families is an index out of range, and so fails to compile.
    while (!names[entry.family].empty() && names[entry.family] != entry.name) ++entry.family;
    names[entry.family] = entry.name;
  }
  return table;
}

constexpr std::string_view suffix_of(Type overload) {
  constexpr std::array<std::string_view, 8> kSuffixes = {"", ".i1", ".i16", ".i32", ".i64", ".f16", ".f32", ".f64"};
  return kSuffixes[static_cast<size_t>(overload)];
}

}  // namespace

constinit const std::array<Intrinsic, ir::kOpCount + kDxOpCount> kIntrinsics = make_table();

TypeId binding_type(TypeTable& types) {
  const TypeId word = types.of(Type::I32);
  return types.structure(StructName::ResBind, {word, word, word, types.byte()});
}

TypeId properties_type(TypeTable& types) {
  const TypeId word = types.of(Type::I32);
  return types.structure(StructName::ResourceProperties, {word, word});
}

TypeId hit_object_type(TypeTable& types) {
  return types.structure(StructName::HitObject, {types.pointer(types.byte())});
}

TypeId Declarations::type_of(char letter, Type overload, TypeId structure) {
  using enum StructName;
  TypeTable& types = module_.types;
  const TypeId word = types.of(Type::I32);
  switch (letter) {
    case 'T':
    case 'U': return types.of(overload);
    case 'v': return types.of(Type::Void);
    case 'b': return types.of(Type::Bool);
    case 'c': return types.byte();
    case 'f':
    case 'F': return types.of(Type::F32);
    case 'h': return types.of(Type::Handle);
    case 's': return structure;
    case 'p': return structure != kNoIndex ? types.pointer(structure) : payload_pointer_;
    case 'H': return hit_object_type(types);
    case 'A': return properties_type(types);
    case 'B': return binding_type(types);
    case 'D': return types.structure(Dimensions, {word, word, word, word});
    case 'Q': return types.structure(FourI32, {word, word, word, word});
    case 'S': return types.structure(SplitDouble, {word, word});
    case 'P': return types.structure(SamplePos, {types.of(Type::F32), types.of(Type::F32)});
    case 'C': {
      const TypeId scalar = types.of(overload);
      return types.structure(overload == Type::F32 ? CBufRetF32 : CBufRetI32, {scalar, scalar, scalar, scalar});
    }
    case 'R': {
      const TypeId scalar = types.of(overload);
      const StructName name = overload == Type::F32 ? ResRetF32 : overload == Type::I32 ? ResRetI32 : ResRetI16;
      return types.structure(name, {scalar, scalar, scalar, scalar, word});
    }
    default: return word;
  }
}

Declarations::Callee Declarations::add_callee(const Intrinsic& wanted, Type scalar, TypeId structure,
                                              std::string_view suffix) {
  // The opcode takes the place of the signature's colon.
  std::array<TypeId, ir::kMaxFixedOperands + 2> types;
  const std::string_view letters = wanted.signature;
  for (size_t at = 0; at < letters.size(); ++at) {
    types[at] = at > 0 && letters[at] == letters[at - 1] ? types[at - 1] : type_of(letters[at], scalar, structure);
  }
  const TypeId type = module_.types.function({types.data(), wanted.signature.size()});
  return {module_.add_function({{"dx.op.", wanted.name, suffix}, type, wanted.attributes, Linkage::Declared}), type};
}

uint16_t Declarations::declare(const Intrinsic& wanted, Type overload) {
  callees_.push_back(add_callee(wanted, overload, kNoIndex, wanted.overloaded ? suffix_of(overload) : ""));
  return static_cast<uint16_t>(callees_.size());
}

Declarations::Callee Declarations::get_for_struct(const Intrinsic& wanted, TypeId overload) {
  if (overload >= last_overloads_.size()) last_overloads_.append(overload + 1 - last_overloads_.size(), kNoIndex);
  uint32_t& last = last_overloads_[overload];
  for (uint32_t at = last; at != kNoIndex; at = struct_overloads_[at].previous) {
    if (struct_overloads_[at].family == wanted.family) return struct_overloads_[at].callee;
  }
  const Callee made = add_callee(wanted, Type::Void, overload, module_.join({".", module_.struct_name(overload)}));
  struct_overloads_.push_back({made, std::exchange(last, struct_overloads_.size()), wanted.family});
  return made;
}

}  // namespace dovetail::dxil
