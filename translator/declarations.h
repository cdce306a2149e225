// What a module declares for one entry point, whether or not its code uses it. No code is translated.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/shader.h"
#include "translator/translate.h"

namespace dovetail::translator {

// A variable: descriptors, or a block of push constants.
struct DeclaredResource {
  ir::Resource view;  // Of the image, if it is combined with a sampler. Its `bytes` are rounded up.
  bool has_sampler = false;
  bool is_used = false;       // If not, the entry point certainly does not use it.
  uint32_t first_byte = 0;    // Of a block: where its members start,
  uint32_t end_byte = 0;      // where they end, without a runtime array,
  uint32_t array_stride = 0;  // and the stride of that array.
  uint32_t image_format = 0;
  uint32_t attachment_index = 0;
  std::string_view block_name;
};

struct DeclaredConstant {
  std::string_view name;
  uint32_t id;
  SpecializationInfo type;
  uint64_t default_bits;
};

struct Declarations {
  Declarations(ir::Arena& arena, ir::Stage stage)
      : shader(arena, stage), resources(arena), constants(arena), built_ins(arena) {}

  ir::Shader shader;  // Only its ports and names.
  ir::Vec<DeclaredResource> resources;
  ir::Vec<DeclaredConstant> constants;
  ir::Vec<ir::String> built_ins;  // SPIR-V's names of those in the entry point's interface.
  std::array<uint32_t, 3> workgroup_size{};
};

// The lists are in the order of the module, then of its libraries. Throws ir::Error.
Declarations read_declarations(ir::Arena& arena, const Module& module, uint32_t entry, const Options& options);

}  // namespace dovetail::translator
