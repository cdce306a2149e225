// The sections of a SPIR-V 1.5 module, which may be added to in any order.
#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string>

#include "tests/support/spirv.h"

namespace dovetail::test::generator {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

// An id, a literal or an enumerant.
struct Word {
  template <class T>
  Word(T word) : value(static_cast<uint32_t>(word)) {}  // NOLINT(google-explicit-constructor)

  uint32_t value;
};
using Operands = std::initializer_list<Word>;

void append(Words& section, spv::Op op, Operands operands, std::span<const uint32_t> more = {});

class ModuleWriter {
 public:
  ModuleWriter() : glsl_(new_id()) {}

  Id new_id() { return bound_++; }
  Id glsl() const { return glsl_; }
  void require(spv::Capability capability, const char* extension = nullptr);

  // Equal types and equal constants get one id.
  Id type(spv::Op op, Operands operands, std::span<const uint32_t> more = {});
  Id constant(spv::Op op, Id type, Operands operands = {});
  Id pointer(spv::StorageClass storage, Id pointee) { return type(spv::Op::OpTypePointer, {storage, pointee}); }
  // A type of its own, to be decorated.
  Id new_type(spv::Op op, Operands operands);
  Id global(spv::StorageClass storage, Id pointee, Id initializer = 0);

  void decorate(Id target, spv::Decoration decoration, Operands operands = {});
  void decorate_member(Id type, uint32_t member, spv::Decoration decoration, Operands operands = {});
  void add_mode(Id entry, spv::ExecutionMode mode, Operands operands = {});
  void add_function(const Words& code) { functions_.insert(functions_.end(), code.begin(), code.end()); }

  Spirv finish(spv::ExecutionModel model, Id entry) const;
  // The same code as a library that exports `entry`, and a vertex shader that only calls it.
  Spirv finish_as_library(Id entry) const;
  static Spirv library_caller();

 private:
  Spirv join(const Words& entry_point, const Words& linkage) const;

  Id bound_ = 1;
  Id glsl_;
  std::set<spv::Capability> capabilities_{spv::Capability::Shader};
  std::set<std::string> extensions_;
  std::map<Words, Id> known_;
  Words globals_, modes_, decorations_, declarations_, functions_;
};

}  // namespace dovetail::test::generator
