#include "rebind.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

namespace dovetail::bench {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kRuntimeArrayLength = 64;

uint32_t opcode_of(const uint32_t* instruction) { return *instruction & spv::OpCodeMask; }

VkDescriptorType descriptor_type(const uint32_t* type, bool is_storage_buffer) {
  if (opcode_of(type) == spv::OpTypeSampler) return VK_DESCRIPTOR_TYPE_SAMPLER;
  if (opcode_of(type) == spv::OpTypeSampledImage) return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  if (opcode_of(type) != spv::OpTypeImage)
    return is_storage_buffer ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const uint32_t dimension = type[3];
  const bool is_storage = type[7] == 2;
  if (dimension == spv::DimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (dimension == spv::DimBuffer)
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

}  // namespace

Words read_rebound(const char* path, Bindings& bindings) {
  Words words(std::filesystem::file_size(path) / 4);
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words));
  std::map<uint32_t, const uint32_t*> definitions;
  std::map<uint32_t, uint32_t*> binding_words;
  std::set<uint32_t> buffer_blocks;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
    uint32_t* inst = &words[at];
    const uint32_t op = opcode_of(inst);
    if (op == spv::OpDecorate && inst[2] == spv::DecorationDescriptorSet) inst[3] = 0;
    if (op == spv::OpDecorate && inst[2] == spv::DecorationBinding) binding_words[inst[1]] = &inst[3];
    if (op == spv::OpDecorate && inst[2] == spv::DecorationBufferBlock) buffer_blocks.insert(inst[1]);
    if (op >= spv::OpTypeVoid && op <= spv::OpTypePointer) definitions[inst[1]] = inst;
    if (op == spv::OpConstant || op == spv::OpSpecConstant) definitions[inst[2]] = inst;
    if (op != spv::OpVariable || !binding_words.contains(inst[2])) continue;

    const uint32_t* type = definitions.at(definitions.at(inst[1])[3]);
    uint32_t count = 1;
    if (opcode_of(type) == spv::OpTypeArray || opcode_of(type) == spv::OpTypeRuntimeArray) {
      count = opcode_of(type) == spv::OpTypeArray ? definitions.at(type[3])[3] : kRuntimeArrayLength;
      type = definitions.at(type[2]);
    }
    const uint32_t binding = *binding_words[inst[2]] = static_cast<uint32_t>(bindings.size());
    const bool is_storage = inst[3] == spv::StorageClassStorageBuffer || buffer_blocks.contains(type[1]);
    bindings.push_back({binding, descriptor_type(type, is_storage), count, VK_SHADER_STAGE_ALL});
  }
  return words;
}

}  // namespace dovetail::bench
