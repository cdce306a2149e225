#include "tests/support/copied_code.h"

#include <gtest/gtest.h>
#include "ir/transform/pass.h"

namespace dovetail::test {

ir::Shader shader_around(const std::string& code) {
  const std::string head = R"(
      fragment
      input @x
      input @y location=1
      input @i type=i32 location=2
      input @j type=i32 location=3
      input @c built_in=front_facing type=bool
      output @f
      output @n type=i32 location=1
      output @unused needed=false
      resource @push origin=push_constants bytes=64
      resource @tex kind=texture_2d resource_class=srv count=4
      resource @buf kind=raw_buffer resource_class=uav storage binding=1
      resource @root bytes=64 binding=2 in_root
      array @a type=f32 length=2
      %x = load_input @x
      %y = load_input @y
      %i = load_input @i
      %j = load_input @j
      %c = load_input @c
  )";
  return parse(head + code + "\nreturn");
}

ir::Shader copied(const std::string& code, const ir::CopyOptions& options) {
  ir::Shader shader = shader_around(code);
  ir::run_pass(shader, "a copy", {},
               [&](ir::Pass& pass) { pass.recopy(ir::kEntryPoint, ir::find_liveness(shader).entry(), options); });
  return shader;
}

void expect_copy(const std::string& code, const ir::CopyOptions& options, const std::string& expected) {
  EXPECT_EQ(live_text(copied(code, options)), live_text(shader_around(expected))) << code;
}

void expect_unchanged(const std::string& code, const ir::CopyOptions& options) { expect_copy(code, options, code); }

std::string diamond(const std::string& arm, const std::string& hint) {
  const std::string code = R"(
      %b = block $hint
        if %c
          $arm
          exit %b
        end
        exit %b
      end
      %r = phi %t, %y
      store_output @f, %r)";
  return filled(code, {{"$hint", hint}, {"$arm", arm}});
}

std::string counted(const std::string& bound, const std::string& body, const std::string& hint) {
  const std::string code = R"(
      %b = block
        %l = loop $hint
          %k = param 0, %k1
          %s = param %x, %s1
          %done = sle $bound, %k
          if %done
            exit %b
          end
          $body
          %s1 = fadd %s, %t
          %k1 = iadd %k, 1
          repeat %l
        end
      end
      store_output @f, %s)";
  return filled(code, {{"$hint", hint}, {"$bound", bound}, {"$body", body}});
}

}  // namespace dovetail::test
