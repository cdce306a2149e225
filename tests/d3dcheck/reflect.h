// Finds the descriptors that a SPIR-V module declares, so that the checker can make up a resource for each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/d3dcheck/formats.h"
#include "tests/d3dcheck/options.h"

namespace d3dcheck {

enum class Kind {
  // Descriptors, in the order of VkDescriptorType.
  Sampler,
  TextureAndSampler,
  Texture,
  StorageImage,
  UniformTexels,
  StorageTexels,
  Uniform,
  Storage,
  InputAttachment = 10,
  Acceleration,
  // What a pipeline reaches without a descriptor.
  Addressed,
  Vertices,
  Indices,
  Capture,
  ColourTarget,
  DepthTarget,
};

enum class Shape { Line, Flat, Volume, Cube };

struct ImageType {
  Shape shape = Shape::Flat;
  bool arrayed = false, multisampled = false;
  const Format* format = nullptr;
};

struct Variable {
  Kind kind = Kind::Uniform;
  Place place;
  uint32_t count = 1;  // Zero for a runtime array.
  ImageType image;
  size_t set_offset = 0, binding_offset = 0;  // Where the module's bytes hold `place`.
};

enum class Topology { Points, Lines, Triangles, Patches, LinesAdjacency, TrianglesAdjacency };

struct Reflection {
  std::vector<Variable> variables;
  std::optional<Topology> geometry_input;
  bool has_located_inputs = false;
};

Reflection reflect(const std::string& spirv);

}  // namespace d3dcheck
