#include "tests/random/spirv/module_writer.h"

#include <array>

namespace dovetail::test::generator {
namespace {

using enum spv::Op;

constexpr uint32_t kVersion = 0x10500;

Words words_in(Operands operands, std::span<const uint32_t> more = {}) {
  Words words;
  words.reserve(operands.size() + more.size() + 1);
  for (const Word word : operands) words.push_back(word.value);
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words text_then(std::string text, const Words& more = {}) {
  text.resize(text.size() / 4 * 4 + 4);
  Words words = words_of(text);
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words linkage_of(Id function, spv::LinkageType type) {
  Words words;
  append(words, OpDecorate, {function, spv::Decoration::LinkageAttributes}, text_then("body", {Word(type).value}));
  return words;
}

}  // namespace

void append(Words& section, spv::Op op, Operands operands, std::span<const uint32_t> more) {
  section.push_back(Word((1 + operands.size() + more.size()) << spv::WordCountShift).value | Word(op).value);
  for (const Word word : operands) section.push_back(word.value);
  section.insert(section.end(), more.begin(), more.end());
}

void ModuleWriter::require(spv::Capability capability, const char* extension) {
  capabilities_.insert(capability);
  if (extension != nullptr) extensions_.insert(extension);
}

Id ModuleWriter::type(spv::Op op, Operands operands, std::span<const uint32_t> more) {
  Words key = words_in(operands, more);
  key.push_back(Word(op).value);
  const auto [found, is_new] = known_.try_emplace(std::move(key), bound_);
  if (is_new) append(declarations_, op, {new_id()}, words_in(operands, more));
  return found->second;
}

Id ModuleWriter::constant(spv::Op op, Id type, Operands operands) {
  Words key = words_in(operands, std::array{type, Word(op).value});
  const auto [found, is_new] = known_.try_emplace(std::move(key), bound_);
  if (is_new) append(declarations_, op, {type, new_id()}, words_in(operands));
  return found->second;
}

Id ModuleWriter::new_type(spv::Op op, Operands operands) {
  append(declarations_, op, {bound_}, words_in(operands));
  return new_id();
}

Id ModuleWriter::global(spv::StorageClass storage, Id pointee, Id initializer) {
  const Id type = pointer(storage, pointee);
  append(declarations_, OpVariable, {type, bound_, storage}, std::span(&initializer, initializer != 0 ? 1 : 0));
  return globals_.emplace_back(new_id());
}

void ModuleWriter::decorate(Id target, spv::Decoration decoration, Operands operands) {
  append(decorations_, OpDecorate, {target, decoration}, words_in(operands));
}

void ModuleWriter::decorate_member(Id type, uint32_t member, spv::Decoration decoration, Operands operands) {
  append(decorations_, OpMemberDecorate, {type, member, decoration}, words_in(operands));
}

void ModuleWriter::add_mode(Id entry, spv::ExecutionMode mode, Operands operands) {
  append(modes_, OpExecutionMode, {entry, mode}, words_in(operands));
}

Spirv ModuleWriter::join(const Words& entry_point, const Words& linkage) const {
  Spirv module = {spv::MagicNumber, kVersion, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) append(module, OpCapability, {capability});
  if (!linkage.empty()) append(module, OpCapability, {spv::Capability::Linkage});
  for (const std::string& extension : extensions_) append(module, OpExtension, {}, text_then(extension));
  append(module, OpExtInstImport, {glsl_}, text_then("GLSL.std.450"));
  append(module, OpMemoryModel, {spv::AddressingModel::Logical, spv::MemoryModel::GLSL450});
  for (const Words* section : {&entry_point, &modes_, &linkage, &decorations_, &declarations_, &functions_})
    module.insert(module.end(), section->begin(), section->end());
  return module;
}

Spirv ModuleWriter::finish(spv::ExecutionModel model, Id entry) const {
  Words entry_point;
  append(entry_point, OpEntryPoint, {model, entry}, text_then("main", globals_));
  return join(entry_point, {});
}

Spirv ModuleWriter::finish_as_library(Id entry) const { return join({}, linkage_of(entry, spv::LinkageType::Export)); }

Spirv ModuleWriter::library_caller() {
  ModuleWriter module;
  const Id nothing = module.type(OpTypeVoid, {});
  const Id signature = module.type(OpTypeFunction, {nothing});
  const Id body = module.new_id();
  const Id main = module.new_id();
  Words& code = module.functions_;
  append(code, OpFunction, {nothing, body, 0, signature});
  append(code, OpFunctionEnd, {});
  append(code, OpFunction, {nothing, main, 0, signature});
  append(code, OpLabel, {module.new_id()});
  append(code, OpFunctionCall, {nothing, module.new_id(), body});
  append(code, OpReturn, {});
  append(code, OpFunctionEnd, {});
  Words entry_point;
  append(entry_point, OpEntryPoint, {spv::ExecutionModel::Vertex, main}, text_then("main"));
  return module.join(entry_point, linkage_of(body, spv::LinkageType::Import));
}

}  // namespace dovetail::test::generator
