// A scanned SPIR-V module that many pipelines and threads share.
#pragma once

#include <dovetail.h>

#include <atomic>
#include <cstdint>

#include "ir/base/arena.h"
#include "service/api/boundary.h"
#include "service/cache/key.h"
#include "translator/translate.h"

struct dovetail_module {
 public:
  dovetail_module(const dovetail::ir::MemorySource& source, dovetail::service::Bytes spirv);

  const dovetail::ir::MemorySource& source() const { return arena_.source(); }
  const dovetail::translator::Module& scanned() const { return scanned_; }
  // Hashes the module the first time, so that those who use no cache do not pay.
  dovetail::service::Key key() const;
  // Bit n: the code may depend on a specialization constant whose id is n modulo 64. Also found on first use.
  uint64_t used_specializations() const;

 private:
  dovetail::ir::Arena arena_;
  const dovetail::translator::Module& scanned_;
  // Threads that race to hash it store equal values, so neither has to wait. `key_low_` is 0 until both are set.
  mutable std::atomic<uint64_t> key_low_{0};
  mutable std::atomic<uint64_t> key_high_{0};
  mutable std::atomic<uint64_t> used_specializations_{0};
  mutable std::atomic<bool> knows_specializations_{false};
};

namespace dovetail::service {

// The stage's module, scanned into `arena` if it came as code.
const translator::Module& module_of(ir::Arena& arena, const dovetail_stage_desc& stage);

dovetail_constant_type public_type(translator::SpecializationType type);

// Returns an index into the module's entry points. `stage` may be 0 and `name` null.
uint32_t choose_entry_point(const translator::Module& module, dovetail_stage stage, const char* name);

}  // namespace dovetail::service
