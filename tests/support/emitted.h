// Tests of the emitter alone: laid-out IR text in, signed containers out.
#pragma once

#include <string>

#include "dxil_emit/emit.h"
#include "tests/support/dxil.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {

dxil::Container emitted(const std::string& text, const dxil::Target& target = {});

// A shader of `head`, which is its stage and declarations, and `code`. The code has a storage buffer %b, and an i32 %x
// and an f32 %f that nothing is known of.
std::string with_buffer(const std::string& head, const std::string& code);

// The same, but it goes on to store the i32 %y, and returns.
std::string computing(const std::string& head, const std::string& code);

// The same with a texture %t and a sampler %s of these fields. It takes %y from the tuple %r of floats.
std::string sampling(const std::string& head, const std::string& texture, const std::string& sampler,
                     const std::string& code);

// The bits of the part SFI0, from DxilConstants.h.
constexpr uint64_t kDoubles = 0x1, kUavsAtEveryStage = 0x4, kManyUavs = 0x8, kDoubleExtensions = 0x20, kTiled = 0x100,
                   kStencilRef = 0x200, kTypedLoads = 0x800, kOrdered = 0x1000, kEarlyLayer = 0x2000, kWaves = 0x4000,
                   kInt64 = 0x8000, kViewId = 0x10000, kBarycentrics = 0x20000, kNative16 = 0x40000,
                   kShadingRate = 0x80000, kRayQueries = 0x100000, kTypedAtomic64 = 0x400000,
                   kSharedAtomic64 = 0x800000, kMeshDerivatives = 0x1000000, kResourceHeap = 0x2000000,
                   kSamplerHeap = 0x4000000, kHeapAtomic64 = 0x10000000, kAdvancedTextures = 0x20000000,
                   kWritableMultisampled = 0x40000000, kCompareGradient = 0x80000000, kCommandInfo = 0x100000000;

struct Needs {
  uint32_t model = 0;  // The x of shader model 6.x.
  uint64_t features = 0;
  uint32_t validator = model;
};

// The shader needs exactly this, and is refused with less. LLVM 14 finds `in_disassembly` in it, and Microsoft's
// validator accepts it for every version from the one that it needs.
void expect_emitted(const std::string& text, const Needs& needs, const std::string& in_disassembly);

}  // namespace dovetail::test
