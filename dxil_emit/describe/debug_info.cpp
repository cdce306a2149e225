// The fields of each record are in the order of LLVM 3.7's bitcode reader, and the named nodes are
// DxilMetadataHelper's.
#include "dxil_emit/describe/debug_info.h"

#include <algorithm>
#include <array>

namespace dovetail::dxil {
namespace {

constexpr uint32_t field(Node node) { return static_cast<uint32_t>(node); }

class DebugInfoBuilder {
 public:
  DebugInfoBuilder(Module& module, const ir::SourceMap& source)
      : module_(module), source_(source), files_(module.arena), subprograms_(module.arena) {}

  void build() {
    add_files();
    const Node type = module_.record(NodeKind::SubroutineType, {0, 0, field(module_.tuple({Node::Null}))});
    auto body = module_.bodies.begin();
    for (const Function& function : module_.functions) {
      if (function.linkage != Linkage::Declared) add_function(function, type, *body++);
    }
    add_unit();
    module_.writes_locations = true;
  }

 private:
  struct File {
    Node name;
    Node node;
    Node scope = Node::Null;     // For its lines within...
    Node function = Node::Null;  // ...this subprogram.
  };

  void name(std::string_view text, Node node) { module_.name_nodes(text, {&node, 1}); }

  void add_files() {
    const Node directory = module_.string("");
    Buffer<Node> contents(module_.arena);
    const auto add = [&](std::string_view file_name, std::string_view text) {
      const Node named = module_.string(file_name);
      files_.push_back({named, module_.record(NodeKind::File, {0, field(named), field(directory)})});
      if (!text.empty()) contents.push_back(module_.tuple({named, module_.string(text)}));
    };
    for (const ir::SourceFile& file : source_.files) add(file.name, file.text);
    if (files_.empty()) add("unknown", "");
    if (contents.empty()) return;
    module_.name_nodes("dx.source.contents", contents);
    name("dx.source.defines", module_.tuple({}));
    name("dx.source.mainFileName", module_.tuple({files_[0].name}));
    name("dx.source.args", module_.tuple({}));
  }

  void add_function(const Function& function, Node type, Body& body) {
    constexpr uint32_t kPrototyped = 1 << 8;
    ir::String& symbol = *module_.arena.make<ir::String>(module_.arena);
    for (const std::string_view piece : function.name) symbol += piece;
    const uint32_t file = field(files_[0].node);
    const uint32_t line = first_line(body);
    // Distinct, scope, name, linkage name, file, line, type, local, defined, scope's line, three of virtual functions,
    // flags, optimised, function, templates, declaration, variables.
    const Node subprogram = module_.record(
        NodeKind::Subprogram, {0, file, field(module_.string(symbol)), 0, file, line, field(type), 0, 1, line, 0, 0, 0,
                               kPrototyped, 0, field(module_.node(function.value)), 0, 0, 0});
    subprograms_.push_back(subprogram);
    for (Origin& origin : body.origins) {
      const ir::SourceLine found = source_.find(origin.word);
      if (found.line != 0)
        origin = {origin.position, origin.word, found.line, found.column, scope_of(found.file, subprogram)};
    }
  }

  uint32_t first_line(const Body& body) const {
    for (const Origin& origin : body.origins) {
      const ir::SourceLine found = source_.find(origin.word);
      if (found.line != 0 && found.file == 0) return found.line;
    }
    return 0;
  }

  Node scope_of(uint32_t number, Node subprogram) {
    if (number == 0) return subprogram;
    File& file = files_[number];
    if (std::exchange(file.function, subprogram) != subprogram) {
      file.scope = module_.record(NodeKind::LexicalBlockFile, {0, field(subprogram), field(file.node), 0});
    }
    return file.scope;
  }

  void add_unit() {
    constexpr uint32_t kCPlusPlus = 4, kFullDebug = 1, kWarnOnConflict = 2;
    const Node producer = module_.string("Dovetail");
    // Distinct, language, file, producer, optimised, flags, runtime, split name, kind, enums, types, subprograms,
    // globals, imports, split id.
    name("llvm.dbg.cu", module_.record(NodeKind::CompileUnit,
                                       {1, kCPlusPlus, field(files_[0].node), field(producer), 0, 0, 0, 0, kFullDebug,
                                        field(module_.tuple({})), 0, field(module_.tuple(subprograms_)), 0, 0, 0}));
    const auto flag = [&](std::string_view key, uint32_t value) {
      return module_.tuple({module_.number(kWarnOnConflict), module_.string(key), module_.number(value)});
    };
    module_.name_nodes("llvm.module.flags", std::array{flag("Dwarf Version", 4), flag("Debug Info Version", 3)});
    name("llvm.ident", module_.tuple({producer}));
  }

  Module& module_;
  const ir::SourceMap& source_;
  Buffer<File> files_;
  Buffer<Node> subprograms_;
};

}  // namespace

void add_debug_info(Module& module, const ir::SourceMap& source) { DebugInfoBuilder(module, source).build(); }

}  // namespace dovetail::dxil
