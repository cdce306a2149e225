// The targets under libFuzzer. An input names its target, so the folder of seeds decides which one runs.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets.h"

namespace {

using dovetail::test::Dice;
using dovetail::test::FuzzInput;

FuzzInput read_input(const uint8_t* data, size_t size) {
  return dovetail::test::decode({reinterpret_cast<const char*>(data), size});
}

size_t write_input(const FuzzInput& input, uint8_t* data, size_t capacity) {
  const std::string bytes = encode(input);
  const size_t size = std::min(bytes.size(), capacity);
  std::copy_n(bytes.begin(), size, data);
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string fault = run_target(read_input(data, size)).fault;
  if (fault.empty()) return 0;
  std::cerr << fault << '\n';
  std::abort();
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Dice dice(seed);
  FuzzInput input = read_input(data, size);
  mutate(input, dice);
  return write_input(input, data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* out, size_t capacity, unsigned seed) {
  Dice dice(seed);
  FuzzInput input = read_input(first, first_size);
  if (input.target != dovetail::test::FuzzTarget::Linker) return 0;
  mix_stages(input, read_input(second, second_size), dice);
  return write_input(input, out, capacity);
}

// NOLINTEND(readability-identifier-naming)
