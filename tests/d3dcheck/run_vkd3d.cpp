// The checker's own D3D12.
#include "tests/d3dcheck/container.h"
#include "tests/d3dcheck/d3d12_device.h"
#include "tests/d3dcheck/vkd3d_device.h"

namespace d3dcheck {

Outputs run_d3d12(const Scene& scene) {
  const Options& options = scene.options;
  const bool has_adjacency =
      scene.topology == Topology::LinesAdjacency || scene.topology == Topology::TrianglesAdjacency;
  if (options.has(Mesh) || options.stencil || options.addresses || options.bindless || has_adjacency ||
      !options.rays.empty() || !scene.all(Kind::Acceleration).empty())
    throw CannotRun("only a round trip can run this pipeline");
  Shaders dxil;
  for (size_t stage = 0; stage < StageCount; ++stage)
    if (!options.dxil[stage].empty()) dxil[stage] = prepare_container(options.dxil[stage], !options.no_reencode);
  return run_on_device(scene, dxil, create_vkd3d_device());
}

}  // namespace d3dcheck
