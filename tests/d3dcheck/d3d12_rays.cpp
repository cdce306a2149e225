// Traces the scene in D3D12, with the state object that the translator reported.
#include <algorithm>
#include <cstring>
#include <memory>

#include "tests/d3dcheck/d3d12_device.h"

namespace d3dcheck {
namespace {

std::wstring widened(const std::string& name) { return {name.begin(), name.end()}; }

// Subobjects point at their descriptions and at each other, so nothing here may move.
class StateObjectDescription {
 public:
  explicit StateObjectDescription(size_t most) { subobjects_.reserve(most); }

  template <class T>
  T* keep(T value) {
    return static_cast<T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
  }
  const wchar_t* name(const std::string& text) { return keep(widened(text))->c_str(); }
  template <class Description>
  const D3D12_STATE_SUBOBJECT* add(D3D12_STATE_SUBOBJECT_TYPE type, const Description& description) {
    return &subobjects_.emplace_back(D3D12_STATE_SUBOBJECT{type, keep(description)});
  }
  D3D12_STATE_OBJECT_DESC whole() const {
    return {D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE, static_cast<UINT>(subobjects_.size()), subobjects_.data()};
  }

 private:
  std::vector<std::shared_ptr<void>> kept_;
  std::vector<D3D12_STATE_SUBOBJECT> subobjects_;
};

void add_export(const D3D12& d3d, const RayPipeline& rays, const RayExport& one, StateObjectDescription& object) {
  const std::string& library = rays.shaders.at(one.shader).dxil;
  const wchar_t* name = object.name(one.name);
  object.add(D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY,
             D3D12_DXIL_LIBRARY_DESC{{library.data(), library.size()}, 1, object.keep(D3D12_EXPORT_DESC{name})});
  if (one.record_words == 0) return;
  D3D12_ROOT_PARAMETER constants{D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS};
  constants.Constants = {0, kRecordSpace, one.record_words};
  const D3D12_LOCAL_ROOT_SIGNATURE local{
      d3d.root_signature({1, &constants, 0, nullptr, D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE})};
  const D3D12_STATE_SUBOBJECT* signature = object.add(D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE, local);
  object.add(D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION,
             D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION{signature, 1, object.keep(name)});
}

void add_hit_group(const RayPipeline& rays, const DxilGroup& group, StateObjectDescription& object) {
  D3D12_HIT_GROUP_DESC desc{object.name(group.name), D3D12_HIT_GROUP_TYPE_TRIANGLES};
  for (const uint32_t index : group.exports) {
    const RayExport& member = rays.exports.at(index);
    const RayStage stage = rays.shaders.at(member.shader).stage;
    if (stage == RayStage::Intersection) desc.Type = D3D12_HIT_GROUP_TYPE_PROCEDURAL_PRIMITIVE;
    (stage == RayStage::Intersection ? desc.IntersectionShaderImport
     : stage == RayStage::AnyHit     ? desc.AnyHitShaderImport
                                     : desc.ClosestHitShaderImport) = object.name(member.name);
  }
  object.add(D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP, desc);
}

D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE upload_table(const D3D12& d3d, const RayPipeline& rays,
                                                        ID3D12StateObject* pipeline,
                                                        const std::vector<RayRecord>& records) {
  if (records.empty()) return {};
  auto* properties = as<ID3D12StateObjectProperties>(pipeline);
  Words words(records.size() * kRecordBytes / 4);
  uint32_t* next = words.data();
  for (const RayRecord& record : records) {
    if (record.group) {
      const std::string& name = rays.dxil_groups.at(*record.group).name;
      const void* identifier = properties->GetShaderIdentifier(widened(name).c_str());
      if (identifier == nullptr) throw std::runtime_error("the state object has no identifier for " + name);
      std::memcpy(next, identifier, kHandleBytes);
    }
    std::ranges::copy(record.words, next + kHandleBytes / 4);
    next += kRecordBytes / 4;
  }
  return {d3d.upload(words)->GetGPUVirtualAddress(), 4 * words.size(), kRecordBytes};
}

}  // namespace

ID3D12StateObject* create_ray_pipeline(const D3D12& d3d, const RayPipeline& rays, ID3D12RootSignature* root) {
  StateObjectDescription object(3 + 3 * rays.exports.size() + rays.dxil_groups.size());
  object.add(D3D12_STATE_SUBOBJECT_TYPE_GLOBAL_ROOT_SIGNATURE, D3D12_GLOBAL_ROOT_SIGNATURE{root});
  object.add(D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_SHADER_CONFIG,
             D3D12_RAYTRACING_SHADER_CONFIG{rays.payload_bytes, rays.attribute_bytes});
  object.add(D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG, D3D12_RAYTRACING_PIPELINE_CONFIG{rays.dxil_depth});
  for (const RayExport& one : rays.exports) add_export(d3d, rays, one, object);
  for (uint32_t group = 0; group < rays.dxil_groups.size(); ++group) {
    if (!rays.general_stage(group)) add_hit_group(rays, rays.dxil_groups[group], object);
  }
  const D3D12_STATE_OBJECT_DESC desc = object.whole();
  auto* device = as<ID3D12Device5>(d3d.device);
  ID3D12StateObject* pipeline = nullptr;
  D3D_CHECK(device->CreateStateObject(&desc, D3D_OUT(pipeline)));
  return pipeline;
}

void trace_rays(const D3D12& d3d, const RayPipeline& rays, ID3D12RootSignature* root) {
  ID3D12StateObject* pipeline = create_ray_pipeline(d3d, rays, root);
  const auto tables = rays.tables();
  const auto upload = [&](Table table) { return upload_table(d3d, rays, pipeline, tables[table]); };
  const D3D12_DISPATCH_RAYS_DESC desc{{upload(GenerationTable).StartAddress, kRecordBytes},
                                      upload(MissTable),
                                      upload(HitTable),
                                      upload(CallableTable),
                                      rays.launch[0],
                                      rays.launch[1],
                                      rays.launch[2]};
  auto* commands = as<ID3D12GraphicsCommandList4>(d3d.commands);
  commands->SetPipelineState1(pipeline);
  commands->DispatchRays(&desc);
}

}  // namespace d3dcheck
