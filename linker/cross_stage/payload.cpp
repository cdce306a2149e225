#include "linker/cross_stage/payload.h"

#include <algorithm>

namespace dovetail::linker {
namespace {

bool is_payload(const ir::Array& array) { return array.storage == ir::ArrayStorage::Payload; }

// Those that the source declares.
Vec<uint32_t> payload_members(const Unit& unit) {
  Vec<uint32_t> members(unit.shader->arena());
  for (uint32_t i = 0; i < unit.shader->arrays.size(); ++i) {
    if (is_payload(unit.shader->arrays[i]) && unit.group_counts != i) members.push_back(i);
  }
  return members;
}

}  // namespace

void pass_group_counts(Pipeline& pipeline, Unit& mesh) {
  const auto port = std::ranges::find(mesh.shader->inputs, BuiltIn::NumWorkgroups, &Port::built_in);
  if (port == mesh.shader->inputs.end()) return;
  if (mesh.producer == nullptr) {
    if (pipeline.find(Stage::Task) == nullptr && std::ranges::none_of(mesh.shader->arrays, is_payload)) return;
    fail(ErrorKind::Unsupported, port->word,
         "a mesh shader that reads NumWorkgroups must be linked with its task shader");
  }
  for (Unit* unit : {mesh.producer, &mesh}) {
    unit->group_counts = size32(unit->shader->arrays);
    unit->shader->arrays.push_back({.storage = ir::ArrayStorage::Payload, .length = 3});
  }
}

void trim_payload(Unit& task) {
  Unit& mesh = *task.consumer;
  Vec<ir::Array>& written = task.shader->arrays;
  Vec<ir::Array>& read = mesh.shader->arrays;
  const Vec<uint32_t> written_members = payload_members(task);
  const Vec<uint32_t> read_members = payload_members(mesh);
  // A member that only the task shader reads back lives on as its shared memory.
  for (ir::Array& array : written) {
    if (is_payload(array)) array.storage = ir::ArrayStorage::Shared;
  }
  const auto keep_if_read = [&](uint32_t in_task, uint32_t in_mesh) {
    read[in_mesh].needed = mesh.liveness.arrays[in_mesh] != 0;
    if (read[in_mesh].needed) written[in_task].storage = ir::ArrayStorage::Payload;
  };
  bool is_aligned = true;
  for (uint32_t i = 0; i < read_members.size(); ++i) {
    const uint32_t member = read_members[i];
    is_aligned = is_aligned && i < written_members.size() && written[written_members[i]].length == read[member].length;
    if (!is_aligned && mesh.liveness.arrays[member] != 0) {
      fail(ErrorKind::Invalid, 0, "the task and mesh shaders declare different payloads, at or before member %u", i);
    }
    keep_if_read(is_aligned ? written_members[i] : 0, member);
  }
  if (task.group_counts && mesh.group_counts) keep_if_read(*task.group_counts, *mesh.group_counts);
  // A task shader always sends a payload, however small, and its mesh shader must declare the same.
  if (std::ranges::none_of(read, is_payload)) {
    read.push_back({.storage = ir::ArrayStorage::Payload, .needed = false, .length = 1});
    mesh.liveness.arrays.push_back(0);
  }
}

}  // namespace dovetail::linker
