#include "linker/sampling/sampling.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "linker/sampling/by_loads.h"
#include "linker/sampling/ycbcr.h"

namespace dovetail::linker {
namespace {

using ir::Resource;

constexpr Samplers kUnknownSamplers;

bool has_advanced_texture_ops(const Options& options) {
  return options.max_shader_model >= 7 && !options.lacks_advanced_texture_ops;
}
bool has_biased_comparison(const Options& options) {
  return options.max_shader_model >= 8 && !options.lacks_biased_comparison;
}

bool is_sampled_image(const Resource& resource) {
  return resource.resource_class == ir::ResourceClass::Srv && !resource.storage;
}

bool is_integer_texture(const Resource& resource) {
  return !resource.storage &&
         (resource.component_type == ir::ComponentType::I32 || resource.component_type == ir::ComponentType::U32);
}

bool needs_own_comparison(const Options& options, Op op) {
  if (op == Op::SampleCmpLevel) return !has_advanced_texture_ops(options);
  return (op == Op::SampleCmpBias || op == Op::SampleCmpGrad) && !has_biased_comparison(options);
}

bool may_need_emulation(const Options& options, const Shader& shader) {
  bool has_integers = false;
  bool has_comparison = false;
  for (const Resource& resource : shader.resources) {
    // An image that is only fetched from or measured may still lie among planes.
    if (options.bindings.converts_samples && is_sampled_image(resource)) return true;
    has_integers |= !has_advanced_texture_ops(options) && is_integer_texture(resource);
    has_comparison |= resource.comparison && !(has_advanced_texture_ops(options) && has_biased_comparison(options));
  }
  if (!has_integers && !has_comparison) return false;
  return std::ranges::any_of(shader.functions, [&](const ir::Function& function) {
    return std::ranges::any_of(function.code, [&](const Inst& inst) {
      if (inst.op != Op::Handle) {
        return needs_own_comparison(options, inst.op) ||
               (has_integers && ir::has_any(inst.op, ir::kSamples) && inst.type == Type::I32);
      }
      const Resource& resource = shader.resources[inst.resource()];
      return has_integers && is_integer_texture(resource) && texture_shape(resource.kind).is_cube;
    });
  });
}

class SamplingEmulation {
 public:
  SamplingEmulation(const Options& options, Shader& shader)
      : options_(options), shader_(shader), declared_(shader.arena()) {
    for (Resource& resource : shader.resources) declare(resource);
  }

  void copy_function(Builder& b, const ir::Function& source, const ir::Marks& marks) const {
    Vec<Texel> texels(shader_.arena());
    Vec<uint32_t> texel_of(source.size(), shader_.arena());  // One past its place in `texels`.
    ir::Copier copier(source, marks, b);
    while (const Inst* inst = copier.next()) {
      const std::span<Value> operands = copier.operands();
      if (inst->op == Op::Extract && texel_of[inst->operands[0].index()] != 0) {
        const Value part = texels[texel_of[inst->operands[0].index()] - 1][inst->imm];
        if (!part) fail(ErrorKind::Unsupported, inst->word, "a sample that is made of several has no sparse residency");
        copier.bind(copier.index(), part);
      } else if (const Value level = inst->op == Op::CalculateLod ? query_level(b, operands) : Value()) {
        copier.bind(copier.index(), level);
      } else if (const std::optional<Texel> texel = replace(b, *inst, operands)) {
        texels.push_back(*texel);
        texel_of[copier.index()] = size32(texels);
      } else {
        copier.copy();
      }
    }
  }

 private:
  // What the shader declared, and what the layout says of it.
  struct Declared {
    TextureShape shape;
    const Samplers* samplers;
    ir::SpecialView view;
    uint32_t planes;
  };

  void declare(Resource& resource) {
    const std::span<const BindingSlot> slots = options_.bindings.slots;
    const auto key = [](const auto& named) { return std::pair(named.set, named.binding); };
    const auto slot = std::ranges::lower_bound(slots, key(resource), {}, key);
    const bool is_listed =
        resource.origin == ir::ResourceOrigin::Descriptor && slot != slots.end() && key(*slot) == key(resource);
    const Samplers& samplers = is_listed ? slot->samplers : kUnknownSamplers;
    const TextureShape shape = texture_shape(resource.kind);
    const uint32_t planes = is_sampled_image(resource) ? samplers.planes : 1;
    if (planes > 1) {
      resource.count *= planes;
      resource.view = ir::SpecialView::Planes;
    }
    if (shape.is_cube && is_integer_texture(resource) && !has_advanced_texture_ops(options_)) {
      resource.kind = ir::ResourceKind::Texture2DArray;
      resource.view = ir::SpecialView::CubeAsArray;
    }
    declared_.push_back({shape, &samplers, resource.storage ? ir::SpecialView::None : resource.view, planes});
  }

  const Declared& declared(const Builder& b, Value handle) const { return declared_[b.function()[handle].resource()]; }
  SamplerState state_of(Builder& b, const Sample& sample) const {
    return {b, sample.sampler, *declared(b, sample.sampler).samplers};
  }

  Value query_level(Builder& b, std::span<const Value> operands) const {
    const Declared& texture = declared(b, operands.front());
    if (texture.view != ir::SpecialView::CubeAsArray) return {};
    const Sample sample(Op::CalculateLod, operands, texture.shape);
    return query_integer_level(b, sample, state_of(b, sample), b.known_bits(operands.back()) != 0U);
  }

  // None if the instruction is to be copied, with `operands` as they are left.
  std::optional<Texel> replace(Builder& b, const Inst& inst, std::span<Value> operands) const {
    if (inst.op == Op::Handle) {
      const uint32_t planes = declared_[inst.resource()].planes;
      if (planes > 1) operands[0] = b.times(operands[0], planes);
      return std::nullopt;
    }
    const bool filters = ir::has_any(inst.op, ir::kSamples) && inst.op != Op::Gather && inst.op != Op::GatherCmp &&
                         inst.op != Op::CalculateLod;
    if (!filters && inst.op != Op::Gather && inst.op != Op::Dimensions) return std::nullopt;
    const Declared& texture = declared(b, operands[0]);
    if (!filters && texture.view != ir::SpecialView::CubeAsArray) return std::nullopt;
    if (inst.op == Op::Dimensions) return count_cubes(b, operands);

    const Sample sample(inst.op, operands, texture.shape);
    if (!filters) return gather_from_integer_cube(b, sample);
    if (sample.reference) return compare(b, inst.op, sample);
    if (inst.type == Type::I32 && !has_advanced_texture_ops(options_)) {
      return sample_integers(b, sample, state_of(b, sample));
    }
    if (const YcbcrConversion* conversion = find_conversion(b, sample)) {
      return sample_ycbcr(b, inst, operands, *conversion);
    }
    normalise(b, sample, operands);
    return std::nullopt;
  }

  static Texel count_cubes(Builder& b, std::span<const Value> operands) {
    const Value sizes = b.emit(Op::Dimensions, Type::Void, operands);
    return {b.extract(sizes, 0), b.extract(sizes, 1), b.with(Op::UDiv, b.extract(sizes, 2), 6), b.extract(sizes, 3)};
  }

  std::optional<Texel> compare(Builder& b, Op op, const Sample& sample) const {
    if (!needs_own_comparison(options_, op)) return std::nullopt;
    if (has_advanced_texture_ops(options_)) {
      // The sampler adds its own bias and clamps.
      Value level = base_level(b, sample);
      if (sample.bias) level = b.fadd(level, sample.bias);
      if (sample.least_level) level = b.binary(Op::FMax, level, sample.least_level);
      const Value tuple = b.emit(Op::SampleCmpLevel, Type::F32, sample.comparison_operands(level));
      return Texel{b.extract(tuple, 0), {}, {}, {}, b.extract(tuple, ir::kStatusElement)};
    }
    if (!sample.shape.is_cube) return compare_depths(b, sample, state_of(b, sample));
    // Other operations need a depth cube's own view, from which nothing can be loaded.
    if (!declared(b, sample.texture).samplers->has_cube_faces) return std::nullopt;
    Sample of_faces = sample;
    of_faces.texture = faces_beside(b, sample.texture);
    return compare_depths(b, of_faces, state_of(b, sample));
  }

  static Value faces_beside(Builder& b, Value cube) {
    const Inst handle = b.function()[cube];
    auto& resources = b.shader().resources;
    Resource faces = resources[handle.resource()];
    faces.kind = ir::ResourceKind::Texture2DArray;
    const auto key = [](const Resource& r) {
      return std::tuple(r.set, r.binding, r.count, r.kind, r.component_type, r.view);
    };
    const auto known = std::ranges::find(resources, key(faces), key);
    const ResourceId id =
        known != resources.end() ? ResourceId(static_cast<uint32_t>(known - resources.begin())) : resources.add(faces);
    return b.emit(Op::Handle, Type::Void, {b.plus(handle.operands[0], 1)}, id, handle.flags);
  }

  const YcbcrConversion* find_conversion(const Builder& b, const Sample& sample) const {
    const std::span<const YcbcrConversion> conversions = declared(b, sample.sampler).samplers->conversions;
    if (conversions.empty()) return nullptr;
    const std::optional<uint64_t> element = b.known_bits(b.function()[sample.sampler].operands[0]);
    if (!element || *element >= conversions.size() || sample.shape.axes != 2 || sample.shape.is_cube ||
        declared(b, sample.texture).samplers != declared(b, sample.sampler).samplers) {
      fail(ErrorKind::Invalid, b.word(), "YCbCr conversion needs a combined 2D image and sampler at a constant index");
    }
    return conversions[*element].planes != 0 ? &conversions[*element] : nullptr;
  }

  // Vulkan allows unnormalised coordinates only at a given level of a plain 1D or 2D image.
  void normalise(Builder& b, const Sample& sample, std::span<Value> operands) const {
    constexpr size_t kCoordinates = 2;
    if (!declared(b, sample.sampler).samplers->may_be_unnormalised || !sample.level || sample.shape.is_arrayed ||
        sample.shape.directions() > 2) {
      return;
    }
    const Value is_unnormalised = state_of(b, sample).has(kUnnormalised);
    for (uint32_t axis = 0; axis < sample.shape.axes; ++axis) {
      const Value scaled = b.fdiv(sample.coordinates[axis], texture_extent(b, sample, b.i32(0), axis));
      operands[kCoordinates + axis] = b.select(is_unnormalised, scaled, sample.coordinates[axis]);
    }
  }

  const Options& options_;
  Shader& shader_;
  ir::Table<ResourceId, Declared> declared_;
};

}  // namespace

void announce_sampler_data(const Options& options, const Unit& unit, Result& result) {
  if (!options.bindings.slots.empty()) return;
  const Shader& shader = *unit.shader;
  for (const ResourceId id : shader.resources.ids()) {
    const Resource& data = shader.resources[id];
    if (data.view != ir::SpecialView::SamplerData || unit.liveness.resources[id] == 0) continue;
    ir::append_format(result.notices.emplace_back(shader.arena()),
                      "the %s shader does the work of the sampler at set %u, binding %u ('%s'): bind its "
                      "dovetail_sampler_data at b%u, space%u",
                      name_of(shader.stage), data.set, data.binding, shader.name(data.name), data.base_register,
                      data.space);
  }
}

void emulate_sampling(const Options& options, Unit& unit) {
  Shader& shader = *unit.shader;
  if (!may_need_emulation(options, shader)) return;
  const ir::Liveness liveness = ir::find_liveness(shader);
  const SamplingEmulation emulation(options, shader);
  // Without algebra, since what an invariant output depends on has yet to be marked.
  ir::run_pass(shader, "sampling", options.watch, [&](ir::Pass& pass) {
    for (const FunctionId function : shader.functions.ids()) {
      if (liveness.functions[function].empty()) continue;
      pass.rebuild(function, ir::Algebra::Off, [&](Builder& b, const ir::Function& source) {
        emulation.copy_function(b, source, liveness.functions[function]);
      });
    }
  });
}

}  // namespace dovetail::linker
