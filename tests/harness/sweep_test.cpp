#include "harness/cases/sweep.hpp"

#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> ids_of(const std::vector<Case>& cases) {
  std::vector<std::string> ids(cases.size());
  std::ranges::transform(cases, ids.begin(), id_of);
  return ids;
}

TEST(Sweep, TheReferenceRunsOnceInFp64WithExactSampling) {
  EXPECT_THAT(ids_of(step_cases({"dye", "Dye"}, {.backends = {Api::cpu},
                                                 .kernels = {Kernels::plain, Kernels::tuned},
                                                 .precisions = {Precision::fp16, Precision::fp32}})),
              ElementsAre(HasSubstr("dye/256x256/cpu/plain/jacobi:20/fp64/buffer/nearest/collocated/euler/exact/")));
}

TEST(Sweep, NativeRoundingMeansPlainKernelsOnImagesAndOnlyConcernsHalves) {
  EXPECT_THAT(ids_of(solve_cases({}, {},
                                 {.backends = {Api::glsl},
                                  .precisions = {Precision::fp16, Precision::fp32},
                                  .grids = {{8, 4}},
                                  .roundings = {glsl::Rounding::nearest, glsl::Rounding::native}})),
              ElementsAre("box/8x4/glsl/plain/multigrid:1e-4/fp16/image/nearest/noise",
                          "box/8x4/glsl/plain/multigrid:1e-4/fp16/image/native/noise",
                          "box/8x4/glsl/plain/multigrid:1e-4/fp32/image/nearest/noise"));
}

TEST(Sweep, EachScenarioTakesTheGridsThatSuitIt) {
  EXPECT_THAT(ids_of(step_cases({"plume", "emitters"}, {.grids = {{16}, {9, 7}}})),
              ElementsAre(HasSubstr("plume/16x16x16/"), HasSubstr("emitters/16x8/"), HasSubstr("emitters/9x7/")));
  EXPECT_THAT([] { return step_cases({"plume"}, {.grids = {{16}, {9, 7}}}); }, refuses_with("--grid: 9x7 has 2 axes"));
}

TEST(Sweep, SetIsAnAxisThatTheIdCovers) {
  const std::vector<Case> cases = step_cases({"plume2d"}, {.settings = {"fluid.decay=1,2", "size=[2, 2]"}});
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[1].scenario.fluid.decay, 2);
  EXPECT_EQ(cases[1].scenario.cell_size, 2.0 / 64);
  EXPECT_NE(id_of(cases[0]), id_of(cases[1]));
}

TEST(Sweep, RefusesTooManyCases) {
  const Axes axes{.solvers = std::vector<SolverChoice>(101), .grids = std::vector<GridChoice>(100, {8})};
  EXPECT_THAT([&] { return step_cases({"plume2d"}, axes); }, refuses_with("10000"));
}

TEST(Sweep, AFolderNameCannotLeaveItsParent) {
  EXPECT_THAT(folder_name_of(step_cases({"plume2d"}, {.settings = {"name=../a b"}}).at(0)),
              testing::MatchesRegex("___a_b_64x64_[a-z0-9_-]+"));
}

TEST(Names, SolversHaveOneSpelling) {
  EXPECT_EQ(spelling(parse_solver(" Multigrid : 0.00025 ")), "multigrid:2.5e-4");
  EXPECT_EQ(spelling(parse_solver("sor:1e-10")), "sor:1e-10");
  EXPECT_EQ(spelling(parse_solver("jacobi:1e2")), "jacobi:100");
  for (const char* wrong :
       {"jacobi:", "jacobi:0", "jacobi:-1", "jacobi:2.5", "jacobi:nan", "jacobi:20x", "sor:100001"}) {
    EXPECT_THAT([&] { return parse_solver(wrong); }, refuses_with(wrong));
  }
}

}  // namespace
}  // namespace plumebench::test
