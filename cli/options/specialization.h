// --spec ID=VALUE: a value is text until a module says what type its constant has.
#pragma once

#include <dovetail.h>

#include <cstdint>
#include <string>

namespace dovetail::cli {

// The constant's bits. Throws a Failure if the text is not a value of that type.
uint64_t encode_constant(uint32_t id, const std::string& text, dovetail_constant_type type, uint32_t bits);

}  // namespace dovetail::cli
