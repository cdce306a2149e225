#include "cli/options/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <string_view>

#include "cli/failure.h"
#include "cli/options/archive_options.h"
#include "cli/options/option_table.h"
#include "cli/reports/reports.h"

namespace dovetail::cli {
namespace {

constexpr const char* kDescription =
    "Links the SPIR-V stages of a Vulkan pipeline and translates them to signed DXIL.\n"
    "The graphics files form one pipeline, the ray-tracing files another, and a compute file stands alone.";

constexpr const char* kExamples = R"(Examples:
  spirv2dxil -o lit.vs.dxil lit.vert.spv -o lit.ps.dxil lit.frag.spv
  spirv2dxil --explain lit.vert.spv lit.frag.spv
  spirv2dxil -s compute -e blur --spec 0=64 -o blur.dxil effects.spv
  spirv2dxil --layout layout.json --reflect lit.json --header lit.h lit.vert.spv lit.frag.spv
  spirv2dxil -m 6 --batch pipelines.txt -j 8 --cache pipelines.cache

Exits with 1 for bad input and 2 for bad usage. After a failure no output is new or changed.)";

struct HelpFormatter : CLI::Formatter {
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: spirv2dxil [OPTIONS] [-s STAGE] [-e ENTRY] [-o OUT] FILE [[-s ..] [-e ..] [-o ..] FILE ...]\n"
           "       spirv2dxil [OPTIONS] --batch FILE [-j N]\n"
           "       spirv2dxil [OPTIONS] [--out-dir DIR] [-j N] ARCHIVE.foz...\n";
  }
};

std::string version_line() {
  const uint32_t version = dovetail_version();
  return concat("spirv2dxil (Dovetail) ", version / 10000, ".", version / 100 % 100, ".", version % 100, "\n");
}

// Mesa's tool uses getopt_long, which takes any prefix that fits only one of its options.
void expand_abbreviation(std::string& argument) {
  constexpr std::array<std::string_view, 7> kMesaOptions = {"--stage", "--entry",       "--output",      "--validate",
                                                            "--debug", "--shadermodel", "--validatorver"};
  if (!argument.starts_with("--")) return;
  const std::string_view name = std::string_view(argument).substr(0, argument.find('='));
  const auto fits = [&](std::string_view option) { return option.starts_with(name); };
  if (std::ranges::count_if(kMesaOptions, fits) == 1)
    argument.replace(0, name.size(), *std::ranges::find_if(kMesaOptions, fits));
}

bool applies_to_patching(std::string_view name) {
  constexpr std::array<std::string_view, 10> kNames = {"--output",   "--stage", "--entry", "--spec", "--patchable",
                                                       "--validate", "--quiet", "--batch", "--jobs", "--cache"};
  return std::ranges::find(kNames, name) != kNames.end();
}

void check_files(const Reading& reading) {
  const Invocation& run = reading.run;
  const StageFile& unused = reading.next_file;
  if (!run.batch.empty()) {
    const bool outputs =
        !unused.output.empty() || std::ranges::any_of(kOutputFields, [&](auto field) { return !(run.*field).empty(); });
    if (outputs || !run.files.empty() || unused.stage != 0 || unused.entry_point) {
      fail_usage("with --batch, files, their -s and -e, and outputs go on the lines of ", run.batch);
    }
    return;
  }
  if (run.files.empty()) fail_usage("no input file; see --help");
  if (!unused.output.empty()) fail_usage("-o applies to the next file: put it before ", run.files.back().path);
}

}  // namespace

struct Parser::Grammar : CLI::App {
  Grammar() : App(kDescription, "spirv2dxil") {}

  // CLI11 2.1 keeps it from one parse to the next.
  void forget_order() { parse_order_.clear(); }

  std::vector<const CLI::Option*> options;  // In the order of all_options().
};

Parser::Parser() : grammar_(std::make_unique<Grammar>()) {
  CLI::App& app = *grammar_;
  app.footer(kExamples);
  app.allow_windows_style_options(false);
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->column_width(36);
  app.set_version_flag("--version", version_line);
  for (const Option& option : all_options()) {
    CLI::Option* added = option.value == nullptr ? app.add_flag(option.names)->disable_flag_override()
                                                 : app.add_option(option.names)->type_name(option.value);
    added->description(option.help)->group(option.group)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (added->get_positional()) added->expected(-1)->allow_extra_args();
    grammar_->options.push_back(added);
  }
}

Parser::~Parser() = default;

Invocation Parser::parse(std::vector<std::string> arguments, const Invocation& defaults) {
  CLI::App& app = *grammar_;
  std::ranges::for_each(arguments, expand_abbreviation);
  std::ranges::reverse(arguments);
  grammar_->forget_order();
  try {
    app.parse(std::move(arguments));
  } catch (const CLI::CallForHelp&) {
    return {.answer = app.help()};
  } catch (const CLI::CallForVersion&) {
    return {.answer = version_line()};
  } catch (const CLI::ParseError& error) {
    fail_usage(error.what(), "; see --help");
  }

  Reading reading{defaults, {}};
  std::vector<size_t> values_used(grammar_->options.size());
  std::string option_for_modules;
  for (const CLI::Option* given : app.parse_order()) {
    const auto index = static_cast<size_t>(std::ranges::find(grammar_->options, given) - grammar_->options.begin());
    const std::string& value = given->results().at(values_used.at(index)++);
    if (!given->get_positional() && !applies_to_patching(given->get_name()))
      reading.run.translation_option = given->get_name();
    if (option_for_modules.empty() && !suits_archives(all_options()[index], value))
      option_for_modules = given->get_name();
    try {
      all_options()[index].apply(reading, value);
    } catch (const Failure& failure) {
      fail_usage(given->get_name(), " '", value, "': ", failure.what());
    }
  }
  check_archive_options(reading.run, option_for_modules);
  if (reading.run.vulkan_support) return {.answer = reflect_vulkan_support(reading.run.device)};
  check_files(reading);
  reading.run.after_last_file = std::move(reading.next_file);
  return std::move(reading.run);
}

}  // namespace dovetail::cli
