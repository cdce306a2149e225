#include <algorithm>
#include <array>

#include "tests/random/glsl/code_writer.h"

namespace dovetail::test {
namespace {

constexpr uint32_t kDeepestNesting = 3;
constexpr uint32_t kDeepestLoops = 2;

// Two blocks alias one binding. Words stay small, so that no comparison takes them for floats.
constexpr std::array kStores = {
    "rw.w[slot * 4 + ($n & 3)] = uint($i) & 0xffffu;",
    "rw.w[slot * 4 + ($i & 3)] = uint($i) & 0xffffu;",
    "rw.w[slot * 4] = uint($i) & 255u; rw.w[slot * 4 + 1] = uint($i) & 255u;",
    "wide.q[slot] = uvec4($i, $i, $n, $i) & 0xfffu;",
    "wide.q[slot].yz = uvec2($i, $i) & 0xfffu;",
    "wide.q[slot].w += 3u;",
    "hash += int(atomicAdd(rw.w[slot * 4 + ($i & 3)], $nu));",
    "hash ^= int(atomicCompSwap(rw.w[slot * 4 + 1], wide.q[slot].y ^ ($nu & 1u), $nu));",
};

}  // namespace

void CodeWriter::line(std::string_view text) { text_.append(size_t{2} * nesting_, ' ').append(text) += '\n'; }

std::string CodeWriter::new_name(char prefix) { return prefix + std::to_string(names_++); }

Place CodeWriter::random_type(char prefix) {
  const Number number =
      dice_.pick({Number::Float, Number::Float, Number::Float, Number::Int, Number::Int, Number::Uint});
  return {
      .path = new_name(prefix), .number = number, .width = dice_.one_in(2) ? 1 : dice_.between(2, 4), .writable = true};
}

void CodeWriter::write_globals() {
  line("vec4 total = vec4(0.0);");
  line("int hash = 1;");
  line("int slot = 0;");
  line(expand("const float table[5] = float[]($r, $r, $r, $r, $r);"));
  places.push_back({.path = "table[#]", .lengths = {5}});
  places.push_back({.path = "hash", .number = Number::Int});
  if (abilities.owns_storage) {
    places.push_back({.path = "rw.w[slot * 4 + int(#)]", .number = Number::Uint, .lengths = {4}});
    places.push_back({.path = "wide.q[slot]", .number = Number::Uint, .width = 4});
  }
  has_memo_ = dice_.one_in(2);
  if (has_memo_) {
    line(expand("int memo[6] = int[]($n, $n, $n, $n, $n, $n);"));
    line(expand("vec2 state = vec2($r, $r);"));
    places.push_back({.path = "memo[#]", .number = Number::Int, .lengths = {6}, .writable = true});
    places.push_back({.path = "state", .width = 2, .writable = true});
  }
}

void CodeWriter::write_function() {
  Callee callee{new_name('f'), {}, random_type('r')};
  std::string header = type_name(callee.result.number, callee.result.width) + " " + callee.name + "(";
  const size_t outer_places = places.size();
  for (uint32_t count = dice_.below(4); count != 0; --count) {
    Place parameter = random_type('a');
    places.push_back(parameter);
    parameter.writable = dice_.one_in(2);
    header += std::string(callee.parameters.empty() ? "" : ", ") + (parameter.writable ? "inout " : "") +
              type_name(parameter.number, parameter.width) + " " + parameter.path;
    callee.parameters.push_back(parameter);
  }
  line(header + ") {");
  result_ = &callee.result;
  if (has_memo_ && dice_.one_in(2)) line(expand("memo[uint($i) % 6u] += $i;"));
  write_statements(dice_.between(1, 5));
  line("return " + value_for(callee.result) + ";");
  line("}");
  result_ = nullptr;
  places.resize(outer_places);
  callees_.push_back(callee);
}

void CodeWriter::write_statements(uint32_t count) {
  for (; count != 0; --count) write_statement();
}

void CodeWriter::write_statement() {
  if (dice_.one_in(6)) return write_probe();
  const bool may_nest = nesting_ < kDeepestNesting;
  const uint32_t roll = dice_.below(may_nest ? 20 : 14);
  if (roll < 3) return places.push_back(write_declaration());
  if (roll < 7) return write_assignment();
  if (roll < 9) return write_observation();
  if (roll < 11) return write_store();
  if (roll < 13) return write_call();
  if (roll < 14) return write_jump();
  if (roll < 17) return write_branch();
  if (roll < 19 && loops_ < kDeepestLoops) return write_loop();
  write_switch();
}

// Reads the same memory before and after a statement, which tempts the optimiser to reuse the first load.
void CodeWriter::write_probe() {
  std::vector<Place> memory;
  std::ranges::copy_if(places, std::back_inserter(memory), [](const Place& place) {
    return place.number != Number::Float && !place.lengths.empty() && (place.writable || place.path.starts_with("rw"));
  });
  if (memory.empty()) return write_observation();
  const std::string probe = "hash = hash * 3 + int(" + indexed(dice_.pick(memory)) + ");";
  line(probe);
  if (dice_.one_in(2))
    write_call();
  else
    write_statement();
  line(probe);
}

void CodeWriter::write_observation() {
  if (abilities.adds_to_result && dice_.one_in(4)) return line(expand("result.z += $1 * 0.25;"));
  line(expand(dice_.pick({"total += $4 * 0.25;", "total.y += $1 * 0.5;", "hash = hash * 31 + $i;"})));
}

Place CodeWriter::write_declaration() {
  Place place = random_type('x');
  const std::string type = type_name(place.number, place.width);
  if (!dice_.one_in(3)) {
    line(type + " " + place.path + " = " + value_for(place) + ";");
    return place;
  }
  const uint32_t length = dice_.between(2, 9);
  const std::string declaration = type + " " + place.path + "[" + std::to_string(length) + "]";
  if (dice_.one_in(2)) {
    std::string elements = value_for(place, 1);
    for (uint32_t i = 1; i < length; ++i) elements += ", " + value_for(place, 0);
    line(declaration + " = " + type + "[](" + elements + ");");
  } else {
    places.push_back({.path = "k", .number = Number::Int, .below = length});
    line(declaration + "; for (int k = 0; k < " + std::to_string(length) + "; ++k) " + place.path +
         "[k] = " + value_for(place, 1) + ";");
    places.pop_back();
  }
  place.path += "[#]";
  place.lengths = {length};
  return place;
}

void CodeWriter::write_assignment() {
  const Place* chosen = choose_place(!dice_.one_in(3), true);
  if (chosen == nullptr) return places.push_back(write_declaration());
  Place target = *chosen;
  std::string path = indexed(target);
  if (target.width > 1 && dice_.one_in(2)) {
    path += dice_.one_in(3) ? "[" + index_below(target.width) + "]" : swizzle(target.width, 1);
    target.width = 1;
  }
  const char* assign = dice_.one_in(4) ? target.number == Number::Float ? " *= " : " += " : " = ";
  line(path + assign + value_for(target) + ";");
}

void CodeWriter::write_store() {
  if (!abilities.owns_storage) return write_assignment();
  line(expand(dice_.pick(kStores), 1, 1));
}

void CodeWriter::write_call() {
  if (callees_.empty()) return write_observation();
  const Callee callee = dice_.pick(callees_);
  std::string arguments;
  for (const Place& parameter : callee.parameters) {
    std::string argument = value_for(parameter, 1);
    if (parameter.writable) {
      const Place* variable = choose_place(parameter.number == Number::Float, true);
      if (variable == nullptr || variable->number != parameter.number || variable->width != parameter.width) {
        variable = &places.emplace_back(Place{new_name('x'), parameter.number, parameter.width, {}, true});
        line(type_name(parameter.number, parameter.width) + " " + variable->path + " = " + argument + ";");
      }
      argument = indexed(*variable);
    }
    arguments += (arguments.empty() ? "" : ", ") + argument;
  }
  Place result = callee.result;
  result.path = new_name('x');
  line(type_name(result.number, result.width) + " " + result.path + " = " + callee.name + "(" + arguments + ");");
  places.push_back(result);
}

void CodeWriter::write_jump() {
  std::vector<std::string> jumps;
  if (loops_ != 0) jumps = {"continue;", "break;"};
  if (switches_ != 0) jumps.emplace_back("break;");
  if (result_ != nullptr) jumps.push_back("return " + value_for(*result_, 1) + ";");
  if (result_ == nullptr && abilities.returns_early) jumps.emplace_back("return;");
  if (abilities.discards && dice_.one_in(2)) return line(expand("if (($i & 7) == 5 && $b) discard;", 1, 1));
  if (jumps.empty()) return write_assignment();
  const std::string test = condition(1);
  line("if (" + test + ") " + dice_.pick(jumps));
}

void CodeWriter::write_body() {
  const size_t outer_places = places.size();
  ++nesting_;
  write_statements(dice_.between(1, 3));
  if (loops_ + switches_ != 0 && dice_.one_in(3)) write_jump();
  if (loops_ != 0 && dice_.one_in(12)) line(dice_.pick({"break;", "continue;"}));
  if (result_ != nullptr && dice_.one_in(10)) line("return " + value_for(*result_, 1) + ";");
  --nesting_;
  places.resize(outer_places);
}

void CodeWriter::write_block(std::string_view opening, std::string_view closing) {
  line(opening);
  write_body();
  line(closing);
}

void CodeWriter::write_branch() {
  const std::string hint = dice_.pick({"", "", "", "", "[[flatten]] ", "[[dont_flatten]] "});
  write_block(hint + expand(dice_.one_in(16) ? "if ($n < 4) {" : "if ($b) {"));
  if (dice_.one_in(4)) write_block(expand("else if ($b) {"));
  if (dice_.one_in(2)) write_block("else {");
}

void CodeWriter::write_loop() {
  const std::string counter = new_name('i');
  const uint32_t most = dice_.between(1, 4);
  const std::string bound =
      dice_.one_in(2) ? std::to_string(most) : "min(" + expand("$i & 7, ", 1, 1) + std::to_string(most) + ")";
  const std::string hint = dice_.pick({"", "", "", "[[unroll]] ", "[[dont_unroll]] "});
  places.push_back({.path = counter, .number = Number::Int, .below = most});
  ++loops_;
  switch (dice_.below(6)) {
    case 0: write_block("{ int " + counter + " = 0; do {", "} while (++" + counter + " < " + bound + "); }"); break;
    case 1:
      write_block("{ int " + counter + " = -1; while (true) { if (++" + counter + " >= " + bound + ") break;", "} }");
      break;
    case 2:
      write_block(hint + "for (int " + counter + " = " + bound + " - 1; " + counter + " >= 0; --" + counter + ") {");
      break;
    default:
      write_block(hint + "for (int " + counter + " = 0; " + counter + " < " + bound + "; ++" + counter + ") {");
      break;
  }
  --loops_;
  places.pop_back();
}

void CodeWriter::write_switch() {
  line(expand("switch ($i & 7) {", 1, 1));
  ++switches_;
  const uint32_t count = dice_.between(1, 4);
  const uint32_t default_at = dice_.below(count + 1);
  for (uint32_t i = 0; i < count; ++i) {
    std::string labels = i == default_at ? "default:" : "case " + std::to_string(i) + ":";
    if (dice_.one_in(3)) labels += " case " + std::to_string(i + 4) + ":";
    write_block(labels + " {", dice_.one_in(3) ? "}" : "} break;");
  }
  --switches_;
  line("}");
}

}  // namespace dovetail::test
