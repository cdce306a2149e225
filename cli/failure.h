// How a run fails.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace dovetail::cli {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

struct Failure : std::runtime_error {
  Failure(int code, const std::string& message) : std::runtime_error(message), exit_code(code) {}

  int exit_code;
};

// Joins text and integers.
template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string text;
  const auto append = [&]<class Piece>(const Piece& piece) {
    if constexpr (std::is_integral_v<Piece>) {
      text += std::to_string(piece);
    } else {
      text += piece;
    }
  };
  (append(pieces), ...);
  return text;
}

template <class... Pieces>
[[noreturn]] void fail_input(const Pieces&... pieces) {
  throw Failure(kBadInput, concat(pieces...));
}

template <class... Pieces>
[[noreturn]] void fail_usage(const Pieces&... pieces) {
  throw Failure(kBadUsage, concat(pieces...));
}

}  // namespace dovetail::cli
