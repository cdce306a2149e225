// Runs a pipeline's SPIR-V through Vulkan and its DXIL through D3D12, and compares the results.
#include <cstdio>
#include <stdexcept>

#include "tests/d3dcheck/compare.h"
#include "tests/d3dcheck/linkage.h"

namespace d3dcheck {
namespace {

enum Exit { Match, Mismatch, BadTest, Refused };

Exit check(const std::vector<std::string>& arguments) {
  Exit on_error = BadTest;
  try {
    const Options options = parse_options(arguments);
    if (options.linkage_only) {
      on_error = Refused;
      check_linkage(options.dxil);
      std::puts("the signatures link");
      return Match;
    }
    const Scene scene = make_scene(options);
    std::puts("running the SPIR-V");
    const Outputs want = run_vulkan(scene);
    const size_t changes = count_changes(scene, want);
    if (scene.options.reference_only) {
      if (scene.options.print_results) std::fputs(write_results(scene, want).c_str(), stdout);
      std::printf("reference: %zu words changed\n", changes);
      return Match;
    }

    on_error = Refused;
    std::puts("running the DXIL");
    if (!scene.options.no_linkage) check_linkage(scene.options.dxil);
    const Outputs got = scene.options.round_trip ? run_round_trip(scene) : run_d3d12(scene);
    for (size_t index = 0; index < got.size() && !options.rays.picture_path.empty(); ++index)
      if (scene.resources[index].place == Place{0, kIntegerResultBinding}) options.rays.write_picture(got[index]);
    if (const size_t differences = count_differences(scene, want, got); differences > 0) {
      std::printf("mismatch: %zu words differ\n", differences);
      return Mismatch;
    }
    std::printf("match on %s: %zu words changed\n", scene.options.round_trip ? "a round trip" : "vkd3d", changes);
    return Match;
  } catch (const std::exception& error) {
    std::printf("%s: %s\n", on_error == BadTest ? "bad test" : "refused", error.what());
    return on_error;
  }
}

}  // namespace
}  // namespace d3dcheck

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return d3dcheck::check({argv + 1, argv + argc});
}
