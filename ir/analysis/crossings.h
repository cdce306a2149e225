// Finds the jumps that hide a function's structure from a driver, which sees only its control-flow graph.
//
// A join is a block at whose end lanes meet: one that is reached in more than one way. Its fork is where those ways
// part. A jump crosses the join if it comes after the fork and goes past the end, for then the end no longer gathers
// all the lanes that parted. A jump out of a loop crosses no branch's join inside the loop: drivers know a break when
// they see one, provided that all the jumps out of a loop go to one place. It does cross a switch's join, as no
// language that they were written for can leave both at once. Cost: one walk, and a search for each block.
#pragma once

#include <cstdint>

#include "ir/analysis/liveness.h"

namespace dovetail::ir {

// A join that some jump crosses.
struct CrossedJoin {
  enum class Kind : uint8_t {
    OfBranch,
    OfSwitch,
    OnlyJumpsOn,  // Nothing but another jump follows its end, so its exits can go where that one does.
  };

  uint32_t opener;
  uint32_t fork;
  Kind kind;
};

struct Crossings {
  Vec<CrossedJoin> joins;  // By opener.
  // In order. Each is in a loop that all its cases but one leave, so it has no join at which they could stop.
  Vec<uint32_t> switches_without_join;
  bool is_plain = true;  // Both lists are empty, each loop has one place to leave to, and there is one return.
};

Crossings find_crossings(Arena& arena, const Function& function, const Marks& marks);

// The first live instruction after a block's end and phis, or the function's size.
uint32_t first_after_phis(const Function& function, const Marks& marks, uint32_t opener);

}  // namespace dovetail::ir
