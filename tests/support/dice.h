// Seeded choices that are the same with every standard library, which its distributions are not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace dovetail::test {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  uint32_t below(size_t limit) { return static_cast<uint32_t>(engine_() % limit); }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool one_in(uint32_t chances) { return below(chances) == 0; }

  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace dovetail::test
