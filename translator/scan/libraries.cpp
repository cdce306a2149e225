// Resolves Linkage imports against the exports of libraries.
//
// Each library is a unit with ids of its own. Its variables are declared once, however often its functions are
// inlined, and resources merge by binding like any aliases.
#include <algorithm>

#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

struct Export {
  std::string_view name;
  TranslationUnit* unit;
  Id id;
};

int length_of(std::string_view name) { return static_cast<int>(std::min<size_t>(name.size(), 200)); }

Vec<Export> gather_exports(Context& c) {
  Vec<Export> exports(c.arena);
  for (TranslationUnit& unit : c.units) {
    for (const Symbol& symbol : unit.module->symbols) {
      if (!symbol.is_import) exports.push_back({symbol.name, &unit, symbol.id});
    }
  }
  std::ranges::sort(exports, {}, &Export::name);
  const auto twice = std::ranges::adjacent_find(exports, {}, &Export::name);
  if (twice != exports.end()) {
    fail(Invalid, 0, "the symbol '%.*s' is exported twice", length_of(twice->name), twice->name.data());
  }
  return exports;
}

// Null for a variable that this stage does not have.
const Type* type_of(Context& c, TranslationUnit& unit, Id id) {
  const IdInfo& info = unit.module->ids[id];
  if (info.kind != IdKind::Function) return unit.definitions[id].type;
  TranslationUnit* outer = std::exchange(c.unit, &unit);
  const Type& type = c.type(unit.module->at(unit.module->functions[info.index].word)[op_function::kType]);
  c.unit = outer;
  return &type;
}

void resolve(Context& c, const Symbol& import, const Export& source) {
  const IdInfo& wanted = c.module().ids[import.id];
  const IdInfo& given = source.unit->module->ids[source.id];
  const Type* wanted_type = type_of(c, *c.unit, import.id);
  const Type* given_type = type_of(c, *source.unit, source.id);
  const bool is_function = wanted.kind == IdKind::Function;
  const FunctionInfo* function =
      given.kind == IdKind::Function ? &source.unit->module->functions[given.index] : nullptr;
  if (wanted.kind != given.kind || wanted_type == nullptr || given_type == nullptr ||
      !types_match(c, *wanted_type, *given_type) ||
      (is_function &&
       (function->blocks == 0 || function->parameters != c.module().functions[wanted.index].parameters))) {
    fail(Invalid, c.word(), "the symbol '%.*s' is imported with one type and exported with another",
         length_of(import.name), import.name.data());
  }
  if (is_function) {
    c.unit->imports[wanted.index] = {source.unit, function};
  } else if (wanted.kind == IdKind::Variable) {
    c.unit->definitions[import.id] = source.unit->definitions[source.id];
  }
}

}  // namespace

void link_libraries(Context& c) {
  const Vec<Export> exports = gather_exports(c);
  for (TranslationUnit& unit : c.units) {
    c.unit = &unit;
    if (!unit.module->symbols.empty()) unit.imports = c.arena.make_span<Callee>(unit.module->functions.size());
    for (const Symbol& symbol : unit.module->symbols) {
      if (!symbol.is_import) continue;
      c.b().set_word(symbol.word);
      const auto found = std::ranges::lower_bound(exports, symbol.name, {}, &Export::name);
      if (found == exports.end() || found->name != symbol.name) {
        fail(Invalid, symbol.word, "the symbol '%.*s' is imported, but no library exports it", length_of(symbol.name),
             symbol.name.data());
      }
      resolve(c, symbol, *found);
    }
  }
  c.unit = c.units.data();
}

Callee resolve_function(Context& c, Id function) {
  const uint32_t index = c.module().function_of(function, c.word());
  if (c.module().functions[index].blocks != 0) return {c.unit, &c.module().functions[index]};
  if (c.unit->imports.empty() || c.unit->imports[index].unit == nullptr) {
    fail(Invalid, c.word(), "the function %%%u has no body and is not imported", function);
  }
  return c.unit->imports[index];
}

}  // namespace dovetail::translator
