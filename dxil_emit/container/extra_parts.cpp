#include "dxil_emit/container/extra_parts.h"

#include <cstring>
#include <utility>

#include "dxil_emit/container/container.h"
#include "dxil_emit/container/parts.h"
#include "dxil_emit/container/patch_table.h"
#include "dxil_emit/describe/debug_info.h"
#include "dxil_emit/llvm/bitcode.h"

namespace dovetail::dxil {
namespace {

struct Part {
  std::string_view four_cc;
  std::span<const uint8_t> data;
};

class ExtraParts {
 public:
  ExtraParts(const Container& container, const ShaderDescription& description, Module& module)
      : description_(description), module_(module), parts_(module.arena), sites_(module.arena) {
    constexpr size_t kPartCount = 28, kFirstOffset = 32;
    const auto word_at = [&](size_t offset) {
      uint32_t word = 0;
      std::memcpy(&word, &container.bytes[offset], sizeof word);
      return word;
    };
    for (size_t number = 0; number < word_at(kPartCount); ++number) {
      const size_t start = word_at(kFirstOffset + 4 * number);
      const uint8_t* part = &container.bytes[start];
      parts_.push_back({{reinterpret_cast<const char*>(part), 4}, {part + 8, word_at(start + 4)}});
    }
    note_sites("DXIL");
  }

  // Reflection reads STAT, which is the module without its code. Debuggers read ILDB, and show it in place of DXIL.
  void add_names_and_lines(const ir::SourceMap& source) {
    module_.writes_bodies = false;
    add_program("STAT");
    module_.writes_bodies = true;
    add_debug_info(module_, source);
    add_program("ILDB");
  }

  void add_patch_table(std::span<const ir::PatchableConstant> constants) {
    ir::Vec<uint8_t>& bytes = *module_.arena.make<ir::Vec<uint8_t>>(module_.arena);
    const auto append = [&](const auto& record) {
      bytes.resize(bytes.size() + sizeof record);
      std::memcpy(bytes.data() + bytes.size() - sizeof record, &record, sizeof record);
    };
    append(patch_table::Header{patch_table::kMagic, patch_table::kVersion, ir::size32(constants), ir::size32(sites_)});
    for (const ir::PatchableConstant& each : constants) {
      append(patch_table::Constant{each.value, each.id, static_cast<uint8_t>(each.kind), each.bits, each.fixed});
    }
    for (const patch_table::Site& site : sites_) append(site);
    parts_.push_back({patch_table::kPart, bytes});
  }

  ir::Vec<uint8_t> finish() const {
    size_t size = ContainerWriter::overhead(parts_.size());
    for (const Part& part : parts_) size += part.data.size();
    ir::Vec<uint8_t> bytes(size, module_.arena);
    ContainerWriter out(bytes, ir::size32(parts_));
    for (const Part& part : parts_) out.add_part(part.four_cc, [&] { out.append(part.data.data(), part.data.size()); });
    out.finish();
    return bytes;
  }

 private:
  // Of the module as it was last written.
  void note_sites(const char* four_cc) {
    for (const PatchSite& site : module_.patch_sites) {
      sites_.push_back({site.word, patch_table::four_cc(four_cc), 8 * kProgramHeaderBytes + *site.bit});
    }
  }

  void add_program(const char* four_cc) {
    const size_t room = ContainerWriter::overhead(0) + kProgramHeaderBytes + bitcode_bound(module_);
    ContainerWriter out({static_cast<uint8_t*>(module_.arena.allocate(room)), room}, 0);
    const uint8_t* start = out.position();
    write_program(out, description_, module_);
    parts_.push_back({four_cc, {start, out.size_from(start)}});
    note_sites(four_cc);
  }

  const ShaderDescription& description_;
  Module& module_;
  ir::Vec<Part> parts_;
  ir::Vec<patch_table::Site> sites_;
};

}  // namespace

void add_extra_parts(Container& container, const ShaderDescription& description, Module& module, const Target& target) {
  ExtraParts parts(container, description, module);
  if (target.source != nullptr) parts.add_names_and_lines(*target.source);
  // DXC keeps PRIV last.
  if (target.patchable) parts.add_patch_table(description.shader.patchables);
  container.bytes = parts.finish();
}

}  // namespace dovetail::dxil
