// Writes the report: what became of each varying, and why.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

class Explainer {
 public:
  explicit Explainer(Pipeline& pipeline) : pipeline_(pipeline), originals_(pipeline.arena) {}

  // For each unit in order, while it is still as the translator left it.
  void before(const Unit& unit);
  // Once the signatures are laid out.
  void finish();

  // What a stage was before linking.
  struct Original {
    ir::Liveness liveness;
    ir::Table<ArrayId, ir::Array> arrays;
    uint32_t operations;
  };

 private:
  Pipeline& pipeline_;
  Vec<Original> originals_;
};

}  // namespace dovetail::linker
