// Says what became of each field of the data that ray-tracing shaders pass, and why.
#include <algorithm>
#include <bit>
#include <tuple>

#include "linker/rays/ray_pipeline.h"

namespace dovetail::linker {
namespace {

const char* name_of(RayChannel channel) {
  return channel == RayChannel::Payload ? "payload" : channel == RayChannel::Callable ? "callable data" : "attributes";
}

// That which the first user to declare the field gives it.
const char* field_name(const RayPipeline& pipeline, const RayClass& one, uint32_t at) {
  for (const ClassUser& user : one.users) {
    const ir::RayVariable& variable = pipeline.variable(user);
    const Shader& shader = pipeline.shader(user.stage);
    if (at >= variable.fields) continue;
    const char* name = shader.name(shader.arrays[variable.field(at)].name);
    if (*name != '\0') return name;
  }
  return "(no name)";
}

void append_words(ir::String& text, uint32_t first, uint32_t count) {
  if (count == 1) return ir::append_format(text, "word %u", first);
  ir::append_format(text, "words %u-%u", first, first + count - 1);
}

// As HLSL writes them.
void append_qualifiers(ir::String& text, uint8_t access) {
  constexpr std::array kUsers = {"caller", "closesthit", "miss", "anyhit"};
  for (const bool writes : {false, true}) {
    const char* separator = writes ? ") write(" : "read(";
    for (size_t at = 0; at < kUsers.size(); ++at) {
      const auto user = static_cast<ir::PayloadUser>(at);
      if ((access & (writes ? written_by(user) : read_by(user))) == 0) continue;
      text.append(std::exchange(separator, ", ")).append(kUsers[at]);
    }
  }
  text += ')';
}

void explain_field(const RayPipeline& pipeline, const RayClass& one, const ClassField& field, VaryingReport& row) {
  const uint32_t bits = field.constant.value_or(0);
  switch (field.fate) {
    case FieldFate::Kept:
      if (field.access != 0) return append_qualifiers(row.reason, field.access);
      if (!one.is_fixed) return;
      row.reason = &one == &pipeline.classes[pipeline.triangles] ? "a triangle's barycentrics"
                   : pipeline.options.is_open                    ? "other libraries may read it"
                                                                 : "a hit object may show it";
      return;
    case FieldFate::Unread: row.fate = Fate::Dropped, row.reason = "nobody reads it"; return;
    case FieldFate::Private:
      row.fate = Fate::Moved, row.reason = "no callee touches it, so it stays in the caller";
      return;
    case FieldFate::Constant:
      row.fate = field.caller_writes || field.writers != 0 ? Fate::Constant : Fate::Zero;
      if (row.fate == Fate::Zero) {
        row.reason = "nobody writes it";
      } else if (field.type == Type::F32) {
        ir::append_format(row.reason, "always %g", static_cast<double>(std::bit_cast<float>(bits)));
      } else {
        ir::append_format(row.reason, "always %u", bits);
      }
  }
}

void report_class(const RayPipeline& pipeline, const RayClass& one, RayDataReport& report) {
  ir::Arena& arena = pipeline.base.arena;
  report.channel = name_of(one.channel);
  for (const ClassUser& user : one.users) {
    Vec<uint32_t>& stages = pipeline.variable(user).incoming ? report.callees : report.callers;
    if (stages.empty() || stages.back() != user.stage) stages.push_back(user.stage);
    report.bytes_before = std::max(report.bytes_before, 4 * pipeline.variable(user).fields);
  }
  report.bytes_after = 4 * std::max(one.members, 1U);
  const auto key = [&](uint32_t at) {
    const ClassField& field = one.fields[at];
    const uint32_t constant = field.fate == FieldFate::Constant ? field.constant.value_or(0) : 0;
    return std::tuple(field.fate, field.access, constant, std::string_view(field_name(pipeline, one, at)));
  };
  const uint32_t declared = std::min(size32(one.fields), report.bytes_before / 4);
  for (uint32_t first = 0, end = 0; first < declared; first = end) {
    while (end < declared && key(end) == key(first)) ++end;
    const ClassField& field = one.fields[first];
    VaryingReport& row = report.fields.emplace_back(arena);
    row.name = field_name(pipeline, one, first);
    append_words(row.declared, first, end - first);
    if (field.fate == FieldFate::Kept) append_words(row.placed, field.member, end - first);
    explain_field(pipeline, one, field, row);
  }
}

}  // namespace

void report_classes(const RayPipeline& pipeline) {
  for (const RayClass& one : pipeline.classes) {
    const auto declares = [&](const ClassUser& user) { return pipeline.variable(user).fields != 0; };
    if (std::ranges::any_of(one.users, declares))
      report_class(pipeline, one, pipeline.base.result.report.ray_data.emplace_back(pipeline.base.arena));
  }
}

void describe_user(const RayPipeline& pipeline, const ClassUser& user, ir::String& text) {
  constexpr uint32_t kMostRuns = 6;
  const Shader& shader = pipeline.shader(user.stage);
  const ir::RayVariable& variable = pipeline.variable(user);
  ir::append_format(text, "the %s '%.60s' of stage %u (%s), which is", name_of(variable.channel),
                    shader.name(variable.name), user.stage, ir::name_of(shader.stage));
  for (uint32_t first = 0, end = 0, runs = 0; first < variable.fields; first = end) {
    if (++runs > kMostRuns) return ir::append_format(text, " and %u more words", variable.fields - first);
    const Type type = shader.arrays[variable.field(first)].type;
    while (end < variable.fields && shader.arrays[variable.field(end)].type == type) ++end;
    ir::append_format(text, "%s %u %s%s", first == 0 ? "" : " +", end - first, type == Type::F32 ? "float" : "integer",
                      end - first == 1 ? "" : "s");
  }
}

}  // namespace dovetail::linker
