// IR to LLVM instructions: one walk over the live code, which also notes what each emitted instruction asks of the
// device. Where the validator would reject a constant that SPIR-V allows, the result is undefined or known anyway, and
// lowering puts something valid in its place.
//
// The class is spread over lower_*.cpp by subject.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "dxil_emit/describe/description.h"
#include "dxil_emit/llvm/module.h"
#include "dxil_emit/lower/intrinsics.h"
#include "ir/analysis/liveness.h"
#include "ir/shader.h"

namespace dovetail::dxil {

class Lowering {
 public:
  // Picks the forms of handles and raw accesses by `description.model` as it stands.
  Lowering(const ir::Liveness& liveness, Description& description, Module& module);

  void run();
  // Whether the code turned out to need a shader model in which the forms that it was given are wrong.
  bool must_start_over() const;
  Ref function(uint32_t index) const { return callees_[index].value; }

 private:
  using Arguments = std::array<Ref, ir::kMaxFixedOperands>;
  using Inst = ir::Inst;
  using Operands = std::span<const ir::Value>;
  using Type = ir::Type;
  using Value = ir::Value;

  static constexpr uint32_t kRawAccessModel = 2;
  static constexpr uint32_t kHeapModel = 6;
  // LLVM's codes, where lowering makes instructions of its own.
  static constexpr uint32_t kAdd = ir::info(ir::Op::IAdd).code;
  static constexpr uint32_t kEqual = ir::info(ir::Op::IEq).code;
  static constexpr uint32_t kNotEqual = ir::info(ir::Op::INe).code;

  struct ArrayPlace {
    Ref base = Ref::None;
    TypeId type = 0;               // That `base` points to.
    uint32_t member = kNoIndex;    // In the payload.
    uint32_t function = kNoIndex;  // For which a local array was last allocated.
    AddressSpace space = AddressSpace::Private;
  };
  struct PortPlace {
    const ir::SignatureElement& element;
    Ref id;
    Ref row;
    Ref column;
  };
  // The constants that describe a resource from shader model 6.6.
  struct HandleConstants {
    Ref binding = Ref::None;
    Ref properties = Ref::None;
  };

  // lower.cpp
  void declare_functions();
  void lower_function(uint32_t index);
  void lower_code();
  Ref lower_binary(uint32_t index, const Inst& inst);
  Ref lower_cast(const Inst& inst);
  Ref lower_special(uint32_t index, const Inst& inst);
  Ref lower_extract(const Inst& inst);
  Ref lower_function_call(const Inst& inst);
  Ref lower_intrinsic(const Inst& inst);
  Ref lower_plain_intrinsic(const Inst& inst);
  Ref lower_barrier(const Inst& inst);
  Ref replace_infinity(const Inst& inst);
  void note_features(const Inst& inst);
  void note_wide_type(Type type);
  Ref make_constant(Value constant);
  Ref compare(uint32_t predicate, Ref a, Ref b);
  Ref add(Ref a, Ref b);
  Ref call(const Intrinsic& intrinsic, Type overload, uint32_t opcode, std::span<const Ref> arguments, bool precise);
  Ref call(DxOp op, Type overload, std::initializer_list<Ref> arguments) {
    return call(intrinsic(op), overload, intrinsic(op).opcode, {arguments.begin(), arguments.size()}, false);
  }
  // The instruction's own intrinsic.
  Ref call(const Inst& inst, std::span<const Ref> arguments) {
    return call(intrinsic(inst.op), inst.type, intrinsic(inst.op).opcode, arguments, false);
  }
  void gather_arguments(const Inst& inst, size_t first, size_t end, Ref* arguments);

  // The value as it is, for where the validator does not count its type.
  Ref lookup(Value value) {
    if (!value.is_constant()) return values_[value.index()];
    const Ref known = constants_[value.index()];
    return known != Ref::None ? known : make_constant(value);
  }
  void note_type(Type type) {
    if ((unseen_wide_types_ & ir::type_mask(type)) != 0) [[unlikely]] {
      note_wide_type(type);
    }
  }
  Ref use(Value value) {
    note_type(value.type());
    return lookup(value);
  }
  Ref use_or_zero(Value value, Type type) { return value ? use(value) : module_.scalar(type, 0); }
  bool is_precise(const Inst& inst) const { return ((inst.flags | forced_flags_) & ir::kPrecise) != 0; }

  // lower_control.cpp
  void lower_structure(uint32_t index, const Inst& inst);
  void open_basic_block(uint32_t first_edge);
  BasicBlock& close_basic_block(Terminator terminator, Ref operand = Ref::None);
  void add_edge(uint32_t& pending, uint32_t slot, Ref label = Ref::None);
  void lower_if(uint32_t index, const Inst& inst);
  void lower_loop(uint32_t index, const Inst& inst);
  void lower_end(const Inst& inst);
  void lower_repeat(const Inst& inst);
  void lower_switch(const Inst& inst);
  Ref lower_phi(uint32_t index, const Inst& inst);
  void resolve_phis();
  Node take_branch_hint();
  bool folds_into_branches(uint32_t index, const Inst& inst);

  // lower_interface.cpp
  void require_entry(const Inst& inst) const;
  PortPlace place_of(const ir::Port& port, Signature& signature, bool counts_as_use);
  Ref vertex_index(Value vertex, uint32_t count);
  Ref load_input(const Inst& inst);
  Ref load_vertex_attribute(const PortPlace& place, Type type, Ref vertex);
  Ref load_output(const Inst& inst);
  Ref store_output(const Inst& inst);
  Ref interpolate(const Inst& inst);
  void store_missing_system_values();
  void require_mesh_counts(const Inst& inst) const;
  Ref lower_stage_op(const Inst& inst);
  void check_stage_ops() const;

  // lower_arrays.cpp
  void declare_arrays();
  void declare_payload();
  Ref constant_array(const ir::Array& array, TypeId type);
  void allocate_arrays();
  void allocate_array(uint32_t index);
  Ref element_pointer(const Inst& inst);
  Ref access_array(const Inst& inst);
  Ref update_array(const Inst& inst, Ref pointer);
  Ref lower_opaque();

  // lower_resources.cpp
  const ir::Resource& resource_of(const Inst& inst, size_t operand, uint32_t kinds) const;
  const ir::Resource& writable_resource_of(const Inst& inst, uint32_t kinds) const;
  bool has_form_of(uint32_t model);
  Ref lower_handle(const Inst& inst);
  Ref register_index(const ir::Resource& resource, Value element);
  Ref annotate(uint32_t resource, Ref handle);
  Ref load_constants(const Inst& inst);
  Ref load_buffer(uint32_t index, const Inst& inst);
  Ref store_buffer(const Inst& inst);
  Ref lower_atomic(const Inst& inst);
  void check_status(const Inst& inst) const;

  // lower_textures.cpp
  void gather_coordinates(const Inst& inst, size_t first, size_t slots, size_t count, Type type, Ref* arguments);
  void gather_offsets(const Inst& inst, size_t first, size_t slots, size_t count, Ref* arguments);
  bool are_immediate(std::span<const Ref> offsets) const;
  Ref load_texel(const Inst& inst);
  Ref store_texel(const Inst& inst);
  Ref lower_dimensions(const Inst& inst);
  bool has_dimension(const Inst& query, uint32_t element) const;
  Ref lower_sample(const Inst& inst);
  void note_sampling(const Inst& inst, const ir::Resource& texture, std::span<const Ref> arguments);
  Ref lower_gather(const Inst& inst);
  Ref lower_lod_query(const Inst& inst);
  const ir::Resource& sampled_texture_of(const Inst& inst, uint32_t allowed) const;

  const ir::Shader& shader_;
  const ir::Liveness& liveness_;
  Description& description_;
  Module& module_;
  Declarations declarations_;
  Buffer<Declarations::Callee> callees_;
  Buffer<Ref> constants_;
  Buffer<ArrayPlace> arrays_;
  Buffer<HandleConstants> handle_constants_;
  Buffer<uint32_t> last_switch_;  // For each constant, the count of switches when it was last a case.
  uint32_t switches_ = 0;
  uint32_t form_model_;
  uint32_t form_limit_ = ~0U;  // The lowest model that would have changed a form chosen so far.
  ir::TypeMask unseen_wide_types_ = ir::type_mask(Type::I16, Type::F16, Type::I64, Type::F64);
  uint8_t forced_flags_;
  ArrayPlace payload_;
  Ref opaque_variable_ = Ref::None;
  std::array<Ref, 3> negative_zeros_ = {Ref::None, Ref::None, Ref::None};
  std::array<Node, 2> branch_hints_{};
  std::array<Node, 2> loop_hints_{};
  uint32_t mesh_calls_ = 0;  // Of SetMeshOutputCounts or DispatchMesh.
  bool reads_coverage_ = false;

  // Of the function in hand.
  uint32_t function_index_ = 0;
  const ir::Function* function_ = nullptr;
  const uint8_t* marks_ = nullptr;
  Body* body_ = nullptr;
  const Inst* inst_ = nullptr;
  Buffer<Ref> values_;
  Buffer<uint32_t> landings_;  // For an open block or `if`, the edges that wait for its end; for a loop, its header.
  Buffer<uint32_t> pending_phis_;
  Buffer<uint8_t> used_as_value_;  // Found only for functions that have a negation.
  uint32_t loop_ = kNoIndex;
  uint8_t pending_hints_ = 0;
  bool last_sample_needs_flag_ = false;
};

// Sets of resource kinds.
template <class... Kinds>
constexpr uint32_t kinds_of(Kinds... kinds) {
  return ((1U << static_cast<uint32_t>(kinds)) | ...);
}

namespace kinds {
using enum ir::ResourceKind;
constexpr uint32_t kFlat = kinds_of(Texture1D, Texture1DArray, Texture2D, Texture2DArray);
constexpr uint32_t kCubes = kinds_of(TextureCube, TextureCubeArray);
constexpr uint32_t kSampled = kFlat | kCubes | kinds_of(Texture3D);
constexpr uint32_t kTexels = kFlat | kinds_of(Texture3D, Texture2DMS, Texture2DMSArray, TypedBuffer);
}  // namespace kinds

}  // namespace dovetail::dxil
