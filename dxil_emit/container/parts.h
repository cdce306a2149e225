// The parts that tell the runtime about a shader. Validators compare them with their own, most byte for byte.
#pragma once

#include <cstddef>
#include <cstdint>

#include "dxil_emit/container/container.h"
#include "dxil_emit/describe/description.h"
#include "dxil_emit/llvm/module.h"

namespace dovetail::dxil {

// DXIL, and the two parts with debug information.
constexpr uint32_t kProgramHeaderBytes = 24;
void write_program(ContainerWriter& out, const ShaderDescription& description, const Module& module);

// ISG1, OSG1 or PSG1.
size_t signature_bound(const Signature& signature);
void write_signature(ContainerWriter& out, const ShaderDescription& description, const Signature& signature);
// D3D_REGISTER_COMPONENT_TYPE, as a validator of that version has it.
uint8_t register_type(ir::ComponentType type, uint32_t validator);

// PSV0.
size_t pipeline_state_bound(const ShaderDescription& description);
void write_pipeline_state(ContainerWriter& out, const ShaderDescription& description);

// RDAT, which a library has in place of all those.
Buffer<uint32_t> make_runtime_data(std::span<const ShaderDescription> shaders);

// Which outputs depend on the view index and on which inputs: as metadata, and as the tables that end PSV0.
void find_view_state(ShaderDescription& description);
size_t view_tables_bound(const ShaderDescription& description);
void write_view_tables(ContainerWriter& out, const ShaderDescription& description);

}  // namespace dovetail::dxil
