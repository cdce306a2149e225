#include "cli/options/specialization.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "cli/failure.h"
#include "cli/files/text.h"

namespace dovetail::cli {
namespace {

uint64_t all_ones(uint32_t bits) { return ~uint64_t{0} >> (64 - bits); }

std::optional<uint64_t> encode_bool(std::string_view text) {
  if (text == "true" || text == "1") return 1;
  if (text == "false" || text == "0") return 0;
  return std::nullopt;
}

std::optional<uint64_t> encode_integer(std::string_view text, bool is_signed, uint32_t bits) {
  const bool negative = is_signed && text.starts_with('-');
  const std::optional<uint64_t> magnitude = parse_unsigned(text.substr(negative || text.starts_with('+') ? 1 : 0));
  const uint64_t most = is_signed ? (all_ones(bits) >> 1) + (negative ? 1 : 0) : all_ones(bits);
  if (!magnitude || *magnitude > most) return std::nullopt;
  return (negative ? 0 - *magnitude : *magnitude) & all_ones(bits);
}

// Rounds to the nearest even. Empty if a finite value is too large.
std::optional<uint64_t> half_bits(double value) {
  constexpr uint64_t kInfinity = 0x7c00;
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | kInfinity | (std::isnan(value) ? 0x200 : 0);
  // With the leading one left in, a significand that rounds up carries into the exponent by itself.
  const int exponent = std::max(std::ilogb(value), -14);
  const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(std::fabs(value), 10 - exponent)));
  const uint64_t magnitude = (static_cast<uint64_t>(exponent + 14) << 10) + significand;
  if (magnitude >= kInfinity) return std::nullopt;
  return sign | magnitude;
}

std::optional<uint64_t> encode_float(const std::string& text, uint32_t bits) {
  char* end = nullptr;
  errno = 0;
  // Reading a float as a double would round it twice.
  const double value = bits == 32 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || (errno == ERANGE && std::isinf(value))) return std::nullopt;
  if (bits == 16) return half_bits(value);
  return bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value);
}

}  // namespace

uint64_t encode_constant(uint32_t id, const std::string& text, dovetail_constant_type type, uint32_t bits) {
  std::optional<uint64_t> encoded;
  if (type == DOVETAIL_CONSTANT_BOOL) {
    encoded = encode_bool(text);
  } else if (text.find_first_of("xX") == 1 && parse_unsigned(text)) {
    encoded = encode_integer(text, false, bits);
  } else if (type == DOVETAIL_CONSTANT_FLOAT) {
    encoded = encode_float(text, bits);
  } else {
    encoded = encode_integer(text, type == DOVETAIL_CONSTANT_SIGNED, bits);
  }
  if (encoded) return *encoded;
  const char* kind = type == DOVETAIL_CONSTANT_FLOAT    ? "float"
                     : type == DOVETAIL_CONSTANT_SIGNED ? "signed integer"
                                                        : "unsigned integer";
  fail_usage("--spec '", id, "=", text, "': expected ",
             type == DOVETAIL_CONSTANT_BOOL
                 ? "true or false"
                 : concat("a value that fits ", bits == 8 ? "an " : "a ", bits, "-bit ", kind));
}

}  // namespace dovetail::cli
