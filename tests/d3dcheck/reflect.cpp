#include "tests/d3dcheck/reflect.h"

#include <spirv/unified1/spirv.hpp>

#include "tests/d3dcheck/container.h"

namespace d3dcheck {
namespace {

using Instruction = std::vector<uint32_t>;  // The opcode, then the operands.

struct Module {
  std::map<uint32_t, Instruction> definitions;
  std::map<std::pair<uint32_t, uint32_t>, size_t> decorations;  // The offset of the operand, by id and decoration.
  std::vector<Instruction> variables;

  bool has(uint32_t id, spv::Decoration decoration) const { return decorations.contains({id, decoration}); }
};

const Format& format_of(const Module& module, const Instruction& image) {
  switch (image.at(8)) {
    case spv::ImageFormatRg32f: return format_named("R32G32_SFLOAT");
    case spv::ImageFormatR32f: return format_named("R32_SFLOAT");
    case spv::ImageFormatR32i: return format_named("R32_SINT");
    case spv::ImageFormatR32ui: return format_named("R32_UINT");
    case spv::ImageFormatRgba16f: return format_named("R16G16B16A16_SFLOAT");
    case spv::ImageFormatRgba8: return format_named("R8G8B8A8_UNORM");
    case spv::ImageFormatRgba8Snorm: return format_named("R8G8B8A8_SNORM");
    case spv::ImageFormatRgba8ui: return format_named("R8G8B8A8_UINT");
    case spv::ImageFormatR64ui: return format_named("R64_UINT");
    default: break;
  }
  if (image[4] == 1) return format_named("D32_SFLOAT");
  const Instruction& scalar = module.definitions.at(image[2]);
  if (scalar[0] == spv::OpTypeFloat) return format_named("R32G32B32A32_SFLOAT");
  return format_named(scalar.at(3) == 1 ? "R32G32B32A32_SINT" : "R32G32B32A32_UINT");
}

void describe_image(const Module& module, const Instruction& image, bool with_sampler, Variable& variable) {
  const uint32_t dimension = image.at(3);
  const bool storage = image.at(7) == 2;
  variable.image = {dimension <= spv::DimCube ? static_cast<Shape>(dimension) : Shape::Flat, image[5] == 1,
                    image[6] == 1, &format_of(module, image)};
  if (dimension == spv::DimSubpassData)
    variable.kind = Kind::InputAttachment;
  else if (dimension == spv::DimBuffer)
    variable.kind = storage ? Kind::StorageTexels : Kind::UniformTexels;
  else if (storage)
    variable.kind = Kind::StorageImage;
  else
    variable.kind = with_sampler ? Kind::TextureAndSampler : Kind::Texture;
}

Variable describe(const std::string& spirv, const Module& module, const Instruction& declaration) {
  Variable variable{.set_offset = module.decorations.at({declaration[2], spv::DecorationDescriptorSet}),
                    .binding_offset = module.decorations.at({declaration[2], spv::DecorationBinding})};
  variable.place = {get_word(spirv, variable.set_offset), get_word(spirv, variable.binding_offset)};
  Instruction type = module.definitions.at(module.definitions.at(declaration[1]).at(3));
  while (type[0] == spv::OpTypeArray || type[0] == spv::OpTypeRuntimeArray) {
    variable.count *= type[0] == spv::OpTypeArray ? module.definitions.at(type.at(3)).at(3) : 0;
    type = module.definitions.at(type.at(2));
  }
  if (type[0] == spv::OpTypeSampler)
    variable.kind = Kind::Sampler;
  else if (type[0] == spv::OpTypeAccelerationStructureKHR)
    variable.kind = Kind::Acceleration;
  else if (type[0] == spv::OpTypeImage)
    describe_image(module, type, false, variable);
  else if (type[0] == spv::OpTypeSampledImage)
    describe_image(module, module.definitions.at(type.at(2)), true, variable);
  else if (declaration[3] == spv::StorageClassStorageBuffer || module.has(type[1], spv::DecorationBufferBlock))
    variable.kind = Kind::Storage;
  return variable;
}

void apply_group(Module& module, const Instruction& application) {
  for (const auto& [key, offset] : std::map(module.decorations)) {
    if (key.first != application.at(1)) continue;
    for (size_t i = 2; i < application.size(); ++i) module.decorations[{application[i], key.second}] = offset;
  }
}

std::optional<Topology> topology_of(uint32_t mode) {
  switch (mode) {
    case spv::ExecutionModeInputPoints: return Topology::Points;
    case spv::ExecutionModeInputLines: return Topology::Lines;
    case spv::ExecutionModeInputLinesAdjacency: return Topology::LinesAdjacency;
    case spv::ExecutionModeInputTrianglesAdjacency: return Topology::TrianglesAdjacency;
    default: return std::nullopt;
  }
}

}  // namespace

Reflection reflect(const std::string& spirv) {
  if (get_word(spirv, 0) != spv::MagicNumber) throw std::runtime_error("a stage's first file is not SPIR-V");
  Reflection reflection;
  Module module;
  for (size_t at = 20; at < spirv.size();) {
    const uint32_t first = get_word(spirv, at), opcode = first & spv::OpCodeMask;
    Instruction words{opcode};
    for (size_t i = 1; i < first >> spv::WordCountShift; ++i) words.push_back(get_word(spirv, at + 4 * i));
    if (opcode == spv::OpDecorate) module.decorations[{words.at(1), words.at(2)}] = at + 12;
    if (opcode == spv::OpGroupDecorate) apply_group(module, words);
    if (opcode == spv::OpVariable) module.variables.push_back(words);
    if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant) module.definitions[words.at(2)] = words;
    if ((opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) || opcode == spv::OpTypeAccelerationStructureKHR)
      module.definitions[words.at(1)] = words;
    if (opcode == spv::OpExecutionMode && topology_of(words.at(2))) reflection.geometry_input = topology_of(words[2]);
    at += 4 * words.size();
  }
  for (const Instruction& variable : module.variables) {
    if (module.has(variable.at(2), spv::DecorationBinding))
      reflection.variables.push_back(describe(spirv, module, variable));
    reflection.has_located_inputs |=
        variable.at(3) == spv::StorageClassInput && module.has(variable[2], spv::DecorationLocation);
  }
  return reflection;
}

}  // namespace d3dcheck
