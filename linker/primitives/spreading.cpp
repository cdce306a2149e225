// A long strip is cut between pairs of vertices, so that its triangles keep their winding, and each instance goes on
// into the next one's share for as long as its last primitives need.
#include "linker/primitives/spreading.h"

#include <algorithm>
#include <optional>

#include "ir/effects.h"
#include "ir/transform/resumable.h"
#include "linker/ports.h"

namespace dovetail::linker {
namespace {

// D3D11.3 functional specification, 22.3.7.
constexpr uint32_t kMostInstances = 32;
constexpr uint32_t kVerticesOfAllInstances = 1024;

struct Shares {
  uint32_t parts = 0;
  uint32_t span = 0;      // The vertices with which a part's primitives may start.
  uint32_t overlap = 0;   // How many more it emits.
  uint32_t vertices = 0;  // The most that it emits.
};

// The length of every strip, if they are all alike.
uint32_t strip_length(const Unit& unit) {
  const ir::OutputPrimitive made = unit.shader->modes.output_primitive;
  if (made == ir::OutputPrimitive::Points) return 1;
  if (unit.expands_points) return 4;
  if (unit.redrawing == Redrawing::None) return 0;
  return made == ir::OutputPrimitive::LineStrip ? 2 : 3;
}

Shares choose_shares(const Unit& unit, uint32_t scalars) {
  const ir::Modes& modes = unit.shader->modes;
  const uint32_t length = strip_length(unit);
  const uint32_t overlap = length != 0 ? 0 : modes.output_primitive == ir::OutputPrimitive::LineStrip ? 1 : 2;
  const uint32_t step = std::max(length, 1U);
  for (uint32_t parts = 2; uint64_t{parts} * modes.invocations <= kMostInstances; ++parts) {
    const uint32_t span = (modes.output_vertices + parts * step - 1) / (parts * step) * step;
    // A pair may start at the last vertex of all.
    const uint32_t vertices = span + overlap + overlap / 2;
    if (vertices * scalars <= kGeometryScalars && vertices * parts * modes.invocations <= kVerticesOfAllInstances) {
      return {parts, span, overlap, vertices};
    }
  }
  fail(ErrorKind::OverLimit, 0,
       "%u invocations of %u vertices, each of %u scalars, are more than D3D12's geometry instances can emit",
       modes.invocations, modes.output_vertices, scalars);
}

// The first operation that every instance cannot run alike, or null. The entry function's stores can be left to one.
const Inst* find_unrepeatable(const Shader& shader, FunctionId id, const ir::Marks& marks, bool writes) {
  const ir::Function& function = shader.functions[id];
  for (uint32_t i = 0; i < marks.size(); ++i) {
    const Inst& inst = function[i];
    if (marks[i] == 0 || inst.op == Op::Call) continue;
    const ir::Effects effects = accesses_resource(inst) ? ir::effects_of(shader, function, inst) : ir::kPure;
    const bool is_write = (effects & ir::kWritesStorage) != 0;
    const bool may_differ = (effects & ir::kReadsStorage) != 0 && (writes || (effects & ir::kSeesOthers) != 0);
    if (may_differ || ir::has_any(inst.op, ir::kReadsLane) || (is_write && id != kEntryPoint)) return &inst;
  }
  return nullptr;
}

ir::Marks find_drawing(const Shader& shader, const ir::Marks& live) {
  Vec<ir::Seed> seeds(live.size(), shader.arena());
  for (uint32_t i = 0; i < live.size(); ++i) {
    const Op op = shader.entry()[i].op;
    const bool may_draw = op == Op::StoreOutput || op == Op::EndPrimitive || ir::has_any(op, ir::kWritesRayQuery);
    if (live[i] != 0 && may_draw) seeds[i] = ir::Seed::Root;
  }
  return ir::find_slice(shader, seeds);
}

// What the instances after the first run: none if that can be the whole shader, or else what the vertices need.
std::optional<ir::Marks> choose_repeated_part(const Unit& unit) {
  const Shader& shader = *unit.shader;
  const bool writes = find_storage_write(shader) != nullptr;
  for (const FunctionId id : shader.functions.ids()) {
    const Inst* obstacle = find_unrepeatable(shader, id, unit.liveness.functions[id], writes);
    if (obstacle == nullptr) continue;
    if (shader.functions.size() == 1) {
      ir::Marks drawing = find_drawing(shader, unit.liveness.entry());
      obstacle = find_unrepeatable(shader, id, drawing, writes);
      if (obstacle == nullptr) return drawing;
    }
    fail(ErrorKind::OverLimit, obstacle->word,
         "the output vertices have more than D3D12's %u scalars, and instances that shared them out would each get "
         "another result from this operation",
         kGeometryScalars);
  }
  return std::nullopt;
}

class Spreader {
 public:
  Spreader(Builder& b, const Shares& shares)
      : b_(b), shares_(shares), counts_(ir::add_array(b.shader(), ir::ArrayStorage::Local, Type::I32, 2)) {}

  void run(const ir::Function& source, const ir::Marks& marks, const std::optional<ir::Marks>& repeated) {
    const Value instance = b_.emit(Op::GeometryInstance, Type::I32, {});
    part_ = b_.with(Op::URem, instance, shares_.parts);
    invocation_ = b_.with(Op::UDiv, instance, shares_.parts);
    set(kInShader, b_.i32(0));
    set(kInStrip, b_.i32(0));
    if (repeated) {
      b_.open_if(b_.with(Op::INe, part_, 0));
      copy(source, *repeated, false);
      b_.end();
    }
    copy(source, marks, !repeated);
  }

 private:
  static constexpr uint32_t kInShader = 0;
  static constexpr uint32_t kInStrip = 1;

  void copy(const ir::Function& source, const ir::Marks& marks, bool guards_writes) {
    ir::Copier copier(source, marks, b_);
    while (const Inst* inst = copier.next()) {
      if (inst->op == Op::GeometryInstance) {
        copier.bind(copier.index(), invocation_);
      } else if (inst->op == Op::EmitVertex) {
        b_.when(count_vertex(), [&] { copier.copy(); });
      } else if (guards_writes && accesses_resource(*inst) && ir::has_any(inst->op, ir::kWritesStorage)) {
        b_.when(b_.with(Op::IEq, part_, 0), [&] { copier.copy(); });
      } else {
        if (inst->op == Op::EndPrimitive) set(kInStrip, b_.i32(0));
        copier.copy();
      }
    }
  }

  void set(uint32_t counter, Value count) { b_.emit(Op::StoreArray, Type::I32, {b_.i32(counter), count}, counts_); }
  Value take_number(uint32_t counter) {
    const Value count = b_.emit(Op::LoadArray, Type::I32, {b_.i32(counter)}, counts_);
    set(counter, b_.plus(count, 1));
    return count;
  }

  // Whether the vertex is this instance's to emit.
  Value count_vertex() {
    Value number = take_number(kInShader);
    if (shares_.overlap == 2) number = b_.isub(number, b_.with(Op::And, take_number(kInStrip), 1));
    const Value within = b_.isub(number, b_.times(part_, shares_.span));
    return b_.with(Op::ULt, within, shares_.span + shares_.overlap);
  }

  Builder& b_;
  Shares shares_;
  ArrayId counts_;
  Value part_;
  Value invocation_;
};

}  // namespace

void spread_geometry(const Options& options, Unit& geometry) {
  Shader& shader = *geometry.shader;
  uint32_t scalars = 0;
  for (const ir::SignatureElement& element : shader.output_signature) scalars += element.columns;
  // The emitter refuses more vertices than any instances could share.
  if (shader.modes.output_vertices > kVerticesOfAllInstances ||
      shader.modes.output_vertices * scalars <= kGeometryScalars)
    return;
  const Shares shares = choose_shares(geometry, scalars);
  const std::optional<ir::Marks> repeated = choose_repeated_part(geometry);
  shader.modes.output_vertices = shares.vertices;
  shader.modes.invocations *= shares.parts;
  rewrite_entry(shader, "spreading", options, ir::Algebra::Off,
                [&](Builder& b, const ir::Function& source, const ir::Marks& marks) {
                  Spreader(b, shares).run(source, marks, repeated);
                });
  geometry.liveness = ir::find_liveness(shader);
}

}  // namespace dovetail::linker
