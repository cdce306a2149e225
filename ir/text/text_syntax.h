// What the printer and the parser of IR text agree on: names, the fields of each declaration, and what may be left out.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/shader.h"

namespace dovetail::ir::syntax {

// The names of an enumeration's values in order, between spaces. A gap is "-".
using Words = std::string_view;

constexpr Words kTypeWords = "void bool i16 i32 i64 f16 f32 f64 handle tuple region";
constexpr Words kFlagWords =
    "precise non_uniform volatile coherent flatten dont_flatten unroll dont_unroll";  // By bit.

// Empty if there is none.
std::string_view word_at(Words words, uint32_t position);
std::optional<uint32_t> position_of(Words words, std::string_view word);

inline std::string_view type_name(Type type) { return word_at(kTypeWords, static_cast<uint32_t>(type)); }

enum class FieldKind : uint8_t {
  Number,  // Or an enumerator, if the field has words.
  Flag,
  Name,
  SourceWord,  // Never printed, so that text does not depend on the layout of the SPIR-V.
};

// One member of a plain struct: `count` integers of `bytes` each.
struct Field {
  std::string_view key;
  uint8_t offset;
  uint8_t bytes;
  uint8_t count;
  FieldKind kind;
  Words words;

  uint32_t get(const void* record, uint32_t position = 0) const;
  void set(void* record, uint32_t value, uint32_t position = 0) const;
};

std::span<const Field> fields_of(const Modes& modes);
std::span<const Field> fields_of(const Port& port);
std::span<const Field> fields_of(const Resource& resource);
std::span<const Field> fields_of(const Array& array);
std::span<const Field> fields_of(const RayVariable& variable);
std::span<const Field> fields_of(const SignatureElement& element);

// Calls `visit(keyword, table)` for each table of declarations.
template <class AnyShader, class Visit>
void for_each_table(AnyShader& shader, Visit&& visit) {
  visit("input", shader.inputs);
  visit("output", shader.outputs);
  visit("resource", shader.resources);
  visit("array", shader.arrays);
  visit("ray_variable", shader.ray_variables);
  visit("input_element", shader.input_signature);
  visit("output_element", shader.output_signature);
  visit("patch_element", shader.patch_signature);
}

// The kind of thing that an `imm` names in text. Empty if it follows from the structure, and so is not written.
std::string_view keyword_of(Immediate immediate);

// The overload of an instruction that is written without a suffix: that of its operands, of the port, array,
// parameter or element that it reads, or the only one of 32 bits.
std::optional<Type> implied_overload(const Shader& shader, const Function& function, const Inst& inst,
                                     std::span<const Value> operands);

}  // namespace dovetail::ir::syntax
