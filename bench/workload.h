// The pipelines that the benchmark times, held in memory, and the calls that translate one.
#pragma once

#include <dovetail.hpp>
#include <istream>
#include <string>
#include <vector>

namespace dovetail::bench {

struct Stage {
  dovetail_stage stage;
  std::string spirv;
};

struct Workload {
  std::string name;
  std::vector<Stage> stages;
};

// Reads a header line, then rows of a name, a tier and files named NAME.STAGE.spv, whose paths start from `root`.
std::vector<Workload> read_workloads(std::istream& list, const std::string& root);

// What differs from the default options.
struct Settings {
  dovetail_cache* cache = nullptr;
  const dovetail_specialization* specialization = nullptr;
  dovetail_allocator allocator{};
};

// These throw std::runtime_error with the library's message.
std::vector<Module> create_modules(const Workload& workload, const Settings& settings = {});
// With no modules, the call gets the SPIR-V itself.
Pipeline create_pipeline(const Workload& workload, const std::vector<Module>& modules, const Settings& settings = {});

}  // namespace dovetail::bench
