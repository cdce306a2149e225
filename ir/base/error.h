// The one diagnostic type. Every layer throws it through `fail`; the public API turns it into a result.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>

#include "ir/base/arena.h"
#include "ir/stage.h"

#if defined(__MINGW32__)
#define DOVETAIL_PRINTF(format_index) [[gnu::format(gnu_printf, format_index, (format_index) + 1)]]
#elif defined(__GNUC__)
#define DOVETAIL_PRINTF(format_index) [[gnu::format(printf, format_index, (format_index) + 1)]]
#else
#define DOVETAIL_PRINTF(format_index)
#endif

namespace dovetail::ir {

enum class ErrorKind : uint8_t { Invalid, Unsupported, OverLimit, Internal };

struct Error : std::exception {
  ErrorKind kind = ErrorKind::Internal;
  std::optional<Stage> stage;       // Filled in on the way out, by the layer that knows it.
  std::optional<uint32_t> shader;   // Which of a ray-tracing pipeline's, whose stages may repeat.
  std::optional<uint32_t> library;  // Set where `word` counts in a library and not in the stage's module.
  uint32_t word = 0;                // The offset of the SPIR-V instruction at fault; 0 where there is none.
  std::array<char, 512> message{};

  const char* what() const noexcept override { return message.data(); }
};

// Messages start in lower case, have no full stop, and name the cause.
DOVETAIL_PRINTF(3) [[noreturn]] void fail(ErrorKind kind, uint32_t word, const char* format, ...);

DOVETAIL_PRINTF(2) void append_format(String& text, const char* format, ...);

// Runs `work`, and blames `stage` for any error that names none.
template <class Work>
decltype(auto) within_stage(Stage stage, Work&& work) {
  try {
    return work();
  } catch (Error& error) {
    if (!error.stage) error.stage = stage;
    throw;
  }
}

// The same, for the shader with this index.
template <class Work>
decltype(auto) within_shader(Stage stage, uint32_t index, Work&& work) {
  try {
    return within_stage(stage, work);
  } catch (Error& error) {
    if (!error.shader) error.shader = index;
    throw;
  }
}

}  // namespace dovetail::ir
