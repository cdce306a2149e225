// RDAT, which lists a library's resources and functions. The validator makes its own and compares the bytes, so the
// order and the rules are those of DXC's DxilRDATWriter and DxilModule::ComputeShaderCompatInfo.
#include <algorithm>

#include "dxil_emit/container/parts.h"

namespace dovetail::dxil {
namespace {

using ir::ResourceClass;

constexpr uint32_t kNoEntry = ~0U;

// The lowest model that has the shader's operations, if handles and raw accesses may be translated down.
uint32_t least_model_of_ops(const ShaderDescription& description) {
  const uint32_t validator = description.module.validator;
  const ir::Function& function = description.shader.entry();
  uint32_t model = 0;
  for (uint32_t index = 0; index < function.size(); ++index) {
    if (description.liveness.entry()[index] == 0) continue;
    const ir::Inst& inst = function[index];
    model = std::max<uint32_t>(model, ir::info(inst.op).shader_model);
    const bool is_wide_atomic =
        (inst.op == ir::Op::Atomic || inst.op == ir::Op::CompareSwap) && inst.type == ir::Type::I64;
    const bool is_annotation = inst.op == ir::Op::Handle && description.module.model >= 6;
    if (is_wide_atomic || (is_annotation && validator == 6)) model = std::max(model, 6U);
    if (inst.op == ir::Op::RayQuery && description.shader.modes.queries_micromaps) model = 9;
    if (inst.op == ir::Op::StoreTexel) {
      const ir::Resource& image = description.shader.resources[function[function.operands(inst)[0]].resource()];
      if (is_multisampled(image.kind)) model = std::max(model, 7U);
    }
  }
  return model;
}

uint32_t least_model(const ShaderDescription& description) {
  const Flags& flags = description.flags;
  uint32_t model = least_model_of_ops(description);
  if (flags.has(Flag::LowPrecision)) model = std::max(model, 2U);
  if (flags.has(Flag::ResourceHeap) || flags.has(Flag::SamplerHeap)) model = std::max(model, 6U);
  if (description.module.validator < 8) return model;
  return std::max(model, flags.has(Flag::AdvancedTextureOps) || flags.has(Flag::WritableMultisampled) ? 7U : 3U);
}

class RuntimeDataWriter {
 public:
  RuntimeDataWriter(ir::Arena& arena, const ModuleDescription& module)
      : module_(module),
        strings_(1, '\0', arena),
        resources_(arena),
        functions_(arena),
        indices_(arena),
        order_(arena),
        last_list_(arena) {
    for (const ResourceClass one :
         {ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav}) {
      for (const ir::ResourceId id : module.resources.declared(one)) add_resource(id);
    }
  }

  void add_function(const ShaderDescription& description) {
    Flags own = description.flags;
    own.take(Flag::ManyUavs);
    own.take(Flag::UavsAtEveryStage);
    const uint64_t features = feature_bits(own);
    const uint32_t kind = info(description.shader.stage).dxil_kind;
    append(functions_,
           {add_string(description.symbol), add_string(description.export_name), list_resources(description), kNoEntry,
            kind, description.parameter_bytes(0), description.parameter_bytes(1), static_cast<uint32_t>(features),
            static_cast<uint32_t>(features >> 32), 1U << kind, kind << 16 | 6 << 4 | least_model(description)});
    if (module_.validator >= 8) append(functions_, {0, kNoEntry});  // No wave size, and no record for the stage.
    ++function_count_;
  }

  Buffer<uint32_t> finish() {
    enum : uint32_t { kStrings = 1, kIndices, kResources, kFunctions };
    constexpr uint32_t kVersion = 0x10;
    const uint32_t parts = 2U + (resources_.empty() ? 0 : 1) + (indices_.empty() ? 0 : 1);
    Buffer<uint32_t> out(strings_.get_allocator().arena());
    append(out, {kVersion, parts});
    uint32_t next_offset = out.size();
    out.append(parts, 0);
    const auto add_part = [&](uint32_t type, std::initializer_list<uint32_t> header, const void* data, size_t bytes) {
      if (bytes == 0) return;
      out[next_offset++] = 4 * out.size();
      append(out, {type, static_cast<uint32_t>(4 * header.size() + bytes)});
      append(out, header);
      std::memcpy(out.extend(bytes / 4), data, bytes);
    };
    const auto add_table = [&](uint32_t type, const Buffer<uint32_t>& rows, uint32_t count) {
      if (count != 0) add_part(type, {count, 4 * rows.size() / count}, rows.begin(), size_t{4} * rows.size());
    };
    strings_.resize((strings_.size() + 3) & ~size_t{3});
    add_part(kStrings, {}, strings_.data(), strings_.size());
    add_table(kResources, resources_, order_.size());
    add_table(kFunctions, functions_, function_count_);
    add_part(kIndices, {}, indices_.begin(), size_t{4} * indices_.size());
    return out;
  }

 private:
  static void append(Buffer<uint32_t>& to, std::initializer_list<uint32_t> words) {
    std::ranges::copy(words, to.extend(words.size()));
  }

  // No two are equal.
  uint32_t add_string(std::string_view text) {
    const uint32_t offset = ir::size32(strings_);
    strings_.append(text).push_back('\0');
    return offset;
  }

  void add_resource(ir::ResourceId id) {
    enum : uint32_t { kCoherent = 1, kAtomic64 = 16 };
    const ir::Resource& resource = module_.resources.all[id];
    const ResourceUse& use = module_.resources.uses[id];
    const bool is_coherent = resource.resource_class == ResourceClass::Uav && resource.coherent;
    append(resources_, {static_cast<uint32_t>(resource.resource_class), static_cast<uint32_t>(resource.kind), use.range,
                        resource.space, resource.base_register, last_register(resource), add_string(use.name),
                        (is_coherent ? kCoherent : 0U) | (use.has_atomic64 ? kAtomic64 : 0U)});
    order_.push_back(id);
  }

  // A list is its length and then its items. Equal lists are stored once.
  uint32_t list_resources(const ShaderDescription& description) {
    last_list_.clear();
    for (uint32_t row = 0; row < order_.size(); ++row) {
      if (description.liveness.resources[order_[row]] != 0) last_list_.push_back(row);
    }
    if (last_list_.empty()) return kNoEntry;
    uint32_t at = 0;
    for (; at < indices_.size(); at += indices_[at] + 1) {
      if (std::ranges::equal(indices_.slice(at + 1, indices_[at]), last_list_)) return at;
    }
    indices_.push_back(last_list_.size());
    std::ranges::copy(last_list_, indices_.extend(last_list_.size()));
    return at;
  }

  const ModuleDescription& module_;
  ir::String strings_;
  Buffer<uint32_t> resources_;
  Buffer<uint32_t> functions_;
  Buffer<uint32_t> indices_;
  Buffer<ir::ResourceId> order_;  // Of the rows of `resources_`.
  Buffer<uint32_t> last_list_;
  uint32_t function_count_ = 0;
};

}  // namespace

Buffer<uint32_t> make_runtime_data(std::span<const ShaderDescription> shaders) {
  RuntimeDataWriter writer(shaders[0].shader.arena(), shaders[0].module);
  for (const ShaderDescription& description : shaders) writer.add_function(description);
  return writer.finish();
}

}  // namespace dovetail::dxil
