// The parts around the bitcode, and the digest.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

TEST(EmitContainer, PipelineStateGrowsWithTheValidator) {
  const std::array<uint8_t, 10> info_bytes = {24, 36, 36, 36, 36, 36, 48, 48, 52, 52};
  for (uint32_t validator = 0; validator < info_bytes.size(); ++validator) {
    const dxil::Container container = emitted(R"(
      fragment
      return)",
                                              {.validator = validator});
    EXPECT_EQ(find_part(container.bytes, "PSV0")[0], info_bytes[validator]);
    EXPECT_THAT(disassemble_dxil(container.bytes), HasSubstr("!{i32 1, i32 " + std::to_string(validator) + "}"));
  }
}

std::vector<uint8_t> counting_bytes(size_t size) {
  std::vector<uint8_t> bytes(size);
  std::iota(bytes.begin(), bytes.end(), uint8_t{0});
  return bytes;
}

// The digests are those of DXC's ComputeHashRetail. The sizes lie on both sides of each rule for the last block.
TEST(DxilSign, MatchesKnownDigestsAloneAndSideBySide) {
  const std::pair<size_t, std::string> cases[] = {
      {12, "3f704087bf126ced066f6af5897b0218"},  {1000, "5079744649c72e4c5ffd8f879b1fd490"},
      {55, "008d86a5e78b619da55bbb1ec9006dec"},  {56, "a6c60780133dd6429f955c45074d4162"},
      {63, "e5ee7b301361e07d079ee60a926a2eca"},  {64, "4bf7ad06d216b95f4053be2eea4e0e20"},
      {300, "c3f0f4171e3e861f72af2c9da729095f"}, {300, "c3f0f4171e3e861f72af2c9da729095f"},
  };
  const auto digest_of = [](const std::vector<uint8_t>& container) {
    std::string text;
    for (size_t at = 4; at < 20; ++at)
      text += {"0123456789abcdef"[container[at] >> 4], "0123456789abcdef"[container[at] & 15]};
    return text;
  };
  std::vector<std::vector<uint8_t>> together;
  for (const auto& [size, digest] : cases) {
    std::vector<uint8_t> alone = together.emplace_back(counting_bytes(20 + size));
    dxil::sign(std::array{std::span(alone)});
    EXPECT_EQ(digest_of(alone), digest) << size;
  }
  dxil::sign(std::vector<std::span<uint8_t>>(together.begin(), together.end()));
  for (size_t index = 0; index < together.size(); ++index) EXPECT_EQ(digest_of(together[index]), cases[index].second);
}

TEST(EmitContainer, NeverSaysThatAVaryingIsNotWritten) {
  constexpr size_t kNeverWritten = 8 + 25;
  const dxil::Container container = emitted(R"(
      vertex
      output @a element=0
      output_element interpolation=linear row=0 columns=3
      store_output @a, 1.0
      return)",
                                            {.validator = 8});
  EXPECT_EQ(find_part(container.bytes, "OSG1")[kNeverWritten], 0b1000);
}

TEST(EmitContainer, WrapsAPart) {
  const std::vector<uint8_t> part = counting_bytes(24);
  const ir::Vec<uint8_t> container = dxil::wrap_part(arena(), "RTS0", part);
  EXPECT_EQ(container.size(), 32 + 4 + 8 + part.size());
  EXPECT_TRUE(std::ranges::equal(find_part(container, "RTS0"), part));
}

// The outputs that are said to depend on the view, as bits: 1 for @a and 2 for @b. The code has an input %i, the view
// as %view and %v, and a condition %c on it. The words of dx.viewIdState are the input scalars, the output scalars,
// the view's set, and a set for each input.
int outputs_of_the_view(const std::string& code) {
  const std::string head = R"(
      vertex
      input @i element=0
      input_element row=0
      output @a element=0
      output @b element=0 column=1
      output_element interpolation=linear row=0 columns=2
      array @m type=f32 length=2
      %i = load_input @i
      %view = view_id
      %v = utof.f32 %view
      %c = folt %v, 0.5
  )";
  const std::string text = disassemble_dxil(emitted(head + code + "\nreturn").bytes);
  const std::string start = "[7 x i32] [i32 4, i32 4, i32 ";
  return text.at(text.find(start) + start.size()) - '0';
}

TEST(ViewDependence, FollowsAValue) {
  const std::string code = R"(
      store_output @a, %v
      store_output @b, %i)";
  EXPECT_EQ(outputs_of_the_view(code), 1);
}

// The arena treats a large function's tables differently.
TEST(ViewDependence, FollowsALongChain) {
  constexpr int kLinks = 4000;
  std::string code = "%s0 = fadd %v, %i\n";
  for (int i = 0; i < kLinks; ++i) code += "%s" + std::to_string(i + 1) + " = fmul %s" + std::to_string(i) + ", %i\n";
  EXPECT_EQ(outputs_of_the_view(code + "store_output @b, %i\nstore_output @a, %s" + std::to_string(kLinks)), 1);
}

TEST(ViewDependence, FollowsAPhi) {
  const std::string code = R"(
      %r = block
        if %c
          exit %r
        end
        exit %r
      end
      %p = phi 1.0, %i
      store_output @a, %i
      store_output @b, %p)";
  EXPECT_EQ(outputs_of_the_view(code), 2);
}

TEST(ViewDependence, FollowsAnEarlyReturn) {
  const std::string code = R"(
      store_output @a, %i
      if %c
        return
      end
      store_output @b, %i)";
  EXPECT_EQ(outputs_of_the_view(code), 2);
}

TEST(ViewDependence, FollowsAnArray) {
  const std::string code = R"(
      store_array @m, %view, 1.0
      %m = load_array @m, 0
      store_output @a, %m
      store_output @b, %i)";
  EXPECT_EQ(outputs_of_the_view(code), 1);
}

TEST(ViewDependence, FollowsALoopsExit) {
  const std::string code = R"(
      %r = block
        %l = loop
          %s = param %i, %t
          %d = folt 9.0, %s
          if %d
            exit %r
          end
          %t = fadd %s, %v
          repeat %l
        end
      end
      store_output @a, %i
      store_output @b, %s)";
  EXPECT_EQ(outputs_of_the_view(code), 2);
}

}  // namespace
}  // namespace dovetail::test
