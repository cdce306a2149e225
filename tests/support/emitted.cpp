#include "tests/support/emitted.h"

#include <gmock/gmock.h>

#include <array>

namespace dovetail::test {

dxil::Container emitted(const std::string& text, const dxil::Target& target) {
  const ir::Shader shader = parse(text);
  dxil::Container container = dxil::emit(shader, ir::find_liveness(shader), target);
  dxil::sign(std::array{std::span(container.bytes)});
  return container;
}

std::string with_buffer(const std::string& head, const std::string& code) {
  const std::string buffer = R"(
      resource @b kind=raw_buffer resource_class=uav storage space=9
      %b = handle @b, 0
      %loaded = load_buffer %b, 0
      %x = extract @0, %loaded
      %f = bitcast.f32 %x
  )";
  return head + buffer + code;
}

std::string computing(const std::string& head, const std::string& code) {
  return with_buffer(head, code + R"(
      store_buffer %b, 4, %y
      return)");
}

std::string sampling(const std::string& head, const std::string& texture, const std::string& sampler,
                     const std::string& code) {
  const std::string resources = R"(
      resource @t resource_class=srv $texture
      resource @s kind=sampler resource_class=sampler $sampler)";
  const std::string around = R"(
      %t = handle @t, 0
      %s = handle @s, 0
      $code
      %e = extract @0, %r
      %y = bitcast.i32 %e)";
  return computing(head + filled(resources, {{"$texture", texture}, {"$sampler", sampler}}),
                   filled(around, {{"$code", code}}));
}

void expect_emitted(const std::string& text, const Needs& needs, const std::string& in_disassembly) {
  using ::testing::HasSubstr;
  const dxil::Container container = emitted(text);
  EXPECT_EQ(container.shader_model, needs.model);
  EXPECT_EQ(container.features, needs.features);
  EXPECT_THAT(disassemble_dxil(container.bytes), HasSubstr(in_disassembly));
  for (uint32_t validator = needs.validator; validator <= 9; ++validator) {
    const dxil::Container versioned = emitted(text, {.validator = validator});
    EXPECT_EQ(validator_problems(versioned.bytes), "") << validator;
    // Validator 1.0 flags every load from a UAV.
    EXPECT_EQ(versioned.features & ~(validator == 0 ? kTypedLoads & ~needs.features : 0), needs.features) << validator;
  }
  if (needs.model == 0) return;

  EXPECT_THAT(error_of([&] { emitted(text, {.max_shader_model = needs.model - 1}); }),
              HasSubstr("needs shader model 6."));
  EXPECT_THAT(error_of([&] { emitted(text, {.validator = needs.validator - 1}); }), HasSubstr("needs validator 1."));
}

}  // namespace dovetail::test
