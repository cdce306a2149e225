// View instancing lets a driver compute once what does not depend on the view, and counts what does once for each view
// against a signature's size. A shader says which outputs depend on the view index, if it reads that, and on each
// input, if a view-dependent value could arrive there and go on to another stage. Other shaders have no
// dx.viewIdState, and then PSV0's tables must be zero.
#include "dxil_emit/container/parts.h"
#include "ir/analysis/dependences.h"

namespace dovetail::dxil {
namespace {

using ir::Sources;
using ir::Stage;

// One stream of a shader's outputs, or its patch or primitive outputs.
struct Destination {
  const Signature& signature;
  uint32_t stream;
};

class ViewStateWriter {
 public:
  explicit ViewStateWriter(ShaderDescription& description)
      : description_(description),
        shader_(description.shader),
        reads_view_(description.flags.has(Flag::ViewId)),
        dependences_(ir::find_dependences(shader_, description.liveness).outputs) {}

  void write_metadata() const {
    Buffer<uint32_t>& out = description_.view_state;
    out.push_back(4 * description_.inputs.rows());
    for_each_destination([&](const Destination& to) {
      out.push_back(4 * to.signature.rows(to.stream));
      if (reads_view_) add_sets(out, to, ir::kViewSource, 1);
      add_input_sets(out, to);
    });
    if (shader_.stage != Stage::TessEval) return;
    out.push_back(4 * description_.patch.rows());
    add_patch_sets(out);
  }

  // The same sets, but those for the view index all come first.
  void write_tables() const {
    Buffer<uint32_t>& out = description_.view_tables;
    if (reads_view_) for_each_destination([&](const Destination& to) { add_sets(out, to, ir::kViewSource, 1); });
    for_each_destination([&](const Destination& to) { add_input_sets(out, to); });
    if (shader_.stage == Stage::TessEval) add_patch_sets(out);
  }

 private:
  template <class Visit>
  void for_each_destination(Visit visit) const {
    const Stage stage = shader_.stage;
    for (uint32_t stream = 0; stream < (stage == Stage::Geometry ? kStreams : 1); ++stream) {
      visit(Destination{description_.outputs, stream});
    }
    if (stage == Stage::TessControl || stage == Stage::Mesh) visit(Destination{description_.patch, 0});
  }

  void add_input_sets(Buffer<uint32_t>& out, const Destination& to) const {
    for (uint32_t row = 0, rows = description_.inputs.rows(); row < rows; ++row)
      add_sets(out, to, ir::input_source(row), 4);
  }

  void add_patch_sets(Buffer<uint32_t>& out) const {
    for (uint32_t row = 0, rows = description_.patch.rows(); row < rows; ++row) {
      add_sets(out, {description_.outputs, 0}, ir::patch_source(row), 4);
    }
  }

  // A set has a bit for each scalar of the destination's registers, which is 1 if that depends on `source`.
  void add_sets(Buffer<uint32_t>& out, const Destination& to, Sources source, uint32_t copies) const {
    const uint32_t words = (to.signature.rows(to.stream) + 7) / 8;
    if (words == 0) return;
    const uint32_t first = out.size();
    out.append(words * copies, 0);
    for (const ir::PortId id : shader_.outputs.ids()) {
      const ir::Port& port = shader_.outputs[id];
      const bool is_there = (port.rate == ir::Rate::Vertex) == (&to.signature == &description_.outputs);
      if ((dependences_[id] & source) == 0 || !is_there) continue;
      const ir::SignatureElement& element = to.signature.elements[port.element];
      if (element.row == ir::kUnallocated || element.stream != to.stream) continue;
      const uint32_t scalar = 4U * (element.row + port.row) + element.column + port.column;
      for (uint32_t copy = 0; copy < copies; ++copy) out[first + copy * words + scalar / 32] |= 1U << scalar % 32;
    }
  }

  ShaderDescription& description_;
  const ir::Shader& shader_;
  bool reads_view_;
  ir::Table<ir::PortId, Sources> dependences_;
};

}  // namespace

void find_view_state(ShaderDescription& description) {
  const Stage stage = description.shader.stage;
  const bool passes_on = stage == Stage::TessControl || stage == Stage::TessEval || stage == Stage::Geometry;
  if (description.module.validator == 0 || !(description.flags.has(Flag::ViewId) || passes_on)) return;
  const ViewStateWriter writer(description);
  writer.write_metadata();
  writer.write_tables();
}

size_t view_tables_bound(const ShaderDescription& description) {
  if (!description.view_state.empty()) return size_t{4} * description.view_tables.size();
  return size_t{16} * description.inputs.rows() * ((description.outputs.rows() + 7) / 8);
}

void write_view_tables(ContainerWriter& out, const ShaderDescription& description) {
  if (description.view_state.empty()) return out.zeros(view_tables_bound(description));
  for (const uint32_t word : description.view_tables) out.words(word);
}

}  // namespace dovetail::dxil
