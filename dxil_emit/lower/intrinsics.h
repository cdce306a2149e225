// The dx.op functions. The op table describes most of them; this file adds those that only the emitter chooses.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "dxil_emit/llvm/module.h"
#include "ir/op.h"

namespace dovetail::dxil {

struct Intrinsic {
  std::string_view name;
  // As in ops.def, and also: B a dx.types.ResBind, A a dx.types.ResourceProperties, H a hit object, s the struct that
  // it is overloaded on, and p a pointer to that, or else to the task payload.
  std::string_view signature;
  Attributes attributes = Attributes::NoUnwind;
  bool overloaded = false;
  uint16_t opcode = 0;
  uint8_t family = 0;  // Intrinsics with one name share their declarations.
};

enum class DxOp : uint8_t {
  LoadInput,
  StoreOutput,
  CreateHandle,
  TextureLoad,
  TextureStore,
  BufferLoad,
  BufferStore,
  EvalSnapped,
  EvalSampleIndex,
  EvalCentroid,
  LoadOutputControlPoint,
  LoadPatchConstant,
  StorePatchConstant,
  AttributeAtVertex,
  RawBufferLoad,
  RawBufferStore,
  GetMeshPayload,
  StoreVertexOutput,
  StorePrimitiveOutput,
  DispatchMesh,
  AnnotateHandle,
  CreateHandleFromBinding,
  CreateHandleFromHeap,
  CreateHandleForLib,
  AllocateRayQuery2,
  TextureStoreSample,
};
constexpr uint32_t kDxOpCount = static_cast<uint32_t>(DxOp::TextureStoreSample) + 1;

// Indexed by ir::Op, and by DxOp after that.
extern const std::array<Intrinsic, ir::kOpCount + kDxOpCount> kIntrinsics;

inline const Intrinsic& intrinsic(ir::Op op) { return kIntrinsics[static_cast<size_t>(op)]; }
inline const Intrinsic& intrinsic(DxOp op) { return kIntrinsics[ir::kOpCount + static_cast<size_t>(op)]; }

TypeId binding_type(TypeTable& types);
TypeId properties_type(TypeTable& types);
TypeId hit_object_type(TypeTable& types);

// Declares each overload when it is first called.
class Declarations {
 public:
  static constexpr uint32_t kMaxFamilies = 144;

  struct Callee {
    Ref value;
    TypeId type;
  };

  explicit Declarations(Module& module)
      : module_(module), callees_(module.arena, 16), struct_overloads_(module.arena), last_overloads_(module.arena) {}

  void set_payload_pointer(TypeId type) { payload_pointer_ = type; }

  Callee get(const Intrinsic& wanted, ir::Type overload) {
    uint16_t& known = declared_[wanted.family][static_cast<size_t>(overload)];
    if (known == 0) known = declare(wanted, overload);
    return callees_[known - 1];
  }

  Callee get_for_struct(const Intrinsic& wanted, TypeId overload);

 private:
  struct StructOverload {
    Callee callee;
    uint32_t previous;  // With the same struct.
    uint8_t family;
  };

  uint16_t declare(const Intrinsic& wanted, ir::Type overload);
  Callee add_callee(const Intrinsic& wanted, ir::Type scalar, TypeId structure, std::string_view suffix);
  TypeId type_of(char letter, ir::Type overload, TypeId structure);

  Module& module_;
  Buffer<Callee> callees_;
  Buffer<StructOverload> struct_overloads_;
  Buffer<uint32_t> last_overloads_;  // For each type.
  TypeId payload_pointer_ = 0;
  std::array<std::array<uint16_t, static_cast<size_t>(ir::Type::Handle)>, kMaxFamilies> declared_{};
};

}  // namespace dovetail::dxil
