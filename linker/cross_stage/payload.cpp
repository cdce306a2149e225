#include "linker/cross_stage/payload.h"

#include <algorithm>

namespace dovetail::linker {
namespace {

bool is_payload(const ir::Array& array) { return array.storage == ir::ArrayStorage::Payload; }

// Those that the source declares.
Vec<ArrayId> payload_members(const Unit& unit) {
  Vec<ArrayId> members(unit.shader->arena());
  for (const ArrayId i : unit.shader->arrays.ids()) {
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
    unit->group_counts = unit->shader->arrays.add({.storage = ir::ArrayStorage::Payload, .length = 3});
  }
}

void trim_payload(Unit& task) {
  Unit& mesh = *task.consumer;
  auto& written = task.shader->arrays;
  auto& read = mesh.shader->arrays;
  const Vec<ArrayId> written_members = payload_members(task);
  const Vec<ArrayId> read_members = payload_members(mesh);
  // A member that only the task shader reads back lives on as its shared memory.
  for (ir::Array& array : written) {
    if (is_payload(array)) array.storage = ir::ArrayStorage::Shared;
  }
  const auto keep_if_read = [&](ArrayId in_task, ArrayId in_mesh) {
    read[in_mesh].needed = mesh.liveness.arrays[in_mesh] != 0;
    if (read[in_mesh].needed) written[in_task].storage = ir::ArrayStorage::Payload;
  };
  bool is_aligned = true;
  for (uint32_t i = 0; i < read_members.size(); ++i) {
    const ArrayId member = read_members[i];
    is_aligned = is_aligned && i < written_members.size() && written[written_members[i]].length == read[member].length;
    if (!is_aligned && mesh.liveness.arrays[member] != 0) {
      fail(ErrorKind::Invalid, 0, "the task and mesh shaders declare different payloads, at or before member %u", i);
    }
    keep_if_read(is_aligned ? written_members[i] : ArrayId(), member);
  }
  if (task.group_counts && mesh.group_counts) keep_if_read(task.group_counts, mesh.group_counts);
  // A task shader always sends a payload, however small, and its mesh shader must declare the same.
  if (std::ranges::none_of(read, is_payload)) {
    read.push_back({.storage = ir::ArrayStorage::Payload, .needed = false, .length = 1});
    mesh.liveness.arrays.push_back(0);
  }
}

}  // namespace dovetail::linker
