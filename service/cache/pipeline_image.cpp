// `walk` lists a pipeline's pointers once, and each job is a visitor of that list. Targets lie in the block in the
// order of the walk, so a saved pointer need only say whether it is null.
#include "service/cache/pipeline_image.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "service/cache/padding.h"

namespace dovetail::service {
namespace {

constexpr size_t padded(size_t bytes) { return (bytes + SharedBytes::kAlignment - 1) & ~(SharedBytes::kAlignment - 1); }

// A visitor's `follow` may redirect a pointer, and returns how many of its items to walk. Only the visitors that fill a
// block write to it.
template <class Visitor>
class Walk {
 public:
  explicit Walk(Visitor& visitor) : visitor_(visitor) {}

  void pipeline(const dovetail_pipeline*& root) {
    for (dovetail_pipeline& pipeline : items(root, 1)) {
      for (dovetail_shader& shader : items(pipeline.shaders, pipeline.shader_count)) bytes(shader.code, shader.size);
      for (auto& element : items(pipeline.input_elements, pipeline.input_element_count)) text(element.semantic_name);
      for (auto& entry : items(pipeline.stream_outputs, pipeline.stream_output_count)) {
        if (entry.semantic_name != nullptr) text(entry.semantic_name);
      }
      for (dovetail_resource& resource : items(pipeline.resources, pipeline.resource_count)) text(resource.name);
      for (const char*& notice : items(pipeline.notices, pipeline.notice_count)) text(notice);
      root_signatures(pipeline.root_signature, 1);
      if (pipeline.ray_tracing != nullptr) ray_tracing(pipeline.ray_tracing);
      if (pipeline.report == nullptr) continue;
      for (dovetail_report& described : items(pipeline.report, 1)) report(described);
    }
  }

 private:
  void root_signatures(const dovetail_root_signature*& signatures, uint32_t count) {
    for (dovetail_root_signature& signature : items(signatures, count)) {
      bytes(signature.data, signature.size);
      items(signature.parameters, signature.parameter_count);
      items(signature.bindings, signature.binding_count);
    }
  }

  void ray_tracing(const dovetail_ray_tracing*& root) {
    for (dovetail_ray_tracing& rays : items(root, 1)) {
      for (dovetail_ray_export& one : items(rays.exports, rays.export_count)) text(one.name);
      for (dovetail_ray_group& group : items(rays.groups, rays.group_count)) {
        text(group.name);
        for (const char** member : {&group.closest_hit, &group.any_hit, &group.intersection}) {
          if (*member != nullptr) text(*member);
        }
      }
      root_signatures(rays.local_root_signatures, rays.local_root_signature_count);
      items(rays.collections, rays.collection_count);
    }
  }

  void report(dovetail_report& report) {
    for (dovetail_stage_report& stage : items(report.stages, report.stage_count)) {
      for (const char*& note : items(stage.notes, stage.note_count)) text(note);
    }
    for (dovetail_edge_report& edge : items(report.edges, report.edge_count))
      varyings(edge.varyings, edge.varying_count);
    for (dovetail_ray_data_report& data : items(report.ray_data, report.ray_data_count)) {
      text(data.kind);
      items(data.callers, data.caller_count);
      items(data.callees, data.callee_count);
      varyings(data.fields, data.field_count);
    }
  }

  void varyings(const dovetail_varying_report*& all, uint32_t count) {
    for (dovetail_varying_report& varying : items(all, count)) {
      for (const char** field : {&varying.name, &varying.declared, &varying.fate, &varying.placed, &varying.reason})
        text(*field);
    }
  }

  template <class T>
  std::span<T> items(const T*& pointer, size_t count) {
    const size_t found = visitor_.follow(pointer, count, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return {const_cast<T*>(pointer), found};
  }
  void bytes(const void*& pointer, size_t size) { visitor_.follow(pointer, size, 1); }
  void text(const char*& pointer) { items(pointer, visitor_.text_size(pointer)); }

  Visitor& visitor_;
};

struct TextMeasurer {
  static size_t text_size(const char* text) { return std::strlen(text) + 1; }
};

struct Measurer : TextMeasurer {
  size_t follow(const void* /*pointer*/, size_t count, size_t item_size) {
    total += padded(count * item_size);
    return count;
  }

  size_t total = 0;
};

struct Packer : TextMeasurer {
  template <class T>
  size_t follow(const T*& pointer, size_t count, size_t item_size) {
    const size_t size = count * item_size;
    if (size != 0) {
      std::memset(next + padded(size) - SharedBytes::kAlignment, 0, SharedBytes::kAlignment);
      copy_without_padding(next, static_cast<const std::conditional_t<std::is_void_v<T>, std::byte, T>*>(pointer),
                           count);
    }
    pointer = reinterpret_cast<const T*>(next);
    next += padded(size);
    return count;
  }

  std::byte* next;
};

struct Saver : TextMeasurer {
  template <class T>
  size_t follow(const T* const& pointer, size_t count, size_t /*item_size*/) {
    // The pointer to the whole pipeline is not in the block.
    if (static_cast<const void*>(pointer) == block) return count;
    const uintptr_t present = 1;
    std::memcpy(saved + (reinterpret_cast<const std::byte*>(&pointer) - block), &present, sizeof present);
    return count;
  }

  const std::byte* block;
  std::byte* saved;
};

struct Loader {
  size_t text_size(const char* /*saved*/) const {
    return static_cast<size_t>(std::ranges::find(rest, std::byte{0}) - rest.begin()) + 1;
  }

  template <class T>
  size_t follow(const T*& pointer, size_t count, size_t item_size) {
    damaged |= count > rest.size() / item_size;
    if (damaged) return 0;
    pointer = reinterpret_cast<const T*>(rest.data());
    rest = rest.subspan(padded(count * item_size));
    return count;
  }

  Bytes rest;  // Always a multiple of the alignment.
  bool damaged = false;
};

template <class Visitor>
void walk(const dovetail_pipeline* pipeline, Visitor& visitor) {
  Walk(visitor).pipeline(pipeline);
}

}  // namespace

SharedBytes pack_pipeline(const ir::MemorySource& source, const dovetail_pipeline& pipeline) {
  Measurer measurer;
  walk(&pipeline, measurer);
  SharedBytes block(source, measurer.total);
  Packer packer{{}, block.bytes().data()};
  walk(&pipeline, packer);
  return block;
}

void save_pipeline(const SharedBytes& block, std::byte* saved) {
  std::ranges::copy(block.bytes(), saved);
  Saver saver{{}, block.bytes().data(), saved};
  walk(reinterpret_cast<const dovetail_pipeline*>(saver.block), saver);
}

SharedBytes load_pipeline(const ir::MemorySource& source, Bytes saved) {
  if (saved.size() != padded(saved.size())) return {};
  SharedBytes block(source, saved.size());
  std::ranges::copy(saved, block.bytes().begin());
  Loader loader{block.bytes()};
  walk(nullptr, loader);
  return loader.damaged ? SharedBytes() : block;
}

}  // namespace dovetail::service
