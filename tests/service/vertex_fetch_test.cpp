// Every vertex format at every alignment: D3D12 may fetch the input layout, and the shader makes Vulkan's values of it.
#include <directx/dxgiformat.h>

#include <cmath>
#include <cstring>

#include "service/api/vertex_formats.h"
#include "tests/support/api.h"
#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::array<uint8_t, 24> kVertexBytes = {0x91, 0x3c, 0x05, 0xb7, 0x42, 0x2e, 0xc8, 0x41,
                                                  0x13, 0xa6, 0x3d, 0x59, 0x8a, 0x34, 0xb1, 0x47,
                                                  0x26, 0xc3, 0x38, 0x1f, 0x95, 0x40, 0x3a, 0xbd};

uint32_t vertex_bits(uint32_t first, uint32_t count) {
  uint32_t bits = 0;
  for (uint32_t i = 0; i < count; ++i) bits |= (kVertexBytes.at((first + i) / 8) >> (first + i) % 8 & 1U) << i;
  return bits;
}

// Vulkan's specification, Fixed-Point and Floating-Point Data Conversions.
double decoded(const std::string& number, uint32_t field, int bits) {
  const double size = std::ldexp(1, bits);
  const double with_sign = field < size / 2 ? field : field - size;
  if (number == "UNORM") return field / (size - 1);
  if (number == "SNORM") return std::max(with_sign / (size / 2 - 1), -1.0);
  if (!number.ends_with("FLOAT")) return number[0] == 'S' ? with_sign : field;
  if (bits == 32) return float_of(field);
  const int digits = bits - (bits == 16 ? 6 : 5);
  const auto exponent = static_cast<int>(field >> digits & 31);
  const double fraction = std::ldexp(field % (1U << digits), -digits);
  return (bits == 16 && with_sign < 0 ? -1 : 1) * std::ldexp(fraction + (exponent != 0), std::max(exponent, 1) - 15);
}

// The four values that the shader reads, as floats, if D3D12 fetches the attribute in pieces.
std::vector<float> fetched_in_pieces(const dovetail_vertex_attribute& attribute, const std::string& number) {
  const dovetail_pipeline_desc desc{.vertex_attributes = &attribute, .vertex_attribute_count = 1};
  linker::Options options;
  service::set_vertex_conversions(desc, options.state);
  const bool is_integer = number.ends_with("INT");
  const std::string to_float = !is_integer ? "fadd %i#, -0.0" : number[0] == 'S' ? "stof.f32 %i#" : "utof.f32 %i#";
  const Linked linked(
      {std::string("vertex\nfor # in 0123: input @i# location=2 component=#") + (is_integer ? " type=i32" : "") + R"(
      for # in 0123: output @p# built_in=position component=#
      for # in 0123: %i# = load_input @i#
      for # in 0123: %f# = )" +
       to_float + R"(
      for # in 0123: store_output @p#, %f#
      return)"},
      options);
  Values data;
  for (const linker::VertexInput& input : linked.result.vertex_inputs) {
    const dovetail_input_element element = service::describe_vertex_input(input, desc);
    EXPECT_EQ(element.format, attribute.offset == 2 ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R8_UINT);
    data[std::to_string(element.semantic_index) + ".0"] =
        vertex_bits(8 * element.byte_offset, element.format == DXGI_FORMAT_R16_UINT ? 16 : 8);
  }
  std::vector<float> values;
  for (const auto& [name, bits] : linked.run_vertex({0}, data)) {
    if (name.starts_with("position.")) values.push_back(float_of(bits));
  }
  return values;
}

TEST(VertexFetch, PiecesGiveVulkansValues) {
  struct Shape {
    std::string before, after;
    std::vector<int> bits;
    bool blue_first = false;
  };
  const std::vector<Shape> shapes = {{"R8G8B8_", "", {8, 8, 8}},
                                     {"B8G8R8_", "", {8, 8, 8}, true},
                                     {"R8G8B8A8_", "", {8, 8, 8, 8}},
                                     {"B8G8R8A8_", "", {8, 8, 8, 8}, true},
                                     {"R16G16_", "", {16, 16}},
                                     {"R16G16B16_", "", {16, 16, 16}},
                                     {"R16G16B16A16_", "", {16, 16, 16, 16}},
                                     {"R32_", "", {32}},
                                     {"R32G32B32A32_", "", {32, 32, 32, 32}},
                                     {"A2B10G10R10_", "_PACK32", {10, 10, 10, 2}},
                                     {"A2R10G10B10_", "_PACK32", {10, 10, 10, 2}, true},
                                     {"B10G11R11_", "_PACK32", {11, 11, 10}}};
  uint32_t formats = 0;
  for (const Shape& shape : shapes) {
    for (const std::string number : {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "SFLOAT", "UFLOAT"}) {
      const std::string name = shape.before + number + shape.after;
      const uint32_t format = dovetail_find_vertex_format(name.c_str());
      if (format == 0) continue;
      ++formats;
      for (const uint32_t offset : {1U, 2U, 3U}) {
        std::vector<float> expected = {0, 0, 0, 1};
        uint32_t first = 8 * offset;
        for (size_t i = 0; i < shape.bits.size(); first += shape.bits[i++]) {
          expected[i] = static_cast<float>(decoded(number, vertex_bits(first, shape.bits[i]), shape.bits[i]));
        }
        if (shape.blue_first) std::swap(expected[0], expected[2]);
        EXPECT_THAT(fetched_in_pieces({2, 0, format, offset}, number),
                    ::testing::Pointwise(::testing::FloatEq(), expected))
            << name << " at " << offset;
      }
    }
  }
  EXPECT_EQ(formats, 64U);
}

TEST(VertexFetch, FormatsThatDxgiHasAreFetchedAsThemselves) {
  // clang-format off
#define SAME(name) std::pair(#name, DXGI_FORMAT_##name)
#define INTEGERS(layout) SAME(layout##_UINT), SAME(layout##_SINT)
#define SMALL(layout) INTEGERS(layout), SAME(layout##_UNORM), SAME(layout##_SNORM)
#define FLOATS(layout) std::pair(#layout "_SFLOAT", DXGI_FORMAT_##layout##_FLOAT)
  for (const auto& [name, format] : {
           SMALL(R8), SMALL(R8G8), SMALL(R8G8B8A8), SMALL(R16), SMALL(R16G16), SMALL(R16G16B16A16),
           INTEGERS(R32), INTEGERS(R32G32), INTEGERS(R32G32B32), INTEGERS(R32G32B32A32),
           FLOATS(R16), FLOATS(R16G16), FLOATS(R16G16B16A16),
           FLOATS(R32), FLOATS(R32G32), FLOATS(R32G32B32), FLOATS(R32G32B32A32)}) {
    EXPECT_EQ(dovetail_vertex_fetch_format(dovetail_find_vertex_format(name)), format) << name;
  }
#undef SAME
#undef INTEGERS
#undef SMALL
#undef FLOATS
  // clang-format on
}

// "semantic index:DXGI_FORMAT@offset" for a shader that reads a vec3 and the first half of a vec4.
Lines input_layout_of(const std::array<dovetail_vertex_attribute, 2>& attributes, uint32_t unaligned_bindings = 0) {
  static const Spirv kShader = compile_glsl(ir::Stage::Vertex, R"(
      layout(location = 0) in vec3 a;
      layout(location = 1) in vec4 b;
      void main() { gl_Position = vec4(a, b.x + b.y); })");
  Request request({kShader});
  request.desc.vertex_attributes = attributes.data();
  request.desc.vertex_attribute_count = 2;
  request.desc.state.unaligned_bindings = unaligned_bindings;
  const Pipeline pipeline = request.create();
  expect_valid(pipeline);
  Lines lines;
  for (const dovetail_input_element& one : std::span(pipeline->input_elements, pipeline->input_element_count)) {
    lines.push_back(std::to_string(one.semantic_index) + ":" + std::to_string(one.format) + "@" +
                    std::to_string(one.byte_offset));
  }
  return lines;
}

TEST(VertexFetch, OnlyWhatIsUnalignedAndReadIsInPieces) {
  const uint32_t floats = dovetail_find_vertex_format("R32G32B32_SFLOAT");
  const uint32_t shorts = dovetail_find_vertex_format("R16G16B16_SNORM");
  const uint32_t pair = dovetail_find_vertex_format("R8G8_UNORM");
  const uint32_t bytes = dovetail_find_vertex_format("R8G8B8A8_UNORM");
  EXPECT_THAT(input_layout_of({{{0, 0, shorts, 4}, {1, 0, pair, 10}}}), ElementsAre("0:13@4", "1:49@10"));
  EXPECT_THAT(input_layout_of({{{0, 0, floats, 8}, {1, 0, bytes, 2}}}), ElementsAre("0:6@8", "1:57@2"));
  EXPECT_THAT(input_layout_of({{{0, 0, floats, 0}, {1, 0, bytes, 12}}}, 1),
              ElementsAre("0:6@0", "1:62@12", "33:62@13"));
  EXPECT_THAT(input_layout_of({{{0, 3, shorts, 0}, {1, 0, bytes, 0}}}, 1 << 3),
              ElementsAre("0:57@0", "32:57@2", "64:57@4", "1:28@0"));
}

TEST(VertexFetch, AnOffsetThatTheBufferMakesUpForUnalignsItsBinding) {
  const uint32_t word = dovetail_find_vertex_format("R32_SFLOAT");
  const uint32_t shorts = dovetail_find_vertex_format("R16G16_SNORM");
  EXPECT_THAT(input_layout_of({{{0, 0, word, 6}, {1, 0, shorts, 0}}}),
              ElementsAre("0:57@6", "32:57@8", "1:57@0", "33:57@2"));
}

TEST(VertexFetch, TooManyPiecesAreRefused) {
  const Spirv shader = compile_glsl(ir::Stage::Vertex, R"(
      layout(location = 0) in mat3x4 a;
      void main() { gl_Position = a[0] + a[1] + a[2]; })");
  const uint32_t floats = dovetail_find_vertex_format("R32G32B32A32_SFLOAT");
  const std::array<dovetail_vertex_attribute, 3> attributes = {
      {{0, 0, floats, 1}, {1, 0, floats, 17}, {2, 0, floats, 33}}};
  Request request({shader});
  request.desc.vertex_attributes = attributes.data();
  request.desc.vertex_attribute_count = 3;
  EXPECT_FALSE(request.try_create());
  EXPECT_THAT(request.error.message, HasSubstr("48 input elements"));
}

}  // namespace
}  // namespace dovetail::test
