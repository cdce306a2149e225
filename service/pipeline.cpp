// The way of a pipeline through the layers: translate each stage, link them, emit each, describe, sign and pack.
#include <dovetail.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "dxil_emit/emit.h"
#include "ir/text/text.h"
#include "ir/verify.h"
#include "linker/link.h"
#include "service/api/boundary.h"
#include "service/api/float_mode.h"
#include "service/api/module.h"
#include "service/api/request.h"
#include "service/api/source_lines.h"
#include "service/cache/cache.h"
#include "service/cache/pipeline_image.h"
#include "service/cache/shared_bytes.h"
#include "service/cache/stage_image.h"
#include "service/layout/binding_tier.h"
#include "service/layout/root_signature.h"
#include "service/rays/ray_request.h"
#include "service/rays/ray_result.h"
#include "service/result/features.h"
#include "service/result/fixed_constants.h"
#include "service/result/reflection.h"
#include "translator/translate.h"

namespace dovetail::service {
namespace {

// One chunk serves most pipelines, and the pages that they do not touch cost nothing. glibc keeps up to twice the
// largest block that it has seen freed, so with many small chunks each call would fault all its pages in anew.
size_t pipeline_chunk_bytes(const dovetail_pipeline_desc& desc) {
  constexpr size_t kSmallest = size_t{480} << 10;
  constexpr size_t kLargest = size_t{24} << 20;
  constexpr size_t kBytesPerSourceByte = 20;
  size_t source = 0;
  for (const dovetail_stage_desc& stage : std::span(desc.stages, desc.stage_count)) {
    source += stage.module != nullptr ? translator::words(stage.module->scanned()).size_bytes() : stage.spirv_size;
  }
  return std::clamp(source, kSmallest / kBytesPerSourceByte, kLargest / kBytesPerSourceByte) * kBytesPerSourceByte;
}

void log_ir(const dovetail_pipeline_desc& desc, const char* when, const char* step, const ir::Shader& shader,
            const ir::Liveness* liveness = nullptr) {
  if (desc.options.log_ir == 0 || desc.logger.write == nullptr) return;
  ir::String text(shader.arena());
  ir::append_format(text, "; %s, %s %s\n", name_of(shader.stage), when, step);
  text += ir::print_shader(shader, liveness);
  desc.logger.write(desc.logger.user, DOVETAIL_LOG_IR, text.c_str());
}

void log_pass(const void* desc, const char* pass, const ir::Shader& shader) {
  log_ir(*static_cast<const dovetail_pipeline_desc*>(desc), "after", pass, shader);
}

ir::Shader translate_stage(ir::Arena& arena, const dovetail_pipeline_desc& desc, const dovetail_stage_desc& stage) {
  std::optional<ir::Stage> blamed = internal_stage(stage.stage);
  try {
    const translator::Module& module = module_of(arena, stage);
    const uint32_t entry = choose_entry_point(module, stage.stage, stage.entry_point);
    blamed = translator::entry_points(module)[entry].stage;
    return translator::translate(arena, module, entry, translator_options(arena, desc, stage));
  } catch (ir::Error& error) {
    if (!error.stage) error.stage = blamed;
    if (desc.ray_tracing != nullptr || (blamed && ir::is_ray_tracing(*blamed)))
      error.shader = static_cast<uint32_t>(&stage - desc.stages);
    add_source_line(error, arena, desc, &stage);
    throw;
  }
}

ir::Shader find_or_translate_stage(ir::Arena& arena, const dovetail_pipeline_desc& desc, const CacheKeys& keys,
                                   uint32_t index) {
  const dovetail_stage_desc& stage = desc.stages[index];
  if (desc.cache == nullptr) return translate_stage(arena, desc, stage);
  const Key key = keys.of_stage(desc, index);
  if (const SharedBytes image = desc.cache->find(CacheKind::Stage, key)) return unpack_stage(arena, image.bytes());
  ir::Shader shader = translate_stage(arena, desc, stage);
  desc.cache->insert(CacheKind::Stage, key, pack_stage(desc.cache->source(), shader));
  return shader;
}

// Null for a stage that the linker added.
const dovetail_stage_desc* given_stage(const dovetail_pipeline_desc& desc, std::span<ir::Shader* const> shaders,
                                       std::optional<ir::Stage> stage) {
  const auto found = std::ranges::find(shaders, stage, &ir::Shader::stage);
  return found != shaders.end() ? &desc.stages[found - shaders.begin()] : nullptr;
}

dxil::Container emit_stage(const dovetail_pipeline_desc& desc, const linker::LinkedStage& stage,
                           const dovetail_stage_desc* given) {
  log_ir(desc, "after", "linking", *stage.shader, &stage.liveness);
  return ir::within_stage(stage.shader->stage, [&] {
    if (desc.options.verify_ir != 0) ir::verify_shader(*stage.shader);
    dxil::Container container =
        dxil::emit(*stage.shader, stage.liveness, stage_target(stage.shader->arena(), desc, given));
    require_features(container.features, desc.device);
    return container;
  });
}

void sign_all(std::span<dxil::Container> containers, const dovetail_pipeline& pipeline) {
  std::array<std::span<uint8_t>, ir::kStageCount + 1> unsigned_containers;
  size_t count = 0;
  for (dxil::Container& container : containers) unsigned_containers[count++] = container.bytes;
  if (pipeline.uses_layout_root_signature == 0) unsigned_containers[count++] = container_of(*pipeline.root_signature);
  dxil::sign(std::span(unsigned_containers).first(count));
}

SharedBytes pack(const ir::Arena& arena, const dovetail_pipeline_desc& desc, const dovetail_pipeline& pipeline) {
  return pack_pipeline(desc.cache != nullptr ? desc.cache->source() : arena.source(), pipeline);
}

SharedBytes finish_ray_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                                std::span<ir::Shader* const> shaders, const linker::Options& options) {
  const linker::RayOptions rays = ray_options(arena, desc);
  linker::RayResult linked = linker::link_rays(arena, shaders, options, rays);
  note_fixed_constants(shaders, linked.common.notices);
  for (const linker::RayExport& one : linked.exports)
    log_ir(desc, "after", "linking", *one.code->shader, &one.code->liveness);
  return pack(arena, desc, make_ray_pipeline(arena, desc, rays, linked));
}

SharedBytes finish_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc,
                            std::span<ir::Shader* const> shaders) {
  linker::Options options = linker_options(desc, shaders);
  options.watch = {desc.options.verify_ir != 0, desc.options.log_passes != 0 ? log_pass : nullptr, &desc};
  if (desc.ray_tracing != nullptr || std::ranges::any_of(shaders, ir::is_ray_tracing, &ir::Shader::stage)) {
    return finish_ray_pipeline(arena, desc, shaders, options);
  }
  linker::Result linked = linker::link(arena, shaders, options);
  note_fixed_constants(shaders, linked.notices);

  ir::Vec<dxil::Container> containers(arena);
  containers.reserve(linked.stages.size());
  for (const linker::LinkedStage& stage : linked.stages)
    containers.push_back(emit_stage(desc, stage, given_stage(desc, shaders, stage.shader->stage)));

  const dovetail_pipeline pipeline = describe_pipeline(arena, desc, linked, containers);
  check_binding_tier(*pipeline.root_signature, desc.device);
  sign_all(containers, pipeline);
  return pack(arena, desc, pipeline);
}

SharedBytes build_pipeline(const dovetail_pipeline_desc& desc, const CacheKeys& keys) {
  const DefaultFloatMode float_mode;
  ir::Arena arena(memory_source(desc.allocator), pipeline_chunk_bytes(desc));

  const std::span shaders = arena.make_span<ir::Shader*>(desc.stage_count);
  for (uint32_t i = 0; i < shaders.size(); ++i) {
    shaders[i] = arena.make<ir::Shader>(find_or_translate_stage(arena, desc, keys, i));
    log_ir(desc, "before", "linking", *shaders[i]);
    if (desc.options.verify_ir != 0) ir::within_stage(shaders[i]->stage, [&] { ir::verify_shader(*shaders[i]); });
  }
  try {
    return finish_pipeline(arena, desc, shaders);
  } catch (ir::Error& error) {
    add_source_line(error, arena, desc,
                    error.shader ? &desc.stages[*error.shader] : given_stage(desc, shaders, error.stage));
    throw;
  }
}

// Empty if `cache_only` finds nothing.
SharedBytes find_or_build_pipeline(const dovetail_pipeline_desc& desc) {
  const CacheKeys keys = desc.cache != nullptr ? cache_keys(desc) : CacheKeys{};
  const bool cached = desc.cache != nullptr && desc.options.log_ir == 0;
  SharedBytes block = cached ? desc.cache->find(CacheKind::Pipeline, keys.pipeline) : SharedBytes();
  if (block || desc.cache_only != 0) return block;
  block = build_pipeline(desc, keys);
  if (cached) desc.cache->insert(CacheKind::Pipeline, keys.pipeline, block);
  return block;
}

void log_notices(const dovetail_logger& logger, const SharedBytes& block) {
  if (logger.write == nullptr) return;
  const auto& pipeline = *reinterpret_cast<const dovetail_pipeline*>(block.bytes().data());
  for (const char* notice : std::span(pipeline.notices, pipeline.notice_count)) {
    logger.write(logger.user, DOVETAIL_LOG_NOTICE, notice);
  }
}

}  // namespace
}  // namespace dovetail::service

using namespace dovetail::service;

dovetail_status dovetail_pipeline_create(const dovetail_pipeline_desc* desc, const dovetail_pipeline** pipeline,
                                         dovetail_error* error) {
  const dovetail_status status = guarded(error, [&] {
    required(pipeline, "pipeline") = nullptr;
    const dovetail_pipeline_desc checked = read_desc(desc);
    check_request(checked);
    SharedBytes block = find_or_build_pipeline(checked);
    if (!block) return;
    log_notices(checked.logger, block);
    *pipeline = static_cast<const dovetail_pipeline*>(block.release());
  });
  if (status != DOVETAIL_OK || *pipeline != nullptr) return status;
  if (error != nullptr) *error = {DOVETAIL_NOT_CACHED, 0, 0, 0, "the pipeline is not in the cache"};
  return DOVETAIL_NOT_CACHED;
}

void dovetail_pipeline_destroy(const dovetail_pipeline* pipeline) {
  if (pipeline != nullptr) SharedBytes::adopt(pipeline);
}
