// The program, stopped in the middle of a sweep.
#include "harness/record/reader.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

namespace fs = std::filesystem;
using namespace harness;
using testing::HasSubstr;

const std::string kSweep = "solve --backend cpu --grid 4x4,5x5,6x6,7x7,8x8,9x9 --workers 2 -o r.json";

class Resume : public Workspace {
 protected:
  /// Runs the sweep, and sends it a signal as soon as `file` is there.
  static Result interrupted(const std::string& signal, const std::string& file) {
    write("interrupt", "(until [ -s " + file + " ] || ! kill -0 $$; do sleep 0.01; done; kill -" + signal +
                           " $$) >/dev/null 2>&1 &\nexec env --default-signal=INT \"$@\"");
    return plumebench(kSweep, "sh interrupt");
  }

  static void expect_resuming_finishes(const std::string& file) {
    const Json part = read_record(file);
    ASSERT_THAT(part["cases"].size(), testing::AllOf(testing::Gt(0), testing::Lt(6)));
    EXPECT_EQ(part["planned"].size(), 6);
    ASSERT_EQ(plumebench(kSweep + " --resume").status, 0);
    const Json whole = read_record("r.json");
    EXPECT_EQ(whole["cases"].size(), 6);
    EXPECT_EQ(whole["cases"][0], part["cases"][0]);
    EXPECT_FALSE(whole.contains("planned"));
    EXPECT_FALSE(fs::exists("r.json.partial"));
  }
};

TEST_F(Resume, FinishesAfterKill9) {
  EXPECT_NE(interrupted("KILL", "r.json").status, 0);
  expect_resuming_finishes("r.json");
}

TEST_F(Resume, CtrlCLeavesAnExistingFileAloneAndSaysHowToGoOn) {
  write("r.json", "precious");
  EXPECT_THAT(interrupted("INT", "r.json.partial").err, HasSubstr("--resume -o r.json"));
  EXPECT_EQ(read("r.json"), "precious");
  expect_resuming_finishes("r.json.partial");
}

TEST_F(Resume, FinishesAfterTheDiskRefusedAWrite) {
  const Result full = plumebench(kSweep, "trap '' XFSZ; prlimit --fsize=5000");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, testing::AllOf(HasSubstr("cannot write 'r.json'"), HasSubstr("--resume")));
  EXPECT_THAT(full.out, HasSubstr("ms/solve"));
  expect_resuming_finishes("r.json");
}

TEST_F(Resume, RefusesToMixSweepsBuildsOrHardware) {
  const std::string command = "solve --backend cpu --workers 1 -o r.json --resume --grid ";
  ASSERT_EQ(plumebench(command + "4x4").status, 0);
  const Json record = read_record("r.json");
  EXPECT_THAT(plumebench(command + "5x5").err, HasSubstr("not in this sweep"));
  for (const auto& [pointer, cause] :
       {std::pair{"/machine/commit", "another build"}, {"/machine/devices/cpu/name", "other hardware"}}) {
    Json other = record;
    other[Json::json_pointer(pointer)] = "other";
    write("r.json", other.dump());
    EXPECT_THAT(plumebench(command + "4x4,5x5").err, HasSubstr(cause));
    EXPECT_EQ(read("r.json"), other.dump());
  }
  EXPECT_THAT(plumebench("solve --resume").err, HasSubstr("needs -o"));
}

TEST_F(Resume, AFailedRunDoesNotReplaceARecord) {
  ASSERT_EQ(plumebench("solve --backend cpu --workers 1 --grid 4x4 -o r.json").status, 0);
  const std::string good = read("r.json");
  const Result failed =
      plumebench("run plume2d --backend cpu --workers 1 --grid 8 --set initial.density=nan -o r.json");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("Record: r.json.partial"));
  EXPECT_EQ(read("r.json"), good);
  EXPECT_EQ(read_record("r.json.partial")["cases"][0]["status"], "failed");
}

}  // namespace
}  // namespace plumebench::test
