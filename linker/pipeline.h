// What the linker's steps share: the stages in order, and what is known about the edges between them.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "ir/analysis/liveness.h"
#include "ir/base/error.h"
#include "ir/build/builder.h"
#include "ir/shader.h"
#include "ir/transform/copier.h"
#include "ir/transform/pass.h"
#include "linker/link.h"

namespace dovetail::linker {

using ir::ArrayId;
using ir::Builder;
using ir::BuiltIn;
using ir::ErrorKind;
using ir::fail;
using ir::FunctionId;
using ir::Inst;
using ir::Interpolation;
using ir::kEntryPoint;
using ir::Op;
using ir::Port;
using ir::PortId;
using ir::Rate;
using ir::ResourceId;
using ir::Semantic;
using ir::Shader;
using ir::size32;
using ir::Stage;
using ir::Type;
using ir::Value;
using ir::Vec;

template <class T>
using PerPort = ir::Table<PortId, T>;

constexpr ir::Algebra algebra_of(const Options& options) {
  return options.optimise ? ir::Algebra::On : ir::Algebra::Off;
}

constexpr ir::CopyOptions copy_options(const Options& options) {
  ir::CopyOptions copy = options.optimise ? ir::CopyOptions::optimised() : ir::CopyOptions{};
  if (options.flatten_limit) {
    copy.flatten = true;
    copy.flatten_limit = *options.flatten_limit;
  }
  return copy;
}

constexpr bool accesses_resource(const Inst& inst) { return ir::has_any(inst.op, ir::kUniformOperand); }

// The first store or atomic on a storage buffer or image, or null.
inline const Inst* find_storage_write(const Shader& shader) {
  for (const ir::Function& function : shader.functions) {
    for (const Inst& inst : function.code) {
      if (accesses_resource(inst) && ir::has_any(inst.op, ir::kWritesStorage)) return &inst;
    }
  }
  return nullptr;
}

// A pass that rebuilds the entry function alone, through `write(builder, source, marks)`.
template <class Write>
void rewrite_entry(Shader& shader, const char* name, const Options& options, ir::Algebra algebra, Write write) {
  const ir::Liveness liveness = ir::find_liveness(shader);
  ir::run_pass(shader, name, options.watch, [&](ir::Pass& pass) {
    pass.rebuild(kEntryPoint, algebra,
                 [&](Builder& b, const ir::Function& source) { write(b, source, liveness.entry()); });
  });
}

// Where an input gets its value.
struct Source {
  PortId output;  // The producer's port that matches it.
  Fate fate = Fate::Kept;
  PortId twin;  // If Merged, the input that is read in its place.
  Value value;  // If Constant or Uniform, a value of the producer's entry function.
};

// What a geometry shader draws in place of each line or triangle.
enum class Redrawing : uint8_t { None, FromLastVertex, AsCorners };

// One stage while it is being linked.
struct Unit {
  explicit Unit(Shader& given) : shader(&given), liveness(given.arena()), sources(given.arena()) {}

  Stage stage() const { return shader->stage; }
  bool reads(PortId input) const { return liveness.inputs.contains(input) && liveness.inputs[input] != 0; }
  bool writes(PortId output) const { return liveness.outputs.contains(output) && liveness.outputs[output] != 0; }
  bool reads_built_in(BuiltIn built_in) const {
    for (const PortId input : shader->inputs.ids()) {
      if (shader->inputs[input].built_in == built_in && reads(input)) return true;
    }
    return false;
  }
  void refresh_liveness() {
    if (std::exchange(liveness_is_stale, false)) liveness = ir::find_liveness(*shader);
  }
  Source source(PortId input) const { return sources.contains(input) ? sources[input] : Source{}; }

  // Calls `visit(output, input)` for each input of the consumer that is read, and is fed by an output of this stage.
  template <class Visit>
  void for_each_reader(Visit visit) const {
    if (consumer == nullptr) return;
    for (const PortId input : consumer->sources.ids()) {
      const PortId output = consumer->sources[input].output;
      if (output && consumer->reads(input)) visit(output, input);
    }
  }

  Shader* shader;
  ir::Liveness liveness;
  PerPort<Source> sources;  // For each input, if there is a producer.
  // Null where the neighbour is not given, or is to stay apart.
  Unit* producer = nullptr;
  Unit* consumer = nullptr;
  bool feeds_rasterizer = false;  // It is the last stage given before the rasteriser, so that state applies to it.
  bool open_outputs = false;      // An unknown stage may read any output.
  bool liveness_is_stale = true;  // The code, or what is needed of it, has changed since.
  ArrayId group_counts;           // The payload array that holds a mesh shader's NumWorkgroups.
  bool is_added = false;          // By the linker.
  bool expands_points = false;
  Redrawing redrawing = Redrawing::None;
  bool reads_primitive_id = false;  // Through an operation, which in a geometry shader needs an element too.
};

struct Pipeline {
  Pipeline(ir::Arena& memory, const Options& given, Result& made)
      : arena(memory), options(given), state(given.state), result(made), units(memory), slots(memory) {}

  Unit* find(Stage stage) {
    for (Unit& unit : units) {
      if (unit.stage() == stage) return &unit;
    }
    return nullptr;
  }
  ir::String& add_notice() { return result.notices.emplace_back(arena); }

  ir::Arena& arena;
  const Options& options;
  const PipelineState& state;
  Result& result;
  Vec<Unit> units;                // First to last.
  Vec<const BindingSlot*> slots;  // The layout's, ordered by set and binding.
};

}  // namespace dovetail::linker
