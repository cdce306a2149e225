// The first pass over a module: checks its framing, and indexes entry points, decorations, declarations and blocks.
#include <algorithm>
#include <array>
#include <cstring>

#include "ir/limits.h"
#include "translator/scan/module.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

constexpr uint32_t kHeaderWords = 5;

constexpr uint32_t swap_bytes(uint32_t word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

[[noreturn]] void reject_foreign(std::span<const std::byte> bytes) {
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), std::min<size_t>(bytes.size(), 256));
  if (start.empty()) fail(Invalid, 0, "the module is empty");
  if (start.starts_with("DXBC")) fail(Invalid, 0, "this is a DXIL or DXBC container, not SPIR-V");
  if (start.find('\0') == std::string_view::npos && start.size() >= 8) {
    fail(Invalid, 0, "this is text, not SPIR-V: compile GLSL or HLSL to SPIR-V first");
  }
  fail(Invalid, 0, "this is not SPIR-V: it does not start with the magic number 0x%08x", spv::MagicNumber);
}

std::optional<ir::Stage> stage_of(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModel::Vertex: return ir::Stage::Vertex;
    case spv::ExecutionModel::TessellationControl: return ir::Stage::TessControl;
    case spv::ExecutionModel::TessellationEvaluation: return ir::Stage::TessEval;
    case spv::ExecutionModel::Geometry: return ir::Stage::Geometry;
    case spv::ExecutionModel::Fragment: return ir::Stage::Fragment;
    case spv::ExecutionModel::GLCompute: return ir::Stage::Compute;
    case spv::ExecutionModel::TaskEXT: return ir::Stage::Task;
    case spv::ExecutionModel::MeshEXT: return ir::Stage::Mesh;
    case spv::ExecutionModel::RayGenerationKHR: return ir::Stage::RayGeneration;
    case spv::ExecutionModel::IntersectionKHR: return ir::Stage::Intersection;
    case spv::ExecutionModel::AnyHitKHR: return ir::Stage::AnyHit;
    case spv::ExecutionModel::ClosestHitKHR: return ir::Stage::ClosestHit;
    case spv::ExecutionModel::MissKHR: return ir::Stage::Miss;
    case spv::ExecutionModel::CallableKHR: return ir::Stage::Callable;
    default: return std::nullopt;
  }
}

class Scanner {
 public:
  explicit Scanner(Module& module) : m_(module), end_(size32(module.words)) {}

  void run() {
    const uint32_t code = scan_capabilities();
    for (uint32_t word = code; word < end_;) {
      const Instruction inst = framed(word);
      word = inst.opcode() == OpFunction ? scan_function(inst) : (scan_global(inst), inst.next_word());
    }
    if (m_.entry_points.empty() && refused_entry_ != 0) refuse_entry_point(m_.at(refused_entry_));
    if (m_.functions.empty() && m_.symbols.empty()) fail(Invalid, end_, "the module is cut short: it has no function");
    for (const uint32_t word : m_.entry_words) m_.function_of(m_.at(word)[op_entry_point::kFunction], word);
  }

 private:
  Instruction framed(uint32_t word) const {
    const Instruction inst = m_.at(word);
    if (inst.size() == 0) fail(Invalid, word, "an instruction has a length of 0");
    if (inst.size() > end_ - word) fail(Invalid, word, "the module is cut short inside an instruction");
    return inst;
  }

  IdInfo& info(Id id, const Instruction& inst) {
    m_.info(id, inst.word());
    return m_.ids[id];
  }

  void define(Id id, const Instruction& inst, IdKind kind, uint32_t index) {
    IdInfo& defined = info(id, inst);
    if (defined.kind != IdKind::Other) fail(Invalid, inst.word(), "%%%u is defined twice", id);
    defined.kind = kind;
    defined.index = index;
  }

  // A capability that is newer than this library has no name, so a refusal also lists the module's extensions.
  uint32_t scan_capabilities() {
    uint32_t refused = 0;
    uint32_t word = kHeaderWords;
    for (; word < end_ && framed(word).opcode() == OpCapability; word = m_.at(word).next_word()) {
      if (!note_capability(m_.capabilities, spv::Capability{m_.at(word)[op_capability::kCapability]}) && refused == 0)
        refused = word;
    }
    if (refused == 0) return word;
    ir::String extensions(m_.calls.arena());
    constexpr size_t kMostListed = 32;
    Vec<std::string_view> listed(m_.calls.arena());
    for (; word < end_ && framed(word).opcode() == OpExtension; word = m_.at(word).next_word()) {
      const std::string_view name = m_.at(word).string(op_extension::kName);
      if (listed.size() == kMostListed || std::ranges::find(listed, name) != listed.end()) continue;
      extensions.append(listed.empty() ? "; the module uses " : ", ").append(name);
      listed.push_back(name);
    }
    fail(Unsupported, refused, "the capability %s is not supported%s",
         name_of(spv::Capability{m_.at(refused)[op_capability::kCapability]}).c_str(), extensions.c_str());
  }

  [[noreturn]] static void refuse_entry_point(const Instruction& inst) {
    const spv::ExecutionModel model{inst[op_entry_point::kModel]};
    fail(Unsupported, inst.word(), "the execution model %s is not supported", name_of(model).c_str());
  }

  void decorate(Id target, const Instruction& inst, Decoration decoration) {
    if (m_.decorations.size() > m_.words.size() * 4) fail(OverLimit, inst.word(), "decoration groups grow too large");
    decoration.next = std::exchange(info(target, inst).decorations, size32(m_.decorations));
    m_.decorations.push_back(decoration);
  }

  static bool takes_a_number(spv::Decoration kind) {
    using enum spv::Decoration;
    constexpr std::array kKinds = {
        SpecId, ArrayStride, MatrixStride,  BuiltIn, Stream,    Location,  Component,
        Index,  Binding,     DescriptorSet, Offset,  XfbBuffer, XfbStride, InputAttachmentIndex};
    return std::ranges::count(kKinds, kind) != 0;
  }

  void scan_decoration(const Instruction& inst, uint32_t member, uint32_t kind_operand) {
    const spv::Decoration kind{inst[kind_operand]};
    if (kind == spv::Decoration::RelaxedPrecision) {
      info(inst[op_decorate::kTarget], inst).is_relaxed = true;
      return;
    }
    if (kind == kMemberName) return;
    // Here, or only those readers that reach the target would refuse the module.
    if (inst.size() == kind_operand + 1 && takes_a_number(kind))
      fail(Invalid, inst.word(), "a decoration lacks its operand");
    m_.has_volatile |= kind == spv::Decoration::Volatile;
    m_.has_decorated_results |= kind == spv::Decoration::NoContraction || kind == spv::Decoration::NonUniform ||
                                kind == spv::Decoration::FPFastMathMode;
    if (kind == spv::Decoration::LinkageAttributes) {
      const std::string_view name = inst.string(kind_operand + 1);
      const spv::LinkageType type{inst[kind_operand + 1 + Instruction::words_of(name)]};
      m_.symbols.push_back({name, inst[op_decorate::kTarget], type == spv::LinkageType::Import, inst.word()});
    }
    decorate(inst[op_decorate::kTarget], inst, {kind, member, inst.word(), kind_operand + 1});
  }

  void scan_group_decoration(const Instruction& inst) {
    const bool of_members = inst.opcode() == OpGroupMemberDecorate;
    const uint32_t first = info(inst[op_group_decorate::kGroup], inst).decorations;
    for (uint32_t i = op_group_decorate::kTargets; i < inst.size(); i += of_members ? 2 : 1) {
      for (uint32_t at = first; at != 0; at = m_.decorations[at].next) {
        Decoration copy = m_.decorations[at];
        copy.member = of_members ? inst[i + 1] : kAbsent;
        decorate(inst[i], inst, copy);
      }
    }
  }

  void scan_import(const Instruction& inst) {
    const std::string_view name = inst.string(op_import::kName);
    const bool ignored = name.starts_with("NonSemantic.") || name == "OpenCL.DebugInfo.100" || name == "DebugInfo";
    const IdKind kind = name == "GLSL.std.450" ? IdKind::GlslSet : ignored ? IdKind::IgnoredSet : IdKind::UnknownSet;
    define(inst[op_import::kResult], inst, kind, inst.word());
  }

  void scan_entry_point(const Instruction& inst) {
    if (const auto stage = stage_of(spv::ExecutionModel{inst[op_entry_point::kModel]})) {
      m_.entry_points.push_back({inst.string(op_entry_point::kName), *stage});
      m_.entry_words.push_back(inst.word());
    } else {
      refused_entry_ = inst.word();
    }
  }

  void scan_variable(const Instruction& inst, uint32_t function) {
    define(inst.result(), inst, IdKind::Variable, size32(m_.variables));
    VariableUse& use = m_.variables.emplace_back(VariableUse{inst.result(), inst.word(), function});
    use.is_parameter = inst.opcode() == OpFunctionParameter;
    if (use.is_parameter) return;
    use.storage = spv::StorageClass{inst[op_variable::kStorage]};
    if ((use.storage == spv::StorageClass::Function) == (function == kAbsent)) {
      fail(Invalid, inst.word(), "only a function's variables have the storage class Function, and all of them do");
    }
    if (is_ray_data(use.storage)) m_.ray_data.push_back(use.id);
    if (inst.size() > op_variable::kInitializer) {
      use.stores = 1;
      if (info(inst[op_variable::kInitializer], inst).kind == IdKind::Constant)
        use.constant = inst[op_variable::kInitializer];
      if (info(inst[op_variable::kInitializer], inst).kind == IdKind::Variable)
        use.initial_target = inst[op_variable::kInitializer];
    }
  }

  void note_width(const Instruction& inst) {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(inst.opcode(), &has_result, &has_type);
    if (has_type) info(inst.result(), inst).is_64_bit = info(inst.result_type(), inst).is_64_bit;
    if (inst.opcode() == OpTypeInt || inst.opcode() == OpTypeFloat)
      info(inst[op_type::kResult], inst).is_64_bit = inst[op_type_number::kWidth] == 64;
  }

  void scan_declaration(const Instruction& inst) {
    const spv::Op op = inst.opcode();
    if (op == newer::kOpExtInstWithForwardRefs) return;
    if (op == OpVariable) {
      scan_variable(inst, kAbsent);
    } else if (op >= OpConstantTrue && op <= OpSpecConstantOp) {
      define(inst.result(), inst, IdKind::Constant, inst.word());
    }
    if (m_.capabilities.int64 || m_.capabilities.int64_atomics) note_width(inst);
    m_.declarations.push_back(inst.word());
  }

  void scan_global(const Instruction& inst) {
    switch (inst.opcode()) {
      case OpName: info(inst[op_name::kTarget], inst).name = inst.word(); break;
      case OpMemberName:
        decorate(inst[op_member_name::kTarget], inst,
                 {kMemberName, inst[op_member_name::kMember], inst.word(), op_member_name::kName});
        break;
      case OpDecorate: scan_decoration(inst, kAbsent, op_decorate::kDecoration); break;
      case OpMemberDecorate:
        scan_decoration(inst, inst[op_member_decorate::kMember], op_member_decorate::kDecoration);
        break;
      case OpGroupDecorate:
      case OpGroupMemberDecorate: scan_group_decoration(inst); break;
      case OpExtInstImport: scan_import(inst); break;
      case OpEntryPoint: scan_entry_point(inst); break;
      case OpExecutionMode:
      case OpExecutionModeId: m_.mode_words.push_back(inst.word()); break;
      case OpCapability:
        fail(Invalid, inst.word(), "OpCapability must come first in a module");
        // clang-format off
      case OpNop: case OpSource: case OpSourceContinued: case OpSourceExtension: case OpString: case OpLine:
      case OpNoLine: case OpModuleProcessed: case OpExtension: case OpMemoryModel: case OpExtInst: case OpDecorateId:
      case OpDecorateString: case OpMemberDecorateString: case OpDecorationGroup:
        // clang-format on
        break;
      default: scan_declaration(inst);
    }
  }

  // Returns the word after the block's terminator.
  uint32_t scan_block(const Instruction& label, FunctionInfo& function) {
    define(label[op_label::kResult], label, IdKind::Label, size32(m_.blocks));
    Block block{label[op_label::kResult], label.next_word()};
    for (uint32_t word = block.first_word; word < end_;) {
      const Instruction inst = framed(word);
      word = inst.next_word();
      if (m_.capabilities.int64 || m_.capabilities.int64_atomics) note_width(inst);
      switch (inst.opcode()) {
        case OpLine:
        case OpNoLine: continue;
        case OpVariable: scan_variable(inst, size32(m_.functions)); continue;
        case OpFunctionCall: m_.calls.push_back(inst.word()); break;
        case OpLoopMerge:
        case OpSelectionMerge:
          block.merge_word = inst.word();
          block.is_loop_header = inst.opcode() == OpLoopMerge;
          break;
          // clang-format off
        case OpBranch: case OpBranchConditional: case OpSwitch: case OpKill: case OpReturn: case OpReturnValue:
        case OpUnreachable: case OpTerminateInvocation: case OpEmitMeshTasksEXT: case OpIgnoreIntersectionKHR:
        case OpTerminateRayKHR:
          // clang-format on
          block.terminator_word = inst.word();
          m_.blocks.push_back(block);
          return word;
        case OpLabel:
        case OpFunctionEnd: fail(Invalid, inst.word(), "the block %%%u has no terminator", block.label);
        default: break;
      }
      ++function.instructions;
    }
    return end_;
  }

  // Returns the word after the function's end.
  uint32_t scan_function(const Instruction& start) {
    define(start.result(), start, IdKind::Function, size32(m_.functions));
    FunctionInfo function{start.result(), start.word(), size32(m_.blocks), 0, size32(m_.variables)};
    function.first_call = size32(m_.calls);
    for (uint32_t word = start.next_word(); word < end_;) {
      const Instruction inst = framed(word);
      word = inst.next_word();
      if (inst.opcode() == OpLabel) {
        word = scan_block(inst, function);
      } else if (inst.opcode() == OpFunctionParameter && m_.blocks.size() == function.first_block) {
        if (m_.capabilities.int64 || m_.capabilities.int64_atomics) note_width(inst);
        scan_variable(inst, size32(m_.functions));
        ++function.parameters;
      } else if (inst.opcode() == OpFunctionEnd) {
        function.blocks = size32(m_.blocks) - function.first_block;
        function.variables = size32(m_.variables) - function.first_variable - function.parameters;
        function.calls = size32(m_.calls) - function.first_call;
        m_.functions.push_back(function);
        return word;
      } else if (inst.opcode() != OpLine && inst.opcode() != OpNoLine && inst.opcode() != OpExtInst) {
        fail(Invalid, inst.word(), "%s lies outside any block", name_of(inst.opcode()).c_str());
      }
    }
    fail(Invalid, start.word(), "the module is cut short inside a function");
  }

  Module& m_;
  uint32_t end_;
  uint32_t refused_entry_ = 0;
};

}  // namespace

std::span<const uint32_t> copy_words(ir::Arena& arena, std::span<const std::byte> bytes) {
  uint32_t magic = 0;
  if (bytes.size() >= sizeof magic) std::memcpy(&magic, bytes.data(), sizeof magic);
  if (magic != spv::MagicNumber && swap_bytes(magic) != spv::MagicNumber) reject_foreign(bytes);
  if (bytes.size() / 4 > ir::limits::kModuleWords) {
    fail(OverLimit, 0, "the module is larger than the limit of %u words", ir::limits::kModuleWords);
  }
  if (bytes.size() % 4 != 0 || bytes.size() / 4 < kHeaderWords) {
    fail(Invalid, 0, "the module is cut short: its %u bytes are not a header and whole words", size32(bytes));
  }
  const std::span words(static_cast<uint32_t*>(arena.allocate(bytes.size())), bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (magic != spv::MagicNumber) std::ranges::transform(words, words.begin(), swap_bytes);
  if (words[1] < 0x10000 || words[1] > 0x10600) {
    fail(Unsupported, 0, "SPIR-V %u.%u is not supported: versions 1.0 to 1.6 are", words[1] >> 16, words[1] >> 8 & 255);
  }
  if (words[3] > ir::limits::kIds) {
    fail(OverLimit, 0, "the module's id bound, %u, is over the limit of %u ids", words[3], ir::limits::kIds);
  }
  return words;
}

const Module& scan_module(ir::Arena& arena, std::span<const std::byte> bytes) {
  Module& module = *arena.make<Module>(arena);
  module.words = copy_words(arena, bytes);
  module.ids = arena.make_span<IdInfo>(module.words[3]);
  const size_t typical = std::min<size_t>(module.words.size() / 16, 256) + 8;
  module.decorations.reserve(typical);
  module.declarations.reserve(typical * 2);
  module.variables.reserve(typical / 2);
  module.blocks.reserve(typical / 4);
  module.decorations.emplace_back();
  Scanner(module).run();
  analyse_functions(module);
  return module;
}

}  // namespace dovetail::translator
