// A part that holds a module: a header, and the bitcode.
#include "dxil_emit/container/parts.h"
#include "dxil_emit/llvm/bitcode.h"

namespace dovetail::dxil {

void write_program(ContainerWriter& out, const ShaderDescription& description, const Module& module) {
  constexpr uint32_t kLibraryKind = 6;
  const uint8_t* header = out.position();
  uint8_t* bitcode = out.position() + kProgramHeaderBytes;
  uint8_t* end = write_bitcode(module, out.room().subspan(kProgramHeaderBytes));
  const ir::Stage stage = description.shader.stage;
  const uint32_t kind = ir::is_ray_tracing(stage) ? kLibraryKind : info(stage).dxil_kind;
  out.words(kind << 16 | 6 << 4 | description.module.model, (end - header) / 4);
  out.text("DXIL");
  out.words(1 << 8 | description.module.model, 16, end - bitcode);  // The offset counts from the magic word.
  out.move_to(end);
}

}  // namespace dovetail::dxil
