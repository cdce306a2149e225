// Games run with denormals flushed or exceptions unmasked. Constants must fold the same way for them all.
#pragma once

#include <cfenv>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace dovetail::service {

// Each sets IEEE 754's defaults while it lives, then restores the caller's mode and status flags.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

#if defined(__x86_64__) || defined(_M_X64)
// Arithmetic is SSE here, and <cfenv> would spend most of its time on the x87 unit.
class DefaultFloatMode {
 public:
  DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#ifdef __MINGW32__
  StandardFloatMode x87_;  // Its mathematical functions still use that unit.
#endif
};
#else
using DefaultFloatMode = StandardFloatMode;
#endif

}  // namespace dovetail::service
