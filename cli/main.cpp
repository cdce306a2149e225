// spirv2dxil: a client of the public headers and nothing more. docs/cli.md is its manual.
#include <csignal>

#include "cli/archive/archives.h"
#include "cli/batch.h"
#include "cli/files/cache_files.h"
#include "cli/files/file_uses.h"
#include "cli/options/archive_options.h"
#include "cli/options/parser.h"
#include "cli/run.h"

int main(int argc, char** argv) {
  using namespace dovetail::cli;
#ifndef _WIN32
  // A closed pipe or a file size limit is then a failed write, after which we clean up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  try {
    Parser parser;
    const Invocation command = parser.parse({argv + 1, argv + argc});
    const std::vector<FileUse> files = files_of(command);
    FileUses uses;
    uses.add(files);
    uses.check(files);
    CacheFiles caches;
    int exit_code = 0;
    if (reads_archives(command)) {
      exit_code = execute_archives(command, caches);
    } else if (command.batch.empty()) {
      execute(command, "", caches);
    } else {
      exit_code = execute_batch(command, parser, uses, caches);
    }
    caches.save();
    return exit_code;
  } catch (...) {
    return report_failure("");
  }
}
