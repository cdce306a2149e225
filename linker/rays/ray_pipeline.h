// What the steps of linking a ray-tracing pipeline share.
//
// The application fills the binding table at run time, so not even a constant index says which shader a call reaches.
// Variables that may meet form a *class*, which gets one struct, and all is decided for a class as a whole.
#pragma once

#include <optional>

#include "linker/pipeline.h"
#include "linker/rays/ray_link.h"

namespace dovetail::linker {

using ir::RayChannel;
using ir::RayVariableId;
using ClassId = ir::Id<struct RayClassTag>;

// What becomes of one field of a class.
enum class FieldFate : uint8_t {
  Kept,
  Unread,
  Constant,
  Private,  // No callee touches it, so it stays in the caller.
};

struct ClassField {
  Type type = Type::I32;
  FieldFate fate = FieldFate::Kept;
  ir::StageMask readers = 0;  // Of the callees.
  ir::StageMask writers = 0;
  bool caller_reads = false;  // After a call.
  bool caller_writes = false;
  // Callees of these stages do not all overwrite it whole.
  ir::StageMask passers = 0;
  bool varies = false;
  std::optional<uint32_t> constant;  // The bits that all who write it write, unless it `varies`.
  bool may_be_unset = false;         // Some call passes nothing in it.
  uint32_t member = 0;               // If it is kept.
  uint8_t access = 0;                // As in ir::Array.
};

struct ClassUser {
  uint32_t stage;
  RayVariableId variable;
};

struct RayClass {
  RayClass(ir::Arena& arena, RayChannel of) : channel(of), fields(arena), users(arena) {}

  RayChannel channel;
  Vec<ClassField> fields;
  Vec<ClassUser> users;
  ir::StageMask callees = 0;
  ir::StageMask may_run = 0;  // The stages that the flags of some call allow.
  bool has_callers = false;
  bool may_run_nothing = false;  // Even if no record is null.
  bool is_fixed = false;         // Something that we do not see shares it, so every field stays.
  uint16_t layout = 0;
  uint32_t members = 0;
};

// What the flags of a trace, or the kind of a call, say about the shaders that it runs.
struct CallFacts {
  ir::StageMask may_run = 0;
  bool may_run_nothing = false;
};

struct RayUnit {
  explicit RayUnit(ir::Arena& arena) : classes(arena), may_run(arena) {}

  // For each variable. None for the incoming attributes, whose class depends on the group, and for one that no live
  // call passes.
  ir::Table<RayVariableId, ClassId> classes;
  ir::Table<RayVariableId, ir::StageMask> may_run;  // By the calls that pass it.
  RayVariableId data;                               // The incoming payload or callable data.
  RayVariableId attributes;                         // The incoming or the reported ones.
  bool traces = false;
};

struct RayPipeline {
  RayPipeline(Pipeline& whole, const RayOptions& given)
      : base(whole), options(given), groups(whole.arena), units(whole.arena), classes(whole.arena) {}

  Shader& shader(uint32_t stage) const { return *base.units[stage].shader; }
  const ir::RayVariable& variable(const ClassUser& user) const {
    return shader(user.stage).ray_variables[user.variable];
  }
  // That of the attributes of a hit group.
  ClassId attributes_of(const RayGroup& group) const {
    const std::optional<uint32_t>& intersection = group[Role::Intersection];
    return intersection ? units[*intersection].classes[units[*intersection].attributes] : triangles;
  }

  Pipeline& base;
  const RayOptions& options;
  Vec<RayGroup> groups;
  Vec<RayUnit> units;  // Beside `base.units`.
  ir::Table<ClassId, RayClass> classes;
  ClassId triangles;
  bool has_hit_objects = false;
  bool reads_object_attributes = false;
};

// Runs `work`, and blames the stage with this index for any error that names none.
template <class Work>
void within_unit(const RayPipeline& pipeline, uint32_t stage, Work&& work) {
  ir::within_shader(pipeline.shader(stage).stage, stage, work);
}

// The steps, in order.

// groups.cpp: checks the groups that are given, or makes them.
void settle_groups(RayPipeline& pipeline);
// classes.cpp
void form_classes(RayPipeline& pipeline);
// fields.cpp: finds who reads and writes each field, and from that its fate and its place.
void settle_fields(RayPipeline& pipeline);
// transfers.cpp: makes a shader pass the structs of its classes. The second is for the incoming attributes alone.
void rewrite_transfers(const RayPipeline& pipeline, uint32_t stage, ClassId attributes);
void rewrite_attributes(const RayPipeline& pipeline, Shader& shader, RayVariableId variable, ClassId attributes);
// ray_report.cpp: needs the variables as the translator left them.
void report_classes(const RayPipeline& pipeline);
// Such as "the payload 'hit' of stage 2 (miss), with 3 floats and 1 integer".
void describe_user(const RayPipeline& pipeline, const ClassUser& user, ir::String& text);

}  // namespace dovetail::linker
