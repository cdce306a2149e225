#include "service/api/source_lines.h"

#include <algorithm>

#include "service/api/module.h"
#include "service/api/request.h"
#include "translator/scan/source_lines.h"

namespace dovetail::service {
namespace {

Bytes bytes_of(const dovetail_module& module) { return std::as_bytes(translator::words(module.scanned())); }

Bytes bytes_of(const dovetail_stage_desc& stage) {
  return stage.module != nullptr ? bytes_of(*stage.module) : checked_bytes(stage.spirv, stage.spirv_size, "spirv");
}

}  // namespace

dxil::Target stage_target(ir::Arena& arena, const dovetail_pipeline_desc& desc, const dovetail_stage_desc* stage) {
  dxil::Target target = emitter_target(desc);
  if (desc.options.debug_info == 0) return target;
  ir::SourceMap& map = *arena.make<ir::SourceMap>(arena);
  target.source = &map;
  if (stage == nullptr) return target;
  translator::map_source(bytes_of(*stage), 0, map);
  for (uint32_t i = 0; i < desc.library_count; ++i) translator::map_source(bytes_of(*desc.libraries[i]), i + 1, map);
  return target;
}

void add_source_line(ir::Error& error, ir::Arena& arena, Bytes module) {
  constexpr size_t kLongestName = 160;  // The end of a path says the most.
  if (error.word == 0) return;
  ir::SourceMap map(arena);
  translator::map_source(module, 0, map);
  const ir::SourceLine found = map.find(error.word);
  if (found.line == 0) return;
  const std::string_view name = map.files[found.file].name;
  ir::String message(name.substr(name.size() - std::min(name.size(), kLongestName)), arena);
  std::ranges::replace_if(
      message, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  ir::append_format(message, ":%u: %s", found.line, error.what());
  error.message = {};
  message.copy(error.message.data(), error.message.size() - 1);
}

void add_source_line(ir::Error& error, ir::Arena& arena, const dovetail_pipeline_desc& desc,
                     const dovetail_stage_desc* stage) {
  ir::separate_library(error);
  if (error.library) {
    add_source_line(error, arena, bytes_of(*desc.libraries[*error.library]));
  } else if (stage != nullptr) {
    add_source_line(error, arena, bytes_of(*stage));
  }
}

}  // namespace dovetail::service
