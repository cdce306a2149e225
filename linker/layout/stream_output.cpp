#include "linker/layout/stream_output.h"

#include <algorithm>
#include <tuple>

#include "linker/ports.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t kScalarBytes = 4;

void check_capture(const Port& port, uint32_t free_offset, const Result& result) {
  if (port.capture_buffer >= result.stream_strides.size()) {
    fail(ErrorKind::OverLimit, port.word, "D3D12 has no transform feedback buffer %u", port.capture_buffer);
  }
  if (port.capture_offset < free_offset || port.capture_offset % kScalarBytes != 0) {
    fail(ErrorKind::Invalid, port.word, "the output at offset %u of transform feedback buffer %u is misplaced",
         port.capture_offset, port.capture_buffer);
  }
}

void add_gap(Vec<StreamOutput>& entries, const Port& port, uint32_t scalars) {
  while (scalars != 0) {
    const uint32_t count = std::min<uint32_t>(scalars, kColumns);
    entries.push_back({port.stream, std::nullopt, 0, 0, static_cast<uint8_t>(count), port.capture_buffer});
    scalars -= count;
  }
}

}  // namespace

void declare_stream_outputs(const Unit& unit, Result& result) {
  const Shader& shader = *unit.shader;
  Vec<const Port*> captured(shader.arena());
  for (const Port& port : shader.outputs) {
    // What is never written is undefined, and so may be a gap.
    if (is_captured(port) && port.element != ir::kNoElement) captured.push_back(&port);
  }
  if (captured.empty()) return;
  std::ranges::sort(captured, {},
                    [](const Port* port) { return std::tuple(port->capture_buffer, port->capture_offset, port); });
  result.stream_strides = shader.modes.capture_strides;

  const Port* previous = nullptr;
  for (const Port* port : captured) {
    if (previous != nullptr && previous->capture_buffer != port->capture_buffer) previous = nullptr;
    const uint32_t free_offset = previous != nullptr ? previous->capture_offset + kScalarBytes : 0;
    check_capture(*port, free_offset, result);
    add_gap(result.stream_outputs, *port, (port->capture_offset - free_offset) / kScalarBytes);
    if (previous != nullptr && port->capture_offset == free_offset && port->element == previous->element &&
        port->column == previous->column + 1) {
      ++result.stream_outputs.back().components;
    } else {
      const ir::SignatureElement& element = shader.output_signature[port->element];
      result.stream_outputs.push_back(
          {port->stream, element.semantic, element.semantic_index, port->column, 1, port->capture_buffer});
    }
    previous = port;
  }
}

}  // namespace dovetail::linker
