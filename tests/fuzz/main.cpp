// Runs seeded rounds of the fuzz targets, with any compiler. A round depends only on its number and the pipelines.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <sstream>

#include "tests/fuzz/patch_target.h"
#include "tests/fuzz/targets.h"
#include "tests/support/spirv.h"
#include "tests/support/system.h"

namespace dovetail::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsage = R"(usage:
  dovetail_fuzz run TARGETS FIRST_ROUND COUNT SOURCE...  leaves each find here as TARGET-ROUND.fuzz
  dovetail_fuzz seed TARGETS FOLDER SOURCE...            writes the seeds for dovetail_libfuzzer
  dovetail_fuzz replay FILE [FOLDER]                     runs one input, and writes its modules to FOLDER
TARGETS is reader, linker, cache, patch or all. A SOURCE is a folder with seeds inside, or a list of pipelines
(a header line; then name, tier and files, between tabs) followed by the folder that its paths start from.
)";

constexpr std::array<std::string_view, 4> kTargetNames = {"reader", "linker", "cache", "patch"};
constexpr unsigned kSecondsForRound = 30;
// libFuzzer would spend most of its time on the few modules that are larger.
constexpr size_t kMostSeedWords = 20'000;

using Arguments = std::span<const std::string>;
using Seeds = std::vector<FuzzInput>;

void add_seed(Seeds& seeds, std::vector<Spirv> modules) {
  if (!modules.empty()) seeds.push_back({.modules = std::move(modules)});
}

void add_listed(Seeds& seeds, const fs::path& list, const fs::path& root) {
  std::istringstream lines(read_file(list));
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line)) {
    std::istringstream files(line.substr(line.rfind('\t') + 1));
    std::vector<Spirv> modules;
    for (std::string file; files >> file;) modules.push_back(words_of(read_file(root / file)));
    add_seed(seeds, modules);
  }
}

void add_folder(Seeds& seeds, const fs::path& root) {
  std::vector<fs::path> paths(fs::recursive_directory_iterator(root), {});
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    if (path.extension() == ".fuzz") add_seed(seeds, decode(read_file(path)).modules);
  }
}

Seeds load_seeds(Arguments sources) {
  Seeds seeds;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (fs::is_directory(sources[i]) || i + 1 == sources.size()) {
      add_folder(seeds, sources[i]);
    } else {
      add_listed(seeds, sources[i], sources[i + 1]);
      ++i;
    }
  }
  if (seeds.empty()) throw std::runtime_error("the sources hold no pipeline");
  return seeds;
}

std::vector<FuzzTarget> targets_named(std::string_view name) {
  std::vector<FuzzTarget> targets;
  for (size_t i = 0; i < kTargetNames.size(); ++i) {
    if (name == kTargetNames[i] || name == "all") targets.push_back(static_cast<FuzzTarget>(i));
  }
  if (targets.empty()) throw std::runtime_error("there is no target " + std::string(name));
  return targets;
}

std::string file_name(FuzzTarget target, uint64_t number) {
  return std::string(kTargetNames[static_cast<size_t>(target)]) + "-" + std::to_string(number) + ".fuzz";
}

FuzzInput aimed_at(FuzzTarget target, FuzzInput input) {
  input.target = target;
  if (target == FuzzTarget::Cache) input.stored = save_cache(input);
  if (target == FuzzTarget::Patch) input.stored = bake_container(input);
  return input;
}

class Campaign {
 public:
  Campaign(FuzzTarget target, const Seeds& seeds)
      : target_(target),
        seeds_(seeds),
        progress_(static_cast<Progress*>(
            mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (progress_ == MAP_FAILED) throw std::runtime_error("cannot share memory");
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() { munmap(progress_, sizeof(Progress)); }

  // The rounds run in a child process, so that the campaign outlives a crash or a hang.
  bool run(uint64_t first, uint64_t count) {
    const uint64_t end = first + count;
    for (*progress_ = {first}; progress_->round < end;) {
      const pid_t child = fork();
      if (child == 0) run_rounds(end);
      int status = 0;
      if (child < 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot start a process");
      if (status == 0) continue;
      report(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "hang" : "crash");
      ++progress_->round;
    }
    std::cout << kTargetNames[static_cast<size_t>(target_)] << ": " << count << " rounds, " << progress_->accepted
              << " accepted, " << progress_->faults << " faults" << std::endl;
    return progress_->faults == 0;
  }

 private:
  struct Progress {
    uint64_t round;
    uint64_t accepted;
    uint64_t faults;
  };

  FuzzInput current_input() const {
    Dice dice(progress_->round);
    FuzzInput input = dice.pick(seeds_);
    if (dice.one_in(2)) input.options = dice.word();
    input = aimed_at(target_, input);
    const bool mixes = target_ == FuzzTarget::Linker && !dice.one_in(3);
    if (mixes) mix_stages(input, dice.pick(seeds_), dice);
    for (int changes = dice.pick({1, 1, 1, 2, 2, 4}) - (mixes ? 1 : 0); changes != 0; --changes) mutate(input, dice);
    return input;
  }

  [[noreturn]] void run_rounds(uint64_t end) {
    for (; progress_->round < end; ++progress_->round) {
      alarm(kSecondsForRound);
      const Outcome outcome = run_target(current_input());
      progress_->accepted += outcome.accepted ? 1 : 0;
      if (!outcome.fault.empty()) report(outcome.fault);
    }
    _exit(0);
  }

  void report(std::string fault) {
    const std::string name = file_name(target_, progress_->round);
    std::ranges::replace(fault, '\n', ' ');
    std::cout << name << ": " << fault << std::endl;
    write_file(name, encode(current_input()));
    ++progress_->faults;
  }

  FuzzTarget target_;
  const Seeds& seeds_;
  Progress* progress_;
};

int run_campaigns(Arguments arguments) {
  const Seeds seeds = load_seeds(arguments.subspan(3));
  bool is_clean = true;
  for (const FuzzTarget target : targets_named(arguments[0])) {
    is_clean = Campaign(target, seeds).run(std::stoull(arguments[1]), std::stoull(arguments[2])) && is_clean;
  }
  return is_clean ? 0 : 1;
}

int write_seeds(Arguments arguments) {
  Seeds seeds = load_seeds(arguments.subspan(2));
  const auto is_large = [](const Spirv& module) { return module.size() > kMostSeedWords; };
  std::erase_if(seeds, [&](const FuzzInput& seed) { return std::ranges::any_of(seed.modules, is_large); });
  const fs::path folder = arguments[1];
  fs::create_directories(folder);
  for (const FuzzTarget target : targets_named(arguments[0])) {
    for (size_t i = 0; i < seeds.size(); ++i)
      write_file(folder / file_name(target, i), encode(aimed_at(target, seeds[i])));
  }
  return 0;
}

int replay(Arguments arguments) {
  const FuzzInput input = decode(read_file(arguments[0]));
  for (size_t i = 0; arguments.size() > 1 && i < input.modules.size(); ++i) {
    fs::create_directories(arguments[1]);
    write_file(fs::path(arguments[1]) / (std::to_string(i) + ".spv"), as_text(input.modules[i]));
  }
  const Outcome outcome = run_target(input);
  std::cout << (!outcome.fault.empty() ? outcome.fault
                : outcome.accepted     ? "accepted"
                                       : "refused: " + outcome.message)
            << '\n';
  return outcome.fault.empty() ? 0 : 1;
}

int run(Arguments arguments) {
  if (arguments.size() > 4 && arguments[0] == "run") return run_campaigns(arguments.subspan(1));
  if (arguments.size() > 3 && arguments[0] == "seed") return write_seeds(arguments.subspan(1));
  if (arguments.size() > 1 && arguments[0] == "replay") return replay(arguments.subspan(1));
  std::cerr << kUsage;
  return 2;
}

}  // namespace
}  // namespace dovetail::test

int main(int argc, char** argv) {
  try {
    return dovetail::test::run(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::cerr << "dovetail_fuzz: " << error.what() << '\n';
    return 2;
  }
}
