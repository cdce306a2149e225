// --explain and --graph: the linker's report as a table for each edge, and as a drawing of the same tables.
#include <algorithm>
#include <array>
#include <vector>

#include "cli/failure.h"
#include "cli/files/text.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

using Row = std::array<std::string, 5>;

Row row_of(const dovetail_varying_report& varying) {
  return {printable(varying.name), varying.declared, varying.fate, varying.placed, printable(varying.reason)};
}

const char* producer_name(const dovetail_edge_report& edge) {
  if (edge.producer != 0) return dovetail_stage_name(edge.producer);
  return edge.consumer == DOVETAIL_STAGE_VERTEX ? "vertex buffers" : "(not given)";
}

const char* consumer_name(const dovetail_edge_report& edge) {
  if (edge.consumer != 0) return dovetail_stage_name(edge.consumer);
  return edge.producer == DOVETAIL_STAGE_FRAGMENT ? "render targets" : "(not given)";
}

std::string change(uint32_t before, uint32_t after, const char* unit) {
  return concat(before, " -> ", after, " ", unit);
}

// What the stage asks of the device, then what the linker has to say.
std::vector<std::string> notes_of(const dovetail_pipeline& pipeline, const dovetail_stage_report& stage) {
  const dovetail_shader& shader = *dovetail_pipeline_find_shader(&pipeline, stage.stage);
  std::vector<std::string> notes;
  if (shader.shader_model > DOVETAIL_VERSION_OF(6, 0) || shader.features != 0) {
    std::string& needs = notes.emplace_back("needs shader model " + version_text(shader.shader_model));
    for (const char* feature : names_of_bits(shader.features, dovetail_feature_name)) needs += concat(", ", feature);
  }
  for (const char* note : std::span(stage.notes, stage.note_count)) notes.push_back(printable(note));
  return notes;
}

size_t columns_of(const std::string& text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string table_of(const dovetail_edge_report& edge) {
  std::vector<Row> rows = {{"name", "declared", "fate", "register", "why"}};
  for (const auto& varying : std::span(edge.varyings, edge.varying_count)) rows.push_back(row_of(varying));
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) text += "  " + row[i] + std::string(widths[i] - columns_of(row[i]), ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

// For an HTML-like label, in which a backslash too is special.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\\') {
      result += "\\\\";
    } else if (std::string_view("&<>\"[]").find(c) != std::string_view::npos) {
      result += concat("&#", int{c}, ";");
    } else {
      result += c;
    }
  }
  return result;
}

std::string cell(const std::string& text, const std::string& attributes) {
  return concat("<td align=\"left\" ", attributes, ">", escaped(text), "</td>");
}

std::string label_of(const dovetail_edge_report& edge) {
  std::string label = R"(<table border="1" color="#8c959f" cellborder="0" cellspacing="0" cellpadding="4">)";
  label += concat("<tr>", cell(change(edge.rows_before, edge.rows_after, "rows"), R"(colspan="5" bgcolor="#ffffff")"),
                  "</tr>");
  for (const dovetail_varying_report& varying : std::span(edge.varyings, edge.varying_count)) {
    const std::string_view fate = varying.fate;
    const char* colour = fate == "kept" ? "#dafbe1" : fate == "dropped" ? "#ffebe9" : "#fff8c5";
    label += "\n    <tr>";
    for (const std::string& text : row_of(varying)) label += cell(text, concat("bgcolor=\"", colour, "\""));
    label += "</tr>";
  }
  return label + "</table>";
}

std::string graph_of(const dovetail_pipeline& pipeline, size_t number) {
  const dovetail_report& report = *pipeline.report;
  const auto stage_node = [&](dovetail_stage stage) { return concat("stage_", number, "_", stage); };
  std::string text;
  for (const dovetail_stage_report& stage : std::span(report.stages, report.stage_count)) {
    text += concat("  ", stage_node(stage.stage), " [label=<<b>", dovetail_stage_name(stage.stage), "</b><br/>",
                   escaped(change(stage.operations_before, stage.operations_after, "operations")), "<br/>");
    for (const std::string& note : notes_of(pipeline, stage)) text += escaped(note) + R"(<br align="left"/>)";
    text += ">];\n";
  }
  for (uint32_t i = 0; i < report.edge_count; ++i) {
    const dovetail_edge_report& edge = report.edges[i];
    const std::string node = concat("edge_", number, "_", i);
    const auto end_node = [&](dovetail_stage stage, const char* name, const char* suffix) {
      if (stage != 0) return stage_node(stage);
      text += concat("  ", node, suffix, " [shape=plaintext, style=\"\", label=\"", name, "\"];\n");
      return node + suffix;
    };
    const std::string from = end_node(edge.producer, producer_name(edge), "_from");
    const std::string to = end_node(edge.consumer, consumer_name(edge), "_to");
    text += concat("  ", node, " [shape=plain, style=\"\", label=<", label_of(edge), ">];\n");
    text += concat("  ", from, " -> ", node, " -> ", to, ";\n");
  }
  return text;
}

}  // namespace

std::string explain_pipeline(const dovetail_pipeline& pipeline) {
  std::string text;
  const dovetail_report& report = *pipeline.report;
  for (const dovetail_edge_report& edge : std::span(report.edges, report.edge_count)) {
    text += concat(producer_name(edge), " -> ", consumer_name(edge), ": ",
                   change(edge.rows_before, edge.rows_after, "rows\n"));
    text += (edge.varying_count != 0 ? table_of(edge) : "") + "\n";
  }
  for (const dovetail_stage_report& stage : std::span(report.stages, report.stage_count)) {
    text += concat(dovetail_stage_name(stage.stage), ": ",
                   change(stage.operations_before, stage.operations_after, "operations\n"));
    for (const std::string& note : notes_of(pipeline, stage)) text += concat("  ", note, "\n");
  }
  return text;
}

std::string graph_pipelines(std::span<const Pipeline> pipelines) {
  std::string text =
      "digraph pipeline {\n  ranksep=0.3;\n"
      "  node [fontname=\"Helvetica\", fontsize=11, shape=box, style=\"rounded,filled\", fillcolor=\"#ddf4ff\"];\n";
  for (size_t i = 0; i < pipelines.size(); ++i) text += graph_of(*pipelines[i], i);
  return text + "}\n";
}

}  // namespace dovetail::cli
