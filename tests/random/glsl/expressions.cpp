#include <array>
#include <utility>

#include "tests/random/glsl/code_writer.h"

namespace dovetail::test {
namespace {

constexpr std::array kReals = {
    "($f * $f)",
    "($f * $u)",
    "($f * $r)",
    "(($f + $f) * 0.5)",
    "(($f - $f) / 2.0)",
    "($f * 0.5 + $u * 0.5)",
    "($f * $f * 0.75 + 0.25)",
    "($f * $=)",
    "clamp($f + $f, -1.0, 1.0)",
    "clamp($f * 1.5, 0.0, 1.0)",
    "mix($f, $f, $u)",
    "mix($f, $f, $t($b))",
    "fma($f, $t(0.5), $f * 0.5)",
    "min($f, $f)",
    "max($f, $r)",
    "(-$f)",
    "(0.0 - $f)",
    "(1.0 - abs($f))",
    "sin($f * 1.5)",
    "cos($f + $f)",
    "($f / (2.0 + $1))",
    "(sqrt(2.0 + $f) - 1.0)",
    "(exp2($f) - 1.0)",
    "(pow($f * 0.25 + 0.75, $t(2.0)))",
    "smoothstep(-1.0, 1.0, $f)",
    "($b ? $f : $f)",
    "$t(dot($3, $3) / 3.0)",
    "$t(dot($4, vec4(0.25, 0.0, 0.5, 0.25)))",
    "$t(length($2 + 2.0) * 0.2)",
    "$t(vec4(normalize($3 + 3.0), $1))",
    "$t(vec4(cross($3, $3) * 0.5, $1))",
    "$t(vec4($2, $2))",
    "$t($m * $4 * 0.25)",
    "$t($4 * $m * 0.25)",
    "$t($m * $m * $4 * 0.0625)",
    "$t(float($i & 15) / 16.0)",
    "$t(textureLod(tex, $2 * 0.0625, 1.0))",
    "$t(texelFetch(tex, ivec2($i & 7, $n), 1))",
    "$t(ro.v[$i & 63])",
};

constexpr std::array kIntegers = {
    "($i + $i)",
    "($i - $i)",
    "($i * $i)",
    "($i + $n)",
    "($i * $n)",
    "($i & $i)",
    "($i | $n)",
    "($i ^ $i)",
    "($i - $=)",
    "(~$i)",
    "(- $i)",
    "($i << $n)",
    "($i >> $n)",
    "($i << ($i & 31))",
    "int(uint($i) >> ($i & 31))",
    "($i / (($i & 7) + 1))",
    "($i / 4)",
    "(($i & 0xffff) % ($n + 1))",
    "int(uint($i) / uint($n + 1))",
    "($i > 0 ? 1000 / $= : 7)",
    "min($i, $i)",
    "int(max(uint($i), uint($i)))",
    "clamp($i, -3, 100)",
    "abs($i >> 1)",
    "sign($i)",
    "bitCount($i)",
    "findMSB($i)",
    "findLSB($i)",
    "bitfieldExtract($i, $n, $n)",
    "bitfieldInsert($i, $i, $n, $n)",
    "($b ? $i : $i)",
    "int($b)",
    "int($u * 16.0)",
};

constexpr std::array kComparisons = {
    "(($i & 1) == 0)",  "(($i & 3) != ($n & 3))",
    "($i < $i)",        "(($i & 7) >= $n)",
    "(uint($i) > 20u)", "($u < 0.5)",
    "($u >= $u)",       "(float($i & 7) * 0.125 <= $u)",
};

constexpr std::array kConditions = {"($b && $b)", "($b || $b)", "(!$b)", "($b != $b)", "($b ? $b : false)"};

constexpr std::array kUniforms = {"u.v[$n].x", "u.v[$n + 8].w", "u.f[$n]", "p.v[$n].y", "p.v[1].z", "ro.v[$n].z"};
constexpr std::array kMatrices = {"u.m[0]", "u.m[1]", "u.row_major_m", "transpose(u.m[2])", "u.m[$i & 3]"};
constexpr std::array kConstants = {"0.0", "1.0", "(-1.0)", "0.5", "0.25", "(-0.75)", "0.3", "0.9"};

}  // namespace

std::vector<std::string> Place::elements() const {
  std::vector<std::string> paths = {path};
  for (const uint32_t length : lengths) {
    std::vector<std::string> longer;
    for (const std::string& each : paths) {
      for (uint32_t i = 0; i < length; ++i)
        longer.push_back(std::string(each).replace(each.find('#'), 1, std::to_string(i)));
    }
    paths = longer;
  }
  return paths;
}

std::string type_name(Number number, uint32_t width) {
  constexpr std::array kScalars = {"float", "int", "uint"};
  constexpr std::array kVectors = {"vec", "ivec", "uvec"};
  const auto row = static_cast<size_t>(number);
  return width == 1 ? kScalars[row] : kVectors[row] + std::to_string(width);
}

std::string CodeWriter::expand(std::string_view pattern, uint32_t width, uint32_t depth) {
  std::string text;
  std::string last;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      text += pattern[i];
      continue;
    }
    if (pattern[++i] != '=') last = substitute(pattern[i], width, depth);
    text += last;
  }
  return text;
}

std::string CodeWriter::substitute(char code, uint32_t width, uint32_t depth) {
  switch (code) {
    case 'f': return real(width, depth);
    case 't': return type_name(Number::Float, width);
    case 'r': return dice_.pick(kConstants);
    case 'u': return expand(depth != 0 && dice_.one_in(6) ? "u.v[$i & 63].y" : dice_.pick(kUniforms), 1, 0);
    case 'm': return expand(dice_.pick(kMatrices), 1, 0);
    case 'i': return integer(depth);
    case 'n': return std::to_string(dice_.below(8));
    case 'b': return condition(depth);
    default: return real(code - '0', depth);
  }
}

std::string CodeWriter::value_for(const Place& place, uint32_t depth) {
  if (place.number == Number::Float) return real(place.width, depth);
  std::string text = type_name(place.number, place.width) + "(" + integer(depth);
  for (uint32_t i = 1; i < place.width; ++i) text += ", " + integer(depth / 2);
  return text + ")";
}

std::string CodeWriter::uniform_value_for(const Place& place) {
  const std::vector<Place> hidden = std::exchange(places, {});
  std::string text = value_for(place, dice_.below(3));
  places = hidden;
  return text;
}

std::string CodeWriter::real(uint32_t width, uint32_t depth) {
  if (depth != 0 && !dice_.one_in(4)) {
    // The first few are linear, and so can cross an edge of the pipeline.
    return expand(kReals[dice_.below(dice_.one_in(3) ? 6 : kReals.size())], width, depth - 1);
  }
  const Place* place = dice_.one_in(5) ? nullptr : choose_place(true, false);
  if (place == nullptr) return expand(dice_.pick({"$t($r)", "$t($u)", "$t(u.v[$n])"}), width, 0);
  const std::string path = indexed(*place);
  if (width == 1 && place->width > 1 && dice_.one_in(8)) return path + "[" + index_below(place->width) + "]";
  return path + swizzle(place->width, width);
}

std::string CodeWriter::integer(uint32_t depth) {
  if (depth != 0 && !dice_.one_in(4)) return expand(dice_.pick(kIntegers), 1, depth - 1);
  const Place* place = dice_.one_in(5) ? nullptr : choose_place(false, false);
  if (place == nullptr) return expand(dice_.pick({"$n", "$n", "(-1)", "1000", "int($u * 16.0)"}), 1, 0);
  const std::string path = indexed(*place);
  return "int(" + path + swizzle(place->width, 1) + ")";
}

std::string CodeWriter::condition(uint32_t depth) {
  if (depth == 0) return expand(dice_.pick(kComparisons), 1, 0);
  return expand(dice_.one_in(3) ? dice_.pick(kConditions) : dice_.pick(kComparisons), 1, depth - 1);
}

const Place* CodeWriter::choose_place(bool is_float, bool writable) {
  std::vector<const Place*> suitable;
  for (const Place& place : places) {
    if ((place.number == Number::Float) == is_float && (place.writable || !writable)) suitable.push_back(&place);
  }
  if (suitable.empty()) return nullptr;
  // Favours what was declared last.
  const uint32_t one = dice_.below(suitable.size());
  return suitable[std::max(one, dice_.below(suitable.size()))];
}

std::string CodeWriter::indexed(const Place& place) {
  std::string path = place.path;
  for (const uint32_t length : place.lengths) path.replace(path.find('#'), 1, index_below(length));
  return path;
}

std::string CodeWriter::index_below(uint32_t length) {
  for (const Place& place : places) {
    if (place.below != 0 && place.below <= length && dice_.one_in(2)) return place.path;
  }
  if (index_depth_ > 1 || !dice_.one_in(3)) return std::to_string(dice_.below(length));
  ++index_depth_;
  const std::string index = integer(0);
  --index_depth_;
  return "uint(" + index + ") % " + std::to_string(length) + "u";
}

std::string CodeWriter::swizzle(uint32_t from, uint32_t to) {
  if (from == to && (from == 1 || !dice_.one_in(3))) return "";
  std::string letters = ".";
  for (uint32_t i = 0; i < to; ++i) letters += "xyzw"[dice_.below(from)];
  return letters;
}

}  // namespace dovetail::test
