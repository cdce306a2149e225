// Makes up a resource for everything that the shaders declare, filled with seeded random data.
#include "tests/d3dcheck/scene.h"

#include <algorithm>
#include <bit>

namespace d3dcheck {
namespace {

constexpr uint32_t kUniformBytes = 4096, kStorageBytes = 16384, kResultBytes = 256 * kResultsPerInvocation * 4;
constexpr uint32_t kRuntimeArrayLength = 4, kVertexLocations = 16, kConstantBytes = 256;

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

void fill(Resource& resource, uint32_t bytes, Fill kind) {
  const auto [set, binding] = resource.place;
  uint32_t state = 1 + 7919 * (set * 4096 + binding * 64 + resource.element);
  if (set == ~0U) state += 104729 * static_cast<uint32_t>(resource.kind);
  const auto next = [&] { return (state = state * 1664525U + 1013904223U) >> 16; };
  resource.words.resize(bytes / 4);
  for (uint32_t& word : resource.words) {
    const uint32_t high = next(), low = kind == Fill::Bits || kind == Fill::Halves ? next() : 0;
    switch (kind) {
      case Fill::Floats: word = bits_of((static_cast<float>(high >> 4) + 0.5F) / 4096); break;
      case Fill::SmallIntegers: word = high >> 4; break;  // No float tolerance can hide a wrong update of these.
      case Fill::Bits: word = high << 16 | low; break;
      case Fill::Halves: word = ((high << 16 | low) & 0x8fff8fffU) | 0x30003000U; break;
    }
  }
}

void lay_out_image(Resource& resource, uint32_t width, uint32_t height, uint32_t depth) {
  uint32_t offset = 0;
  for (uint32_t layer = 0; layer < resource.layers; ++layer) {
    for (uint32_t level = 0; level < resource.levels; ++level) {
      const auto shrink = [&](uint32_t size) { return std::max(size >> level, 1U); };
      resource.subresources.push_back({level, layer, shrink(width), shrink(height), shrink(depth), offset});
      offset += shrink(height) * shrink(depth) * kRowBytes;
    }
  }
  fill(resource, offset, resource.image.format->fill);
}

// The sides differ where they can, so that a swapped coordinate or size shows.
void make_image(Resource& resource) {
  const Shape shape = resource.image.shape;
  const bool square = shape == Shape::Cube || resource.place == Place{0, 2};
  const bool has_levels = resource.kind != Kind::StorageImage && !resource.image.multisampled;
  resource.layers = (resource.image.arrayed ? 3 : 1) * (shape == Shape::Cube ? 6 : 1);
  resource.levels = has_levels ? 5 : 1;
  resource.samples = resource.image.multisampled ? 4 : 1;
  const uint32_t height = square ? 16 : 8;
  lay_out_image(resource, 16, shape == Shape::Line ? 1 : height, shape == Shape::Volume ? 4 : 1);
}

void make_attachment(Resource& resource, const Options& options) {
  resource.layers = options.layers;
  resource.samples = resource.kind != Kind::InputAttachment || resource.image.multisampled ? options.samples : 1;
  resource.image.arrayed = true;
  lay_out_image(resource, kTargetSize, kTargetSize, 1);
}

Comparison comparison_for(const Format& format) {
  return format.fill == Fill::Floats ? Comparison::Floats : Comparison::Exact;
}

void make_storage(Resource& resource, const RayPipeline& rays) {
  const uint32_t binding = resource.place.first == 0 ? resource.place.second : 0;
  if (binding == kIntegerResultBinding || binding == kFloatResultBinding) {
    resource.words.assign(std::max(kResultBytes / 4, rays.launch[0] * rays.launch[1]), bits_of(kClearColour));
    resource.comparison = binding == kIntegerResultBinding ? Comparison::Exact : Comparison::Floats;
    return;
  }
  fill(resource, kStorageBytes, binding == kFloatInputBinding ? Fill::Floats : Fill::SmallIntegers);
  resource.comparison = Comparison::Untyped;
}

Resource make_descriptor(const Options& options, const Variable& variable, uint32_t element, uint32_t count) {
  const auto moved = options.registers.find(variable.place);
  Resource resource{.kind = variable.kind,
                    .place = variable.place,
                    .registers = moved == options.registers.end() ? std::vector{variable.place} : moved->second,
                    .element = element,
                    .count = count,
                    .unbounded = variable.count == 0,
                    .image = variable.image};
  const Format* format = variable.image.format;
  switch (variable.kind) {
    case Kind::Uniform: fill(resource, kUniformBytes, Fill::Floats); break;
    case Kind::Storage: make_storage(resource, options.rays); break;
    case Kind::Acceleration: resource.words = options.rays.read_geometry(); break;
    case Kind::UniformTexels:
    case Kind::StorageTexels: fill(resource, kUniformBytes, format->fill); break;
    case Kind::Texture:
    case Kind::TextureAndSampler:
    case Kind::StorageImage: make_image(resource); break;
    case Kind::InputAttachment: make_attachment(resource, options); break;
    default: break;
  }
  const bool writable = variable.kind == Kind::StorageImage || variable.kind == Kind::StorageTexels;
  if (writable && !variable.image.multisampled) resource.comparison = comparison_for(*format);
  resource.nearest = element % 2 == 1 || (format != nullptr && format->fill != Fill::Floats);
  resource.compares = options.comparison_samplers.contains(variable.place.second) ||
                      (format != nullptr && format->name == "D32_SFLOAT");
  resource.as_faces = variable.kind == Kind::StorageImage ||
                      (options.integer_cube_faces && format != nullptr && format->fill != Fill::Floats);
  if (options.sampling.contains(variable.place.second)) resource.sampling = options.sampling.at(variable.place.second);
  if (resource.sampling.unnormalized && resource.is_image()) {
    resource.levels = 1;
    resource.subresources.resize(1);
  }
  return resource;
}

// One for each binding. HLSL's compilers reach a combined descriptor through a texture and a sampler at one binding.
std::map<Place, Variable> find_bindings(const Options& options) {
  std::map<Place, Variable> bindings;
  std::vector<std::string> modules(options.spirv.begin(), options.spirv.end());
  for (const RayShader& shader : options.rays.shaders) modules.push_back(shader.spirv);
  for (const std::string& spirv : modules) {
    if (spirv.empty()) continue;
    for (const Variable& variable : reflect(spirv).variables) {
      Variable& known = bindings.try_emplace(variable.place, variable).first->second;
      if ((known.kind == Kind::Sampler) == (variable.kind == Kind::Sampler)) continue;
      if (known.kind == Kind::Sampler) known = variable;
      if (known.kind == Kind::Texture) known.kind = Kind::TextureAndSampler;
    }
  }
  return bindings;
}

// D3D12 gets a texture for each plane of a 4:2:0 image, as elements of one array.
void split_into_planes(Scene& scene) {
  Resource plane = scene.resources.back();
  scene.resources.pop_back();
  plane.count = plane.sampling.ycbcr->planes;
  plane.levels = 1;
  for (plane.element = 0; plane.element < plane.count; ++plane.element) {
    plane.image.format = &format_named(plane.element == 1 && plane.count == 2 ? "R8G8_UNORM" : "R8_UNORM");
    plane.subresources.clear();
    const uint32_t width = plane.element == 0 ? 16 : 8;
    lay_out_image(plane, width, width / 2, 1);
    scene.resources.push_back(plane);
  }
}

// A constant buffer at the registers of each of the last `count` samplers, as docs/sampling.md lays it out.
void add_sampler_data(Scene& scene, uint32_t count) {
  constexpr uint32_t kUnnormalized = 1, kLinear = 2 | 4 | 8, kLess = 1;
  for (uint32_t element = 0; element < count; ++element) {
    const Resource& sampler = scene.resources[scene.resources.size() - count];
    const Sampling& state = sampler.sampling;
    const auto [u, v, w] = state.address_modes;
    const uint32_t flags = (state.unnormalized ? kUnnormalized : 0) | (sampler.nearest ? 0 : kLinear);
    const uint32_t white = sampler.compares ? bits_of(1) : 1;
    Resource data{.place = {~0U, 0}, .registers = sampler.registers, .element = element, .count = count};
    data.words = {u, v, w, flags, bits_of(state.bias), bits_of(state.min_lod), bits_of(state.max_lod), kLess};
    data.words.resize(kConstantBytes / 4, white);
    scene.resources.push_back(data);
  }
}

// D3D12 gets two copies of each of these cubes in their place, the second as an array of its faces.
void add_cube_faces(Scene& scene, size_t first, uint32_t count) {
  for (uint32_t element = 0; element < 2 * count; ++element) {
    Resource copy = scene.resources[first + element / 2];
    copy.place = {~0U, 0};
    copy.element = element;
    copy.count = 2 * count;
    copy.as_faces = element % 2 == 1;
    scene.resources.push_back(copy);
  }
  for (uint32_t element = 0; element < count; ++element) scene.resources[first + element].registers.clear();
}

void add_descriptors(Scene& scene, const Variable& variable) {
  const size_t first = scene.resources.size();
  const uint32_t count = variable.count == 0 ? kRuntimeArrayLength : variable.count;
  for (uint32_t element = 0; element < count; ++element)
    scene.resources.push_back(make_descriptor(scene.options, variable, element, count));
  if (scene.resources.back().sampling.ycbcr) split_into_planes(scene);
  if (scene.options.sampler_data && scene.resources.back().has_sampler()) add_sampler_data(scene, count);
  if (scene.options.depth_cube_faces && scene.resources[first].compares && variable.image.shape == Shape::Cube)
    add_cube_faces(scene, first, count);
}

Resource& add(Scene& scene, Kind kind, uint32_t number) {
  return scene.resources.emplace_back(Resource{.kind = kind, .place = {~0U, number}});
}

void add_constants(Scene& scene) {
  Resource push{.place = kPushPlace, .registers = {kPushPlace}};
  fill(push, kConstantBytes, Fill::Floats);
  for (size_t number = 0; scene.options.addresses && number < 2; ++number) {
    constexpr uint32_t kTag = 0xd3dU << 20;
    push.words[2 * number] = 0;
    push.words[2 * number + 1] = kTag | (kFirstHeapView + static_cast<uint32_t>(scene.resources.size()));
    Resource& addressed = add(scene, Kind::Addressed, static_cast<uint32_t>(number));
    fill(addressed, kStorageBytes, Fill::SmallIntegers);
    // The second buffer is for storing addresses, which differ between the sides.
    if (number == 0) addressed.comparison = Comparison::Untyped;
  }
  scene.resources.push_back(push);
}

// One raw buffer for each set, with two words for each descriptor: the view's heap index, then the sampler's.
void add_bindless_tables(Scene& scene) {
  std::map<uint32_t, std::map<std::pair<uint32_t, uint32_t>, uint32_t>> sets;
  for (uint32_t index = 0; index < scene.resources.size(); ++index) {
    Resource& resource = scene.resources[index];
    sets[resource.place.first][{resource.place.second, resource.element}] = index;
    resource.registers.clear();
  }
  for (const auto& [set, entries] : sets) {
    Resource table{.kind = Kind::Storage, .place = {~0U, set}, .registers = {Place{set, 0}}};
    table.words.resize(kUniformBytes / 4);
    size_t entry = 0;
    for (const auto& [slot, index] : entries) {
      entry = std::max<size_t>(entry, slot.first);
      table.words.at(2 * entry) = kFirstHeapView + index;
      table.words.at(2 * entry + 1) = scene.resources[index].has_sampler() ? kFirstHeapSampler + index : 0;
      ++entry;
    }
    scene.resources.push_back(table);
  }
}

void add_vertex_buffers(Scene& scene) {
  for (uint32_t location = 0; location < kVertexLocations; ++location) {
    Resource& buffer = add(scene, Kind::Vertices, location);
    buffer.image.format = &format_named(scene.options.vertex_format(location).name);
    fill(buffer, kUniformBytes, buffer.image.format->fill);
  }
}

void add_target(Scene& scene, Kind kind, uint32_t number, const std::string& format_name, uint32_t clear) {
  Resource& target = add(scene, kind, number);
  target.image.format = &format_named(format_name);
  make_attachment(target, scene.options);
  std::ranges::fill(target.words, target.image.format->fill == Fill::Floats ? clear : 0);
  target.comparison = comparison_for(*target.image.format);
}

void add_draw_resources(Scene& scene) {
  const Options& options = scene.options;
  if (options.has(Vertex) && reflect(options.spirv[Vertex]).has_located_inputs) add_vertex_buffers(scene);
  if (options.indexed) add(scene, Kind::Indices, 0).words = {2, 0, 1, 5, 3, 4};
  for (const auto& [number, stride] : options.stream_strides) {
    Resource& capture = add(scene, Kind::Capture, number);
    capture.words.resize(kStorageBytes / 4, 1);
    capture.comparison = Comparison::Untyped;
  }
  for (uint32_t number = 0; number < options.targets.size(); ++number)
    add_target(scene, Kind::ColourTarget, number, options.targets[number], bits_of(kClearColour));
  if (options.depth || options.stencil)
    add_target(scene, Kind::DepthTarget, 0, options.stencil ? "S8_UINT" : "D32_SFLOAT", bits_of(kClearDepth));
}

std::vector<Words> make_runtime_data(const Options& options) {
  const uint32_t flips = options.flip_y | options.flip_z << 16;
  std::vector<Words> passes;
  if (options.dispatch_base)
    passes = {{kGroups, 1, 1, 0, kBaseGroup[0], kBaseGroup[1], kBaseGroup[2]}};
  else if (options.has(Compute) || !options.rays.empty())
    passes = {{kGroups, 1, 1}};
  else if (options.has(Mesh))
    passes = {{0, 0, 0, flips, 0, bits_of(kTargetSize), bits_of(kTargetSize), 0, 0, kGroups, 1, 1}};
  for (uint32_t view = 0; view < options.layers && options.has(Vertex); ++view) {
    if ((std::max(options.view_mask, 1U) >> view & 1) == 0) continue;
    for (uint32_t draw = 0; draw < options.draws; ++draw)
      passes.push_back({options.first_vertex, options.first_instance, options.indexed ? 1U : 0U, flips, draw,
                        bits_of(kTargetSize), bits_of(kTargetSize), view, 0, 0, 0, 0, 0, 0});
  }
  for (Words& words : passes) words.resize(kConstantBytes / 4);
  return passes;
}

Topology choose_topology(const Options& options) {
  if (options.has(TessCtrl)) return Topology::Patches;
  if (options.has(Geometry)) return reflect(options.spirv[Geometry]).geometry_input.value_or(Topology::Triangles);
  if (options.topology.starts_with("line")) return Topology::Lines;
  return options.points ? Topology::Points : Topology::Triangles;
}

}  // namespace

std::vector<size_t> Scene::all(Kind kind) const {
  std::vector<size_t> indices;
  for (size_t index = 0; index < resources.size(); ++index)
    if (resources[index].kind == kind) indices.push_back(index);
  return indices;
}

Scene make_scene(Options options) {
  Scene scene{.topology = choose_topology(options), .runtime_data = make_runtime_data(options)};
  if (options.has(TessCtrl)) scene.vertices = 2 * options.patch_size;
  scene.viewports = {{0, 0, kTargetSize, kTargetSize}, {4, 10, 24, 20}};
  scene.viewports.resize(options.viewports);
  scene.options = std::move(options);
  for (const auto& [place, variable] : find_bindings(scene.options)) add_descriptors(scene, variable);
  if (scene.options.bindless) add_bindless_tables(scene);
  add_constants(scene);
  if (!scene.options.has(Compute) && scene.options.rays.empty()) add_draw_resources(scene);
  return scene;
}

}  // namespace d3dcheck
