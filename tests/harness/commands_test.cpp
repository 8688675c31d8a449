// The program from end to end.
#include <cmath>
#include <numbers>
#include <sstream>

#include "harness/files/npy.hpp"
#include "harness/record/record.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

namespace fs = std::filesystem;
using harness::Json;
using harness::NpyFile;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Hides every card from CUDA, and every driver from EGL.
const std::string kNoDevices = "CUDA_VISIBLE_DEVICES= __EGL_VENDOR_LIBRARY_FILENAMES=none.json";

class Commands : public Workspace {
 protected:
  static Json cases() { return Json::parse(read("r.json"))["cases"]; }
};

TEST_F(Commands, RunChecksAndTimesEveryBackEndThatIsPresent) {
  const Result result = plumebench("run plume2d --grid 24 --solver multigrid:1e-3 --stages --workers 2 -o r.json");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("ms/step"), HasSubstr("projection"), HasSubstr("Stages"), HasSubstr("advect")));
  EXPECT_EQ(result.err, "");
  ASSERT_FALSE(cases().empty());
  for (const Json& c : cases()) {
    EXPECT_EQ(c["outcome"], "converged");
    EXPECT_GT(c["time_ms"]["median"], 0);
    EXPECT_LE(c["residual"], 1e-3);
    EXPECT_LT(c["error"]["projection"], 1e-3);
    EXPECT_EQ(c["passes_checked"] > 0, c["backend"] != "cpu");
    EXPECT_NEAR(c["cfl"], cases()[0]["cfl"], 1e-3);
    if (c["software"] == true) {
      EXPECT_THAT(result.out, AllOf(HasSubstr("GL is software"), HasSubstr("glsl (software)")));
      EXPECT_EQ(plumebench("run --require-gpu").status, 3);
    }
  }
}

TEST_F(Commands, AFirstLookTakesThreeSamplesOfEachCase) {
  const Result result = plumebench("run --backend cpu -o r.json");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  ASSERT_EQ(cases().size(), 6);
  for (const Json& c : cases()) EXPECT_EQ(c["time_ms"]["samples"].size(), 3);
}

TEST_F(Commands, BadUsageGetsStatus2AndIsNamed) {
  write("file", "");
  write("s.toml", kSmallScenario);
  for (const auto& [arguments, message] :
       std::vector<std::pair<std::string, std::string>>{{"", "simulate"},
                                                        {"frobnicate", "frobnicate"},
                                                        {"run --frobnicate", "--frobnicate"},
                                                        {"run plum", "did you mean 'plume'?"},
                                                        {"run --precision fp8", "--precision: unknown value 'fp8'"},
                                                        {"run --solver jacobi:20,", "--solver: unknown value ''"},
                                                        {"run --grid 64x", "--grid: '64x'"},
                                                        {"run --grid 0", "--grid: an axis needs"},
                                                        {"run --set dt", "--set: 'dt' is not KEY=VALUE"},
                                                        {"run -o file/r.json", "cannot write 'file/r.json'"},
                                                        {"run -o .", "cannot write '.'"},
                                                        {"run --dump file", "cannot write 'file/"},
                                                        {"run s.toml -o ./s.toml", "would be overwritten"},
                                                        {"run --workers 0", "--workers"},
                                                        {"run --time-limit nan", "--time-limit"},
                                                        {"run --shard 3/2", "--shard: '3/2'"},
                                                        {"run --suite --grid 8", "--suite is a fixed set"},
                                                        {"solve --grid 64", "--grid: solve needs every axis"},
                                                        {"solve --layout collocated", "--layout"},
                                                        {"simulate dye --grid 8,16", "one value on each axis"},
                                                        {"simulate dye --steps -1", "--steps"}}) {
    const Result result = plumebench(arguments, kNoDevices);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_EQ(read("s.toml"), kSmallScenario);
}

TEST_F(Commands, AMissingBackEndIsAnErrorOnlyIfNamed) {
  EXPECT_EQ(plumebench("solve --grid 8x8 --workers 1 -o r.json", kNoDevices).status, 0);
  EXPECT_EQ(cases().size(), 1);
  fs::remove("r.json");
  const Result named = plumebench("solve --grid 8x8 --workers 1 --backend cuda,cpu -o r.json", kNoDevices);
  EXPECT_EQ(named.status, 3);
  EXPECT_THAT(named.out, HasSubstr("cuda  missing: "));
  EXPECT_EQ(cases()[0]["status"], "skipped");
  EXPECT_EQ(cases()[1]["status"], "ok");
  for (const char* arguments :
       {"solve --require-gpu", "solve --device 7", "simulate dye --backend glsl", "devices --backend glsl"}) {
    EXPECT_EQ(plumebench(arguments, kNoDevices).status, 3) << arguments;
  }
}

TEST_F(Commands, AGridThatIsTooLargeIsSkippedAndTheSweepGoesOn) {
  for (const char* arguments : {"solve --grid 4096x4096x4096,8x8", "run plume --grid 4096,8"}) {
    EXPECT_EQ(plumebench(arguments + std::string(" --backend cpu --workers 1 -o r.json")).status, 0);
    EXPECT_EQ(cases()[0]["status"], "skipped");
    EXPECT_THAT(cases()[0].value("reason", ""), HasSubstr("GiB of host memory"));
    EXPECT_EQ(cases()[1]["status"], "ok");
  }
  EXPECT_EQ(plumebench("solve --grid 4096x4096x4096 --backend cpu").status, 2);
  EXPECT_EQ(plumebench("simulate plume --grid 4096 --backend cpu").status, 2);
}

TEST_F(Commands, SolveRemovesTheMeanAndDumpsTheClosedForm) {
  const auto mode = [](std::size_t index) {
    return std::cos(std::numbers::pi * (static_cast<int>(index % 12) + 0.5) / 12);
  };
  HostField rhs{{12, 5, 1}, std::vector<double>(60)};
  for (std::size_t i = 0; i < rhs.values.size(); ++i) rhs.values[i] = 3 + mode(i);
  harness::write_npy("b.npy", rhs, 2);
  const Result result =
      plumebench("solve --rhs b.npy --backend cpu --solver multigrid:1e-9 --dump d --workers 1 -o r.json");
  EXPECT_THAT(result.out, HasSubstr("mean, 3, was removed"));
  const std::vector<double> pressure = NpyFile("d/pressure.npy").read_as(rhs.extent, 2).values;
  for (std::size_t i = 0; i < pressure.size(); ++i) {
    EXPECT_NEAR(pressure[i] - pressure[0], (mode(i) - mode(0)) / (2 * std::cos(std::numbers::pi / 12) - 2), 1e-6);
  }
  EXPECT_THAT(plumebench("solve --rhs d/rhs.npy --backend cpu --dump d").err, HasSubstr("would be overwritten"));
}

TEST_F(Commands, ANonFiniteInputFailsNamingStepFieldAndCell) {
  write("s.toml", kSmallScenario + "initial.density = 'a.npy'");
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    HostField field{{8, 4, 1}, std::vector<double>(32)};
    field.values.back() = bad;
    harness::write_npy("a.npy", field, 2);
    const std::string cell = std::string(std::isnan(bad) ? " is nan" : " is inf") + " at cell (7, 3)";
    for (const auto& [arguments, field_name] :
         {std::pair{"solve --rhs a.npy", "rhs"}, {"run s.toml", "step 0: density"}}) {
      EXPECT_EQ(plumebench(arguments + std::string(" --backend cpu --workers 1 -o r.json")).status, 1);
      EXPECT_THAT(cases()[0].value("reason", ""), HasSubstr(field_name + cell));
      EXPECT_FALSE(cases()[0].contains("time_ms"));
    }
    EXPECT_EQ(plumebench("simulate s.toml --backend cpu").status, 1);
  }
}

TEST_F(Commands, AStillSceneGivesExactZeros) {
  write("s.toml", kSmallScenario + "emitter = [{center = [1, 0.5], radius = 0.2, radial = 1, start = 100}]");
  ASSERT_EQ(plumebench("run s.toml --set fluid.confinement=30 --workers 1 -o r.json").status, 0);
  for (const Json& c : cases()) {
    EXPECT_EQ(c["outcome"], "converged");
    EXPECT_EQ(c["residual"], 0);
    EXPECT_EQ(c["error"]["projection"], 0);
  }
}

TEST_F(Commands, SimulateDumpsFieldsInTheScenariosUnits) {
  HostField shear{{9, 4, 1}, std::vector<double>(36)};
  for (std::size_t i = 0; i < shear.values.size(); ++i) shear.values[i] = cell_at(shear.extent, i)[1];
  harness::write_npy("u.npy", shear, 2);
  write("s.toml", kSmallScenario + "fluid.ambient = 20\nboundary = {left = 'periodic', right = 'periodic'}\n" +
                      "initial = {u = 'u.npy', red = 1}");
  ASSERT_EQ(plumebench("simulate s.toml --backend cpu --dump d").status, 0);
  EXPECT_EQ(NpyFile("d/u.npy").read().values, shear.values);
  EXPECT_THAT(NpyFile("d/v.npy").extent(), ElementsAre(8, 5, 1));
  EXPECT_THAT(NpyFile("d/temperature.npy").read().values, testing::Each(20));
  EXPECT_THAT(NpyFile("d/red.npy").read().values, testing::Each(1));
  EXPECT_EQ(NpyFile("d/vorticity.npy").read().values.at(12), -4);
  EXPECT_THAT(read("d/density.png"), HasSubstr(std::string("IHDR\0\0\2\0\0\0\1\0\x08\2", 14)));  // 512 x 256, RGB
}

TEST_F(Commands, ADumpThatFailsLeavesTheOldOneWhole) {
  const std::string command = "simulate plume2d --grid 8 --backend cpu --dump out --steps ";
  ASSERT_EQ(plumebench(command + "2").status, 0);
  const std::string density = read("out/density.npy");
  const std::string picture = read("out/density.png");
  std::filesystem::remove("out/vorticity.npy");
  std::filesystem::create_symlink("/dev/full", "out/vorticity.npy");
  const auto file_count = [] { return std::ranges::distance(std::filesystem::directory_iterator("out")); };
  const auto files = file_count();

  const Result result = plumebench(command + "9");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("out/vorticity.npy': No space left"));
  EXPECT_EQ(read("out/density.npy"), density);
  EXPECT_EQ(read("out/density.png"), picture);
  EXPECT_EQ(file_count(), files);
}

TEST_F(Commands, AWideSweepFitsTheTerminalAndItsRecordGivesNothingAway) {
  write("s.toml", kSmallScenario + "name = '{} " + std::string(60, 'n') + "'");
  const std::string folder = fs::current_path();
  const Result result =
      plumebench("run plume2d " + folder + "/s.toml --backend cpu --grid 4,999999 --set steps=2,3" +
                 " --workers 2 --layout staggered,collocated --dump=" + folder + "/d -o" + folder + "/r.json");
  ASSERT_EQ(result.status, 0) << result.err;
  std::istringstream lines(result.out);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 120) << line;
  EXPECT_THAT(read("r.json"), Not(HasSubstr(fs::current_path().filename().string())));
  EXPECT_TRUE(fs::exists("d/" + cases()[0].value("dump", "") + "/density.png"));
}

TEST_F(Commands, RecordsReplaceOnlyWhatTheyWereToldTo) {
  for (int run = 0; run < 2; ++run) ASSERT_EQ(plumebench("solve --grid 4x4 --backend cpu --workers 1").status, 0);
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 4);  // with .out and .err

  write("target.json", "old");
  fs::create_symlink("target.json", "r.json");
  EXPECT_EQ(plumebench("solve --grid 4 --backend cpu -o r.json").status, 2);
  EXPECT_EQ(read("target.json"), "old");
  EXPECT_EQ(plumebench("solve --grid 4x4 --backend cpu --workers 1 -o r.json").status, 0);
  EXPECT_TRUE(fs::is_symlink("r.json"));
  EXPECT_EQ(cases().size(), 1);
}

}  // namespace
}  // namespace plumebench::test
