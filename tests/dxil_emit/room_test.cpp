// The writers reserve their room once, and must notice if it is too little.
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "dxil_emit/container/container.h"
#include "dxil_emit/llvm/bitcode.h"

namespace dovetail::dxil {
namespace {

TEST(DxilRoom, APartThatDoesNotFitIsAnErrorAndWritesNothingPastTheEnd) {
  std::array<uint8_t, ContainerWriter::overhead(1) + 8> memory{};
  ContainerWriter out({memory.data(), memory.size() - 4}, 1);
  EXPECT_THROW(out.add_part("TEST", [&] { out.words(~0U, ~0U); }), ir::Error);
  EXPECT_EQ(memory.back(), 0);
}

TEST(DxilRoom, TheBoundCoversLongSymbolsOfAnyBytes) {
  for (const char letter : {'a', '\xff'}) {
    ir::Arena arena;
    Module module(arena);
    const std::string name(20000, letter);
    module.add_variable({{name}, module.types.of(ir::Type::I32)});
    std::vector<uint8_t> room(bitcode_bound(module));
    EXPECT_GT(write_bitcode(module, room) - room.data(), letter == 'a' ? 15000 : 30000);
  }
}

}  // namespace
}  // namespace dovetail::dxil
