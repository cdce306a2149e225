// A signature part: one entry for each row of each element, sorted, and then the names.
#include <algorithm>
#include <tuple>

#include "dxil_emit/container/parts.h"

namespace dovetail::dxil {
namespace {

using ir::Semantic;

// D3D12_SIGNATURE_PARAMETER_DESC as it is stored (DXC's DxilProgramSignatureElement).
struct SignatureEntry {
  uint32_t stream;
  uint32_t name;
  uint32_t semantic_index;
  uint32_t system_value;
  uint32_t type;
  uint32_t row;
  uint8_t mask;
  uint8_t usage;  // Of an input, what is always read; of an output, what is never written.
  uint16_t padding;
  uint32_t min_precision;

  bool operator<(const SignatureEntry& other) const {
    return std::tie(stream, row, name) < std::tie(other.stream, other.row, other.name);
  }
};
static_assert(sizeof(SignatureEntry) == 32);

constexpr uint32_t kHeaderBytes = 8;
constexpr size_t kMostNameBytes = 28;

// D3D_NAME.
uint32_t system_value(Semantic semantic, ir::TessDomain domain, uint32_t row) {
  const bool quads = domain == ir::TessDomain::Quads;
  switch (semantic) {
    case Semantic::User: break;
    case Semantic::Position: return 1;
    case Semantic::ClipDistance: return 2;
    case Semantic::CullDistance: return 3;
    case Semantic::RenderTargetArrayIndex: return 4;
    case Semantic::ViewportArrayIndex: return 5;
    case Semantic::VertexId: return 6;
    case Semantic::PrimitiveId: return 7;
    case Semantic::InstanceId: return 8;
    case Semantic::IsFrontFace: return 9;
    case Semantic::SampleIndex: return 10;
    case Semantic::TessFactor: return domain == ir::TessDomain::Isolines ? 16 - row : quads ? 11 : 13;
    case Semantic::InsideTessFactor: return quads ? 12 : 14;
    case Semantic::Barycentrics: return 23;
    case Semantic::ShadingRate: return 24;
    case Semantic::CullPrimitive: return 25;
    case Semantic::Target: return 64;
    case Semantic::Depth: return 65;
    case Semantic::Coverage: return 66;
    case Semantic::DepthGreaterEqual: return 67;
    case Semantic::DepthLessEqual: return 68;
    case Semantic::StencilRef: return 69;
  }
  return 0;
}

uint32_t count_rows(const Signature& signature) {
  uint32_t rows = 0;
  for (const ir::SignatureElement& element : signature.elements) rows += element.rows;
  return rows;
}

SignatureEntry entry_of(const ShaderDescription& description, const Signature& signature, size_t id, uint32_t row) {
  const ir::SignatureElement& element = signature.elements[id];
  const bool allocated = element.row != ir::kUnallocated;
  const uint32_t column = allocated ? element.column : 0;
  const uint32_t mask = ((1U << element.columns) - 1) << column;
  const uint32_t used = uint32_t{signature.used[id]} << column;
  const uint32_t old_usage = signature.is_input ? 0 : ~mask;
  const uint32_t usage = description.module.validator < 5 ? old_usage : signature.is_input ? used : ~used & 0xf;
  return {.stream = element.stream,
          .semantic_index = element.semantic_index + row,
          .system_value = system_value(element.semantic, description.shader.modes.domain, row),
          .type = register_type(element.type, description.module.validator),
          .row = allocated ? element.row + row : ~0U,
          .mask = static_cast<uint8_t>(mask),
          .usage = static_cast<uint8_t>(usage)};
}

}  // namespace

uint8_t register_type(ir::ComponentType type, uint32_t validator) {
  enum : uint8_t { kUnknown, kUnsigned, kSigned, kFloat };
  if (type == ir::ComponentType::Bool && validator < 5) return kUnknown;
  return type == ir::ComponentType::F32 ? kFloat : type == ir::ComponentType::I32 ? kSigned : kUnsigned;
}

size_t signature_bound(const Signature& signature) {
  return kHeaderBytes + count_rows(signature) * sizeof(SignatureEntry) + signature.elements.size() * kMostNameBytes;
}

void write_signature(ContainerWriter& out, const ShaderDescription& description, const Signature& signature) {
  const uint8_t* start = out.position();
  const uint32_t rows = count_rows(signature);
  out.words(rows, kHeaderBytes);
  uint8_t* table = out.position();
  out.move_to(table + rows * sizeof(SignatureEntry));

  // Before validator 1.7 only system values share their names, and the part is not padded.
  const bool modern = description.module.validator >= 7;
  std::array<uint16_t, Signature::kNameSlots> names{};
  Buffer<SignatureEntry> entries(description.shader.arena(), rows);
  for (size_t id = 0; id < signature.elements.size(); ++id) {
    const ir::SignatureElement& element = signature.elements[id];
    uint16_t& name = names[signature.name_slot(id)];
    if (name == 0 || (element.semantic == Semantic::User && !modern)) {
      name = static_cast<uint16_t>(out.size_from(start));
      out.text(signature.name(id));
      out.bytes(0);
    }
    for (uint32_t row = 0; row < element.rows; ++row) {
      SignatureEntry entry = entry_of(description, signature, id, row);
      entry.name = name;
      SignatureEntry* place = entries.extend(1);
      for (; place != entries.begin() && entry < place[-1]; --place) *place = place[-1];
      *place = entry;
    }
  }
  if (modern) out.pad_from(start);
  if (rows != 0) std::memcpy(table, entries.begin(), rows * sizeof(SignatureEntry));
}

}  // namespace dovetail::dxil
