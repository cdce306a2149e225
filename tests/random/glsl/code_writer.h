// Writes random GLSL expressions and statements whose results are defined, and stable under rounding.
//
// Every float stays within [-1, 1] and passes only through continuous functions, so an inexact rewrite changes it by
// little. Branches, indices and integers depend only on integers and on floats that come straight from a buffer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/dice.h"

namespace dovetail::test {

enum class Number : uint8_t { Float, Int, Uint };

// A scalar or vector that code may name.
struct Place {
  std::string path;  // With a `#` for each index, as in "v[#].member[#]".
  Number number = Number::Float;
  uint32_t width = 1;
  std::vector<uint32_t> lengths;  // One for each `#`.
  bool writable = false;
  uint32_t below = 0;  // For a loop counter, its bound.

  // Every path that it stands for, with constant indices.
  std::vector<std::string> elements() const;
};

std::string type_name(Number number, uint32_t width);

class CodeWriter {
 public:
  struct Abilities {
    bool owns_storage = false;  // `slot` names an element of the storage buffer that no other invocation touches.
    bool discards = false;
    bool adds_to_result = false;  // An output that any function may change.
    bool returns_early = false;
  };

  explicit CodeWriter(Dice& dice) : dice_(dice) {}

  // Replaces each of these in `pattern`:
  //   $f floats of `width`    $1 to $4 floats of that width    $t the type of $f    $r a real constant
  //   $u a float from a buffer    $m a mat4    $i an int    $n a small int    $b a condition    $= the one before again
  std::string expand(std::string_view pattern, uint32_t width = 1, uint32_t depth = 2);
  // An expression of the place's type.
  std::string value_for(const Place& place, uint32_t depth = 2);
  // The same, from constants and uniforms alone.
  std::string uniform_value_for(const Place& place);

  void line(std::string_view text);
  void write_globals();
  void write_function();
  void write_statements(uint32_t count);
  // Adds to `total` and `hash`, so that what was computed can be seen.
  void write_observation();

  const std::string& text() const { return text_; }

  Abilities abilities;
  std::vector<Place> places;

 private:
  struct Callee {
    std::string name;
    std::vector<Place> parameters;
    Place result;
  };

  // expressions.cpp
  std::string substitute(char code, uint32_t width, uint32_t depth);
  std::string real(uint32_t width, uint32_t depth);
  std::string integer(uint32_t depth);
  std::string condition(uint32_t depth);
  const Place* choose_place(bool is_float, bool writable);
  std::string indexed(const Place& place);
  std::string index_below(uint32_t length);
  std::string swizzle(uint32_t from, uint32_t to);

  // statements.cpp
  std::string new_name(char prefix);
  Place random_type(char prefix);
  Place write_declaration();
  void write_statement();
  void write_block(std::string_view opening, std::string_view closing = "}");
  void write_body();
  void write_probe();
  void write_assignment();
  void write_store();
  void write_call();
  void write_jump();
  void write_branch();
  void write_loop();
  void write_switch();

  Dice& dice_;
  std::string text_;
  std::vector<Callee> callees_;
  const Place* result_ = nullptr;  // Of the function being written, unless it is main.
  bool has_memo_ = false;
  uint32_t names_ = 0;
  uint32_t nesting_ = 0;
  uint32_t loops_ = 0;
  uint32_t switches_ = 0;
  uint32_t index_depth_ = 0;
};

}  // namespace dovetail::test
