// The module's own blocks, in DXC's order. Record codes are those of LLVM 3.7's LLVMBitCodes.h.
#include <algorithm>
#include <array>
#include <string_view>

#include "dxil_emit/container/patch_table.h"
#include "dxil_emit/llvm/bitcode.h"
#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

enum BlockId : uint32_t {
  kModuleBlock = 8,
  kAttributeListBlock = 9,
  kAttributeGroupBlock = 10,
  kConstantBlock = 11,
  kSymbolBlock = 14,
  kMetadataBlock = 15,
  kTypeBlock = 17,
};

constexpr uint32_t kFirstAbbreviation = BitWriter::kFirstAbbreviation;
constexpr uint32_t kModuleIdWidth = 3;
constexpr uint32_t kSymbolEntry = 1;

constexpr uint8_t kNotChar6 = 0x80;
constexpr std::array<uint8_t, 256> kChar6Codes = [] {
  constexpr std::string_view kAlphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
  std::array<uint8_t, 256> codes{};
  codes.fill(kNotChar6);
  for (size_t code = 0; code < kAlphabet.size(); ++code) {
    codes[static_cast<uint8_t>(kAlphabet[code])] = static_cast<uint8_t>(code);
  }
  return codes;
}();

// A record of the module block whose operands are a string's characters, encoded at compile time.
class TextRecord {
 public:
  constexpr TextRecord(uint32_t code, std::string_view text) {
    add(Bits{BitWriter::kUnabbreviated, kModuleIdWidth} + vbr6(code) + vbr6(static_cast<uint32_t>(text.size())));
    for (const char letter : text) add(vbr6(static_cast<uint8_t>(letter)));
  }
  std::span<const Bits> pieces() const { return {pieces_.data(), last_ + 1}; }

 private:
  constexpr void add(Bits bits) {
    if (pieces_[last_].width + bits.width > Bits::kMaxWidth) ++last_;
    pieces_[last_] = pieces_[last_] + bits;
  }

  std::array<Bits, 24> pieces_{};
  size_t last_ = 0;
};

constexpr TextRecord kTriple(2, "dxil-ms-dx");
constexpr TextRecord kLayout(3, "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64");
constexpr TextRecord kNativeLayout(3, "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64");

constexpr size_t length_of(const Symbol& symbol) { return symbol[0].size() + symbol[1].size() + symbol[2].size(); }

// Returns false, having written nonsense, if a letter has no code.
DOVETAIL_ALWAYS_INLINE bool put_char6(BitWriter& out, std::string_view text) {
  uint32_t all = 0;
  const auto code_at = [&](size_t at) {
    all |= kChar6Codes[static_cast<uint8_t>(text[at])];
    return Bits{kChar6Codes[static_cast<uint8_t>(text[at])], 6};
  };
  for (; text.size() >= 4; text.remove_prefix(4)) out.put(code_at(0) + code_at(1) + code_at(2) + code_at(3));
  Bits rest;
  for (size_t at = 0; at < text.size(); ++at) rest = rest + code_at(at);
  out.put(rest);
  return (all & kNotChar6) == 0;
}

DOVETAIL_ALWAYS_INLINE void put_bytes(BitWriter& out, std::string_view text) {
  out.put(vbr6(ir::size32(text)));
  for (; text.size() >= 4; text.remove_prefix(4)) {
    uint32_t four = 0;
    std::memcpy(&four, text.data(), sizeof(four));
    out.put({four, 32});
  }
  Bits rest;
  for (const char letter : text) rest = rest + Bits{static_cast<uint8_t>(letter), 8};
  out.put(rest);
}

class ModuleWriter {
 public:
  ModuleWriter(const Module& module, uint8_t* start) : module_(module), out_(start), numbering_(module) {}

  uint8_t* write() {
    constexpr uint32_t kVersion = 1;
    out_.put({0xdec04342, 32});
    const BitWriter::OpenBlock block = out_.enter(kModuleBlock, kModuleIdWidth);
    out_.record(kVersion, {1});
    write_body_abbreviations(out_, numbering_);
    write_attributes();
    write_types();
    for (const Bits piece : kTriple.pieces()) out_.put(piece);
    for (const Bits piece : (module_.native_16_bit ? kNativeLayout : kLayout).pieces()) out_.put(piece);
    write_globals();
    write_constants();
    write_metadata();
    write_attachment_kinds();
    write_symbols();
    if (module_.writes_bodies) {
      for (const Body& body : module_.bodies) write_body(out_, module_, numbering_, body);
    }
    out_.leave(block);
    return out_.end();
  }

 private:
  // The operands that list one set's attributes.
  void list_attributes(Attributes set, Buffer<uint32_t>& operands) const {
    enum : uint32_t {
      kNoDuplicate = 12,
      kNoInline = 14,
      kNoReturn = 17,
      kNoUnwind = 18,
      kReadNone = 20,
      kReadOnly = 21
    };
    enum : uint32_t { kWellKnown = 0, kKey = 3, kKeyAndValue = 4 };
    const auto add = [&](uint32_t attribute) {
      uint32_t* pair = operands.extend(2);
      pair[0] = kWellKnown;
      pair[1] = attribute;
    };
    const auto add_text = [&](std::string_view text) {
      for (const char letter : text) operands.push_back(static_cast<uint8_t>(letter));
      operands.push_back(0);
    };
    if (set == Attributes::NoDuplicate) add(kNoDuplicate);
    if (set == Attributes::Callee) add(kNoInline);
    if (set == Attributes::NoReturn) add(kNoReturn);
    if (set != Attributes::Entry) add(kNoUnwind);
    if (set == Attributes::ReadNone) add(kReadNone);
    if (set == Attributes::ReadOnly) add(kReadOnly);
    if (set >= Attributes::Entry && !module_.denorm_mode.empty()) {
      operands.push_back(kKeyAndValue);
      add_text("fp32-denorm-mode");
      add_text(module_.denorm_mode);
    }
    if (set >= Attributes::Entry && module_.helpers_in_wave_ops) {
      operands.push_back(kKey);
      add_text("waveops-include-helper-lanes");
    }
  }

  // Each set that is used is one group, and one list that names just that group.
  void write_attributes() {
    constexpr uint32_t kGroup = 3, kList = 2;
    constexpr Bits kOfFunction = vbr6(~0U);
    uint32_t used = 0;
    for (const Function& function : module_.functions) used |= 1U << static_cast<uint32_t>(function.attributes);
    if (module_.denorm_mode.empty() && !module_.helpers_in_wave_ops) {
      used &= ~(1U << static_cast<uint32_t>(Attributes::Entry));
    }
    if (used == 0) return;

    uint32_t groups = 0;
    Buffer<uint32_t> operands(module_.arena);
    BitWriter::OpenBlock block = out_.enter(kAttributeGroupBlock, 3);
    for (uint32_t set = 0; set < kAttributeSets; ++set) {
      if ((used >> set & 1) == 0) continue;
      attribute_lists_[set] = ++groups;
      operands.clear();
      list_attributes(static_cast<Attributes>(set), operands);
      out_.begin_record(kGroup, operands.size() + 2);
      out_.put(vbr6(groups) + kOfFunction);
      out_.put_operands(operands);
    }
    out_.leave(block);
    block = out_.enter(kAttributeListBlock, 3);
    for (uint32_t group = 1; group <= groups; ++group) out_.record(kList, {group});
    out_.leave(block);
  }

  void write_types() {
    constexpr uint32_t kCount = 1, kFirstWithFlag = 18, kStructName = 19;
    const BitWriter::OpenBlock block = out_.enter(kTypeBlock, 4);
    out_.define_abbreviation(field::literal(kStructName), field::kArray, field::kChar6);
    out_.record(kCount, {module_.types.records().size()});
    out_.in_registers([&](BitWriter& out) {
      for (TypeId id = 0; const TypeTable::Entry& record : module_.types.records()) {
        if (record.name != StructName::None) {
          const std::string_view name = module_.struct_name(id);
          out.put(out.id(kFirstAbbreviation) + vbr6(ir::size32(name)));
          if (!put_char6(out, name)) ir::fail(ir::ErrorKind::Internal, 0, "the name of a struct cannot be encoded");
        }
        const uint32_t flags = record.code >= kFirstWithFlag ? 1 : 0;
        out.put(out.id(BitWriter::kUnabbreviated) + Bits{record.code, 6} + vbr6(record.operand_count + flags) +
                Bits{0, 6 * flags});
        out.put_operands(module_.types.operands(record));
        ++id;
      }
    });
    out_.leave(block);
  }

  void write_globals() {
    constexpr uint32_t kVariable = 7, kFunction = 8, kExplicitType = 2, kExternal = 0, kInternal = 3;
    for (const Variable& variable : module_.variables) {
      const bool defined = variable.initializer != Ref::None;
      const uint32_t flags =
          static_cast<uint32_t>(variable.space) << 2 | kExplicitType | (variable.is_constant ? 1 : 0);
      out_.record(kVariable, {variable.type, flags, defined ? numbering_[variable.initializer] + 1 : 0,
                              defined ? kInternal : kExternal, encode_alignment(variable.alignment), 0});
    }
    out_.in_registers([&](BitWriter& out) {
      for (const Function& function : module_.functions) {
        constexpr Bits kFiveZeros{0, 5 * 6};
        const Linkage linkage = module_.writes_bodies ? function.linkage : Linkage::Declared;
        out.put(Bits{BitWriter::kUnabbreviated, kModuleIdWidth} + vbr6(kFunction) + vbr6(15) + vbr6(function.type));
        out.put(vbr6(0) + Bits{linkage == Linkage::Declared ? 1U : 0U, 6} +
                Bits{linkage == Linkage::Internal ? kInternal : kExternal, 6} +
                Bits{attribute_lists_[static_cast<size_t>(function.attributes)], 6} + kFiveZeros);
        out.put(kFiveZeros);
      }
    });
  }

  enum ConstantCode : uint32_t {
    kSetType = 1,
    kNull,
    kUndef,
    kInteger,
    kFloat = 6,
    kAggregate,
    kCast = 11,
    kData = 22
  };
  enum ConstantAbbreviation : uint32_t { kShortSetType = kFirstAbbreviation, kShortInteger, kShortNull };

  DOVETAIL_ALWAYS_INLINE void write_constant(BitWriter& out, const ModuleValue& value) const {
    if (value.kind == ValueKind::Integer && value.bits != 0) {
      out.put(out.id(kShortInteger));
      out.put_wide(value.bits >> 63 != 0 ? (0 - value.bits) << 1 | 1 : value.bits << 1, 8);
    } else if (value.kind == ValueKind::Undef) {
      out.begin_record(kUndef, 0);
    } else if (value.kind == ValueKind::Cast) {
      constexpr uint32_t kBitcast = 11;
      const auto source = static_cast<size_t>(value.bits);
      out.begin_record(kCast, 3);
      out.put_operands(std::array{kBitcast, module_.values[source].type, numbering_.of_module_value(source)});
    } else if (value.kind >= ValueKind::Data) {
      const bool is_data = value.kind == ValueKind::Data;
      out.begin_record(is_data ? kData : kAggregate, value.count);
      for (const uint64_t element : module_.elements.slice(static_cast<size_t>(value.bits), value.count)) {
        out.put_wide(is_data ? element : numbering_[static_cast<Ref>(element)], 6);
      }
    } else if (value.kind == ValueKind::Patchable) {
      out.put(out.id(kShortInteger));
      *module_.patch_sites[value.count].bit = out.position();
      out.put({patch_table::encode_site(static_cast<uint32_t>(value.bits)), patch_table::kSiteBits});
    } else if (value.bits == 0) {
      out.put(out.id(kShortNull));
    } else {
      out.begin_record(kFloat, 1);
      out.put_wide(value.bits, 6);
    }
  }

  void write_constants() {
    const BitWriter::OpenBlock block = out_.enter(kConstantBlock, 4);
    out_.define_abbreviation(field::literal(kSetType), field::fixed(numbering_.type_width()));
    out_.define_abbreviation(field::literal(kInteger), field::variable(8));
    out_.define_abbreviation(field::literal(kNull));
    out_.in_registers([&](BitWriter& out) {
      TypeId type = kNoIndex;
      for (const uint32_t index : numbering_.constants()) {
        const ModuleValue& value = module_.values[index];
        if (std::exchange(type, value.type) != value.type) {
          out.put(out.id(kShortSetType) + Bits{type, numbering_.type_width()});
        }
        write_constant(out, value);
      }
    });
    out_.leave(block);
  }

  void write_metadata() {
    constexpr uint32_t kName = 4, kNamedNode = 10, kNodeIdWidth = 3;
    enum : uint32_t { kShortString = kFirstAbbreviation, kShortName };
    const BitWriter::OpenBlock block = out_.enter(kMetadataBlock, kNodeIdWidth);
    out_.define_abbreviation(field::literal(static_cast<uint32_t>(NodeKind::String)), field::kArray, field::fixed(8));
    out_.define_abbreviation(field::literal(kName), field::kArray, field::fixed(8));
    out_.in_registers([&](BitWriter& out) {
      constexpr Bits kValueRecord =
          Bits{BitWriter::kUnabbreviated, kNodeIdWidth} + vbr6(static_cast<uint32_t>(NodeKind::Value)) + vbr6(2);
      for (const NodeRecord& node : module_.nodes) {
        if (node.kind == NodeKind::Value) {
          out.put(kValueRecord + vbr6(module_.values[node.first].type));
          out.put(vbr6(numbering_.of_module_value(node.first)));
        } else if (node.kind == NodeKind::String) {
          out.put(out.id(kShortString));
          put_bytes(out, module_.strings[node.first]);
        } else {
          out.begin_record(static_cast<uint32_t>(node.kind), node.count);
          out.put_operands(module_.node_operands.slice(node.first, node.count));
        }
      }
      for (const NamedNode& named : module_.named_nodes) {
        out.put(out.id(kShortName));
        put_bytes(out, named.name);
        out.begin_record(kNamedNode, named.count);
        for (const Node node : module_.node_operands.slice(named.first, named.count))
          out.put(vbr6(static_cast<uint32_t>(node) - 1));
      }
    });
    out_.leave(block);
  }

  void write_attachment_kinds() {
    if (module_.attachments == 0) return;
    constexpr uint32_t kKind = 6;
    const BitWriter::OpenBlock block = out_.enter(kMetadataBlock, 3);
    auto kind = static_cast<uint32_t>(Attachment::Precise);
    for (const std::string_view name : {"dx.precise", "dx.controlflow.hints", "llvm.loop", "dx.nonuniform"}) {
      if ((module_.attachments >> kind & 1) != 0) {
        out_.begin_record(kKind, ir::size32(name) + 1);
        out_.put(vbr6(kind));
        for (const char letter : name) out_.put(vbr6(static_cast<uint8_t>(letter)));
      }
      ++kind;
    }
    out_.leave(block);
  }

  // Few symbols need more than six bits a letter, so that is tried first, on a copy of the writer.
  void write_symbol(Ref value, const Symbol& symbol) {
    const auto length = static_cast<uint32_t>(length_of(symbol));
    BitWriter attempt = out_;
    attempt.put(attempt.id(kFirstAbbreviation) + vbr(numbering_[value], 8));
    attempt.put(vbr6(length));
    bool fits = true;
    for (const std::string_view piece : symbol) fits &= put_char6(attempt, piece);
    if (fits) {
      out_ = attempt;
      return;
    }
    out_.begin_record(kSymbolEntry, 1 + length);
    out_.put(vbr6(numbering_[value]));
    for (const std::string_view piece : symbol) {
      for (const char letter : piece) out_.put(vbr6(static_cast<uint8_t>(letter)));
    }
  }

  void write_symbols() {
    const BitWriter::OpenBlock block = out_.enter(kSymbolBlock, 4);
    out_.define_abbreviation(field::literal(kSymbolEntry), field::variable(8), field::kArray, field::kChar6);
    for (const Variable& variable : module_.variables) write_symbol(variable.value, variable.name);
    for (const Function& function : module_.functions) write_symbol(function.value, function.name);
    out_.leave(block);
  }

  const Module& module_;
  BitWriter out_;
  Numbering numbering_;
  std::array<uint32_t, kAttributeSets> attribute_lists_{};
};

size_t body_bound(const Body& body) {
  // A 32-bit operand takes at most 6 bytes. The other 4 pay for what a call or a cast adds, and for attachments.
  size_t bytes = 64 + size_t{10} * body.tape.size() + size_t{48} * body.edges.size();
  for (const BasicBlock& block : body.blocks) bytes += 48 + block.phi_count * (16 + size_t{12} * block.in_count);
  // A location takes at most 20 bytes, and an instruction at least two words.
  return body.origins.empty() ? bytes : bytes + size_t{10} * body.tape.size() + size_t{20} * body.blocks.size();
}

}  // namespace

size_t bitcode_bound(const Module& module) {
  constexpr size_t kFixed = 1536;  // Block headers, abbreviations, attributes and the layout.
  size_t bytes = kFixed + size_t{48} * module.types.records().size() + size_t{6} * module.types.operand_count() +
                 size_t{48} * (module.variables.size() + module.functions.size()) + size_t{18} * module.values.size() +
                 size_t{10} * module.elements.size() + size_t{14} * module.nodes.size() +
                 size_t{6} * module.node_operands.size();
  for (const Variable& variable : module.variables) bytes += 2 * length_of(variable.name);
  for (const Function& function : module.functions) bytes += 2 * length_of(function.name);
  for (const NamedNode& named : module.named_nodes) bytes += 16 + named.name.size();
  for (const std::string_view text : module.strings) bytes += text.size();
  for (const Body& body : module.bodies) bytes += body_bound(body);
  return bytes + BitWriter::kSlack;
}

uint8_t* write_bitcode(const Module& module, std::span<uint8_t> room) {
  uint8_t* end = ModuleWriter(module, room.data()).write();
  if (static_cast<size_t>(end - room.data()) + BitWriter::kSlack > room.size()) {
    ir::fail(ir::ErrorKind::Internal, 0, "the bitcode has outgrown the room reserved for it");
  }
  return end;
}

}  // namespace dovetail::dxil
