// Runs every case of the folder that the program is in, and writes a report. README.md is its manual.
//
// Each case has a process of its own, so that a crash, a hang or a removed device ends only that case.
#include <dovetail.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>

#include "tests/selftest/run_case.h"

namespace selftest {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLinesOfDetail = 4;

struct Settings {
  std::string adapter = "warp";
  double tolerance = 0;
  uint32_t seconds = 60;
  std::vector<std::string> parts;
};

struct Result {
  std::string name;
  Verdict verdict = Verdict::Failed;
  std::string reason;
  std::vector<std::string> details;
};

fs::path own_path() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

// Nothing if it had to be stopped.
std::optional<DWORD> run_child(const fs::path& folder, const Settings& settings) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE log = CreateFileW((folder / "log.txt").c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS,
                           FILE_ATTRIBUTE_NORMAL, nullptr);
  if (log == INVALID_HANDLE_VALUE) throw std::runtime_error("cannot write in " + folder.string());
  STARTUPINFOW start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = log, .hStdError = log};
  std::wstring command = L"dovetail-selftest --here --adapter " + fs::path(settings.adapter).wstring() +
                         L" --tolerance " + std::to_wstring(settings.tolerance);
  PROCESS_INFORMATION child{};
  const BOOL started = CreateProcessW(own_path().c_str(), command.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                      folder.c_str(), &start, &child);
  CloseHandle(log);
  if (started == FALSE) throw std::runtime_error("cannot start a process: error " + std::to_string(GetLastError()));
  std::optional<DWORD> code;
  if (WaitForSingleObject(child.hProcess, settings.seconds * 1000) == WAIT_OBJECT_0) {
    GetExitCodeProcess(child.hProcess, &code.emplace());
  } else {
    TerminateProcess(child.hProcess, 1);
  }
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return code;
}

Result try_case(const fs::path& root, const std::string& name, const Settings& settings) {
  const std::optional<DWORD> code = run_child(root / name, settings);
  Result result{name};
  std::ifstream log(root / name / "log.txt");
  for (std::string line; std::getline(log, line);) result.details.push_back(line);
  if (!code) {
    result.reason = "no result in " + std::to_string(settings.seconds) + " s";
  } else if (*code < static_cast<DWORD>(Verdict::Matched) || *code > static_cast<DWORD>(Verdict::Failed) ||
             result.details.empty()) {
    result.reason = "its process ended with " + hexadecimal(*code);
  } else {
    result.verdict = static_cast<Verdict>(*code);
    result.reason = result.details.back();
    result.details.pop_back();
  }
  result.details.resize(std::min(result.details.size(), kLinesOfDetail));
  return result;
}

std::vector<std::string> find_cases(const fs::path& root, const std::vector<std::string>& parts) {
  std::vector<std::string> names;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(root)) {
    const std::string name = file.path().parent_path().lexically_relative(root).generic_string();
    const auto is_in_name = [&](const std::string& part) { return name.find(part) != std::string::npos; };
    if (file.path().filename() == "case.json" && (parts.empty() || std::ranges::any_of(parts, is_in_name)))
      names.push_back(name);
  }
  if (names.empty()) throw std::runtime_error("there is no such case in " + root.string());
  std::ranges::sort(names);
  return names;
}

const char* word_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::Matched: return "matched";
    case Verdict::NotCompared: return "not compared";
    case Verdict::Skipped: return "skipped";
    default: return "FAILED";
  }
}

std::string write_report(const std::string& device, const std::vector<Result>& results) {
  const uint32_t version = dovetail_version();
  std::string report = "Dovetail " + std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100) + "." +
                       std::to_string(version % 100) + " self-test\n" + device + "Cases:       ";
  for (const Verdict verdict : {Verdict::Matched, Verdict::Failed, Verdict::NotCompared, Verdict::Skipped}) {
    report += " " + std::to_string(std::ranges::count(results, verdict, &Result::verdict)) + " " + word_for(verdict);
    report += verdict == Verdict::Skipped ? "\n" : ",";
  }
  for (const Result& result : results) {
    if (result.verdict != Verdict::Failed) continue;
    report += "\nFAILED " + result.name + ": " + result.reason + "\n";
    for (const std::string& line : result.details) report += "    " + line + "\n";
  }
  for (const Verdict verdict : {Verdict::NotCompared, Verdict::Skipped}) {
    std::map<std::string, std::string> by_reason;
    for (const Result& result : results) {
      if (result.verdict == verdict) by_reason[result.reason] += " " + result.name;
    }
    for (const auto& [reason, names] : by_reason)
      report.append("\n").append(word_for(verdict)).append(" (").append(reason).append("):").append(names);
    if (!by_reason.empty()) report += "\n";
  }
  return report;
}

int run_all(const Settings& settings) {
  const fs::path folder = own_path().parent_path();
  const Device device(settings.adapter);
  const std::string description = device.describe();
  device.d3d->Release();
  std::vector<Result> results;
  for (const std::string& name : find_cases(folder / "cases", settings.parts)) {
    const Result& result = results.emplace_back(try_case(folder / "cases", name, settings));
    std::cout << word_for(result.verdict) << ' ' << name << '\n' << std::flush;
  }
  const std::string report = write_report(description, results);
  std::ofstream(folder / "report.txt") << report;
  std::cout << "\nThis is also in report.txt:\n\n" << report;
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &Result::verdict); };
  return count(Verdict::Failed) == 0 ? 0 : 1;
}

// After a case has hung the GPU, the driver takes some seconds to come back.
Device wait_for_device(const std::string& adapter) {
  constexpr int kTries = 10;
  for (int tries = 1;; ++tries) {
    try {
      return Device(adapter);
    } catch (const std::runtime_error&) {
      if (tries == kTries) throw;
      Sleep(1000);
    }
  }
}

int run(int argc, char** argv) {
  Settings settings;
  bool lists = false, is_child = false;
  CLI::App app("Translates Dovetail's test cases, runs them on this system's D3D12, and compares the results.");
  app.add_option("--adapter", settings.adapter, "warp (the default), or a number from --adapters")
      ->check(CLI::IsMember({"warp"}) | CLI::NonNegativeNumber);
  app.add_flag("--adapters", lists, "List the adapters");
  app.add_option("--tolerance", settings.tolerance, "Let floats differ by at least this much");
  app.add_option("--timeout", settings.seconds, "Seconds for each case; 60 by default");
  app.add_flag("--here", is_child, "Run the case in the current folder, in this process");
  app.add_option("name", settings.parts, "Run only the cases with one of these in their names");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (lists) {
    for (const std::string& line : list_adapters()) std::cout << line << '\n';
    return 0;
  }
  // A crash must not wait for someone to close a dialog. Children inherit this.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  if (!is_child) return run_all(settings);
  const Verdict verdict = run_case(wait_for_device(settings.adapter), settings.tolerance);
  // Unloading would let a driver or the debug layer complain of the objects that we leave.
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(verdict));
  return static_cast<int>(verdict);
}

}  // namespace
}  // namespace selftest

int main(int argc, char** argv) {
  try {
    return selftest::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "dovetail-selftest: " << error.what() << '\n';
    return 2;
  }
}
