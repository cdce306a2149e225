#include "service/rays/ray_result.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstring>

#include "dxil_emit/emit.h"
#include "ir/verify.h"
#include "service/api/boundary.h"
#include "service/api/request.h"
#include "service/api/source_lines.h"
#include "service/layout/binding_tier.h"
#include "service/layout/root_signature.h"
#include "service/rays/ray_request.h"
#include "service/result/features.h"
#include "service/result/reflection.h"

namespace dovetail::service {
namespace {

using linker::Role;

constexpr uint32_t kLocalRootSignature = 0x80;  // D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE.
constexpr uint64_t kTierOnePointOneFeature = uint64_t{1} << 20;

// D3D12_RAYTRACING_PIPELINE_FLAGS, of which the last is newer than the oldest headers that we build with.
constexpr uint32_t kSkipTriangles = 0x100, kSkipBoxes = 0x200, kAllowMicromaps = 0x400;

uint32_t pipeline_flags_of(uint32_t flags) {
  if ((flags & DOVETAIL_RAYS_SKIP_TRIANGLES) != 0 && (flags & DOVETAIL_RAYS_SKIP_BOXES) != 0) {
    ir::fail(ErrorKind::Invalid, 0, "a pipeline cannot skip both triangles and boxes");
  }
  return ((flags & DOVETAIL_RAYS_SKIP_TRIANGLES) != 0 ? kSkipTriangles : 0) |
         ((flags & DOVETAIL_RAYS_SKIP_BOXES) != 0 ? kSkipBoxes : 0) |
         ((flags & DOVETAIL_RAYS_OPACITY_MICROMAPS) != 0 ? kAllowMicromaps : 0);
}

class RayPipelineMaker {
 public:
  RayPipelineMaker(ir::Arena& arena, const dovetail_pipeline_desc& desc, const linker::RayOptions& options,
                   const linker::RayResult& linked)
      : arena_(arena),
        desc_(desc),
        rays_(read_ray_desc(desc)),
        options_(options),
        linked_(linked),
        result_(*arena.make<dovetail_ray_tracing>()),
        exports_(arena.make_span<dovetail_ray_export>(linked.exports.size())),
        containers_(*arena.make<ir::Vec<dxil::Container>>(arena)),
        groups_(*arena.make<ir::Vec<dovetail_ray_group>>(arena)),
        collections_(*arena.make<ir::Vec<uint64_t>>(arena)) {}

  dovetail_pipeline run() {
    result_.is_library = (rays_.flags & DOVETAIL_RAYS_LIBRARY) != 0 ? 1 : 0;
    result_.max_payload_size = std::max(linked_.payload_bytes, 4U);
    result_.max_attribute_size = linked_.attribute_bytes;
    result_.max_recursion_depth = linked_.recursion_depth;
    result_.pipeline_flags = pipeline_flags_of(rays_.flags);
    emit_libraries();
    // Names must differ from those of any other library, and yet be the same each time that this one is made.
    if (result_.is_library != 0 && (!exports_.empty() || !linked_.groups.empty())) {
      result_.collection = identify();
      emit_libraries();
    }
    dovetail_pipeline pipeline = describe_pipeline(arena_, desc_, linked_.common, containers_);
    pipeline.ray_tracing = &result_;
    pipeline.shader_model = std::max(pipeline.shader_model, DOVETAIL_VERSION_OF(6, 3));
    if (result_.pipeline_flags != 0) {
      pipeline.features |= kTierOnePointOneFeature;
      require_features(kTierOnePointOneFeature, desc_.device);
    }
    check_binding_tier(*pipeline.root_signature, desc_.device);
    if (options_.is_open && pipeline.uses_layout_root_signature == 0) refuse_own_root_signature(pipeline);
    const std::span<const dovetail_root_signature> local = make_local_root_signatures(*pipeline.root_signature);
    for (size_t index = 0; index < linked_.groups.size(); ++index) groups_.push_back(describe_group(index));
    result_.own_group_count = ir::size32(groups_);
    for (const dovetail_pipeline* library : libraries_of(rays_)) add_library(pipeline, *library);
    std::ranges::sort(collections_);
    collections_.erase(std::unique(collections_.begin(), collections_.end()), collections_.end());
    list(result_.exports, result_.export_count, exports_);
    list(result_.groups, result_.group_count, groups_);
    list(result_.local_root_signatures, result_.local_root_signature_count, local);
    list(result_.collections, result_.collection_count, collections_);
    sign(pipeline, local);
    return pipeline;
  }

 private:
  template <class T, class Items>
  static void list(const T*& pointer, uint32_t& count, const Items& items) {
    pointer = items.data();
    count = ir::size32(items);
  }

  // Such as closesthit2, closesthit2_1 for a second export of that stage, and miss0_8c1f... in a library.
  const char* make_name(std::string_view kind, size_t index, size_t variant) const {
    ir::String& name = *arena_.make<ir::String>(kind, arena_);
    std::erase(name, '-');
    ir::append_format(name, "%zu", index);
    if (variant != 0) ir::append_format(name, "_%zu", variant);
    if (result_.collection != 0) ir::append_format(name, "_%016" PRIx64, result_.collection);
    return name.c_str();
  }

  void emit_libraries() {
    containers_.clear();
    containers_.reserve(desc_.stage_count);
    ir::Vec<dxil::Export> own(arena_);
    for (size_t next = 0; next < exports_.size();) {
      const uint32_t stage = linked_.exports[next].stage;
      const ir::Stage kind = linked_.exports[next].code->shader->stage;
      for (own.clear(); next < exports_.size() && linked_.exports[next].stage == stage; ++next) {
        const linker::LinkedStage& code = *linked_.exports[next].code;
        exports_[next] = {make_name(name_of(kind), stage, own.size()), stage, DOVETAIL_UNUSED};
        own.push_back({code.shader, &code.liveness, exports_[next].name});
      }
      ir::within_shader(kind, stage, [&] {
        for (const dxil::Export& one : own) {
          if (desc_.options.verify_ir != 0) ir::verify_shader(*one.shader);
        }
        containers_.push_back(dxil::emit_library(own, stage_target(arena_, desc_, &desc_.stages[stage])));
        require_features(containers_.back().features, desc_.device);
      });
    }
  }

  // By all that its state object holds, but for the root signature, which all libraries of a pipeline share.
  uint64_t identify() const {
    Key key;
    key.add(std::array{result_.max_payload_size, result_.max_attribute_size, result_.max_recursion_depth,
                       result_.pipeline_flags});
    for (const dxil::Container& container : containers_) key.add_all(std::span(container.bytes));
    for (const linker::RayExport& one : linked_.exports) key.add(one.record_words);
    for (const linker::RayGroup& group : linked_.groups) {
      key.add(group.type);
      for (const std::optional<uint32_t>& member : group.members) key.add(member.value_or(DOVETAIL_UNUSED));
    }
    return std::max<uint64_t>(key.low, 1);
  }

  [[noreturn]] void refuse_own_root_signature(const dovetail_pipeline& pipeline) const {
    if (desc_.layout == nullptr || dovetail_layout_root_signature(desc_.layout) == nullptr) {
      ir::fail(ErrorKind::Invalid, 0,
               "a pipeline that is or uses a library needs a layout with a type for every binding");
    }
    ir::fail(
        ErrorKind::Unsupported, 0,
        "a pipeline that is or uses a library must keep its layout's root signature, but this one needs aliases, or "
        "the flags 0x%x",
        pipeline.root_signature->flags);
  }

  void check_record_register(const dovetail_root_signature& global) const {
    const linker::Register place = options_.record_register;
    for (const dovetail_root_binding& binding : std::span(global.bindings, global.binding_count)) {
      const bool is_bound =
          binding.resource_class == DOVETAIL_CLASS_CBV && binding.placement != DOVETAIL_PLACED_IN_HEAP;
      if (is_bound && binding.space == place.space && place.index >= binding.base_register &&
          place.index - binding.base_register < binding.count) {
        ir::fail(ErrorKind::Invalid, 0, "%s and the shader record overlap at register b%u, space %u",
                 BindingName(binding).text.data(), place.index, place.space);
      }
    }
  }

  // One for each size of record. A local root signature is not bound by the 64 words of a global one.
  std::span<const dovetail_root_signature> make_local_root_signatures(const dovetail_root_signature& global) {
    ir::Vec<uint32_t> sizes(arena_);
    for (const linker::RayExport& one : linked_.exports) {
      if (one.record_words != 0) sizes.push_back(one.record_words);
    }
    if (sizes.empty()) return {};
    check_record_register(global);
    std::ranges::sort(sizes);
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    for (size_t at = 0; at < exports_.size(); ++at) {
      const uint32_t words = linked_.exports[at].record_words;
      if (words != 0)
        exports_[at].local_root_signature =
            static_cast<uint32_t>(std::ranges::lower_bound(sizes, words) - sizes.begin());
    }
    const std::span signatures = arena_.make_span<dovetail_root_signature>(sizes.size());
    std::ranges::transform(sizes, signatures.begin(), [&](uint32_t words) {
      RootPlan& plan = *arena_.make<RootPlan>(arena_);
      const linker::Register place = options_.record_register;
      plan.add({DOVETAIL_ORIGIN_SHADER_RECORD, 0, 0, DOVETAIL_CLASS_CBV, 1, place.space, place.index,
                DOVETAIL_STAGES_RAY_TRACING, DOVETAIL_PLACED_IN_ROOT});
      plan.parameters.push_back(
          {DOVETAIL_PARAMETER_CONSTANTS, DOVETAIL_ORIGIN_SHADER_RECORD, 0, words, DOVETAIL_STAGES_RAY_TRACING});
      plan.words = words;
      return write_root_signature(arena_, plan, {}, kLocalRootSignature);
    });
    return signatures;
  }

  dovetail_ray_group describe_group(size_t index) const {
    const linker::RayGroup& group = linked_.groups[index];
    const auto name = [&](Role role) {
      const std::optional<uint32_t>& member = group[role];
      return member ? exports_[*member].name : nullptr;
    };
    dovetail_ray_group described{
        group.type == linker::GroupType::General ? name(Role::General) : make_name("group", index, 0),
        name(Role::ClosestHit), name(Role::AnyHit), name(Role::Intersection),
        static_cast<dovetail_group_type>(group.type)};
    for (const std::optional<uint32_t>& member : group.members) {
      if (member) described.record_size = 4 * linked_.exports[*member].record_words;
    }
    return described;
  }

  // DXR wants one configuration and one global root signature for all that a state object holds.
  void add_library(dovetail_pipeline& pipeline, const dovetail_pipeline& library) {
    const dovetail_ray_tracing& other = *library.ray_tracing;
    const auto require_same = [](bool is_same, const char* what) {
      if (!is_same) ir::fail(ErrorKind::Invalid, 0, "a pipeline library was made with another %s", what);
    };
    require_same(other.max_payload_size == result_.max_payload_size, "`max_payload_size`");
    require_same(other.max_attribute_size == result_.max_attribute_size, "`max_attribute_size`");
    require_same(other.max_recursion_depth == result_.max_recursion_depth, "`max_recursion_depth`");
    require_same(other.pipeline_flags == result_.pipeline_flags, "choice of skipped geometry or opacity micromaps");
    require_same(std::ranges::equal(container_of(*library.root_signature), container_of(*pipeline.root_signature)),
                 "root signature");
    groups_.append(other.groups, other.groups + other.group_count);
    collections_.append(other.collections, other.collections + other.collection_count);
    if (other.collection != 0) collections_.push_back(other.collection);
    pipeline.features |= library.features;
    pipeline.shader_model = std::max(pipeline.shader_model, library.shader_model);
    pipeline.uses_buffer_addresses |= library.uses_buffer_addresses;
  }

  void sign(const dovetail_pipeline& pipeline, std::span<const dovetail_root_signature> local) {
    ir::Vec<std::span<uint8_t>> all(arena_);
    for (dxil::Container& container : containers_) all.emplace_back(container.bytes);
    for (const dovetail_root_signature& signature : local) all.push_back(container_of(signature));
    if (pipeline.uses_layout_root_signature == 0) all.push_back(container_of(*pipeline.root_signature));
    dxil::sign(all);
  }

  ir::Arena& arena_;
  const dovetail_pipeline_desc& desc_;
  dovetail_ray_tracing_desc rays_;
  const linker::RayOptions& options_;
  const linker::RayResult& linked_;
  // These lie in the arena, since the result points to them.
  dovetail_ray_tracing& result_;
  std::span<dovetail_ray_export> exports_;
  ir::Vec<dxil::Container>& containers_;
  ir::Vec<dovetail_ray_group>& groups_;
  ir::Vec<uint64_t>& collections_;
};

}  // namespace

dovetail_pipeline make_ray_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                                    const linker::RayOptions& options, const linker::RayResult& linked) {
  return RayPipelineMaker(arena, desc, options, linked).run();
}

}  // namespace dovetail::service
