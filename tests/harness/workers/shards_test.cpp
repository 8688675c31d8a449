// Sharing a sweep out, and joining it again.
#include "harness/cases/groups.hpp"
#include "harness/cases/suite.hpp"
#include "harness/record/reader.hpp"
#include "harness/scenario/hash.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::HasSubstr;

std::vector<std::string> ids_of(const std::vector<Case>& cases) {
  std::vector<std::string> ids(cases.size());
  std::ranges::transform(cases, ids.begin(), id_of);
  return ids;
}

TEST(Shards, CoverTheSweepOnceAndKeepAWorkloadsBackEndsTogether) {
  const std::vector<Case> sweep = suite_cases({Api::cuda, Api::glsl});
  std::vector<std::string> all;
  for (int number = 1; number <= 4; ++number) {
    std::vector<Case> share = share_of(sweep, {number, 4});
    EXPECT_FALSE(share.empty());
    std::ranges::copy(ids_of(share), std::back_inserter(all));
    for (const Api api : {Api::cuda, Api::glsl}) {
      EXPECT_THAT(ids_of(share), testing::IsSupersetOf(ids_of(share_of(suite_cases({api}), {number, 4}))));
    }
  }
  EXPECT_THAT(all, testing::UnorderedElementsAreArray(ids_of(sweep)));
  for (const char* bad : {"", "1", "0/2", "3/2", "1/2x", "1-2", "1/99999999999"}) {
    EXPECT_THAT([&] { parse_shard(bad); }, refuses_with("is not K/N"));
  }
}

TEST(Suite, ChangesOnlyWithItsVersion) {
  std::vector<double> letters;
  for (const std::string& id : ids_of(suite_cases({Api::cuda}))) letters.insert(letters.end(), id.begin(), id.end());
  EXPECT_THAT(std::pair(kSuiteVersion, hash_of(letters)), testing::Pair(1, "f05190772b83"));
}

using Merge = Workspace;

TEST_F(Merge, JoinsShardsInTheSweepsOrderAndNamesWhatIsMissing) {
  const std::string sweep = "solve --backend cpu --workers 1 --grid 4x4,5x5,6x6 ";
  for (const auto& options : {"--shard 1/2 -o 1.json", "--shard 2/2 -o 2.json", "--shard 4/4 -o empty.json"}) {
    ASSERT_EQ(plumebench(sweep + options).status, 0);
  }
  ASSERT_EQ(plumebench("merge 2.json empty.json 1.json 1.json -o all.json").status, 0);
  const Json all = read_record("all.json");
  ASSERT_EQ(all["cases"].size(), 3);
  EXPECT_EQ(all["cases"][1], read_record("2.json")["cases"][0]);
  EXPECT_FALSE(all.contains("planned"));

  const Result part = plumebench("merge 1.json -o all.json");
  EXPECT_EQ(part.status, 1);
  EXPECT_THAT(part.out, HasSubstr("missing: box/5x5/cpu"));
  EXPECT_EQ(read_record("all.json"), all);

  for (const auto& [pointer, value, cause] :
       {std::tuple<const char*, Json, const char*>{"/machine/commit", "other", "another build"},
        {"/machine/devices/cpu/name", "other", "other hardware"},
        {"/cases/0/residual", 1, "other figures"}}) {
    Json other = read_record("2.json");
    other[Json::json_pointer(pointer)] = value;
    write("other.json", other.dump());
    EXPECT_THAT(plumebench("merge all.json other.json").err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace plumebench::test
