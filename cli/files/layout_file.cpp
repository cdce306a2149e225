#include "cli/files/layout_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <deque>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/failure.h"
#include "cli/files/descriptor_types.h"
#include "cli/files/input.h"
#include "cli/files/text.h"

namespace dovetail::cli {
namespace {

using nlohmann::json;

constexpr auto kReadOnlyClasses = std::to_array<Choice>({{"srv", DOVETAIL_READ_ONLY_AS_SRV},
                                                         {"uav", DOVETAIL_READ_ONLY_AS_UAV},
                                                         {"always", DOVETAIL_READ_ONLY_ALWAYS},
                                                         {"srv-for-buffers", DOVETAIL_READ_ONLY_BUFFERS_AS_SRV}});

// An object of the file. It notes which fields are asked for, so that a misspelt one is an error and not a default.
class Fields {
 public:
  Fields(const json& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.is_object()) fail_input(place_, "expected an object");
  }

  // A null counts as absent.
  const json* find(const char* key) {
    known_.insert(key);
    const auto found = object_.find(key);
    return found != object_.end() && !found->is_null() ? &*found : nullptr;
  }

  [[noreturn]] void fail(const char* key, const std::string& expected) const {
    fail_input(place_, key, ": expected ", expected);
  }

  uint32_t number(const char* key, std::optional<uint32_t> otherwise = 0) {
    const json* value = find(key);
    if (value == nullptr && otherwise) return *otherwise;
    const double read = value != nullptr && value->is_number() ? value->get<double>() : -1;
    if (read < 0 || read > UINT32_MAX || read != static_cast<uint32_t>(read)) fail(key, "a whole number of 32 bits");
    return static_cast<uint32_t>(read);
  }

  static float float_of(const json& number) {
    return static_cast<float>(std::clamp<double>(number.get<double>(), -FLT_MAX, FLT_MAX));
  }

  float real(const char* key, float otherwise) {
    const json* value = find(key);
    if (value != nullptr && !value->is_number()) fail(key, "a number");
    return value != nullptr ? float_of(*value) : otherwise;
  }

  dovetail_bool flag(const char* key) {
    const json* value = find(key);
    if (value != nullptr && !value->is_boolean()) fail(key, "true or false");
    return value != nullptr && value->get<bool>() ? 1 : 0;
  }

  uint32_t choice(const char* key, std::span<const Choice> choices) {
    const json* value = find(key);
    if (value == nullptr) return 0;
    std::string names;
    for (const auto& [name, result] : choices) {
      if (*value == name) return result;
      names += concat(names.empty() ? "one of " : ", ", name);
    }
    fail(key, names);
  }

  dovetail_stage stages() {
    const json* names = find("stages");
    if (names == nullptr) return 0;
    dovetail_stage mask = 0;
    for (const json& name : *names) {
      const dovetail_stage stage = name.is_string() ? parse_stage(name.get<std::string>()) : 0;
      if (stage == 0) fail("stages", concat("a list of ", kStageNames));
      mask |= stage;
    }
    return mask;
  }

  uint32_t descriptor_flags() {
    const json* names = find("descriptor_flags");
    if (names == nullptr) return 0;
    std::vector<std::string> given;
    for (const json& name : *names) given.push_back(name.is_string() ? name.get<std::string>() : "");
    const uint32_t flags = parse_descriptor_flags(given);
    if (flags == 0) fail("descriptor_flags", concat("a list of ", kDescriptorFlagNames));
    return flags;
  }

  // One of the two may be left to its default.
  dovetail_register chosen_register(const char* space_key, const char* index_key, uint32_t space, uint32_t index) {
    const bool given = find(space_key) != nullptr || find(index_key) != nullptr;
    return {given ? 1U : 0U, number(space_key, space), number(index_key, index)};
  }

  // All of them or none.
  void numbers(const char* key, std::span<uint32_t> values) {
    const json* list = find(key);
    if (list == nullptr) return;
    const auto is_word = [](const json& value) {
      return value.is_number_integer() && value >= INT32_MIN && value <= UINT32_MAX;
    };
    if (!list->is_array() || list->size() != values.size() || !std::all_of(list->begin(), list->end(), is_word)) {
      fail(key, concat("a list of ", values.size(), " whole numbers of 32 bits"));
    }
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<uint32_t>((*list)[i].get<int64_t>());
  }

  // The bits of four integers, or of four floats if any is written with a point.
  void texel(const char* key, std::span<uint32_t, 4> values) {
    const json* list = find(key);
    if (list == nullptr || std::none_of(list->begin(), list->end(), std::mem_fn(&json::is_number_float))) {
      return numbers(key, values);
    }
    if (!list->is_array() || list->size() != 4 ||
        !std::all_of(list->begin(), list->end(), std::mem_fn(&json::is_number))) {
      fail(key, "a list of 4 numbers");
    }
    for (size_t i = 0; i < values.size(); ++i) values[i] = std::bit_cast<uint32_t>(float_of((*list)[i]));
  }

  // Null if it is absent. The result lives in `storage`.
  template <class Item, class Read>
  const Item* one_for_each(const char* key, uint32_t count, std::deque<std::vector<Item>>& storage, Read read_item) {
    const json* list = find(key);
    if (list == nullptr) return nullptr;
    if (!list->is_array() || list->size() != std::max(count, 1U)) fail(key, "a list with an entry for each descriptor");
    std::vector<Item>& items = storage.emplace_back();
    for (const json& item : *list) {
      read(item, concat(key, "[", items.size(), "]"), [&](Fields& fields) { items.push_back(read_item(fields)); });
    }
    return items.data();
  }

  template <class Read>
  void read(const json& object, const std::string& name, Read read_fields) const {
    Fields fields(object, concat(place_, name, ": "));
    read_fields(fields);
    fields.finish();
  }

  template <class Read>
  void read_if_present(const char* key, Read read_fields) {
    if (const json* object = find(key)) read(*object, key, read_fields);
  }

  void finish() const {
    for (const auto& field : object_.items()) {
      if (known_.contains(field.key())) continue;
      std::string names;
      for (const std::string_view name : known_) names += concat(names.empty() ? "" : ", ", name);
      fail_input(place_, "unknown field '", field.key(), "'; the fields here are ", names);
    }
  }

 private:
  const json& object_;
  std::string place_;
  std::set<std::string_view> known_;
};

struct LayoutStorage {
  std::optional<uint32_t> alias_views;
  dovetail_layout_desc desc{.bindings_from_shaders = 1};
  std::vector<dovetail_binding_desc> bindings;
  std::deque<dovetail_static_sampler> samplers;
  std::deque<dovetail_sampling_desc> sampling;
  std::deque<std::vector<dovetail_sampler_data>> immutable_samplers;
  std::deque<std::vector<dovetail_ycbcr_conversion>> conversions;
};

// The defaults are trilinear, wrapping and unclamped.
dovetail_static_sampler read_sampler(Fields& fields) {
  return {fields.number("filter", 0x15),  fields.number("address_u", 1),  fields.number("address_v", 1),
          fields.number("address_w", 1),  fields.real("mip_lod_bias", 0), fields.number("max_anisotropy", 1),
          fields.number("comparison", 1), fields.number("border_color"),  fields.real("min_lod", 0),
          fields.real("max_lod", FLT_MAX)};
}

dovetail_sampler_data read_immutable_sampler(Fields& fields) {
  dovetail_sampler_data data{.mip_lod_bias = fields.real("mip_lod_bias", 0),
                             .min_lod = fields.real("min_lod", 0),
                             .max_lod = fields.real("max_lod", FLT_MAX),
                             .compare_op = fields.number("compare_op")};
  fields.numbers("address_modes", data.address_modes);
  fields.texel("border_color", data.border_color);
  uint32_t bit = DOVETAIL_SAMPLER_UNNORMALIZED;
  for (const char* name : {"unnormalized", "linear_mag", "linear_min", "linear_mip", "fixed_point_depth"}) {
    data.flags |= fields.flag(name) * std::exchange(bit, 2 * bit);
  }
  return data;
}

dovetail_ycbcr_conversion read_conversion(Fields& fields) {
  dovetail_ycbcr_conversion conversion{.format = fields.number("format"),
                                       .model = fields.number("model"),
                                       .range = fields.number("range"),
                                       .x_chroma_offset = fields.number("x_chroma_offset"),
                                       .y_chroma_offset = fields.number("y_chroma_offset")};
  fields.numbers("components", conversion.components);
  return conversion;
}

dovetail_sampling_desc read_sampling(Fields& fields, uint32_t count, LayoutStorage& storage) {
  return {.struct_size = sizeof(dovetail_sampling_desc),
          .immutable_samplers =
              fields.one_for_each("immutable_samplers", count, storage.immutable_samplers, read_immutable_sampler),
          .conversions = fields.one_for_each("conversions", count, storage.conversions, read_conversion),
          .supplies_data = fields.flag("supplies_data"),
          .may_be_unnormalized = fields.flag("may_be_unnormalized"),
          .unorm_views = fields.flag("unorm_views"),
          .snorm_views = fields.flag("snorm_views"),
          .cube_faces = fields.flag("cube_faces")};
}

void read_binding(Fields& fields, LayoutStorage& storage) {
  dovetail_binding_desc& binding = storage.bindings.emplace_back();
  binding.set = fields.number("set");
  binding.binding = fields.number("binding", std::nullopt);
  binding.type = fields.choice("type", kDescriptorTypes);
  const json* count = fields.find("count");
  binding.count = count != nullptr && *count == "unbounded" ? DOVETAIL_UNBOUNDED : fields.number("count");
  binding.stages = fields.stages();
  binding.read_only_storage = fields.choice("read_only_storage", kReadOnlyClasses);
  binding.first_register = fields.chosen_register("space", "register", binding.set, binding.binding);
  binding.sampler_register = fields.chosen_register("sampler_space", "sampler_register", binding.first_register.space,
                                                    binding.first_register.index);
  binding.root_descriptor = fields.flag("root_descriptor");
  binding.descriptor_flags = fields.descriptor_flags();
  fields.read_if_present("sampling", [&](Fields& sampling) {
    binding.sampling = &storage.sampling.emplace_back(read_sampling(sampling, binding.count, storage));
  });
  fields.read_if_present("static_sampler", [&](Fields& sampler) {
    binding.static_sampler = &storage.samplers.emplace_back(read_sampler(sampler));
  });
}

void read_layout(Fields& fields, LayoutStorage& storage) {
  dovetail_layout_desc& desc = storage.desc;
  if (const json* bindings = fields.find("bindings")) {
    if (!bindings->is_array()) fields.fail("bindings", "a list");
    for (const json& binding : *bindings) {
      fields.read(binding, concat("bindings[", storage.bindings.size(), "]"),
                  [&](Fields& one) { read_binding(one, storage); });
    }
    desc.bindings_from_shaders = 0;
    desc.bindings = storage.bindings.data();
    desc.binding_count = static_cast<uint32_t>(storage.bindings.size());
  }
  fields.read_if_present("push_constants", [&](Fields& push) {
    desc.push_constant_size = push.number("size");
    desc.push_constant_stages = push.stages();
    desc.push_constant_register = push.chosen_register("space", "register", 30, 0);
    desc.push_constants_in_buffer = push.flag("in_buffer");
  });
  fields.read_if_present("runtime_data", [&](Fields& runtime) {
    desc.runtime_data_register = runtime.chosen_register("space", "register", 31, 0);
    if (runtime.find("words") != nullptr) {
      desc.runtime_data = DOVETAIL_RUNTIME_WORDS(std::min(runtime.number("words"), UINT32_MAX - 1));
    }
  });
  desc.read_only_storage = fields.choice("read_only_storage", kReadOnlyClasses);
  fields.read_if_present("shader_record", [&](Fields& record) {
    desc.shader_record_register = record.chosen_register("space", "register", 31, 1);
  });
  desc.bindless = fields.flag("bindless");
  desc.root_flags = fields.number("root_flags");
  desc.descriptor_flags = fields.descriptor_flags();
  desc.fixed_root_signature = fields.flag("fixed_root_signature");
  desc.no_input_layout = fields.flag("no_input_layout");
  desc.infer_read_only = fields.flag("infer_read_only");
  if (fields.find("alias_views") != nullptr) storage.alias_views = fields.number("alias_views");
  fields.finish();
}

json parse_file(const std::string& path) {
  try {
    return json::parse(read_text_file(path), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    fail_input(path, ": ", message.substr(message.find("] ") + 2));
  }
}

}  // namespace

void apply_layout_options(const Invocation& run, dovetail_layout_desc& desc) {
  if (run.bindless) desc.bindless = 1;
  if (run.read_only_storage != 0) desc.read_only_storage = run.read_only_storage;
  if (run.runtime_data != 0) desc.runtime_data = run.runtime_data;
  if (run.descriptor_flags != 0) desc.descriptor_flags = run.descriptor_flags;
  if (run.fixed_root_signature) desc.fixed_root_signature = 1;
}

Layout make_layout(const Invocation& run) {
  const bool has_settings = run.bindless || run.read_only_storage != 0 || run.runtime_data != 0 ||
                            run.descriptor_flags != 0 || run.fixed_root_signature;
  if (run.layout.empty() && !has_settings) return nullptr;
  LayoutStorage storage;
  if (!run.layout.empty()) {
    const json document = parse_file(run.layout);
    Fields fields(document, run.layout + ": ");
    read_layout(fields, storage);
  }
  apply_layout_options(run, storage.desc);
  // Stages apart cannot agree later on a wider root signature.
  constexpr uint32_t kViewsApart = 3;
  const bool widens = run.options.stages_apart != 0 && storage.desc.fixed_root_signature == 0;
  storage.desc.alias_views = storage.alias_views.value_or(widens ? kViewsApart : 0);
  dovetail_error error;
  Layout layout = create(storage.desc, &error);
  if (!layout) fail_input(run.layout, run.layout.empty() ? "" : ": ", error.message);
  return layout;
}

}  // namespace dovetail::cli
