// A ray-tracing pipeline and its binding table, in terms that suit both Vulkan and D3D12.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace d3dcheck {

// The order is that of Vulkan's stage bits, from kFirstRayStageBit.
enum class RayStage { Generation, AnyHit, ClosestHit, Miss, Intersection, Callable };
constexpr uint32_t kFirstRayStageBit = 0x100;

// Each record is a handle and then these words. DXIL finds them as root constants at b0 of this space.
constexpr uint32_t kHandleBytes = 32, kRecordWords = 24, kRecordBytes = kHandleBytes + 4 * kRecordWords;
constexpr uint32_t kRecordSpace = 15;

struct RayShader {
  RayStage stage;
  std::string spirv, dxil_path, dxil;
};

// The next two are what the translator reported.
struct RayExport {
  std::string name;
  uint32_t shader, record_words;
};

struct DxilGroup {
  std::string name;
  std::vector<uint32_t> exports;
};

struct RayRecord {
  std::optional<uint32_t> group;  // Without one, the handle is zero.
  std::array<uint32_t, kRecordWords> words;
};

// In the order in which both APIs take them.
enum Table { GenerationTable, MissTable, HitTable, CallableTable, TableCount };

struct RayPipeline {
  std::vector<RayShader> shaders;
  std::vector<std::vector<uint32_t>> groups;  // The shaders of each.
  std::vector<RayExport> exports;
  std::vector<DxilGroup> dxil_groups;
  uint32_t payload_bytes = 0, attribute_bytes = 0, dxil_depth = 0;
  uint32_t recursion_depth = 4;
  std::array<uint32_t, 3> launch{8, 8, 2};
  std::string geometry_path, picture_path;

  bool empty() const { return shaders.empty(); }
  // Returns false if `name` is no stage or no option of ray tracing.
  bool add_shader(const std::string& name, const std::string& spirv_path, const std::string& dxil_path);
  bool set_option(const std::string& name, const std::vector<std::string>& fields);
  // After the last argument.
  void complete(bool reads_dxil);

  std::optional<RayStage> general_stage(uint32_t group) const;
  bool is_procedural(uint32_t group) const;
  std::array<std::vector<RayRecord>, TableCount> tables() const;

  // The numbers of triangles and of boxes, and then their corners; empty for the usual scene.
  std::vector<uint32_t> read_geometry() const;
  // Each word is a pixel of the launch, with red in its low byte.
  void write_picture(const std::vector<uint32_t>& pixels) const;
};

}  // namespace d3dcheck
