#include "dxil_emit/emit.h"

#include "dxil_emit/container/container.h"
#include "dxil_emit/container/extra_parts.h"
#include "dxil_emit/container/parts.h"
#include "dxil_emit/describe/description.h"
#include "dxil_emit/describe/metadata.h"
#include "dxil_emit/llvm/bitcode.h"
#include "dxil_emit/lower/lower.h"

namespace dovetail::dxil {
namespace {

// Runs `write` on room for `bound` bytes, and keeps as many as it used.
template <class Write>
ir::Vec<uint8_t> write_container(ir::Arena& arena, uint32_t parts, size_t bound, Write&& write) {
  const size_t room_bytes = ContainerWriter::overhead(parts) + bound;
  void* room = arena.allocate(room_bytes);
  ContainerWriter out({static_cast<uint8_t*>(room), room_bytes}, parts);
  write(out);
  const std::span<const uint8_t> written = out.finish();
  ir::Vec<uint8_t> bytes(written.size(), arena);
  std::memcpy(bytes.data(), written.data(), written.size());
  arena.release(room, room_bytes);
  return bytes;
}

// Vulkan lets a stage read what the one before declares and never writes. D3D12 refuses that if the masks show it.
void claim_user_outputs(Signature& outputs) {
  for (size_t id = 0; id < outputs.elements.size(); ++id) {
    const ir::SignatureElement& element = outputs.elements[id];
    if (element.semantic == ir::Semantic::User) outputs.used[id] = static_cast<uint8_t>((1U << element.columns) - 1);
  }
}

Container assemble(const ShaderDescription& description, const Module& module) {
  const uint64_t features = feature_bits(description.flags);
  const bool has_patch = !description.patch.elements.empty();
  const size_t bound = sizeof(features) + signature_bound(description.inputs) + signature_bound(description.outputs) +
                       signature_bound(description.patch) + pipeline_state_bound(description) + kProgramHeaderBytes +
                       bitcode_bound(module);
  const auto write = [&](ContainerWriter& out) {
    out.add_part("SFI0", [&] { out.words(features, features >> 32); });
    out.add_part("ISG1", [&] { write_signature(out, description, description.inputs); });
    out.add_part("OSG1", [&] { write_signature(out, description, description.outputs); });
    if (has_patch) out.add_part("PSG1", [&] { write_signature(out, description, description.patch); });
    out.add_part("PSV0", [&] { write_pipeline_state(out, description); });
    out.add_part("DXIL", [&] { write_program(out, description, module); });
  };
  return {write_container(module.arena, has_patch ? 6 : 5, bound, write), description.module.model,
          features | feature_bits(description.unlisted)};
}

Container assemble_library(std::span<const ShaderDescription> shaders, const Flags& flags, const Module& module) {
  const uint64_t features = feature_bits(flags);
  const Buffer<uint32_t> runtime_data = make_runtime_data(shaders);
  const size_t runtime_bytes = size_t{4} * runtime_data.size();
  const size_t bound = sizeof(features) + runtime_bytes + kProgramHeaderBytes + bitcode_bound(module);
  Flags unlisted;
  for (const ShaderDescription& shader : shaders) unlisted.add(shader.unlisted);
  const auto write = [&](ContainerWriter& out) {
    out.add_part("SFI0", [&] { out.words(features, features >> 32); });
    out.add_part("RDAT", [&] { out.append(runtime_data.begin(), runtime_bytes); });
    out.add_part("DXIL", [&] { write_program(out, shaders[0], module); });
  };
  return {write_container(module.arena, 3, bound, write), shaders[0].module.model, features | feature_bits(unlisted)};
}

// Of all the exports together.
LiveResources live_resources(std::span<const Export> exports) {
  LiveResources live = exports[0].liveness->resources;
  for (const Export& one : exports.subspan(1)) {
    for (const ir::ResourceId id : live.ids()) live[id] |= one.liveness->resources[id];
  }
  return live;
}

}  // namespace

// Handles and raw accesses change their form with the shader model, which only the code reveals. Nearly every shader
// stays with the forms that its declarations suggest, so the rest lower twice and none pays for a walk in advance.
Container emit(const ir::Shader& shader, const ir::Liveness& liveness, const Target& target) {
  for (uint32_t least_model = 0;;) {
    ModuleDescription shared(shader, liveness.resources, target);
    shared.model = least_model;
    ShaderDescription description(shared, shader, liveness);
    require_declared_features(description);
    Module module(shader.arena());
    module.records_origins = target.source != nullptr;
    ModuleContext context(shared, module);
    lower_shader(context, description);
    if (context.must_start_over()) {
      least_model = shared.model;
      continue;
    }
    check_limits(description);
    settle_flags(description);
    for (Signature* signature : {&description.outputs, &description.patch}) {
      if (!signature->is_input) claim_user_outputs(*signature);
    }
    find_view_state(description);
    module.native_16_bit = description.flags.has(Flag::NativeLowPrecision);
    const auto describe = [&] { add_metadata(module, description); };
    describe();
    return with_extra_parts(assemble(description, module), description, module, target, describe);
  }
}

Container emit_library(std::span<const Export> exports, const Target& target) {
  const ir::Shader& first = *exports[0].shader;
  const LiveResources live = live_resources(exports);
  // Access qualifiers are common enough to be worth a look in advance.
  const bool is_qualified = std::ranges::any_of(first.arrays, [](const ir::Array& field) { return field.access != 0; });
  for (uint32_t least_model = 0;;) {
    ModuleDescription shared(first, live, target);
    shared.model = least_model;
    if (is_qualified) shared.need_model(6, "an access qualifier", 0);
    ir::Vec<ShaderDescription> shaders(first.arena());
    shaders.reserve(exports.size());
    for (const Export& one : exports) {
      shaders.emplace_back(shared, *one.shader, *one.liveness).export_name = one.name;
      require_declared_features(shaders.back());
    }
    Module module(first.arena());
    module.records_origins = target.source != nullptr;
    ModuleContext context(shared, module);
    for (ShaderDescription& description : shaders) lower_shader(context, description);
    if (context.must_start_over()) {
      least_model = shared.model;
      continue;
    }
    Flags flags;
    for (ShaderDescription& description : shaders) {
      check_limits(description);
      settle_flags(description);
      flags.add(description.flags);
    }
    module.native_16_bit = flags.has(Flag::NativeLowPrecision);
    const auto describe = [&] { add_library_metadata(module, shaders, flags); };
    describe();
    return with_extra_parts(assemble_library(shaders, flags, module), shaders[0], module, target, describe);
  }
}

ir::Vec<uint8_t> wrap_part(ir::Arena& arena, const char* four_cc, std::span<const uint8_t> part) {
  return write_container(arena, 1, part.size(), [&](ContainerWriter& out) {
    out.add_part({four_cc, 4}, [&] { out.append(part.data(), part.size()); });
  });
}

}  // namespace dovetail::dxil
