// Mesa's interface, as a client of dovetail.h and nothing more: each call is a pipeline of one stage, laid out apart.
#include <spirv_to_dxil.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dovetail.hpp>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace dovetail::mesa {
namespace {

using Conf = dxil_spirv_runtime_conf;
using Words = std::span<const uint32_t>;

static_assert(offsetof(dxil_spirv_vertex_runtime_data, yz_flip_mask) ==
              offsetof(dovetail_graphics_runtime_data, flip_mask));
static_assert(offsetof(dxil_spirv_vertex_runtime_data, view_index) ==
              offsetof(dovetail_graphics_runtime_data, view_index));
static_assert(offsetof(dxil_spirv_compute_runtime_data, base_group_x) ==
              offsetof(dovetail_compute_runtime_data, base_group));

template <class Desc>
auto create_or_throw(const Desc& desc) {
  dovetail_error error;
  auto object = create(desc, &error);
  if (object) return object;
  throw std::runtime_error(error.word_offset == 0 ? std::string(error.message)
                                                  : "word " + std::to_string(error.word_offset) + ": " + error.message);
}

dovetail_stage stage_of(dxil_spirv_shader_stage stage) {
  switch (stage) {
    case DXIL_SPIRV_SHADER_VERTEX: return DOVETAIL_STAGE_VERTEX;
    case DXIL_SPIRV_SHADER_TESS_CTRL: return DOVETAIL_STAGE_TESS_CONTROL;
    case DXIL_SPIRV_SHADER_TESS_EVAL: return DOVETAIL_STAGE_TESS_EVAL;
    case DXIL_SPIRV_SHADER_GEOMETRY: return DOVETAIL_STAGE_GEOMETRY;
    case DXIL_SPIRV_SHADER_FRAGMENT: return DOVETAIL_STAGE_FRAGMENT;
    case DXIL_SPIRV_SHADER_COMPUTE: return DOVETAIL_STAGE_COMPUTE;
    default: throw std::runtime_error("the stage is not a graphics or compute stage");
  }
}

uint32_t version_of(uint32_t version) { return DOVETAIL_VERSION_OF(version >> 16, std::min(version & 0xffff, 15U)); }

// The caller cannot be told that a resource has moved, or that there is more runtime data than Mesa has.
Layout layout_for(const Conf& conf) {
  return create_or_throw(dovetail_layout_desc{
      .bindings_from_shaders = 1,
      .push_constant_register = {1, conf.push_constant_cbv.register_space, conf.push_constant_cbv.base_shader_register},
      .runtime_data_register = {1, conf.runtime_data_cbv.register_space, conf.runtime_data_cbv.base_shader_register},
      .push_constants_in_buffer = 1,
      .read_only_storage =
          conf.declared_read_only_images_as_srvs ? DOVETAIL_READ_ONLY_AS_SRV : DOVETAIL_READ_ONLY_BUFFERS_AS_SRV,
      .runtime_data = DOVETAIL_RUNTIME_WORDS(sizeof(dxil_spirv_vertex_runtime_data) / 4),
      .fixed_root_signature = 1,
      .infer_read_only = conf.inferred_read_only_images_as_srvs});
}

bool declares_capability(Words module, uint32_t capability) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpCapability = 2U << 16 | 17;
  for (size_t at = kHeaderWords; at + 1 < module.size() && module[at] == kOpCapability; at += 2) {
    if (module[at + 1] == capability) return true;
  }
  return false;
}

// Mesa is told no view mask. ViewIndex is whatever the runtime data or view instancing says, and under view instancing
// it also picks the slice of an input attachment.
void set_views(const Conf& conf, Words module, dovetail_pipeline_state& state) {
  constexpr uint32_t kInputAttachment = 40;
  constexpr uint32_t kMultiView = 4439;
  constexpr uint32_t kInstancedViews = 0xf;
  if (conf.lower_view_index_to_rt_layer && !conf.lower_view_index) {
    throw std::runtime_error("`lower_view_index_to_rt_layer` needs `lower_view_index`");
  }
  state.view_index_from_runtime_data = conf.lower_view_index;
  state.view_keeps_layer = !conf.lower_view_index_to_rt_layer;
  const bool has_instanced_attachments = !conf.lower_view_index && conf.shader_model_max != SHADER_MODEL_6_0 &&
                                         declares_capability(module, kInputAttachment);
  if (conf.lower_view_index_to_rt_layer || has_instanced_attachments || declares_capability(module, kMultiView)) {
    state.view_mask = conf.lower_view_index ? ~0U : kInstancedViews;
  }
}

dovetail_pipeline_state state_for(const Conf& conf, dovetail_stage stage, Words module) {
  const auto flip = [&](uint32_t always, uint32_t conditional, uint32_t viewports) {
    const uint32_t mode = stage == DOVETAIL_STAGE_TESS_CONTROL ? 0 : static_cast<uint32_t>(conf.yz_flip.mode);
    return (mode & always) != 0 ? viewports : (mode & conditional) != 0 ? DOVETAIL_FLIP_DYNAMIC : 0;
  };
  const dxil_spirv_sysval_type bases = conf.first_vertex_and_base_instance_mode;
  dovetail_pipeline_state state{};
  state.draw_bases = bases == DXIL_SPIRV_SYSVAL_TYPE_ZERO     ? DOVETAIL_BASES_ZERO
                     : bases == DXIL_SPIRV_SYSVAL_TYPE_NATIVE ? DOVETAIL_BASES_NATIVE
                                                              : DOVETAIL_BASES_FROM_RUNTIME_DATA;
  state.patch_size = DOVETAIL_PATCH_SIZE_FROM_SHADER;
  if (stage == DOVETAIL_STAGE_TESS_CONTROL) state.tessellation = DOVETAIL_TESS_GUESS;
  state.flip_y = flip(DXIL_SPIRV_Y_FLIP_UNCONDITIONAL, DXIL_SPIRV_Y_FLIP_CONDITIONAL, conf.yz_flip.y_mask);
  state.flip_z = flip(DXIL_SPIRV_Z_FLIP_UNCONDITIONAL, DXIL_SPIRV_Z_FLIP_CONDITIONAL, conf.yz_flip.z_mask);
  state.large_points = DOVETAIL_LARGE_POINTS_CLAMP;
  state.sample_shading = conf.force_sample_rate_shading;
  state.dispatch_base = conf.workgroup_id_mode != DXIL_SPIRV_SYSVAL_TYPE_ZERO;
  set_views(conf, module, state);
  return state;
}

// They point into the caller's array. Only the module knows how much of each union is set.
std::vector<dovetail_specialization_entry> entries_of(const dovetail_module* module,
                                                      std::span<const dxil_spirv_specialization> given) {
  std::vector<dovetail_specialization_entry> entries;
  for (size_t i = 0; i < given.size(); ++i) {
    uint32_t bits = 0;
    if (dovetail_module_find_constant(module, given[i].id, &bits) == DOVETAIL_CONSTANT_ABSENT) continue;
    const size_t offset = i * sizeof given[i] + offsetof(dxil_spirv_specialization, value);
    entries.push_back({given[i].id, static_cast<uint32_t>(offset), bits / 8});
  }
  return entries;
}

dxil_spirv_object copy_out(const dovetail_pipeline& pipeline) {
  constexpr uint32_t kDrawBaseWords = 0x3;
  constexpr uint64_t kExtendedCommandInfo = uint64_t{1} << 32;
  const dovetail_shader& shader = pipeline.shaders[0];
  const bool reads_bases =
      (pipeline.runtime_data_words & kDrawBaseWords) != 0 || (shader.features & kExtendedCommandInfo) != 0;
  void* buffer = std::malloc(shader.size);
  if (buffer == nullptr) throw std::bad_alloc();
  return {{pipeline.runtime_data_words != 0, shader.stage == DOVETAIL_STAGE_VERTEX && reads_bases},
          {std::memcpy(buffer, shader.code, shader.size), shader.size}};
}

void tell(const dxil_spirv_logger* logger, const char* text) {
  if (logger != nullptr && logger->log != nullptr) logger->log(logger->priv, text);
}

void write_log(void* logger, dovetail_log_level level, const char* text) {
  if (level == DOVETAIL_LOG_IR) {
    std::fprintf(stderr, "%s\n", text);
  } else {
    tell(static_cast<const dxil_spirv_logger*>(logger), text);
  }
}

}  // namespace
}  // namespace dovetail::mesa

// NOLINTNEXTLINE(readability-non-const-parameter): Mesa's signature.
bool spirv_to_dxil(const uint32_t* words, size_t word_count, dxil_spirv_specialization* specializations,
                   unsigned int num_specializations, dxil_spirv_shader_stage stage, const char* entry_point_name,
                   dxil_validator_version validator_version_max, const dxil_spirv_debug_options* debug_options,
                   const dxil_spirv_runtime_conf* conf, const dxil_spirv_logger* logger, dxil_spirv_object* out_dxil) {
  using namespace dovetail::mesa;
  *out_dxil = {};
  try {
    dovetail_stage_desc code{.entry_point = entry_point_name, .stage = stage_of(stage)};
    dovetail::Module module;
    std::vector<dovetail_specialization_entry> entries;
    dovetail_specialization specialization{};
    if (num_specializations == 0) {
      code.spirv = words;
      code.spirv_size = word_count * 4;
    } else {
      module = create_or_throw(dovetail_module_desc{.spirv = words, .spirv_size = word_count * 4});
      entries = entries_of(module.get(), {specializations, num_specializations});
      specialization = {static_cast<uint32_t>(entries.size()), entries.data(),
                        num_specializations * sizeof *specializations, specializations};
      code.module = module.get();
      code.specialization = &specialization;
    }

    const dovetail::Layout layout = layout_for(*conf);
    dovetail_pipeline_desc desc{.stages = &code, .stage_count = 1, .layout = layout.get()};
    desc.device.max_shader_model = version_of(conf->shader_model_max);
    desc.device.validator_version = version_of(validator_version_max);
    desc.state = state_for(*conf, code.stage, {words, words != nullptr ? word_count : 0});
    desc.options.stages_apart = 1;
    desc.options.log_ir = debug_options != nullptr && debug_options->dump_nir;
    desc.logger = {const_cast<dxil_spirv_logger*>(logger), write_log};
    *out_dxil = copy_out(*create_or_throw(desc));
    return true;
  } catch (const std::exception& error) {
    tell(logger, error.what());
    return false;
  }
}

void spirv_to_dxil_free(dxil_spirv_object* dxil) { std::free(dxil->binary.buffer); }

uint64_t spirv_to_dxil_get_version() {
  uint64_t version = 0;
  std::memcpy(&version, dovetail_build_id(), sizeof version);
  return version;
}
