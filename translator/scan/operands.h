// Where an instruction has each operand, in words from its opcode: `inst[op_load::kPointer]`. Instructions of one
// shape share a name. A plural is the first word of a list.
#pragma once

#include <cstdint>

namespace dovetail::translator {

// clang-format off

// Debug information, decorations and modes.
namespace op_capability { enum : uint32_t { kCapability = 1 }; }
namespace op_extension { enum : uint32_t { kName = 1 }; }
namespace op_import { enum : uint32_t { kResult = 1, kName }; }
namespace op_entry_point { enum : uint32_t { kModel = 1, kFunction, kName }; }
namespace op_mode { enum : uint32_t { kEntry = 1, kMode, kValue }; }
namespace op_local_size { enum : uint32_t { kX = 3, kY, kZ }; }
namespace op_float_mode { enum : uint32_t { kWidth = 3 }; }
namespace op_fast_math_default { enum : uint32_t { kType = 3, kMode }; }
namespace op_name { enum : uint32_t { kTarget = 1, kName }; }
namespace op_member_name { enum : uint32_t { kTarget = 1, kMember, kName }; }
namespace op_decorate { enum : uint32_t { kTarget = 1, kDecoration }; }
namespace op_member_decorate { enum : uint32_t { kTarget = 1, kMember, kDecoration }; }
namespace op_group_decorate { enum : uint32_t { kGroup = 1, kTargets }; }

// Types and constants.
namespace op_type { enum : uint32_t { kResult = 1 }; }
namespace op_type_number { enum : uint32_t { kWidth = 2, kSignedness }; }
namespace op_type_sequence { enum : uint32_t { kElement = 2, kLength }; }
namespace op_type_struct { enum : uint32_t { kMembers = 2 }; }
namespace op_type_pointer { enum : uint32_t { kStorage = 2, kPointee }; }
namespace op_type_image {
enum : uint32_t { kSampledType = 2, kDimension, kDepth, kArrayed, kMultisampled, kSampled, kFormat };
}
namespace op_type_sampled_image { enum : uint32_t { kImage = 2 }; }
namespace op_type_function { enum : uint32_t { kReturn = 2, kParameters }; }
namespace op_constant { enum : uint32_t { kLow = 3, kHigh }; }
namespace op_spec_constant_op { enum : uint32_t { kOpcode = 3, kOperands }; }

// Memory.
namespace op_variable { enum : uint32_t { kStorage = 3, kInitializer }; }
namespace op_load { enum : uint32_t { kPointer = 3, kAccess }; }
namespace op_store { enum : uint32_t { kPointer = 1, kObject, kAccess }; }
namespace op_access_chain { enum : uint32_t { kBase = 3, kIndices }; }
namespace op_ptr_access_chain { enum : uint32_t { kBase = 3, kElement }; }
namespace op_array_length { enum : uint32_t { kStruct = 3, kMember }; }
namespace op_atomic { enum : uint32_t { kPointer = 3, kScope, kSemantics, kValue }; }
namespace op_atomic_store { enum : uint32_t { kPointer = 1, kScope, kSemantics, kValue }; }
namespace op_compare_exchange { enum : uint32_t { kUnequalSemantics = 6, kValue, kComparator }; }
namespace op_control_barrier { enum : uint32_t { kExecution = 1, kScope, kSemantics }; }
namespace op_memory_barrier { enum : uint32_t { kScope = 1, kSemantics }; }

// Values.
namespace op_unary { enum : uint32_t { kOperand = 3 }; }
namespace op_binary { enum : uint32_t { kLeft = 3, kRight }; }
namespace op_select { enum : uint32_t { kCondition = 3, kIfTrue, kIfFalse }; }
namespace op_construct { enum : uint32_t { kParts = 3 }; }
namespace op_extract { enum : uint32_t { kComposite = 3, kIndices }; }
namespace op_insert { enum : uint32_t { kObject = 3, kComposite, kIndices }; }
namespace op_shuffle { enum : uint32_t { kFirst = 3, kSecond, kComponents }; }
namespace op_extract_dynamic { enum : uint32_t { kVector = 3, kIndex }; }
namespace op_insert_dynamic { enum : uint32_t { kVector = 3, kComponent, kIndex }; }
namespace op_bit_field_extract { enum : uint32_t { kBase = 3, kOffset, kCount }; }
namespace op_bit_field_insert { enum : uint32_t { kBase = 3, kInsert, kOffset, kCount }; }
namespace op_integer_dot { enum : uint32_t { kLeft = 3, kRight, kAccumulator }; }
namespace op_ext_inst { enum : uint32_t { kSet = 3, kFunction, kFirst, kSecond }; }

// Images.
namespace op_sample { enum : uint32_t { kImage = 3, kCoordinate, kOperands }; }
namespace op_sample_dref { enum : uint32_t { kReference = 5, kOperands }; }
namespace op_gather { enum : uint32_t { kComponent = 5, kOperands }; }
namespace op_image_read { enum : uint32_t { kImage = 3, kCoordinate, kOperands }; }
namespace op_image_write { enum : uint32_t { kImage = 1, kCoordinate, kTexel, kOperands }; }
namespace op_image_query { enum : uint32_t { kImage = 3, kLevel }; }

// Subgroups and ray queries.
namespace op_group { enum : uint32_t { kScope = 3, kValue, kLane, kClusterSize }; }
namespace op_group_khr { enum : uint32_t { kValue = 3 }; }
namespace op_group_arithmetic { enum : uint32_t { kScope = 3, kOperation, kValue, kClusterSize }; }
namespace op_ray_command { enum : uint32_t { kQuery = 1, kHitDistance }; }
namespace op_ray_initialize {
enum : uint32_t { kQuery = 1, kStructure, kFlags, kCullMask, kOrigin, kNearest, kDirection, kFarthest };
}
namespace op_ray_state { enum : uint32_t { kQuery = 3, kCommitted }; }

// Ray tracing. A trace into a hit object has that first, and then the same operands.
namespace op_trace { enum : uint32_t { kStructure = 1, kFlags, kCullMask, kOrigin = 7, kPayload = 11 }; }
namespace op_callable { enum : uint32_t { kIndex = 1, kData }; }
namespace op_report { enum : uint32_t { kDistance = 3, kKind }; }
namespace op_hit_object { enum : uint32_t { kObject = 1, kSecond, kThird }; }
namespace op_hit_state { enum : uint32_t { kObject = 3 }; }
namespace op_hit_from_query { enum : uint32_t { kObject = 1, kQuery, kRecordIndex, kAttributes, kKind }; }

// Control flow.
namespace op_function { enum : uint32_t { kControl = 3, kType }; }
namespace op_call { enum : uint32_t { kFunction = 3, kArguments }; }
namespace op_label { enum : uint32_t { kResult = 1 }; }
namespace op_phi { enum : uint32_t { kValue = 3, kParent }; }
namespace op_merge { enum : uint32_t { kMerge = 1, kSelectionControl }; }
namespace op_loop_merge { enum : uint32_t { kMerge = 1, kContinue, kControl }; }
namespace op_branch { enum : uint32_t { kTarget = 1 }; }
namespace op_branch_conditional { enum : uint32_t { kCondition = 1, kIfTrue, kIfFalse }; }
namespace op_switch { enum : uint32_t { kSelector = 1, kDefault, kCases }; }
namespace op_return_value { enum : uint32_t { kValue = 1 }; }
namespace op_emit { enum : uint32_t { kStream = 1 }; }
namespace op_mesh_outputs { enum : uint32_t { kVertices = 1, kPrimitives }; }
namespace op_mesh_tasks { enum : uint32_t { kX = 1, kY, kZ }; }

// clang-format on

}  // namespace dovetail::translator
