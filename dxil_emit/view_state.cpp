// View instancing lets a driver compute once what does not depend on the view. We claim that every output depends on
// the view index, if the shader reads it, and on every input, if a view-dependent value could arrive there and go on
// to another stage. Other shaders have no dx.viewIdState, and then PSV0's tables must be zero.
#include <array>

#include "dxil_emit/parts.h"

namespace dovetail::dxil {
namespace {

using ir::Stage;

// One bit for each scalar of a signature's registers.
class ScalarSet {
 public:
  ScalarSet(const Signature& signature, uint32_t stream) : scalars_(4 * signature.rows(stream)) {
    for (const ir::SignatureElement& element : signature.elements) {
      if (element.row == ir::kUnallocated || element.stream != stream) continue;
      for (uint32_t row = element.row; row < uint32_t{element.row} + element.rows; ++row) {
        words_[row / 8] |= ((1U << element.columns) - 1) << (row % 8 * 4 + element.column);
      }
    }
  }

  uint32_t scalars() const { return scalars_; }
  std::span<const uint32_t> words() const { return {words_.data(), (scalars_ + 31) / 32}; }

 private:
  std::array<uint32_t, 64> words_{};  // Enough for any row that fits in a byte.
  uint32_t scalars_;
};

uint32_t stream_count(Stage stage) { return stage == Stage::Geometry ? kStreams : 1; }
bool writes_patch(Stage stage) { return stage == Stage::TessControl || stage == Stage::Mesh; }

}  // namespace

void find_view_state(Description& description) {
  const Stage stage = description.shader.stage;
  const bool reads_view = description.flags.has(Flag::ViewId);
  const bool passes_on = stage == Stage::TessControl || stage == Stage::TessEval || stage == Stage::Geometry;
  if (description.validator == 0 || !(reads_view || passes_on)) return;

  Buffer<uint32_t>& state = description.view_state;
  const auto add_copies = [&](const ScalarSet& set, uint32_t copies) {
    for (uint32_t copy = 0; copy < copies; ++copy) {
      for (const uint32_t word : set.words()) state.push_back(word);
    }
  };
  const uint32_t inputs = 4 * description.inputs.rows();
  const auto add_outputs = [&](const ScalarSet& set) {
    state.push_back(set.scalars());
    add_copies(set, inputs + (reads_view ? 1 : 0));
  };
  state.push_back(inputs);
  for (uint32_t stream = 0; stream < stream_count(stage); ++stream) add_outputs({description.outputs, stream});
  if (writes_patch(stage)) add_outputs({description.patch, 0});
  if (stage == Stage::TessEval) {
    state.push_back(4 * description.patch.rows());
    add_copies({description.outputs, 0}, state.back());
  }
}

size_t view_tables_bound(const Description& description) {
  if (!description.view_state.empty()) return size_t{4} * description.view_state.size();
  return size_t{16} * description.inputs.rows() * ((description.outputs.rows() + 7) / 8);
}

// The same sets as in the metadata, but those for the view index all come first.
void write_view_tables(ContainerWriter& out, const Description& description) {
  if (description.view_state.empty()) return out.zeros(view_tables_bound(description));
  const Stage stage = description.shader.stage;
  const auto write_copies = [&](const ScalarSet& set, uint32_t copies) {
    for (uint32_t copy = 0; copy < copies; ++copy) out.append(set.words().data(), set.words().size_bytes());
  };
  for (const uint32_t copies : {description.flags.has(Flag::ViewId) ? 1U : 0U, 4 * description.inputs.rows()}) {
    for (uint32_t stream = 0; stream < stream_count(stage); ++stream)
      write_copies({description.outputs, stream}, copies);
    if (writes_patch(stage)) write_copies({description.patch, 0}, copies);
  }
  if (stage == Stage::TessEval) write_copies({description.outputs, 0}, 4 * description.patch.rows());
}

}  // namespace dovetail::dxil
