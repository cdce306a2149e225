#include "dxil_emit/emit.h"

#include "dxil_emit/container/container.h"
#include "dxil_emit/container/parts.h"
#include "dxil_emit/describe/description.h"
#include "dxil_emit/describe/metadata.h"
#include "dxil_emit/llvm/bitcode.h"
#include "dxil_emit/lower/lower.h"

namespace dovetail::dxil {
namespace {

constexpr uint32_t kProgramHeaderBytes = 24;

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

void write_program(ContainerWriter& out, const ShaderDescription& description, const Module& module) {
  const uint8_t* header = out.position();
  uint8_t* bitcode = out.position() + kProgramHeaderBytes;
  uint8_t* end = write_bitcode(module, out.room().subspan(kProgramHeaderBytes));
  out.words(uint32_t{info(description.shader.stage).dxil_kind} << 16 | 6 << 4 | description.module.model,
            (end - header) / 4);
  out.text("DXIL");
  out.words(1 << 8 | description.module.model, 16, end - bitcode);  // The offset counts from the magic word.
  out.move_to(end);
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
    ModuleContext context(shared, module);
    lower_shader(context, description);
    if (context.must_start_over()) {
      least_model = shared.model;
      continue;
    }
    check_limits(description);
    settle_flags(description);
    for (Signature* signature : {&description.inputs, &description.outputs, &description.patch}) {
      if (!signature->is_input) claim_user_outputs(*signature);
      choose_spellings(description, *signature);
    }
    find_view_state(description);
    module.native_16_bit = description.flags.has(Flag::NativeLowPrecision);
    add_metadata(module, description);
    return assemble(description, module);
  }
}

ir::Vec<uint8_t> wrap_part(ir::Arena& arena, const char* four_cc, std::span<const uint8_t> part) {
  return write_container(arena, 1, part.size(), [&](ContainerWriter& out) {
    out.add_part({four_cc, 4}, [&] { out.append(part.data(), part.size()); });
  });
}

}  // namespace dovetail::dxil
