// A function block: the tape's instructions, with each basic block's phis before them and its terminator after.
#include <algorithm>
#include <array>

#include "dxil_emit/llvm/bitcode.h"

namespace dovetail::dxil {
namespace {

constexpr uint32_t kInfoBlock = 0, kFunctionBlock = 12, kAttachmentBlock = 16;
constexpr uint32_t kBlockCount = 1, kReturn = 10, kBranch = 11, kSwitch = 12, kUnreachable = 15, kPhi = 16;
constexpr uint32_t kIdWidth = 4;

// Those of DXC's abbreviations that shaders use often.
enum Abbreviation : uint32_t {
  kShortLoad = BitWriter::kFirstAbbreviation,
  kShortBinary,
  kShortFastBinary,
  kShortCast,
  kShortElementPointer,
};

constexpr uint32_t code_of(Record record) { return static_cast<uint32_t>(record); }
constexpr Bits id(uint32_t abbreviation) { return {abbreviation, kIdWidth}; }
constexpr Bits unabbreviated(Record record) { return id(BitWriter::kUnabbreviated) + vbr6(code_of(record)); }

template <bool kIsNear>
DOVETAIL_ALWAYS_INLINE Bits distance(uint32_t from, const uint32_t* numbers, uint32_t ref) {
  const uint32_t back = from - numbers[static_cast<int32_t>(ref)];
  return kIsNear ? short_vbr6(back) : varied_vbr6(back);
}

class BodyWriter {
 public:
  BodyWriter(BitWriter& out, const Module& module, const Numbering& numbering, const Body& body)
      : out_(out),
        module_(module),
        body_(body),
        numbering_(numbering),
        attachments_(module.arena),
        next_value_(numbering.first_local() + body.parameter_count) {}

  void write() {
    const BitWriter::OpenBlock open = out_.enter(kFunctionBlock, kIdWidth);
    out_.record(kBlockCount, {body_.block_count});
    for (const BasicBlock& block : body_.blocks) {
      if (block.terminator == Terminator::Removed) continue;
      for (const Phi& phi : body_.phis.slice(block.first_phi, block.phi_count)) write_phi(block, phi);
      if (module_.writes_locations) [[unlikely]] {
        write_with_locations(block);
        continue;
      }
      write_instructions(body_.tape.begin() + block.begin, body_.tape.begin() + block.end);
      if (block.terminator != Terminator::Merged) write_terminator(block);
    }
    write_attachments();
    out_.leave(open);
  }

 private:
  struct Attached {
    uint32_t instruction;
    Attachment kind;
    Node node;
  };

  uint32_t number_of(Ref ref) const { return numbering_[ref]; }
  uint32_t target_of(const Edge& edge) const { return body_.blocks[edge.to].number; }

  void write_instructions(const uint32_t* at, const uint32_t* end) {
    if (at == end) return;
    // An instruction takes several words and makes at most one value, and only a phi refers forward.
    const bool all_are_near = next_value_ + static_cast<size_t>(end - at) / 2 < kShortVbr6Limit;
    all_are_near ? write_run<true>(at, end) : write_run<false>(at, end);
  }

  // The hot loop. It works on local copies, which the writer's byte stores cannot alias.
  template <bool kIsNear>
  void write_run(const uint32_t* at, const uint32_t* end) {
    BitWriter out = out_;
    uint32_t next_value = next_value_;
    uint32_t instruction = instruction_;
    const uint32_t* numbers = numbering_.origin();
    const uint32_t type_width = numbering_.type_width();
    for (; at != end; ++instruction) {
      const Header header{*at};
      const uint32_t* values = at + 1;
      const uint32_t* literals = values + header.values();
      at = literals + header.literals();
      switch (header.record()) {
        case Record::Binary: {
          const uint32_t has_flags = header.literals() - 1;
          out.put(id(kShortBinary + has_flags) + distance<kIsNear>(next_value, numbers, values[0]));
          out.put(distance<kIsNear>(next_value, numbers, values[1]) + Bits{literals[0], 4} +
                  Bits{uint64_t{at[-1]} * has_flags, 7 * has_flags});
          break;
        }
        case Record::Call: {
          constexpr Bits kNoAttributesAndExplicitType = vbr6(0) + vbr6(1 << 15);
          out.put(unabbreviated(Record::Call) + vbr6(header.values() + 3));
          out.put(kNoAttributesAndExplicitType + vbr6(literals[0]));
          if constexpr (kIsNear) {
            for (; literals - values >= 2; values += 2) {
              out.put(distance<kIsNear>(next_value, numbers, values[0]) +
                      distance<kIsNear>(next_value, numbers, values[1]));
            }
          }
          for (; values != literals; ++values) out.put(distance<kIsNear>(next_value, numbers, *values));
          if ((header.word & Header::kMarked) != 0) {
            attachments_.push_back({instruction, Attachment::Precise, module_.marked_node});
          }
          break;
        }
        case Record::Extract:
          out.put(unabbreviated(Record::Extract) + vbr6(2) + distance<kIsNear>(next_value, numbers, values[0]) +
                  Bits{literals[0], 6});
          break;
        case Record::Cast:
          out.put(id(kShortCast) + distance<kIsNear>(next_value, numbers, values[0]));
          out.put(Bits{literals[0], type_width} + Bits{literals[1], 4});
          break;
        case Record::Load:
          out.put(id(kShortLoad) + distance<kIsNear>(next_value, numbers, values[0]));
          out.put(Bits{literals[0], type_width} + Bits{literals[1], 4} + Bits{literals[2], 1});
          break;
        case Record::ElementPointer: {
          constexpr Bits kInBounds{1, 1};
          out.put(id(kShortElementPointer) + kInBounds + Bits{literals[0], type_width} + vbr6(header.values()));
          for (; values != literals; ++values) out.put(distance<kIsNear>(next_value, numbers, *values));
          if ((header.word & Header::kMarked) != 0) {
            attachments_.push_back({instruction, Attachment::NonUniform, module_.marked_node});
          }
          break;
        }
        case Record::Alloca: {
          constexpr uint32_t kExplicitType = 1 << 6;
          out.put(unabbreviated(Record::Alloca) + vbr6(4));
          for (const uint32_t operand :
               {literals[0], literals[1], number_of(static_cast<Ref>(values[0])), literals[2] | kExplicitType}) {
            out.put(vbr6(operand));
          }
          break;
        }
        default:
          out.put(unabbreviated(header.record()) + Bits{header.values() + header.literals(), 6});
          for (; values != literals; ++values) out.put(distance<kIsNear>(next_value, numbers, *values));
          for (; literals != at; ++literals) out.put(vbr6(*literals));
      }
      next_value += (header.word & Header::kHasResult) != 0 ? 1 : 0;
    }
    out_ = out;
    next_value_ = next_value;
    instruction_ = instruction;
  }

  void write_with_locations(const BasicBlock& block) {
    const Buffer<Origin>& origins = body_.origins;
    for (uint32_t at = block.begin; at != block.end;) {
      const Header header{body_.tape[at]};
      const uint32_t next = at + 1 + header.values() + header.literals();
      write_instructions(body_.tape.begin() + at, body_.tape.begin() + next);
      const Origin* after = std::ranges::upper_bound(origins, at, {}, &Origin::position);
      if (after != origins.begin()) write_location(after[-1]);
      at = next;
    }
    if (block.terminator == Terminator::Merged) return;
    write_terminator(block);
    const Origin* first = std::ranges::lower_bound(origins, block.end, {}, &Origin::position);
    if (first != origins.end()) write_location(*first);
  }

  // Of the instruction just written.
  void write_location(const Origin& origin) {
    constexpr uint32_t kLocation = 35, kFields = 4;
    if (origin.line == 0) return;
    out_.put(id(BitWriter::kUnabbreviated) + vbr6(kLocation) + vbr6(kFields));
    out_.put_operands(std::array{origin.line, origin.column, static_cast<uint32_t>(origin.scope), 0U});
  }

  void write_phi(const BasicBlock& block, const Phi& phi) {
    out_.begin_record(kPhi, 1 + 2 * block.in_count);
    out_.put(vbr6(phi.type));
    for (uint32_t index = block.first_in; index != kNoIndex; index = body_.edges[index].next_in) {
      const Edge& edge = body_.edges[index];
      const uint32_t number = number_of(body_.phi_operands[phi.first_operand + edge.slot]);
      out_.put(vbr6(number <= next_value_ ? (next_value_ - number) << 1 : (number - next_value_) << 1 | 1));
      out_.put(vbr6(body_.blocks[edge.from].number));
    }
    ++next_value_;
    ++instruction_;
  }

  void write_terminator(const BasicBlock& block) {
    const std::span<const Edge> edges = body_.edges.slice(block.first_edge, block.edge_count);
    const uint32_t operand = block.operand == Ref::None ? 0 : next_value_ - number_of(block.operand);
    if (block.terminator == Terminator::Jump) {
      out_.record(kBranch, {target_of(edges[0])});
    } else if (block.terminator == Terminator::Branch) {
      out_.record(kBranch, {target_of(edges[0]), target_of(edges[1]), operand});
    } else if (block.terminator == Terminator::Switch) {
      out_.begin_record(kSwitch, 1 + 2 * block.edge_count);
      for (const uint32_t word : {block.selector_type, operand, target_of(edges[0])}) out_.put(vbr6(word));
      for (const Edge& edge : edges.subspan(1)) {
        out_.put(vbr6(number_of(edge.label)));
        out_.put(vbr6(target_of(edge)));
      }
    } else if (block.terminator == Terminator::Unreachable) {
      out_.record(kUnreachable, {});
    } else if (block.operand == Ref::None) {
      out_.record(kReturn, {});
    } else {
      out_.record(kReturn, {operand});
    }

    if (block.branch_hint != Node::Null) {
      attachments_.push_back({instruction_, Attachment::BranchHint, block.branch_hint});
    }
    for (const Edge& edge : edges) {
      const Node hint = body_.blocks[edge.to].loop_hint;
      if (hint != Node::Null && edge.slot == kBackEdgeSlot) {
        attachments_.push_back({instruction_, Attachment::LoopHint, hint});
      }
    }
    ++instruction_;
  }

  void write_attachments() {
    if (attachments_.empty()) return;
    constexpr uint32_t kAttachment = 11;
    const BitWriter::OpenBlock open = out_.enter(kAttachmentBlock, 3);
    for (const Attached& attached : attachments_) {
      out_.record(kAttachment, {attached.instruction, static_cast<uint32_t>(attached.kind),
                                static_cast<uint32_t>(attached.node) - 1});
    }
    out_.leave(open);
  }

  BitWriter& out_;
  const Module& module_;
  const Body& body_;
  const Numbering& numbering_;
  Buffer<Attached> attachments_;
  uint32_t next_value_;
  uint32_t instruction_ = 0;
};

}  // namespace

void write_body_abbreviations(BitWriter& out, const Numbering& numbering) {
  using field::fixed, field::literal, field::variable;
  constexpr uint32_t kSetBlock = 1;
  const Bits type = fixed(numbering.type_width());
  const BitWriter::OpenBlock open = out.enter(kInfoBlock, 2);
  out.record(kSetBlock, {kFunctionBlock});
  out.define_abbreviation(literal(code_of(Record::Load)), variable(6), type, variable(4), fixed(1));
  out.define_abbreviation(literal(code_of(Record::Binary)), variable(6), variable(6), fixed(4));
  out.define_abbreviation(literal(code_of(Record::Binary)), variable(6), variable(6), fixed(4), fixed(7));
  out.define_abbreviation(literal(code_of(Record::Cast)), variable(6), type, fixed(4));
  out.define_abbreviation(literal(code_of(Record::ElementPointer)), fixed(1), type, field::kArray, variable(6));
  out.leave(open);
}

void write_body(BitWriter& out, const Module& module, const Numbering& numbering, const Body& body) {
  BodyWriter(out, module, numbering, body).write();
}

}  // namespace dovetail::dxil
