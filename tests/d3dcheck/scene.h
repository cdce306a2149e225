// What both sides run, on which data, and what they hand back. README.md describes the convention.
#pragma once

#include "tests/d3dcheck/reflect.h"

namespace d3dcheck {

using Words = std::vector<uint32_t>;

constexpr uint32_t kInstances = 2, kGroups = 4, kBaseGroup[3] = {3, 1, 2};
constexpr uint32_t kTargetSize = 32, kVertexStride = 16, kFirstInstancedLocation = 12, kPushBytes = 128;
constexpr float kClearColour = -1024, kClearDepth = 0.75F;
constexpr Place kPushPlace{30, 0}, kRuntimePlace{31, 0};
constexpr uint32_t kFloatInputBinding = 3, kIntegerResultBinding = 4, kFloatResultBinding = 5;
constexpr uint32_t kResultsPerInvocation = 256;

// Every row of a case's images is stored with one pitch, which suits D3D12's copy alignment.
constexpr uint32_t kRowBytes = 512;

// The heaps hold resource N of the scene at these indices plus N.
constexpr uint32_t kFirstHeapView = 7, kFirstHeapSampler = 3;

enum class Comparison { None, Exact, Floats, Untyped };

// One mip level of one layer, and where a resource's words hold it.
struct Subresource {
  uint32_t level, layer, width, height, depth, offset;
};

struct Resource {
  Kind kind = Kind::Uniform;
  Place place;                   // In Vulkan. Vertex buffers, capture buffers and targets have their number as binding.
  std::vector<Place> registers;  // Each place that D3D12 binds it at; of an array, the first element's.
  uint32_t element = 0, count = 1;
  bool unbounded = false;
  ImageType image;
  uint32_t layers = 1, levels = 1, samples = 1;
  std::vector<Subresource> subresources;  // In D3D12's order; empty unless this is an image.
  uint32_t row_bytes = kRowBytes;
  bool nearest = false, compares = false;
  bool as_faces = false;  // D3D12 views the cube as an array.
  Sampling sampling;
  Comparison comparison = Comparison::None;
  Words words;

  bool is_image() const { return !subresources.empty(); }
  bool has_sampler() const { return kind == Kind::Sampler || kind == Kind::TextureAndSampler; }
  uint32_t bytes() const { return static_cast<uint32_t>(words.size() * 4); }
};

struct Viewport {
  float x, y, width, height;
};

struct Scene {
  Options options;
  Topology topology = Topology::Triangles;
  uint32_t vertices = 6;
  std::vector<Viewport> viewports;
  std::vector<Resource> resources;
  // The DXIL takes the draw's index and the view from runtime data, so it is drawn once with each of these.
  std::vector<Words> runtime_data;

  std::vector<size_t> all(Kind kind) const;
};

// What each resource holds afterwards; empty for those that are not compared.
using Outputs = std::vector<Words>;

Scene make_scene(Options options);

Outputs run_vulkan(const Scene& scene);
Outputs run_d3d12(const Scene& scene);
Outputs run_round_trip(const Scene& scene);

}  // namespace d3dcheck
