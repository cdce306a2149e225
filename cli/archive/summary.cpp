#include "cli/archive/summary.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/failure.h"
#include "cli/files/text.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

constexpr size_t kMaxCauses = 1000;

// A message without what tells one pipeline from another: its quoted names, and its words that start with a digit or
// are hashes.
std::string cause_of(std::string_view message) {
  const auto in_word = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  std::string cause;
  for (size_t at = 0; at < message.size();) {
    size_t end = at + 1;
    while (in_word(message[at]) && end < message.size() && in_word(message[end])) ++end;
    const std::string_view word = message.substr(at, end - at);
    const bool quotes = word == "'" && (at == 0 || message[at - 1] == ' ');
    if (quotes) end = std::min(message.find('\'', end), message.size()) + 1;
    const bool is_hash = word.size() == 16 && word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    if (!quotes && !is_hash && (word[0] < '0' || word[0] > '9')) cause += word;
    at = end;
  }
  return cause;
}

std::string count_text(uint64_t count, const char* one, const char* many) {
  return concat(count, " ", count == 1 ? one : many);
}

template <class Counts>
std::string counts_text(const Counts& counts) {
  std::string text;
  for (const auto& [name, count] : counts) text += concat(text.empty() ? "" : ", ", name, " (", count, ")");
  return text.empty() ? "none" : text;
}

}  // namespace

void Summary::add_pipeline(const dovetail_pipeline& pipeline) {
  ++translated_;
  ++shader_models_[version_text(pipeline.shader_model)];
  for (const char* feature : names_of_bits(pipeline.features, dovetail_feature_name)) ++features_[feature];
  const dovetail_report& report = *pipeline.report;
  for (const dovetail_stage_report& stage : std::span(report.stages, report.stage_count)) {
    operations_.before += stage.operations_before;
    operations_.after += stage.operations_after;
  }
  for (const dovetail_edge_report& edge : std::span(report.edges, report.edge_count)) {
    rows_.before += edge.rows_before;
    rows_.after += edge.rows_after;
    for (const dovetail_varying_report& varying : std::span(edge.varyings, edge.varying_count)) ++fates_[varying.fate];
  }
}

void Summary::add_refusal(const Entry& entry, const std::string& archive, const std::string& message) {
  ++refused_;
  std::string key = cause_of(message);
  if (causes_.size() >= kMaxCauses && !causes_.contains(key)) key.clear();
  Cause& cause = causes_[key];
  if (cause.pipelines++ == 0 ||
      std::pair(entry.file, entry.offset) < std::pair(cause.example.file, cause.example.offset)) {
    cause = {cause.pipelines, entry, archive, key.empty() ? "other causes, such as: " + message : message};
  }
}

std::vector<const Summary::Cause*> Summary::sorted_causes() const {
  std::vector<const Cause*> sorted;
  sorted.reserve(causes_.size());
  for (const auto& [key, cause] : causes_) sorted.push_back(&cause);
  std::ranges::stable_sort(sorted, std::greater(), &Cause::pipelines);
  return sorted;
}

std::string Summary::text() const {
  std::string text =
      concat("translated ", translated_, " of ", count_text(translated_ + refused_, "pipeline", "pipelines"), " from ",
             count_text(archives, "archive", "archives"), " in ", std::llround(seconds * 1000), " ms\n");
  if (libraries_ != 0) text += concat("pipeline libraries, translated only where they are linked: ", libraries_, "\n");
  if (damaged_places != 0) text += concat("places that could not be read: ", damaged_places, "\n");
  if (translated_ != 0) {
    text += concat("shader models: ", counts_text(shader_models_), "\nfeatures: ", counts_text(features_),
                   "\noperations: ", operations_.before, " -> ", operations_.after, "\nsignature rows: ", rows_.before,
                   " -> ", rows_.after, "\nvaryings: ", counts_text(fates_), "\n");
  }
  for (const Cause* cause : sorted_causes()) {
    text += concat("\nrefused ", cause->pipelines, ", such as ", hash_text(cause->example.hash), " in ",
                   printable(cause->archive), ":\n  ", printable(cause->message), "\n");
  }
  return text;
}

std::string Summary::json() const {
  using Document = nlohmann::ordered_json;
  Document refusals = Document::array();
  for (const Cause* cause : sorted_causes()) {
    refusals.push_back({{"pipelines", cause->pipelines},
                        {"example", hash_text(cause->example.hash)},
                        {"archive", cause->archive},
                        {"message", cause->message}});
  }
  const auto change = [](const Change& counts) { return Document{{"before", counts.before}, {"after", counts.after}}; };
  const Document document = {{"archives", archives},
                             {"translated", translated_},
                             {"refused", refused_},
                             {"libraries", libraries_},
                             {"damaged_places", damaged_places},
                             {"seconds", seconds},
                             {"shader_models", shader_models_},
                             {"features", features_},
                             {"operations", change(operations_)},
                             {"signature_rows", change(rows_)},
                             {"varyings", fates_},
                             {"refusals", refusals}};
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

}  // namespace dovetail::cli
