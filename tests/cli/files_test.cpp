// How spirv2dxil treats files: outputs, batches and caches.
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/cli/fixture.h"

namespace dovetail::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(Cli, ReplacesNoInputAndNoSpirv) {
  write("layout.json", "{}");
  write("list", "f.spv\n");
  write("other.spvasm", "not even assembled yet");
  write("renamed.txt", std::string("\xef\xbb\xbf; SPIR-V\r\n") + kSeveralEntryPoints);
  shell("ln -s layout.json soft; ln layout.json hard; ln -s . here; ln -s other.spvasm alias; ln -s new dangling");
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"--reflect other.spvasm f.spv", "other.spvasm: it holds SPIR-V"},
      {"--reflect alias f.spv", "it holds SPIR-V"},
      {"--reflect renamed.txt f.spv", "it holds SPIR-V"},
      {"--cache v.spv f.spv", "it holds SPIR-V"},
      {"--cache other.spvasm f.spv", "it holds SPIR-V"},
      {"--cache alias f.spv", "it holds SPIR-V"},
      {"--cache two.spvasm -e first two.spvasm", "both an input and the cache"},
      {"--cache soft --layout layout.json f.spv", "both an input and the cache; it is also named as layout.json"},
      {"--cache list --batch list", "both an input and the cache"},
      {"--cache dangling -o new f.spv", "both the cache and an output"},
      {"--layout layout.json --header hard f.spv", "both an input and an output"},
      {"--layout soft --graph here/here/layout.json f.spv", "both an input and an output"},
      {"--layout - --graph layout.json f.spv < layout.json", "both an input and an output"},
      {"--layout layout.json --graph /dev/fd/3 f.spv 3< layout.json", "both an input and an output"},
      {"--library renamed.txt -o renamed.txt f.spv", "both an input and an output"},
      {"--graph dangling --reflect here/new f.spv", "named for two outputs"},
  };
  const auto before = snapshot();
  for (const auto& [arguments, message] : cases) {
    const ProgramResult result = run(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.error, HasSubstr(message)) << arguments;
    EXPECT_TRUE(snapshot() == before) << arguments;
  }
}

TEST_F(Cli, LetsNoLineOfABatchReplaceWhatAnotherNeeds) {
  write("layout.json", "{}");
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"-o ./list f.spv", "list:1: error: ./list: it is both an input and an output"},
      {"--cache list f.spv", "also named on the command line"},
      {"--reflect layout.json f.spv\n--layout layout.json f.spv", "also named on line 2"},
      {"--cache layout.json f.spv\n--layout layout.json f.spv", "both an input and the cache"},
      {"--reflect layout.json f.spv\n--layout layout.json --slip f.spv", "perhaps the input of a line"},
      {"-o same v.spv\n-o ./same f.spv\n-o same c.spv", "0 of 3 lines succeeded"},
  };
  for (const auto& [lines, message] : cases) {
    write("list", lines);
    const auto before = snapshot();
    const ProgramResult result = run("--batch list -j 1");
    EXPECT_EQ(result.status, 1) << lines;
    EXPECT_THAT(result.error, HasSubstr(message)) << lines;
    EXPECT_TRUE(snapshot() == before) << lines;
  }
}

TEST_F(Cli, LetsLinesShareDevicesAndReplaceHardLinksApart) {
  write("list", "-o one v.spv\n-o two f.spv\n-o /dev/null f.spv\n-o /dev/null f.spv\n-o - f.spv\n-o /dev/stdout f.spv");
  EXPECT_EQ(shell("echo old > one; ln one two; spirv2dxil --batch list >> log").status, 0);
  EXPECT_EQ(read("one"), output_of("-o - v.spv"));
  EXPECT_EQ(read("two"), output_of("-o - f.spv"));
  EXPECT_EQ(read("log"), read("two") + read("two"));
}

TEST_F(Cli, KeepsTheBackslashesOfATypedPath) {
  struct Case {
    const char* typed;
    const char* meant;
    bool warns;
  };
  for (const auto& [typed, meant, warns] : std::vector<Case>{{R"(out\sky.dxil)", R"(out\sky.dxil)", false},
                                                             {R"(..\_x\(old)\$a)", R"(..\_x\(old)\$a)", false},
                                                             {R"(\\server\share\a)", R"(\\server\share\a)", false},
                                                             {R"("\\server\b c")", R"(\\server\b c)", false},
                                                             {R"(my\ files\sky)", R"(my files\sky)", false},
                                                             {R"('a\$b')", R"(a\$b)", false},
                                                             {R"(out\\moon)", R"(out\moon)", false},
                                                             {R"(\\\\host\\d)", R"(\\host\d)", false},
                                                             {R"(\#it\'s)", "#it's", false},
                                                             {R"(sky\(1\))", "sky(1)", true},
                                                             {R"("x\y\$z")", R"(x\y$z)", true}}) {
    write("list", std::string("-o ") + typed + " f.spv");
    const ProgramResult result = run("-q --batch list");
    EXPECT_TRUE(snapshot().contains(meant)) << typed;
    EXPECT_EQ(result.error.find("list:1: warning: a backslash") != std::string::npos, warns) << typed;
  }
}

TEST_F(Cli, WritesThroughLinksPipesAndOpenFiles) {
  const std::string expected = output_of("-o - f.spv");
  const ProgramResult result = shell(R"(set -e
    mkdir sub; ln -s ../made sub/link; spirv2dxil -o sub/link f.spv; test -L sub/link
    touch -d yesterday made; spirv2dxil -o made f.spv; test ! made -ot f.spv
    chmod 600 made; echo >> made; spirv2dxil -o sub/link f.spv; test -L sub/link; test $(stat -c %a made) = 600
    mkfifo pipe; cat pipe > piped & spirv2dxil -o pipe f.spv; wait; test -p pipe
    printf start > log; spirv2dxil -o /dev/stdout f.spv >> log)");
  ASSERT_EQ(result.status, 0) << result.error;
  EXPECT_EQ(read("made"), expected);
  EXPECT_EQ(read("piped"), expected);
  EXPECT_EQ(read("log"), "start" + expected);
}

TEST_F(Cli, RunsABatchPastItsFailures) {
  const std::string lines =
      "# A comment, with a ' in it.\n\n-o 'a b' f.spv # Another.\n  -o \"c\\\"\\d\"e\\ f \\\n\tf.spv\nmissing.spv\n"
      "-o 'open f.spv\n--batch list\n-e second -o '#' two.spvasm";
  std::string windows = "\xef\xbb\xbf";
  std::string wide = "\xff\xfe";
  for (const char c : lines) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const char c : windows.substr(3)) wide += {c, '\0'};
  const std::string expected = output_of("-x 7 -o - f.spv");
  for (const auto& [text, jobs] : {std::pair(lines, "1"), {windows, "3"}, {wide, "8"}}) {
    write("list", text);
    const ProgramResult result = shell(std::string("rm -f a\\ b c\\\"*; spirv2dxil -x 7 --batch list -j ") + jobs);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.error, AllOf(HasSubstr("list:6: error: missing.spv"), HasSubstr("list:7: error: a quote"),
                                    HasSubstr("list:8: error: a batch cannot"), HasSubstr("3 of 6 lines succeeded"),
                                    Not(HasSubstr("\r"))));
    EXPECT_EQ(read("a b"), expected);
    EXPECT_EQ(read("c\"\\de f"), expected);
    EXPECT_EQ(read("#"), output_of("-x 7 -e second -o - two.spvasm"));
  }
  write("list", "f.spv\n");
  EXPECT_EQ(run("--batch list").status, 0);
}

TEST_F(Cli, SharesACacheBetweenProcesses) {
  const std::string expected = output_of("-o - v.spv f.spv");
  write("cache", "not a cache");
  EXPECT_EQ(output_of("--cache cache -o - v.spv f.spv"), expected);
  // A run that only hits has nothing to write, so the file keeps its inode.
  const std::string hits =
      "before=$(stat -c %i cache); spirv2dxil --cache cache -o - v.spv f.spv && test $before = $(stat -c %i cache)";
  EXPECT_EQ(shell(hits).status, 0);

  const ProgramResult together = shell(R"(
    add() { for i in 1 2 3 4 5 6; do spirv2dxil --cache cache --spec 2=$1$i -o $1 c.spv && spirv2dxil --spec 2=$1$i -o - c.spv | cmp - $1 || return; done; }
    add 1 & add 2 && wait $!)");
  EXPECT_EQ(together.status, 0) << together.out << together.error;
  EXPECT_EQ(together.error, "");
  const ProgramResult after = shell(hits);
  EXPECT_EQ(after.status, 0);
  EXPECT_EQ(after.out, expected);
}

TEST_F(Cli, LosesNoEntryWhenProcessesSaveAtOnce) {
  const ProgramResult result = shell(R"(
    for i in $(seq 24); do echo "--spec 2=$i c.spv" >> list; spirv2dxil --cache cache --spec 2=$i c.spv & done; wait
    before=$(stat -c %i cache); spirv2dxil -q --cache cache --batch list && test $before = $(stat -c %i cache))");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.error, "");
}

TEST_F(Cli, LeavesOnlyWholeOutputsWhenKilled) {
  const std::string expected = output_of("-o - f.spv");
  shell(R"(
    for round in $(seq 10); do
      for i in $(seq 500); do echo "-o out-$round-$i f.spv"; done > list
      spirv2dxil --batch list -j 4 &
      until test -e out-$round-5 || ! kill -0 $!; do :; done
      kill -KILL $!; wait
    done)");
  const auto files = snapshot();
  ASSERT_TRUE(files.contains("out-10-5"));
  for (const auto& [name, bytes] : files) EXPECT_TRUE(!name.starts_with("out-") || bytes == expected) << name;
}

TEST_F(Cli, KeepsTheCacheWholeWhenAWriteIsCutShortOrKilled) {
  output_of("--cache cache v.spv f.spv");
  const std::string saved = read("cache");
  const ProgramResult cut = shell("ulimit -f 2; spirv2dxil --cache cache c.spv");
  EXPECT_EQ(cut.status, 0);
  EXPECT_THAT(cut.error, HasSubstr("the cache is not saved"));
  EXPECT_TRUE(read("cache") == saved);

  // The kill comes as soon as the new file shows, which a large cache makes likely to be in mid-write.
  const ProgramResult killed = shell(R"(
    for i in $(seq 1500); do echo "--spec 2=$i c.spv"; done > list
    spirv2dxil --cache cache --batch list &
    until compgen -G '.spirv2dxil-*' > /dev/null || ! kill -0 $! 2> /dev/null; do :; done
    kill -KILL $! 2> /dev/null; wait
    before=$(stat -c %i cache); spirv2dxil --cache cache v.spv f.spv && test $before = $(stat -c %i cache))");
  EXPECT_EQ(killed.status, 0) << killed.error;
}

}  // namespace
}  // namespace dovetail::test
