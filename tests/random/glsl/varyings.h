// Random interfaces between two stages.
#pragma once

#include <string>
#include <vector>

#include "tests/random/glsl/code_writer.h"

namespace dovetail::test {

struct Varying {
  std::string name;
  std::string layout;
  std::string interpolation;
  std::string type;   // Or a block's name and members.
  std::string array;  // Such as "[3]".
  std::string definition;
  std::vector<Place> members;  // Their paths follow the name.
  bool is_patch = false;

  // `direction` is "in" or "out".
  std::string declaration(std::string_view direction, bool per_vertex, bool with_interpolation) const;
  // `vertex` comes between the name and the rest: nothing, "[#]" for any of three, or an index of its own.
  std::vector<Place> places(std::string_view vertex) const;
};

// `edge` makes the names unique.
std::vector<Varying> random_varyings(Dice& dice, char edge, bool with_patch);

}  // namespace dovetail::test
