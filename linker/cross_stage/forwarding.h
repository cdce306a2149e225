// Finds the inputs that need not cross their edge: the unwritten, the constant, the cheaply uniform and duplicates.
//
//   vertex:    store_output a, 1.0    store_output b, %x    store_output c, %x
//   fragment:  load_input a  ->  1.0                        load_input c  ->  load_input b
//
// It only decides. The consumer's forward copy makes the replacements, and liveness then frees the outputs.
// Cost: one scan of the producer.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires matched inputs and a producer that has had its forward copy. Sets the fate of each input that is read.
void forward_outputs(const Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
