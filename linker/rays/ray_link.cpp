#include "linker/rays/ray_link.h"

#include <algorithm>
#include <tuple>

#include "ir/analysis/non_finite.h"
#include "ir/transform/plain_control_flow.h"
#include "linker/finishing.h"
#include "linker/layout/bindings.h"
#include "linker/lower/lower.h"
#include "linker/lower/lower_resources.h"
#include "linker/rays/ray_pipeline.h"
#include "linker/report/explain.h"
#include "linker/sampling/sampling.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kMostRecursion = 31;      // D3D12_RAYTRACING_MAX_DECLARABLE_TRACE_RECURSION_DEPTH.
constexpr uint32_t kMostRecordBytes = 4064;  // D3D12_RAYTRACING_MAX_SHADER_RECORD_STRIDE, less the handle.
constexpr uint32_t kMostAttributeBytes = 32;

// A stage's code for one class of attributes.
struct Variant {
  uint32_t stage;
  ClassId attributes;                 // None unless it is a hit shader.
  const LinkedStage* code = nullptr;  // Null if it is its stage's only one, and so has the stage's code.
  uint32_t record_words = 0;

  auto key() const { return std::tuple(stage, attributes); }
};

class RayLinker {
 public:
  RayLinker(RayPipeline& pipeline, RayResult& result)
      : pipeline_(pipeline), base_(pipeline.base), result_(result), variants_(base_.arena) {}

  void run() {
    settle_groups(pipeline_);
    for (uint32_t stage = 0; stage < base_.units.size(); ++stage) {
      within_unit(pipeline_, stage, [&] { emulate_sampling(base_.options, base_.units[stage]); });
    }
    assign_bindings(base_);
    std::optional<Explainer> explainer;
    if (base_.options.report) {
      explainer.emplace(base_);
      for (const Unit& unit : base_.units) explainer->before(unit);
    }
    form_classes(pipeline_);
    settle_fields(pipeline_);
    if (base_.options.report) report_classes(pipeline_);
    list_variants();
    for (std::span<Variant> rest = variants_; !rest.empty();) {
      const auto end = std::ranges::find_if(rest, [&](const Variant& one) { return one.stage != rest[0].stage; });
      const std::span<Variant> own(rest.begin(), end);
      within_unit(pipeline_, own[0].stage, [&] { link_stage(own); });
      rest = rest.subspan(own.size());
    }
    if (explainer) explainer->finish();
    for (uint32_t stage = 0; stage < base_.units.size(); ++stage) {
      within_unit(pipeline_, stage, [&] { finish_stage(base_, base_.units[stage]); });
    }
    list_exports();
    settle_sizes();
    settle_depth();
  }

 private:
  ClassId attributes_for(uint32_t stage, const RayGroup& group) const {
    return has_any(pipeline_.shader(stage).stage, ir::kTakesAttributes) ? pipeline_.attributes_of(group) : ClassId();
  }

  // A stage that no group names is linked as if it had one to itself.
  void list_variants() {
    Vec<uint8_t> is_named(pipeline_.units.size(), base_.arena);
    for (const RayGroup& group : pipeline_.groups) {
      for (const std::optional<uint32_t>& stage : group.members) {
        if (!stage) continue;
        is_named[*stage] = 1;
        variants_.push_back({*stage, attributes_for(*stage, group)});
      }
    }
    for (uint32_t stage = 0; stage < is_named.size(); ++stage) {
      if (is_named[stage] == 0) variants_.push_back({stage, attributes_for(stage, {})});
    }
    std::ranges::sort(variants_, {}, &Variant::key);
    const auto is_same = [](const Variant& a, const Variant& b) { return a.key() == b.key(); };
    variants_.erase(std::unique(variants_.begin(), variants_.end(), is_same), variants_.end());
  }

  // The variants part as late as they can, so that they share their table of resources.
  void link_stage(std::span<Variant> variants) {
    const uint32_t stage = variants[0].stage;
    Unit& unit = base_.units[stage];
    rewrite_transfers(pipeline_, stage, variants.size() == 1 ? variants[0].attributes : ClassId());
    unit.refresh_liveness();
    lower(base_, unit);
    if (unit.shader->modes.keeps_non_finite) ir::mark_non_finite_arithmetic(*unit.shader);
    unit.refresh_liveness();
    check_resources(base_, unit);
    const uint32_t record_words = settle_record(unit);
    for (Variant& variant : variants) {
      variant.record_words = record_words;
      if (variants.size() > 1) variant.code = derive(unit, variant);
    }
  }

  const LinkedStage* derive(const Unit& unit, const Variant& variant) {
    auto* copy = base_.arena.make<Shader>(*unit.shader, base_.arena);
    rewrite_attributes(pipeline_, *copy, pipeline_.units[variant.stage].attributes, variant.attributes);
    ir::Liveness liveness = ir::find_liveness(*copy);
    ir::make_control_flow_plain(*copy, liveness, base_.options.watch);
    return base_.arena.make<LinkedStage>(LinkedStage{copy, std::move(liveness)});
  }

  // The root constants must fit in the application's stride, which need cover only what is read.
  uint32_t settle_record(const Unit& unit) const {
    const uint64_t words = count_record_words(unit);
    for (ir::Resource& resource : unit.shader->resources) {
      if (resource.origin != ir::ResourceOrigin::ShaderRecord) continue;
      if (words > kMostRecordBytes / 4) {
        fail(ErrorKind::Unsupported, resource.word,
             "the shader reads %llu bytes of its record, but D3D12 allows at most %u", 4ULL * words, kMostRecordBytes);
      }
      resource.bytes = static_cast<uint32_t>(4 * words);
      resource.space = pipeline_.options.record_register.space;
      resource.base_register = pipeline_.options.record_register.index;
    }
    return static_cast<uint32_t>(words);
  }

  const Variant& variant_of(uint32_t stage, const RayGroup& group) const {
    return *std::ranges::lower_bound(variants_, std::tuple(stage, attributes_for(stage, group)), {}, &Variant::key);
  }

  // The members of a hit group share one local root signature, so a variant is exported once for each size.
  void list_exports() {
    using Key = std::pair<const Variant*, uint32_t>;
    Vec<Key> keys(base_.arena);
    Vec<uint8_t> is_exported(variants_.size(), base_.arena);
    const auto for_each_member = [&](RayGroup& group, auto visit) {
      uint32_t words = 0;
      for (const std::optional<uint32_t>& stage : group.members) {
        if (stage) words = std::max(words, variant_of(*stage, group).record_words);
      }
      const RayGroup given = group;
      for (std::optional<uint32_t>& stage : group.members) {
        if (stage) visit(*stage, Key(&variant_of(*stage, given), words));
      }
    };
    result_.groups = pipeline_.groups;
    for (RayGroup& group : result_.groups) {
      for_each_member(group, [&](uint32_t, const Key& key) {
        keys.push_back(key);
        is_exported[static_cast<size_t>(key.first - variants_.data())] = 1;
      });
    }
    for (size_t at = 0; at < variants_.size(); ++at) {
      if (is_exported[at] == 0) keys.emplace_back(&variants_[at], variants_[at].record_words);
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (const auto& [variant, words] : keys) {
      const LinkedStage* code = variant->code != nullptr ? variant->code : &result_.common.stages[variant->stage];
      result_.exports.push_back({variant->stage, code, words});
    }
    for (RayGroup& group : result_.groups) {
      for_each_member(group, [&](uint32_t& member, const Key& key) {
        member = static_cast<uint32_t>(std::ranges::lower_bound(keys, key) - keys.begin());
      });
    }
  }

  void settle_sizes() {
    for (const RayClass& one : pipeline_.classes) {
      if (one.channel == RayChannel::Callable) continue;
      uint32_t& bytes = one.channel == RayChannel::Payload ? result_.payload_bytes : result_.attribute_bytes;
      bytes = std::max(bytes, 4 * std::max(one.members, 1U));
    }
    const RayOptions& options = pipeline_.options;
    if (!options.is_open) return;
    result_.payload_bytes = std::max((options.max_payload_bytes + 3) & ~3U, 4U);
    const uint32_t allowed = std::clamp((options.max_attribute_bytes + 3) & ~3U, 8U, kMostAttributeBytes);
    if (result_.attribute_bytes > allowed) {
      fail(ErrorKind::Invalid, 0, "hit attributes take %u bytes, but the libraries' interface allows %u",
           result_.attribute_bytes, options.max_attribute_bytes);
    }
    result_.attribute_bytes = allowed;
  }

  // Callable shaders do not count, and cannot trace.
  void settle_depth() {
    const uint32_t given = pipeline_.options.recursion_depth;
    if (given > kMostRecursion) {
      fail(ErrorKind::Unsupported, 0, "the recursion depth is %u, but D3D12 allows at most %u", given, kMostRecursion);
    }
    bool recurses = pipeline_.options.is_open;
    for (uint32_t stage = 0; stage < pipeline_.units.size(); ++stage) {
      recurses |= pipeline_.units[stage].traces && pipeline_.shader(stage).stage != Stage::RayGeneration;
    }
    result_.recursion_depth = !recurses ? 1 : given != 0 ? given : kMostRecursion;
  }

  RayPipeline& pipeline_;
  Pipeline& base_;
  RayResult& result_;
  Vec<Variant> variants_;  // Sorted.
};

}  // namespace

RayResult link_rays(ir::Arena& arena, std::span<Shader* const> shaders, const Options& options,
                    const RayOptions& rays) {
  if (rays.is_open && rays.max_payload_bytes > 4 * ir::kMostRayFields) {
    fail(ErrorKind::OverLimit, 0, "the libraries' payload is over the limit of %u words", ir::kMostRayFields);
  }
  RayResult result(arena);
  Pipeline base(arena, options, result.common);
  RayPipeline pipeline(base, rays);
  base.units.reserve(shaders.size());
  for (Shader* shader : shaders) {
    if (!ir::is_ray_tracing(shader->stage)) {
      fail(ErrorKind::Invalid, 0, "a %s shader cannot be part of a ray-tracing pipeline", name_of(shader->stage));
    }
    base.units.emplace_back(*shader);
    pipeline.units.emplace_back(arena);
  }
  RayLinker(pipeline, result).run();
  return result;
}

}  // namespace dovetail::linker
