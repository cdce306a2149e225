#include "tests/selftest/device.h"

#include <dovetail.h>
#include <dxgi1_4.h>

#include <filesystem>
#include <map>
#include <sstream>
#include <stdexcept>

namespace selftest {
namespace {

constexpr uint32_t kNewestModel = 9;

// D3D12_FEATURE_DATA_D3D12_OPTIONS21, which Debian 12's headers predate.
constexpr auto kOptions21 = static_cast<D3D12_FEATURE>(53);
struct Options21 {
  UINT work_graphs_tier, execute_indirect_tier;
  BOOL comparison_gradient_and_bias, extended_command_info;
};

IDXGIFactory4* create_factory() {
  IDXGIFactory4* factory = nullptr;
  D3D_CHECK(CreateDXGIFactory1(D3D_OUT(factory)));
  return factory;
}

std::string name_of(IDXGIAdapter1* adapter) {
  DXGI_ADAPTER_DESC1 desc{};
  D3D_CHECK(adapter->GetDesc1(&desc));
  std::ostringstream text;
  text << std::filesystem::path(desc.Description).string() << std::hex << " (" << desc.VendorId << ":" << desc.DeviceId
       << std::dec;
  if (LARGE_INTEGER driver; SUCCEEDED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &driver))) {
    text << ", driver " << HIWORD(driver.HighPart) << "." << LOWORD(driver.HighPart) << "." << HIWORD(driver.LowPart)
         << "." << LOWORD(driver.LowPart);
  }
  return text.str() + ")";
}

// All zero if the runtime is too old to know of it.
template <class Data>
Data ask(ID3D12Device* device, D3D12_FEATURE feature, Data data = {}) {
  return SUCCEEDED(device->CheckFeatureSupport(feature, &data, sizeof data)) ? data : Data{};
}

uint32_t find_shader_model(ID3D12Device* device) {
  for (uint32_t minor = kNewestModel + 1; minor-- > 0;) {
    const D3D12_FEATURE_DATA_SHADER_MODEL asked{static_cast<D3D_SHADER_MODEL>(D3D_SHADER_MODEL_6_0 + minor)};
    const D3D_SHADER_MODEL highest = ask(device, D3D12_FEATURE_SHADER_MODEL, asked).HighestShaderModel;
    if (highest >= D3D_SHADER_MODEL_6_0) return highest - D3D_SHADER_MODEL_6_0;
  }
  throw std::runtime_error("the device has no shader model 6, so it cannot read DXIL");
}

#define OPTIONS(number) ask<D3D12_FEATURE_DATA_D3D12_OPTIONS##number>(device, D3D12_FEATURE_D3D12_OPTIONS##number)

// By the names of dovetail_feature_name. The others come with every device of shader model 6.
std::map<std::string, bool> find_features(ID3D12Device* device) {
  const auto first = OPTIONS();
  const auto newest = ask<Options21>(device, kOptions21);
  return {
      {"doubles", first.DoublePrecisionFloatShaderOps != 0},
      {"double-extensions", first.DoublePrecisionFloatShaderOps != 0},
      {"minimum-precision", first.MinPrecisionSupport != 0},
      {"tiled-resources", first.TiledResourcesTier >= D3D12_TILED_RESOURCES_TIER_2},
      {"stencil-ref", first.PSSpecifiedStencilRefSupported != 0},
      {"inner-coverage", first.ConservativeRasterizationTier >= D3D12_CONSERVATIVE_RASTERIZATION_TIER_3},
      {"typed-uav-load-additional-formats", first.TypedUAVLoadAdditionalFormats != 0},
      {"rasterizer-ordered-views", first.ROVsSupported != 0},
      {"resource-heap-indexing", first.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_3},
      {"sampler-heap-indexing", first.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_3},
      {"wave-ops", OPTIONS(1).WaveOps != 0},
      {"int64-ops", OPTIONS(1).Int64ShaderOps != 0},
      {"view-id", OPTIONS(3).ViewInstancingTier != 0},
      {"barycentrics", OPTIONS(3).BarycentricsSupported != 0},
      {"native-16-bit-ops", OPTIONS(4).Native16BitShaderOpsSupported != 0},
      {"raytracing-tier-1.1", OPTIONS(5).RaytracingTier >= D3D12_RAYTRACING_TIER_1_1},
      {"shading-rate", OPTIONS(6).VariableShadingRateTier >= D3D12_VARIABLE_SHADING_RATE_TIER_2},
      {"atomic-int64-on-typed-resource", OPTIONS(9).AtomicInt64OnTypedResourceSupported != 0},
      {"atomic-int64-on-group-shared", OPTIONS(9).AtomicInt64OnGroupSharedSupported != 0},
      {"derivatives-in-mesh-and-task-shaders", OPTIONS(9).DerivativesInMeshAndAmplificationShadersSupported != 0},
      {"atomic-int64-on-heap-resource", OPTIONS(11).AtomicInt64OnDescriptorHeapResourceSupported != 0},
      {"advanced-texture-ops", OPTIONS(14).AdvancedTextureOpsSupported != 0},
      {"writeable-msaa-textures", OPTIONS(14).WriteableMSAATexturesSupported != 0},
      {"sample-comparison-gradient-or-bias", newest.comparison_gradient_and_bias != 0},
      {"extended-command-info", newest.extended_command_info != 0},
  };
}

}  // namespace

std::string hexadecimal(uint32_t code) {
  std::ostringstream text;
  text << "0x" << std::hex << code;
  return text.str();
}

std::vector<std::string> list_adapters() {
  IDXGIFactory4* factory = create_factory();
  std::vector<std::string> lines;
  for (IDXGIAdapter1* adapter = nullptr; SUCCEEDED(factory->EnumAdapters1(static_cast<UINT>(lines.size()), &adapter));)
    lines.push_back(std::to_string(lines.size()) + ": " + name_of(adapter));
  return lines;
}

Device::Device(const std::string& adapter) {
  if (ID3D12Debug* debug = nullptr; SUCCEEDED(D3D12GetDebugInterface(D3D_OUT(debug)))) debug->EnableDebugLayer();
  IDXGIFactory4* factory = create_factory();
  IDXGIAdapter1* chosen = nullptr;
  if (adapter == "warp") {
    D3D_CHECK(factory->EnumWarpAdapter(D3D_OUT(chosen)));
  } else {
    D3D_CHECK(factory->EnumAdapters1(std::stoul(adapter), &chosen));
  }
  name = name_of(chosen);
  D3D_CHECK(D3D12CreateDevice(chosen, D3D_FEATURE_LEVEL_11_0, D3D_OUT(d3d)));
  if (FAILED(d3d->QueryInterface(D3D_OUT(messages)))) messages = nullptr;

  ID3D12Device* device = d3d;
  shader_model = find_shader_model(device);
  const std::map<std::string, bool> features = find_features(device);
  for (uint64_t bit = 1; bit != 0; bit <<= 1) {
    const char* feature = dovetail_feature_name(bit);
    if (feature != nullptr && features.contains(feature) && !features.at(feature)) missing_features |= bit;
  }
  least_lanes = OPTIONS(1).WaveLaneCountMin;
  most_lanes = OPTIONS(1).WaveLaneCountMax;
  has_mesh_shaders = OPTIONS(7).MeshShaderTier != 0;
  has_ray_tracing = OPTIONS(5).RaytracingTier != 0;
}

std::vector<std::string> Device::errors() const {
  std::vector<std::string> found;
  for (UINT64 i = 0; messages != nullptr && i < messages->GetNumStoredMessages(); ++i) {
    SIZE_T size = 0;
    D3D_CHECK(messages->GetMessage(i, nullptr, &size));
    std::vector<D3D12_MESSAGE> storage(size / sizeof(D3D12_MESSAGE) + 1);  // Its text follows it.
    D3D_CHECK(messages->GetMessage(i, storage.data(), &size));
    if (storage[0].Severity <= D3D12_MESSAGE_SEVERITY_ERROR) found.emplace_back(storage[0].pDescription);
  }
  return found;
}

std::string Device::why_removed() const {
  const HRESULT reason = d3d->GetDeviceRemovedReason();
  return SUCCEEDED(reason) ? "" : "the device was removed, with " + hexadecimal(static_cast<uint32_t>(reason));
}

std::string Device::describe() const {
  std::ostringstream text;
  text << "Adapter:      " << name << "\nShader model: 6." << shader_model << "\nWave size:    " << least_lanes
       << " to " << most_lanes << "\nDebug layer:  " << (messages != nullptr ? "on" : "not installed")
       << "\nLacks:       " << (has_mesh_shaders ? "" : " mesh-shaders") << (has_ray_tracing ? "" : " ray-tracing");
  for (uint64_t bit = 1; bit != 0; bit <<= 1) {
    if ((missing_features & bit) != 0) text << " " << dovetail_feature_name(bit);
  }
  return text.str() + "\n";
}

}  // namespace selftest
