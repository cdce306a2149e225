// Programs that were built against the first release's header keep working.
#include <gmock/gmock.h>

#include <regex>
#include <string>

#include "tests/cli/fixture.h"

namespace dovetail::test {
namespace {

using Matches = std::sregex_iterator;

// A C program that prints the place and size of each field of `header`, and the value of each constant.
std::string program_that_measures(const std::string& header) {
  std::string program = "#include <dovetail.h>\n#include <stdio.h>\nint main(void) {\n";
  const auto print = [&](const std::string& value) {
    program += "printf(\"%s = %llu\\n\", \"" + value + "\", (unsigned long long)" + value + ");\n";
  };
  const std::regex pattern(R"(struct (\w+) \{|\n  \w[\w *]*[ *](\w+)(\[\d+\])?;|(DOVETAIL_\w+)(?: =| 0x))");
  std::string type;
  for (Matches match(header.begin(), header.end(), pattern); match != Matches(); ++match) {
    const std::string field = match->str(2);
    if ((*match)[1].matched) type = match->str(1);
    if ((*match)[4].matched) print(match->str(4));
    if (field.empty() || field == "reserved" || field.starts_with("unused")) continue;
    print(std::string("offsetof(").append(type).append(", ").append(field).append(")"));
    print(std::string("sizeof(((").append(type).append("*)0)->").append(field).append(")"));
  }
  return program + "}\n";
}

TEST_F(Cli, NoReleasedFieldHasMovedAndNoValueHasChanged) {
  write("measure.c", program_that_measures(read_file(DOVETAIL_SOURCE_DIR "/tests/released/dovetail.h")));
  const auto measure = [&](const std::string& folder) {
    return shell(DOVETAIL_C_COMPILER " measure.c -o measure -I'" DOVETAIL_SOURCE_DIR + folder + "' && ./measure");
  };
  const ProgramResult released = measure("/tests/released");
  const ProgramResult current = measure("/service/include");
  EXPECT_THAT(released.out, testing::HasSubstr("offsetof(dovetail_pipeline_state, dispatch_base) = 88\n"));
  EXPECT_THAT(released.out, testing::HasSubstr("DOVETAIL_KIND_SAMPLER = 14\n"));
  EXPECT_EQ(current.out, released.out) << current.error;
}

TEST_F(Cli, AProgramBuiltAgainstTheReleasedHeaderGetsTheSameResult) {
  const ProgramResult released = shell("'" DOVETAIL_RELEASED_CLIENT "' v.spv f.spv");
  EXPECT_EQ(released.status, 0) << released.error;
  EXPECT_THAT(released.out, testing::HasSubstr("image: parameter 1 of type 0, offset 1\n"));
  EXPECT_TRUE(released.out == shell("'" DOVETAIL_CURRENT_CLIENT "' v.spv f.spv").out);
}

}  // namespace
}  // namespace dovetail::test
