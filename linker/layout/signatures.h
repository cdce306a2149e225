// Lays out the signatures, and gives each port that live code names its place in one.
//
// An edge whose two stages are both known is packed (packing.cpp), and the consumer's signature is copied from the
// producer's. Any other edge is laid out by location (locations.cpp). What the API fixes, vertex attributes and
// render targets, is in signatures.cpp.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires the last liveness of every stage. Works from the first stage to the last.
void lay_out_signatures(Pipeline& pipeline);

// Puts the port at `row` and `column` of the element with the semantic, index and stream of `shape`. That element is
// widened as needed, or added as `shape`.
void place_port(Vec<ir::SignatureElement>& signature, Port& port, const ir::SignatureElement& shape, uint8_t row,
                uint8_t column);
// The signature that holds one of the shader's outputs or inputs.
Vec<ir::SignatureElement>& output_signature_of(Shader& shader, const Port& port);
Vec<ir::SignatureElement>& input_signature_of(Shader& shader, const Port& port);
// Fails if a signature cannot hold that many clip and cull distances.
void check_distance_count(uint32_t count, uint32_t word);
// Integers cross an edge as unsigned, since the two sides may differ in sign.
ir::ComponentType varying_type(const Port& port);
// Starts the patch signature with the factors, one to a row in the last column, and returns how many rows they take.
uint8_t declare_tess_factors(Shader& shader);
// Places the port if it is a tessellation factor or another that has the same place, or none, in every layout.
bool place_fixed_varying(Shader& shader, Port& port);

// packing.cpp: the unit's outputs.
void pack_outputs(Unit& unit);

// locations.cpp
void place_outputs_by_location(const PipelineState& state, Unit& unit);
void place_inputs_by_location(const Options& options, Unit& unit);

// edge_check.cpp: fails if D3D12 would refuse to link the unit to its consumer.
void check_edge(const Unit& unit);

}  // namespace dovetail::linker
