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
  // As in ops.def, and also: B a dx.types.ResBind, A a dx.types.ResourceProperties, p a pointer to the payload.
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
  TextureStoreSample,
};
constexpr uint32_t kDxOpCount = static_cast<uint32_t>(DxOp::TextureStoreSample) + 1;

// Indexed by ir::Op, and by DxOp after that.
extern const std::array<Intrinsic, ir::kOpCount + kDxOpCount> kIntrinsics;

inline const Intrinsic& intrinsic(ir::Op op) { return kIntrinsics[static_cast<size_t>(op)]; }
inline const Intrinsic& intrinsic(DxOp op) { return kIntrinsics[ir::kOpCount + static_cast<size_t>(op)]; }

TypeId binding_type(TypeTable& types);
TypeId properties_type(TypeTable& types);

// Declares each overload when it is first called.
class Declarations {
 public:
  static constexpr uint32_t kMaxFamilies = 104;

  struct Callee {
    Ref value;
    TypeId type;
  };

  explicit Declarations(Module& module) : module_(module), callees_(module.arena, 16) {}

  void set_payload_pointer(TypeId type) { payload_pointer_ = type; }

  Callee get(const Intrinsic& wanted, ir::Type overload) {
    uint16_t& known = declared_[wanted.family][static_cast<size_t>(overload)];
    if (known == 0) known = declare(wanted, overload);
    return callees_[known - 1];
  }

 private:
  uint16_t declare(const Intrinsic& wanted, ir::Type overload);
  TypeId type_of(char letter, ir::Type overload);

  Module& module_;
  Buffer<Callee> callees_;
  TypeId payload_pointer_ = 0;
  std::array<std::array<uint16_t, static_cast<size_t>(ir::Type::Handle)>, kMaxFamilies> declared_{};
};

}  // namespace dovetail::dxil
