// --header: the containers as arrays, to compile into a program.
#include <cstdint>
#include <map>

#include "cli/failure.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

std::string identifier(std::string_view text) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  std::string result = !text.empty() && is_letter(text[0]) ? "" : "dxil_";
  for (const char c : text) result += is_letter(c) || (c >= '0' && c <= '9') ? c : '_';
  return result;
}

void append_array(std::string& text, const std::string& name, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  text += concat("\nstatic const unsigned char ", name, "[", bytes.size(), "] = {");
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<uint8_t>(bytes[i]);
    if (i % 16 == 0) text += "\n ";
    text += {' ', '0', 'x', kDigits[byte >> 4], kDigits[byte & 0xf], ','};
  }
  text += "\n};\n";
}

}  // namespace

std::string c_header_of(std::span<const Pipeline> pipelines, std::string_view prefix) {
  const std::string guard = identifier(prefix) + "_DXIL_H";
  std::string text = concat("/* Written by spirv2dxil. */\n#ifndef ", guard, "\n#define ", guard, "\n");
  std::map<std::string, int> uses;
  const auto add = [&](const char* what, std::string_view bytes) {
    const std::string name = identifier(concat(prefix, "_", what));
    const int use = ++uses[name];
    append_array(text, use == 1 ? name : concat(name, "_", use), bytes);
  };
  for (const Pipeline& pipeline : pipelines) {
    for (const dovetail_shader& shader : std::span(pipeline->shaders, pipeline->shader_count)) {
      add(dovetail_stage_name(shader.stage), code_of(shader));
    }
    add("root_signature", root_signature_of(pipeline));
    for (const dovetail_root_signature& local : local_root_signatures_of(*pipeline))
      add("local_root_signature", bytes_of(local));
  }
  return text + "\n#endif\n";
}

}  // namespace dovetail::cli
