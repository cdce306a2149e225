// --explain and --graph: the linker's report as a table for each edge, and as a drawing of the same tables.
#include <algorithm>
#include <array>
#include <utility>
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

// The stages of a ray-tracing pipeline may repeat, so each has its position too.
std::string stage_label(const dovetail_pipeline& pipeline, uint32_t index) {
  const char* name = dovetail_stage_name(pipeline.shaders[index].stage);
  return pipeline.ray_tracing != nullptr ? concat(name, " ", index) : name;
}

std::string stage_list(const dovetail_pipeline& pipeline, std::span<const uint32_t> stages, const char* otherwise) {
  std::string text;
  for (const uint32_t index : stages) text += concat(text.empty() ? "" : ", ", stage_label(pipeline, index));
  return text.empty() ? otherwise : text;
}

std::string title_of(const dovetail_ray_data_report& data) {
  return concat(data.kind, ": ", change(data.bytes_before, data.bytes_after, "bytes"));
}

std::string explain_groups(const dovetail_ray_tracing& rays) {
  std::string text = concat("\npayloads of ", rays.max_payload_size, " bytes, attributes of ", rays.max_attribute_size,
                            " bytes, recursion depth ", rays.max_recursion_depth, "\n");
  for (uint32_t i = 0; i < rays.group_count; ++i) {
    const dovetail_ray_group& group = rays.groups[i];
    text += concat("  group ", i, ": ", group.name);
    const char* separator = " = ";
    for (const char* member : {group.closest_hit, group.any_hit, group.intersection}) {
      if (member != nullptr) text += concat(std::exchange(separator, " + "), member);
    }
    text += group.record_size != 0 ? concat(", reads ", group.record_size, " bytes of its record\n") : "\n";
  }
  return text;
}

// What the stage asks of the device, then what the linker has to say.
std::vector<std::string> notes_of(const dovetail_pipeline& pipeline, uint32_t index) {
  const dovetail_shader& shader = pipeline.shaders[index];
  const dovetail_stage_report& stage = pipeline.report->stages[index];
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

std::string table_of(std::span<const dovetail_varying_report> varyings, const char* place) {
  if (varyings.empty()) return "";
  std::vector<Row> rows = {{"name", "declared", "fate", place, "why"}};
  for (const auto& varying : varyings) rows.push_back(row_of(varying));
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

std::string label_of(const std::string& title, std::span<const dovetail_varying_report> varyings) {
  std::string label = R"(<table border="1" color="#8c959f" cellborder="0" cellspacing="0" cellpadding="4">)";
  label += concat("<tr>", cell(title, R"(colspan="5" bgcolor="#ffffff")"), "</tr>");
  for (const dovetail_varying_report& varying : varyings) {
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
  const auto node_at = [&](uint32_t index) {
    return stage_node(pipeline.ray_tracing != nullptr ? index : report.stages[index].stage);
  };
  for (uint32_t i = 0; i < report.stage_count; ++i) {
    const dovetail_stage_report& stage = report.stages[i];
    text += concat("  ", node_at(i), " [label=<<b>", stage_label(pipeline, i), "</b><br/>",
                   escaped(change(stage.operations_before, stage.operations_after, "operations")), "<br/>");
    for (const std::string& note : notes_of(pipeline, i)) text += escaped(note) + R"(<br align="left"/>)";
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
    text += concat("  ", node, " [shape=plain, style=\"\", label=<",
                   label_of(change(edge.rows_before, edge.rows_after, "rows"), {edge.varyings, edge.varying_count}),
                   ">];\n");
    text += concat("  ", from, " -> ", node, " -> ", to, ";\n");
  }
  for (uint32_t i = 0; i < report.ray_data_count; ++i) {
    const dovetail_ray_data_report& data = report.ray_data[i];
    const std::string node = concat("data_", number, "_", i);
    text += concat("  ", node, " [shape=plain, style=\"\", label=<",
                   label_of(title_of(data), {data.fields, data.field_count}), ">];\n");
    for (const uint32_t from : std::span(data.callers, data.caller_count))
      text += concat("  ", node_at(from), " -> ", node, ";\n");
    for (const uint32_t to : std::span(data.callees, data.callee_count))
      text += concat("  ", node, " -> ", node_at(to), ";\n");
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
    text += table_of({edge.varyings, edge.varying_count}, "register") + "\n";
  }
  for (const dovetail_ray_data_report& data : std::span(report.ray_data, report.ray_data_count)) {
    text += concat(stage_list(pipeline, {data.callers, data.caller_count},
                              std::string_view(data.kind) == "attributes" ? "triangles" : "(no shader here)"),
                   " -> ", stage_list(pipeline, {data.callees, data.callee_count}, "(no shader here)"), "\n",
                   title_of(data), "\n", table_of({data.fields, data.field_count}, "now"), "\n");
  }
  for (uint32_t i = 0; i < report.stage_count; ++i) {
    const dovetail_stage_report& stage = report.stages[i];
    text +=
        concat(stage_label(pipeline, i), ": ", change(stage.operations_before, stage.operations_after, "operations\n"));
    for (const std::string& note : notes_of(pipeline, i)) text += concat("  ", note, "\n");
  }
  return pipeline.ray_tracing != nullptr ? text + explain_groups(*pipeline.ray_tracing) : text;
}

std::string graph_pipelines(std::span<const Pipeline> pipelines) {
  std::string text =
      "digraph pipeline {\n  ranksep=0.3;\n"
      "  node [fontname=\"Helvetica\", fontsize=11, shape=box, style=\"rounded,filled\", fillcolor=\"#ddf4ff\"];\n";
  for (size_t i = 0; i < pipelines.size(); ++i) text += graph_of(*pipelines[i], i);
  return text + "}\n";
}

}  // namespace dovetail::cli
