#include <utility>

#include "samples/layer/harness/harness.h"

namespace harness {

using d3dcheck::Kind;
using d3dcheck::Resource;

Resource describe_buffer(scene::BufferUse use, scene::Words contents) {
  constexpr Kind kKinds[] = {Kind::Vertices, Kind::Uniform, Kind::Storage};
  contents.resize(contents.size() / 64 * 64 + 64);  // As VkBuffer_T asks.
  return {.kind = kKinds[static_cast<size_t>(use)], .words = std::move(contents)};
}

// The scene's rows are all multiples of the 256 bytes that D3D12 copies.
Resource describe_image(Kind kind, const char* format, uint32_t width, uint32_t height) {
  Resource image{.kind = kind, .image = {.format = &d3dcheck::format_named(format)}};
  image.subresources = {{0, 0, width, height, 1, 0}};
  image.row_bytes = width * image.image.format->bytes;
  image.words.resize(size_t{image.row_bytes} / 4 * height);
  return image;
}

Resource describe_target(Kind kind) {
  Resource target =
      describe_image(kind, kind == Kind::DepthTarget ? "D32_SFLOAT" : "R8G8B8A8_UNORM", scene::kWidth, scene::kHeight);
  target.samples = scene::kSamples;
  return target;
}

}  // namespace harness
