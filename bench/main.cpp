// Measures the library in process, through its public API, and prints a table for bench.py. See README.md.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <span>
#include <stdexcept>
#include <thread>

#include "workload.h"

namespace dovetail::bench {
namespace {

constexpr int kRuns = 5;
constexpr double kNever = std::numeric_limits<double>::infinity();

template <class Work>
double microseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double best_microseconds(const Work& work) {
  double best = kNever;
  for (int run = 0; run < kRuns; ++run) best = std::min(best, microseconds(work));
  return best;
}

// The headline: from SPIR-V in memory to signed containers in memory, with all that was made destroyed again.
void translate(const Workload& workload, const Settings& settings = {}) {
  create_pipeline(workload, create_modules(workload, settings), settings);
}

template <class... Figures>
void print_row(const Workload& workload, Figures... figures) {
  ((std::cout << workload.name) << ... << ('\t' + std::to_string(figures))) << '\n';
}

void measure_time(const Workload& workload) {
  const double time = best_microseconds([&] { translate(workload); });
  const Pipeline pipeline = create_pipeline(workload, {});
  size_t words = 0;
  size_t bytes = 0;
  size_t longest = 0;
  for (const Stage& stage : workload.stages) words += stage.spirv.size() / 4;
  for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
    bytes += shader.size;
    longest = std::max(longest, shader.size);
  }
  print_row(workload, time, words, bytes, longest);
}

// Counts what the library holds at once.
struct Tally {
  std::map<void*, size_t> sizes;
  size_t held = 0;
  size_t peak = 0;

  static void* allocate(void* user, size_t bytes) {
    Tally& tally = *static_cast<Tally*>(user);
    void* block = std::malloc(bytes);
    tally.held += tally.sizes[block] = bytes;
    tally.peak = std::max(tally.peak, tally.held);
    return block;
  }
  static void release(void* user, void* block) {
    Tally& tally = *static_cast<Tally*>(user);
    tally.held -= tally.sizes[block];
    std::free(block);
  }
};

// Linux only. getrusage would count the process that started us.
size_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  size_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes * 1024;
}

// Meaningful for a list of one pipeline.
void measure_first_call(const Workload& workload) {
  const double time = microseconds([&] { translate(workload); });
  const size_t resident = peak_resident_bytes();
  Tally tally;
  translate(workload, {.allocator = {&tally, Tally::allocate, Tally::release}});
  print_row(workload, time, resident, tally.peak);
}

// Both calls start from SPIR-V, so a hit includes hashing it.
void measure_cache(const Workload& workload) {
  double miss = kNever;
  double hit = kNever;
  for (int run = 0; run < kRuns; ++run) {
    const Cache cache = create(dovetail_cache_desc{});
    const auto work = [&] { create_pipeline(workload, {}, {.cache = cache.get()}); };
    miss = std::min(miss, microseconds(work));
    hit = std::min(hit, microseconds(work));
  }
  print_row(workload, miss, hit);
}

// Sets the first 32-bit constant with a low id to 1, after the pipeline was made and cached with its defaults.
void measure_specialization(const Workload& workload) {
  const std::vector<Module> modules = create_modules(workload);
  for (uint32_t id = 0; id < 16; ++id) {
    for (const Module& module : modules) {
      uint32_t bits = 0;
      const dovetail_constant_type type = dovetail_module_find_constant(module.get(), id, &bits);
      if (type == DOVETAIL_CONSTANT_ABSENT || (type != DOVETAIL_CONSTANT_BOOL && bits != 32)) continue;
      const uint32_t one = type == DOVETAIL_CONSTANT_FLOAT ? 0x3f800000 : 1;
      const dovetail_specialization_entry entry{id, 0, sizeof one};
      const dovetail_specialization values{1, &entry, sizeof one, &one};
      double known = kNever;
      for (int run = 0; run < kRuns; ++run) {
        const Cache cache = create(dovetail_cache_desc{});
        create_pipeline(workload, modules, {.cache = cache.get()});
        known = std::min(known, microseconds([&] { create_pipeline(workload, modules, {cache.get(), &values}); }));
      }
      return print_row(workload, best_microseconds([&] { translate(workload, {.specialization = &values}); }), known);
    }
  }
}

// The threads take pipelines from one queue, which holds the list several times so that none waits long at the end.
double microseconds_on_threads(const std::vector<Workload>& workloads, size_t count) {
  return best_microseconds([&] {
    std::atomic<size_t> next = 0;
    std::vector<std::thread> threads(count);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        for (size_t i = next++; i < 4 * workloads.size(); i = next++) translate(workloads[i % workloads.size()]);
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
}

// Returns the pipelines that translate, and names the others on standard error.
std::vector<Workload> measure_each(std::vector<Workload> workloads, void (*measure)(const Workload&)) {
  std::erase_if(workloads, [&](const Workload& workload) {
    try {
      measure(workload);
      return false;
    } catch (const std::runtime_error& error) {
      std::cerr << workload.name << ": " << error.what() << '\n';
      return true;
    }
  });
  return workloads;
}

void measure_threads(std::vector<Workload> workloads) {
  workloads = measure_each(std::move(workloads), [](const Workload& workload) { translate(workload); });
  const double one = microseconds_on_threads(workloads, 1);
  std::cout << "name\tone\ttwo\n";
  print_row({.name = "all"}, one, microseconds_on_threads(workloads, 2));
}

bool run(const std::string& mode, const std::string& root) {
  struct Mode {
    const char* columns;
    void (*measure)(const Workload&);
  };
  const std::map<std::string, Mode> modes{{"time", {"time\twords\tbytes\tlongest", measure_time}},
                                          {"first", {"time\tresident\tallocated", measure_first_call}},
                                          {"cache", {"miss\thit", measure_cache}},
                                          {"specialize", {"unknown\tknown", measure_specialization}}};
  if (mode == "threads") {
    measure_threads(read_workloads(std::cin, root));
  } else if (const auto found = modes.find(mode); found != modes.end()) {
    std::cout << "name\t" << found->second.columns << '\n';
    measure_each(read_workloads(std::cin, root), found->second.measure);
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace dovetail::bench

int main(int argc, char** argv) {
  try {
    if (argc == 3 && dovetail::bench::run(argv[1], argv[2])) return 0;
    std::cerr << "usage: dovetail-bench time|first|cache|specialize|threads ROOT < LIST\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "dovetail-bench: " << error.what() << '\n';
    return 1;
  }
}
