#include "tests/selftest/run_case.h"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/failure.h"
#include "cli/options/parser.h"
#include "cli/run.h"
#include "tests/d3dcheck/compare.h"
#include "tests/d3dcheck/d3d12_device.h"

namespace selftest {
namespace {

using Arguments = std::vector<std::string>;

// D3D12 lets a sampler round its weights to 8 bits.
constexpr double kSamplerTolerance = 0x1p-7;
constexpr const char* kRootSignature = "root-signature.bin";

struct Outcome {
  Verdict verdict;
  std::string reason;
};

// Throws CannotRun if it is only the device's limits that the library refuses. Returns false if working around them
// takes other bindings than the case was recorded with.
bool translate(const Arguments& arguments, const Device& device) {
  namespace cli = dovetail::cli;
  cli::CacheFiles caches;
  const cli::Invocation written = cli::Parser().parse(arguments);
  cli::Invocation limited = written;
  const uint32_t model = DOVETAIL_VERSION_OF(6, device.shader_model);
  uint32_t& most = limited.device.max_shader_model;
  most = most == 0 ? model : std::min(most, model);
  limited.device.missing_features |= device.missing_features;
  cli::execute(written, "", caches);
  const std::string recorded = d3dcheck::read_file(kRootSignature);
  try {
    cli::execute(limited, "", caches);
  } catch (const cli::Failure& refusal) {
    // Without its place, so that the report can group equal reasons.
    constexpr std::string_view kKind = "unsupported: ";
    std::string message = refusal.what();
    if (const size_t at = message.find(kKind); at != std::string::npos) message.erase(0, at + kKind.size());
    throw d3dcheck::CannotRun(message.substr(0, message.find('\n')));
  }
  return d3dcheck::read_file(kRootSignature) == recorded;
}

// "any" if the results do not depend on the size of a wave.
std::string find_expected(const nlohmann::json& files, const Device& device) {
  const std::string lanes = device.least_lanes == device.most_lanes ? std::to_string(device.most_lanes) : "";
  return files.value("any", files.value(lanes, ""));
}

Outcome translate_and_run(const Device& device, double least_tolerance) {
  const auto description = nlohmann::json::parse(d3dcheck::read_file("case.json"));
  const bool binds_as_recorded = translate(description.at("translator").get<Arguments>(), device);
  d3dcheck::Options options = d3dcheck::parse_options(description.at("checker").get<Arguments>());
  if (options.has(d3dcheck::Mesh) && !device.has_mesh_shaders) return {Verdict::Skipped, "it needs mesh shaders"};
  if (!options.rays.empty() && !device.has_ray_tracing) return {Verdict::Skipped, "it needs ray tracing"};

  const std::string blob = d3dcheck::read_file(kRootSignature);
  ID3D12RootSignature* root = nullptr;
  D3D_CHECK(device.d3d->CreateRootSignature(0, blob.data(), blob.size(), D3D_OUT(root)));
  d3dcheck::Scene scene = d3dcheck::make_scene(std::move(options));
  std::string why = description.at("not_run");
  if (why.empty() && !binds_as_recorded && !scene.options.sampler_data)
    why = "on this device it needs bindings that the case does not have";
  if (!why.empty()) {
    d3dcheck::create_pipeline(scene, device.d3d, root);
    return {Verdict::NotCompared, "only created: " + why};
  }

  const d3dcheck::Outputs got = d3dcheck::run_on_device(scene, scene.options.dxil, device.d3d);
  const std::string expected = find_expected(description.at("expected"), device);
  if (expected.empty()) return {Verdict::NotCompared, "only run: no results are recorded for this size of wave"};
  const bool samples = std::ranges::any_of(scene.resources, &d3dcheck::Resource::has_sampler);
  scene.options.tolerance = std::max({scene.options.tolerance, least_tolerance, samples ? kSamplerTolerance : 0});
  const size_t count = count_differences(scene, read_results(scene, d3dcheck::read_file(expected)), got);
  return count == 0 ? Outcome{Verdict::Matched, "match"}
                    : Outcome{Verdict::Failed, std::to_string(count) + " words differ"};
}

}  // namespace

Verdict run_case(const Device& device, double least_tolerance) {
  Outcome outcome;
  try {
    outcome = translate_and_run(device, least_tolerance);
  } catch (const d3dcheck::CannotRun& lack) {
    outcome = {Verdict::Skipped, lack.what()};
  } catch (const std::exception& error) {
    outcome = {Verdict::Failed, error.what()};
  }
  const std::vector<std::string> errors = device.errors();
  for (const std::string& error : errors) std::cout << error << '\n';
  if (!errors.empty() && outcome.verdict != Verdict::Failed) outcome = {Verdict::Failed, "the debug layer objects"};
  if (const std::string why = device.why_removed(); !why.empty()) outcome = {Verdict::Failed, why};
  std::cout << outcome.reason << '\n' << std::flush;
  return outcome.verdict;
}

}  // namespace selftest
