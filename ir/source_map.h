// From the `word` of an instruction or an error to a line of the source that the SPIR-V was compiled from.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "ir/base/error.h"
#include "ir/base/vec.h"
#include "ir/limits.h"

namespace dovetail::ir {

// Code from a library has that library's number, from 1, above its word.
constexpr uint32_t kLibraryShift = std::countr_zero(limits::kModuleWords);

// Past the last library that fits, nothing is known.
constexpr uint32_t word_in(uint32_t library, uint32_t word) {
  return library >> (32 - kLibraryShift) == 0 ? library << kLibraryShift | word : 0;
}

inline void separate_library(Error& error) {
  if (error.word < limits::kModuleWords) return;
  error.library = (error.word >> kLibraryShift) - 1;
  error.word %= limits::kModuleWords;
}

struct SourceFile {
  std::string_view name;
  String text;  // Empty if the module does not hold it.
};

struct SourceLine {
  uint32_t word = 0;  // It holds from here to the next one's.
  uint32_t file = 0;
  uint32_t line = 0;  // 0 if not known.
  uint32_t column = 0;
};

struct SourceMap {
  explicit SourceMap(Arena& arena) : files(arena), lines(arena) {}

  SourceLine find(uint32_t word) const {
    const auto after = std::ranges::upper_bound(lines, word, {}, &SourceLine::word);
    return after == lines.begin() ? SourceLine{} : *(after - 1);
  }

  Vec<SourceFile> files;
  Vec<SourceLine> lines;  // By word.
};

}  // namespace dovetail::ir
