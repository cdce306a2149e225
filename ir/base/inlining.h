// For the few functions on which a profile shows that the compiler chooses badly. In a translation unit as large as a
// layer it runs out of budget, and stops inlining even the smallest.
#pragma once

#ifdef _MSC_VER
#define DOVETAIL_ALWAYS_INLINE __forceinline
#define DOVETAIL_NEVER_INLINE __declspec(noinline)
#else
#define DOVETAIL_ALWAYS_INLINE [[gnu::always_inline]] inline
#define DOVETAIL_NEVER_INLINE [[gnu::noinline]]
#endif
