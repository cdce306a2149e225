// SPIR-V's vocabulary, and a view of one instruction that cannot be read out of bounds.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

#include "ir/base/error.h"
#include "ir/base/vec.h"
#include "ir/build/builder.h"
#include "ir/value.h"
#include "translator/scan/operands.h"

namespace dovetail::translator {

using ir::ArrayId;
using ir::Builder;
using ir::fail;
using ir::Op;
using ir::PortId;
using ir::PreciseScope;
using ir::ResourceId;
using ir::size32;
using ir::Value;
using ir::Vec;
using enum ir::ErrorKind;
using Id = uint32_t;

// Enumerants that Debian 12's SPIRV-Headers predate.
namespace newer {
constexpr spv::Op kOpExtInstWithForwardRefs{4433};
constexpr spv::Op kOpConstantCompositeReplicate{4461};
constexpr spv::Op kOpSpecConstantCompositeReplicate{4462};
constexpr spv::Op kOpCompositeConstructReplicate{4463};
constexpr spv::Op kOpQuadAll{5110};
constexpr spv::Op kOpQuadAny{5111};
constexpr spv::Op kOpTypeHitObject{5313};
constexpr spv::StorageClass kHitObjectAttribute{5411};
constexpr spv::Capability kInvocationReorder{5388};
constexpr spv::Capability kOpacityMicromapMode{6032};
constexpr spv::Capability kQuadControl{5087};
constexpr spv::Capability kReplicatedComposites{6024};
constexpr spv::Capability kFloatControls2{6029};
constexpr spv::ExecutionMode kQuadDerivatives{5088};
constexpr spv::ExecutionMode kRequireFullQuads{5089};
constexpr spv::ExecutionMode kMaximallyReconverges{6023};
constexpr spv::ExecutionMode kFastMathDefault{6028};
constexpr spv::ExecutionMode kOpacityMicromapId{6031};
}  // namespace newer

// Whether such a variable is passed between ray-tracing shaders.
constexpr bool is_ray_data(spv::StorageClass storage) {
  using enum spv::StorageClass;
  return (storage >= CallableDataKHR && storage <= IncomingRayPayloadKHR) || storage == HitObjectAttributeNV ||
         storage == newer::kHitObjectAttribute;
}

// The opcodes of invocation reordering lie in this range, among a few others.
constexpr bool may_be_on_hit_object(spv::Op op) {
  return op >= spv::Op::OpHitObjectRecordHitMotionNV && op <= spv::Op{5352};
}

template <class Mask>
constexpr bool has_bit(uint32_t bits, Mask mask) {
  return (bits & static_cast<uint32_t>(mask)) != 0;
}

class Instruction {
 public:
  // The scan has checked that the instruction at `word` lies inside the module.
  Instruction(const uint32_t* module, uint32_t word) : words_(module + word), size_(*words_ >> 16), word_(word) {}

  // One that is not in the module, but stands for the one at `word`.
  Instruction(std::span<const uint32_t> words, uint32_t word)
      : words_(words.data()), size_(size32(words)), word_(word) {}

  spv::Op opcode() const { return static_cast<spv::Op>(*words_ & 0xffff); }
  uint32_t size() const { return size_; }
  uint32_t word() const { return word_; }
  uint32_t next_word() const { return word_ + size_; }

  // Word 0 holds the opcode; operands.h names the others.
  uint32_t operator[](uint32_t index) const {
    if (index >= size_) fail_too_short();
    return words_[index];
  }
  // Of an instruction that makes a value.
  Id result_type() const { return (*this)[1]; }
  Id result() const { return (*this)[2]; }
  std::span<const uint32_t> from(uint32_t index) const {
    if (index > size_) fail_too_short();
    return {words_ + index, size_ - index};
  }
  // The literal string that starts at `index`. A NUL follows it.
  std::string_view string(uint32_t index) const;
  // The same for a debug name, which is cut at the limit for those.
  std::string_view name(uint32_t index) const;
  static uint32_t words_of(std::string_view string) { return size32(string) / 4 + 1; }

 private:
  [[noreturn]] void fail_too_short() const;

  const uint32_t* words_;
  uint32_t size_;
  uint32_t word_;
};

// An enumerant's name for a message, or its number if the headers have none.
struct EnumerantName {
  std::array<char, 96> text;
  const char* c_str() const { return text.data(); }
};
EnumerantName name_of(spv::BuiltIn value);
EnumerantName name_of(spv::Capability value);
EnumerantName name_of(spv::ExecutionMode value);
EnumerantName name_of(spv::ExecutionModel value);
EnumerantName name_of(spv::Op value);
EnumerantName name_of(spv::StorageClass value);

}  // namespace dovetail::translator
