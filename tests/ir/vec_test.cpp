#include "ir/base/vec.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace dovetail::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Vec, TakesOneOfItsOwnElementsWhileItGrows) {
  ir::Arena memory;
  const std::string item(100, 'x');
  ir::Vec<std::string> items({item}, memory);
  while (items.size() < 1000) items.push_back(items[0]);
  EXPECT_THAT(items, Each(item));
}

TEST(Vec, InsertsAndErasesInOrder) {
  ir::Arena memory;
  ir::Vec<int> items({1, 2, 3, 4, 5, 6, 7, 8}, memory);
  ASSERT_TRUE(items.is_full());
  items.insert(items.begin() + 1, items.back());
  items.erase(items.begin() + 3, items.begin() + 6);
  items.erase_if([](int item) { return item == 7; });
  EXPECT_THAT(items, ElementsAre(1, 8, 2, 6, 8));
}

TEST(Vec, ZeroesWhatItReuses) {
  ir::Arena memory;
  ir::Vec<int> items({1, 2, 3}, memory);
  items.resize(1);
  items.resize(3);
  EXPECT_THAT(items, ElementsAre(1, 0, 0));
}

TEST(Vec, DestroysEachElementOnce) {
  ir::Arena memory;
  const auto counted = std::make_shared<int>();
  {
    ir::Vec<std::shared_ptr<int>> items(5, counted, memory);
    items.resize(100, counted);
    items.pop_back();
    EXPECT_EQ(counted.use_count(), 100);
  }
  EXPECT_EQ(counted.use_count(), 1);
}

TEST(Vec, ACopyKeepsItsArenaAndAMoveBringsOne) {
  ir::Arena first;
  ir::Arena second;
  ir::Vec<int> source({1, 2}, first);
  ir::Vec<int> target(second);
  target = source;
  EXPECT_EQ(&target.arena(), &second);
  target = std::move(source);
  EXPECT_EQ(&target.arena(), &first);
  EXPECT_THAT(target, ElementsAre(1, 2));
}

TEST(Vec, IsUnchangedWhenMemoryRunsOut) {
  ir::Arena memory({.allocate = [](void*, size_t bytes) { return bytes < 1'000'000 ? std::malloc(bytes) : nullptr; },
                    .release = [](void*, void* block) { std::free(block); }});
  ir::Vec<int> items({1, 2}, memory);
  EXPECT_THROW(items.resize(1'000'000), std::bad_alloc);
  EXPECT_THROW(items.resize(SIZE_MAX), std::bad_alloc);
  EXPECT_THAT(items, ElementsAre(1, 2));
}

}  // namespace
}  // namespace dovetail::test
