// Arrays, buffers and storage images, at the lowest shader model that has them.
#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

TEST(EmitMemory, Arrays) {
  const std::string head = R"(
      compute
      array @c storage=constant length=3 data=1,-2,3
      array @l length=4
      array @p storage=private type=f32 length=2
      array @s storage=shared length=8)";
  const std::string code = R"(
      %c = load_array @c, %x
      store_array @l, %c, %x
      %l = load_array @l, 1
      store_array @p, %l, %f
      %p = load_array @p, 0
      %i = bitcast.i32 %p
      %a = array_atomic @s, %i, 4, %x
      barrier 9
      %y = array_compare_swap @s, 7, %a, 5)";
  expect_emitted(computing(head, code), {}, "internal constant [3 x i32] [i32 1, i32 -2, i32 3]");
}

TEST(EmitMemory, Halves) {
  const std::string head = R"(
      compute
      array @c storage=constant type=f16 length=2 data=0.5:f16,0.0:f16)";
  const std::string code = R"(
      %h = load_array @c, %x
      %n = fneg %h
      %i = bitcast.i16 %n
      store_buffer %b, 8, %i, %i
      %r = load_buffer.i16 %b, 16
      %e = extract @2, %r
      %y = zext.i32 %e)";
  expect_emitted(computing(head, code), {.model = 2, .features = kNative16}, "[2 x half] [half 0xH3800, half 0xH0000]");
}

TEST(EmitMemory, Doubles) {
  const std::string code = R"(
      %d = fext.f64 %f
      %q = fdiv %d, 0.1:f64
      %t = split_double %q
      %y = extract @1, %t)";
  expect_emitted(computing("compute", code), {.features = kDoubles | kDoubleExtensions}, "fdiv fast double");
}

TEST(EmitMemory, Shared64BitAtomics) {
  const std::string head = R"(
      compute
      array @s storage=shared type=i64 length=2)";
  const std::string code = R"(
      %a = array_atomic @s, %x, 7, 0x8000000000000000:i64
      %y = trunc.i32 %a)";
  expect_emitted(computing(head, code), {.model = 6, .features = kInt64 | kSharedAtomic64},
                 "atomicrmw umax i64 addrspace(3)*");
}

TEST(EmitMemory, Typed64BitAtomics) {
  const std::string head = R"(
      compute
      resource @u resource_class=uav storage kind=texture_2d component_type=u64 components=1)";
  const std::string code = R"(
      %u = handle @u, 0
      %a = compare_swap %u, %x, 1, _, 1:i64, 2:i64
      %y = trunc.i32 %a)";
  const Needs needs{.model = 6, .features = kInt64 | kTypedAtomic64 | kHeapAtomic64};
  expect_emitted(computing(head, code), needs, "@dx.op.atomicCompareExchange.i64");
  // One component of U32, in the handle's properties and in the metadata.
  EXPECT_THAT(disassemble_dxil(emitted(computing(head, code)).bytes),
              ::testing::AllOf(::testing::HasSubstr("{ i32 4098, i32 261 }"),
                               ::testing::HasSubstr("!{i32 0, i32 5, i32 3, i32 1}")));
}

TEST(EmitMemory, Heaps) {
  const std::string head = R"(
      fragment
      resource @u kind=raw_buffer resource_class=uav storage in_heap coherent)";
  const std::string code = R"(
      %u = handle @u, %x !non_uniform
      %a = atomic %u, 0, 0, _, _, 1:i64
      %r = sample.f32 %t, %s, %f, %f)";
  expect_emitted(sampling(head, "kind=texture_2d component_type=f32 components=4 in_heap", "in_heap", code),
                 {.model = 6, .features = kInt64 | kResourceHeap | kSamplerHeap | kHeapAtomic64},
                 "(i32 218, i32 0, i1 true, i1 false)");
}

TEST(EmitMemory, DescriptorArrays) {
  const std::string head = R"(
      compute
      resource @u resource_class=uav storage kind=raw_buffer count=9 base_register=4
      resource @c count=0 base_register=2 bytes=20)";
  const std::string code = R"(
      %c = handle @c, %x !non_uniform
      %row = load_constants.i32 %c, 1
      %y = extract @0, %row
      %u = handle @u, 9
      store_buffer %u, 0, 1, 2, 3)";
  expect_emitted(computing(head, code), {.features = kManyUavs},
                 "@dx.op.createHandle(i32 57, i8 1, i32 0, i32 4, i1 false)");
}

TEST(EmitMemory, RowPastTheEnd) {
  const std::string head = R"(
      compute
      resource @c bytes=16)";
  const std::string code = R"(
      %c = handle @c, %x
      %row = load_constants.i32 %c, 1
      %y = extract @0, %row)";
  expect_emitted(computing(head, code), {}, "i32 4, i32 undef, i32 0, i32 undef");
}

TEST(EmitMemory, TypedBuffer) {
  const std::string head = R"(
      fragment
      resource @u resource_class=uav storage kind=typed_buffer component_type=u32 components=2 rasterizer_ordered)";
  const std::string code = R"(
      %u = handle @u, 0
      %r = load_texel.i32 %u, _, %x
      %y = extract @1, %r
      store_texel %u, 0, _, _, %y, %y, %y, %y
      barrier 2)";
  expect_emitted(computing(head, code), {.features = kTypedLoads | kOrdered}, "i8 15)");
}

TEST(EmitMemory, StorageImage) {
  const std::string head = R"(
      compute
      resource @u resource_class=uav storage kind=texture_3d component_type=unorm components=1)";
  const std::string code = R"(
      %u = handle @u, 0
      %r = load_texel.f32 %u, _, 3
      %e = extract @0, %r
      store_texel %u, 0, 1, 2, %e, %e, %e, %e
      %d = dimensions %u
      %y = extract @2, %d)";
  expect_emitted(computing(head, code), {}, "i32 undef, i32 3, i32 0, i32 0, i32 undef, i32 undef, i32 undef)");
}

TEST(EmitMemory, MultisampledStorage) {
  const std::string head = R"(
      compute
      resource @u resource_class=uav storage kind=texture_2d_ms component_type=i32 components=1)";
  const std::string code = R"(
      %u = handle @u, 0
      %r = load_texel.i32 %u, 1, 0, 0
      %y = extract @0, %r
      store_texel %u, 0, 1, _, %y, %y, %y, %y, 2)";
  expect_emitted(computing(head, code), {.model = 7, .features = kAdvancedTextures | kWritableMultisampled},
                 "@dx.op.textureStoreSample.i32");
}

TEST(EmitMemory, RayQuery) {
  const std::string head = R"(
      compute
      resource @a kind=acceleration_structure resource_class=srv)";
  const std::string code = R"(
      %a = handle @a, 0
      %q = ray_query 0
      ray_trace %q, %a, 0, 255, %f, %f, %f, %f, %f, %f, %f, %f
      %p = ray_proceed %q
      %v = ray_vector @193, %q, 1
      %m = ray_matrix @186, %q, 2, 3
      %s = fadd %v, %m
      ray_commit_procedural %q, %s
      ray_commit_triangle %q
      ray_abort %q
      %y = ray_scalar.i32 @184, %q)";
  expect_emitted(computing(head, code), {.model = 5, .features = kRayQueries},
                 "@dx.op.rayQuery_StateMatrix.f32(i32 186");
}

TEST(EmitMemory, Calls) {
  const std::string text = R"(
      compute
      resource @b kind=raw_buffer resource_class=uav storage
      array @l length=2
      function @0
        %b = handle @b, 0
        %y = call.i32 @2, 1, 2.0:f64
        store_buffer %b, 0, %y
        return
      function @1
        return
      function @2 parameters=i32,f64 result=i32
        %a = arg @0
        store_array @l, %a, %a
        %v = load_array @l, 0
        return %v)";
  expect_emitted(text, {}, "define internal i32 @function2(i32 %0, double %1)");
}

}  // namespace
}  // namespace dovetail::test
