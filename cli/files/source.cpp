#include "cli/files/source.h"

#include "cli/failure.h"
#include "cli/files/input.h"
#include "cli/files/paths.h"
#include "cli/files/spirv_tools.h"
#include "cli/patching.h"

namespace dovetail::cli {

Source::Source(const std::string& file, const Invocation& run)
    : path(file), spirv(names_assembly(file) ? assemble_spirv(file, read_text_file(file)) : read_file(file)) {
  if (is_container(spirv)) return;
  dovetail_error error;
  module = create_module(spirv.data(), spirv.size(), &error);
  if (!module) fail(error);
  if (run.validate_spirv) validate_spirv(path, spirv, !run.libraries.empty());
}

void Source::fail(const dovetail_error& error) const {
  const char* kind = error.kind == DOVETAIL_ERROR_INTERNAL      ? "internal error: "
                     : error.kind == DOVETAIL_ERROR_UNSUPPORTED ? "unsupported: "
                                                                : "";
  if (error.word_offset == 0) fail_input(path, ": ", kind, error.message);
  fail_input(path, ": word ", error.word_offset, ": ", kind, error.message, "\n",
             show_instruction(spirv, error.word_offset));
}

}  // namespace dovetail::cli
