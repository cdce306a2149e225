#include "translator/scan/source_lines.h"

#include <algorithm>
#include <string_view>

#include "translator/scan/module.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

class SourceReader {
 public:
  SourceReader(std::span<const uint32_t> words, uint32_t library, ir::SourceMap& map)
      : words_(words), library_(library), map_(map), ids_(arena().make_span<Known>(words[kBoundWord])) {}

  void run() {
    for (uint32_t word = kFirstInstruction; word < words_.size();) {
      const Instruction inst(words_.data(), word);
      if (inst.size() == 0 || inst.size() > words_.size() - word) break;
      read(inst);
      word = inst.next_word();
    }
  }

 private:
  static constexpr uint32_t kBoundWord = 3, kFirstInstruction = 5;
  enum DebugInstruction : uint32_t { kSource = 35, kSourceContinued = 102, kLine = 103, kNoLine = 104 };

  struct Known {
    std::string_view text;    // Of a string.
    uint32_t number = 0;      // Of a constant.
    uint32_t file = kAbsent;  // Of a string that names one, or a DebugSource.
  };

  ir::Arena& arena() const { return map_.files.arena(); }
  Known& known(Id id) { return id < ids_.size() ? ids_[id] : stray_ = {}; }
  static uint32_t operand(const Instruction& inst, uint32_t index) { return index < inst.size() ? inst[index] : 0; }

  static std::string_view text_from(const Instruction& inst, uint32_t index) {
    const std::span words = inst.from(std::min(index, inst.size()));
    const std::string_view all(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return all.substr(0, all.find('\0'));
  }

  uint32_t file_named(Id string) {
    Known& name = known(string);
    if (name.file == kAbsent) {
      name.file = size32(map_.files);
      map_.files.push_back({name.text.substr(0, ir::limits::kNameBytes), ir::String(arena())});
    }
    return name.file;
  }

  // For SPIR-V 1.0, glslang puts its own comments before the text, and then counts from 1 again.
  static std::string_view without_preamble(std::string_view text) {
    constexpr std::string_view kRestart = "#line 1\n";
    const size_t restart = text.starts_with("// OpModuleProcessed") ? text.find(kRestart) : std::string_view::npos;
    return restart == std::string_view::npos ? text : text.substr(restart + kRestart.size());
  }

  void start_text(uint32_t file, std::string_view text) {
    open_file_ = !text.empty() && map_.files[file].text.empty() ? file : kAbsent;
    add_text(without_preamble(text));
  }

  // Many instructions may name one long string, but no source is longer than its module.
  void add_text(std::string_view text) {
    text_bytes_ += text.size();
    if (open_file_ != kAbsent && text_bytes_ <= words_.size_bytes()) map_.files[open_file_].text += text;
  }

  void set_line(uint32_t word, uint32_t file = 0, uint32_t line = 0, uint32_t column = 0) {
    const uint32_t place = ir::word_in(library_, word);
    if (place == 0 || (line == 0 && (map_.lines.empty() || map_.lines.back().line == 0))) return;
    map_.lines.push_back({place, file, line, column});
  }

  void read(const Instruction& inst) {
    const auto at = [&](uint32_t index) { return operand(inst, index); };
    switch (inst.opcode()) {
      case OpCapability: return set_line(inst.word());  // Ends the last line of the module before.
      case OpString: known(at(1)).text = text_from(inst, 2); return;
      case OpConstant: known(at(2)).number = at(3); return;
      case OpSource:
        if (inst.size() > 3) start_text(file_named(at(3)), text_from(inst, 4));
        return;
      case OpSourceContinued: return add_text(text_from(inst, 1));
      case OpLine: return set_line(inst.word(), file_named(at(1)), at(2), at(3));
      case OpExtInstImport:
        if (text_from(inst, 2) == "NonSemantic.Shader.DebugInfo.100") debug_set_ = at(1);
        return;
      case OpExtInst:
        if (debug_set_ != 0 && at(3) == debug_set_) read_debug_info(inst);
        return;
      // A line ends with its block.
      case OpNoLine:
      case OpBranch:
      case OpBranchConditional:
      case OpSwitch:
      case OpKill:
      case OpReturn:
      case OpReturnValue:
      case OpUnreachable:
      case OpTerminateInvocation:
      case OpIgnoreIntersectionKHR:
      case OpTerminateRayKHR:
      case OpEmitMeshTasksEXT:
      case OpFunctionEnd: return set_line(inst.next_word());
      default: return;
    }
  }

  void read_debug_info(const Instruction& inst) {
    constexpr uint32_t kInstruction = 4, kSubject = 5, kLineStart = 6, kColumnStart = 8;
    const auto named = [&](uint32_t index) { return known(operand(inst, index)); };
    switch (operand(inst, kInstruction)) {
      case kSource: {
        const uint32_t file = file_named(operand(inst, kSubject));
        known(operand(inst, 2)).file = file;
        return start_text(file, named(kSubject + 1).text);
      }
      case kSourceContinued: return add_text(named(kSubject).text);
      case kLine:
        if (named(kSubject).file == kAbsent) return;
        return set_line(inst.word(), named(kSubject).file, named(kLineStart).number, named(kColumnStart).number);
      case kNoLine: return set_line(inst.word());
      default: return;
    }
  }

  std::span<const uint32_t> words_;
  uint32_t library_;
  ir::SourceMap& map_;
  std::span<Known> ids_;
  Known stray_;  // For an id past the bound.
  Id debug_set_ = 0;
  uint32_t open_file_ = kAbsent;
  uint64_t text_bytes_ = 0;
};

}  // namespace

void map_source(std::span<const std::byte> module, uint32_t library, ir::SourceMap& map) {
  std::span<const uint32_t> words;
  try {
    words = copy_words(map.files.arena(), module);
  } catch (const ir::Error&) {
    return;  // It is not SPIR-V, as the scan has said.
  }
  SourceReader(words, library, map).run();
}

}  // namespace dovetail::translator
