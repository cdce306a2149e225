// The rules are those that vkd3d-proton's tests found Microsoft's runtime to apply, and one of vkd3d-proton's own:
// after a mesh shader it compares names with their case.
#include "tests/d3dcheck/linkage.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "tests/d3dcheck/container.h"

namespace d3dcheck {
namespace {

// DXIL's shader kinds.
enum ShaderKind : uint32_t { kPixel = 0, kVertex = 1, kGeometry = 2, kHull = 3, kDomain = 4, kMesh = 13 };

struct StageOrder {
  ShaderKind kind;
  const char* name;
};
constexpr std::array<StageOrder, 6> kOrder = {{{kVertex, "vertex"},
                                               {kHull, "hull"},
                                               {kDomain, "domain"},
                                               {kGeometry, "geometry"},
                                               {kMesh, "mesh"},
                                               {kPixel, "pixel"}}};

// D3D_NAME.
enum SystemValue : uint32_t {
  kPrimitiveId = 7,
  kFrontFace = 9,
  kSampleIndex = 10,
  kBarycentrics = 23,
  kShadingRate = 24,
};

struct SignatureEntry {
  std::string name;
  uint32_t index, system_value, type, precision, row, mask;
  uint32_t usage;  // Of an input, the components that are always read; of an output, those that are never written.
};
using Entries = std::vector<SignatureEntry>;

struct Signatures {
  StageOrder stage;
  Entries inputs, outputs, patch;
};

// Where the part's contents start, or 0.
size_t part_offset(const std::string& container, std::string_view name) {
  constexpr size_t kCount = 28, kOffsets = 32;
  for (size_t i = 0; i < get_word(container, kCount); ++i) {
    const size_t at = get_word(container, kOffsets + 4 * i);
    if (container.compare(at, 4, name) == 0) return at + 8;
  }
  return 0;
}

// Only stream 0 links, whichever is rasterised.
Entries read_entries(const std::string& container, std::string_view name) {
  Entries entries;
  const size_t part = part_offset(container, name);
  for (size_t i = 0; part != 0 && i < get_word(container, part); ++i) {
    const size_t at = part + get_word(container, part + 4) + 32 * i;
    const auto field = [&](size_t word) { return get_word(container, at + 4 * word); };
    if (field(0) != 0) continue;
    const size_t text = part + field(1);
    entries.push_back({.name = container.substr(text, container.find('\0', text) - text),
                       .index = field(2),
                       .system_value = field(3),
                       .type = field(4),
                       .precision = field(7),
                       .row = field(5),
                       .mask = field(6) & 0xf,
                       .usage = field(6) >> 8 & 0xf});
  }
  return entries;
}

const SignatureEntry* find_entry(const Entries& entries, const SignatureEntry& like) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  const auto found = std::ranges::find_if(entries, [&](const SignatureEntry& entry) {
    return entry.index == like.index && std::ranges::equal(entry.name, like.name, {}, upper, upper);
  });
  return found == entries.end() ? nullptr : &*found;
}

class EdgeCheck {
 public:
  EdgeCheck(const Signatures& first, const Signatures& second, std::string& faults)
      : first_(first), second_(second), faults_(faults) {}

  void run() {
    Entries outputs = first_.outputs;
    if (first_.stage.kind == kMesh) outputs.insert(outputs.end(), first_.patch.begin(), first_.patch.end());
    compare(outputs, second_.inputs);
    if (second_.stage.kind == kDomain) compare(first_.patch, second_.patch);
  }

 private:
  void compare(const Entries& outputs, const Entries& inputs) {
    for (const SignatureEntry& input : inputs) {
      if (const SignatureEntry* output = find_entry(outputs, input)) {
        report(input, difference(*output, input));
      } else if (!is_generated(input)) {
        report(input, "is no output of the first");
      }
    }
    for (const SignatureEntry& output : outputs) {
      if (second_.stage.kind == kDomain && find_entry(inputs, output) == nullptr) {
        report(output, "is no input of the second");
      }
    }
  }

  // The layer and the viewport are not among these.
  bool is_generated(const SignatureEntry& input) const {
    const bool is_pixel = second_.stage.kind == kPixel;
    switch (input.system_value) {
      case kPrimitiveId: return !is_pixel || (first_.stage.kind != kGeometry && first_.stage.kind != kMesh);
      case kFrontFace:
      case kSampleIndex:
      case kBarycentrics:
      case kShadingRate: return is_pixel;
      default: return false;
    }
  }

  const char* difference(const SignatureEntry& output, const SignatureEntry& input) const {
    if (output.type != input.type || output.precision != input.precision) return "has two types";
    if (first_.stage.kind == kMesh) {
      if (std::popcount(output.mask) != std::popcount(input.mask)) return "has two numbers of components";
      return output.name != input.name ? "is spelled in two ways" : nullptr;
    }
    if (output.row != input.row) return "lies in two registers";
    if ((input.mask & ~output.mask) != 0) return "has components that the first lacks";
    if (second_.stage.kind == kDomain && input.mask != output.mask) return "has components that the second lacks";
    return (input.usage & output.usage & input.mask) != 0 ? "is always read and never written" : nullptr;
  }

  void report(const SignatureEntry& entry, const char* fault) {
    if (fault == nullptr) return;
    faults_ += std::string(faults_.empty() ? "" : "; ") + "between the " + first_.stage.name + " and " +
               second_.stage.name + " shaders, " + entry.name + std::to_string(entry.index) + " " + fault;
  }

  const Signatures& first_;
  const Signatures& second_;
  std::string& faults_;
};

}  // namespace

void check_linkage(std::span<const std::string> containers) {
  std::string faults;
  std::optional<Signatures> previous;
  for (const StageOrder& stage : kOrder) {
    const auto container = std::ranges::find_if(containers, [&](const std::string& bytes) {
      return !bytes.empty() && get_word(bytes, part_offset(bytes, "DXIL")) >> 16 == stage.kind;
    });
    if (container == containers.end()) continue;
    Signatures next{stage, read_entries(*container, "ISG1"), read_entries(*container, "OSG1"),
                    read_entries(*container, "PSG1")};
    if (previous) EdgeCheck(*previous, next, faults).run();
    previous = std::move(next);
  }
  if (!faults.empty()) throw std::runtime_error(faults);
}

bool writes_coverage(const std::string& container) {
  return !container.empty() && std::ranges::any_of(read_entries(container, "OSG1"), [](const SignatureEntry& output) {
    return output.name == "SV_Coverage";
  });
}

uint32_t input_row(const std::string& container, uint32_t semantic_index) {
  for (const SignatureEntry& input : read_entries(container, "ISG1"))
    if (input.name == "TEXCOORD" && input.index == semantic_index) return input.row;
  throw std::runtime_error("the vertex shader has no input TEXCOORD" + std::to_string(semantic_index));
}

}  // namespace d3dcheck
