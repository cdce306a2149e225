// The reference's view of one stage: its interface variables, and the turns that its subgroups take.
#include "tests/random/reference/reference.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>

#include "tests/random/reference/subgroup.h"
#include "tests/support/fixed_function.h"

namespace dovetail::test {
namespace reference {
namespace {

constexpr uint32_t kMostTurns = 10'000;

std::string name_of(const Module& module, const Variable& variable) {
  if (const auto location = module.decoration(variable.id, spv::Decoration::Location)) return std::to_string(*location);
  switch (spv::BuiltIn{module.decoration(variable.id, spv::Decoration::BuiltIn).value_or(0)}) {
    case spv::BuiltIn::Position: return "position";
    case spv::BuiltIn::VertexIndex: return "vertex_index";
    case spv::BuiltIn::InstanceIndex: return "instance_index";
    case spv::BuiltIn::FragCoord: return "frag_coord";
    case spv::BuiltIn::WorkgroupId: return "workgroup_id";
    case spv::BuiltIn::GlobalInvocationId: return "global_invocation_id";
    case spv::BuiltIn::LocalInvocationIndex: return "local_invocation_index";
    case spv::BuiltIn::PrimitiveTriangleIndicesEXT: return "primitive_index";
    default: throw std::runtime_error("the reference lacks a built-in");
  }
}

// Visits the bytes of a variable as words, with their names.
template <class Visit>
void for_each_word(const std::string& name, std::span<std::byte> bytes, Visit&& visit) {
  for (size_t at = 0; at < bytes.size(); at += 4)
    visit(key(name, at / 4), bytes.subspan(at, std::min<size_t>(4, bytes.size() - at)));
}

class StageRun {
 public:
  StageRun(const Module& module, const StageInputs& inputs, Device& device)
      : module_(module), inputs_(inputs), group_{module, device, std::vector<std::byte>(module.shared_bytes)} {}

  StageOutputs run() && {
    const uint32_t count = count_lanes(module_.stage, module_.modes);
    for (uint32_t first = 0; first < count; first += kWaveLanes)
      subgroups_.emplace_back(group_, std::min(kWaveLanes, count - first));
    for (uint32_t lane = 0; lane < count; ++lane) receive(lane);
    take_turns();
    if (module_.stage == ir::Stage::Task) outputs_.dispatched = group_.counts;
    const bool is_mesh = module_.stage == ir::Stage::Mesh;
    outputs_.vertices.resize(is_mesh ? group_.counts[0] : ir::has_workgroups(module_.stage) ? 0 : count);
    outputs_.primitives.resize(is_mesh ? group_.counts[1] : 0);
    for (const Variable& variable : module_.variables) send(variable);
    for (uint32_t lane = 0; module_.stage == ir::Stage::Fragment && lane < count; ++lane) {
      if (subgroups_[0].is_helper(lane)) outputs_.vertices[lane] = {{"discarded", 1}};
    }
    return std::move(outputs_);
  }

 private:
  bool has(const Variable& variable, spv::Decoration kind) const {
    return module_.decoration(variable.id, kind).has_value();
  }
  std::span<std::byte> memory_of(uint32_t lane, const Variable& variable) {
    return subgroups_[lane / kWaveLanes].memory_of(lane % kWaveLanes, variable);
  }

  void take_turns() {
    using enum Subgroup::State;
    const auto any_is = [&](Subgroup::State state) {
      return std::ranges::count(subgroups_, state, &Subgroup::state) != 0;
    };
    for (uint32_t turn = 0; any_is(Running) || any_is(AtBarrier); ++turn) {
      if (turn == kMostTurns) throw std::runtime_error("the SPIR-V does not end");
      const Subgroup::State next = any_is(Running) ? Running : AtBarrier;
      for (Subgroup& subgroup : subgroups_) {
        if (subgroup.state() == next) subgroup.run();
      }
    }
  }

  void receive(uint32_t lane) {
    const Values system = system_values(module_.stage, module_.modes, inputs_, lane);
    for (const Variable& variable : module_.variables) {
      if (variable.storage == spv::StorageClass::TaskPayloadWorkgroupEXT)
        std::ranges::copy(std::as_bytes(std::span(inputs_.payload)), memory_of(0, variable).begin());
      if (variable.storage != spv::StorageClass::Input) continue;
      const ir::Interpolation mode =
          has(variable, spv::Decoration::NoPerspective) ? ir::Interpolation::NoPerspective : ir::Interpolation::Linear;
      for_each_word(name_of(module_, variable), memory_of(lane, variable), [&](const std::string& name, auto bytes) {
        const uint32_t word = has(variable, spv::Decoration::BuiltIn)           ? system.at(name)
                              : has(variable, spv::Decoration::PerPrimitiveEXT) ? inputs_.patch.at(name)
                              : has(variable, spv::Decoration::Flat)
                                  ? inputs_.vertices[0].at(name)
                                  : interpolate(inputs_.vertices, name, lane, place_in_pixel(mode), 0);
        std::memcpy(bytes.data(), &word, bytes.size());
      });
    }
  }

  void send(const Variable& variable) {
    if (variable.storage == spv::StorageClass::TaskPayloadWorkgroupEXT) {
      const std::span<std::byte> bytes = memory_of(0, variable);
      outputs_.payload = words_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    if (variable.storage != spv::StorageClass::Output) return;
    const std::string name = name_of(module_, variable);
    const bool is_per_primitive = has(variable, spv::Decoration::PerPrimitiveEXT) || name == "primitive_index";
    std::vector<Values>& items = is_per_primitive ? outputs_.primitives : outputs_.vertices;
    const size_t stride = module_.type(variable.type).stride;
    for (uint32_t i = 0; i < items.size(); ++i) {
      const auto own = variable.is_shared ? memory_of(0, variable).subspan(i * stride, stride) : memory_of(i, variable);
      for_each_word(name, own, [&](const std::string& word, auto bytes) {
        std::memcpy(&items[i][word], bytes.data(), bytes.size());
      });
    }
  }

  const Module& module_;
  const StageInputs& inputs_;
  Workgroup group_;
  std::vector<Subgroup> subgroups_;
  StageOutputs outputs_;
};

}  // namespace
}  // namespace reference

Frame run_reference(const std::map<ir::Stage, Spirv>& modules, Device device, const Draw& draw) {
  std::deque<reference::Module> indexed;
  std::vector<RunnableStage> stages;
  for (const auto& [stage, words] : modules) {
    const reference::Module& module = indexed.emplace_back(words);
    stages.push_back({stage, module.modes, {}, [&module](const StageInputs& inputs, Device& resources) {
                        return reference::StageRun(module, inputs, resources).run();
                      }});
  }
  return run_stages(stages, std::move(device), draw);
}

}  // namespace dovetail::test
