#include "harness/trends/history.hpp"

#include "tests/harness/trends/records.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Json> days(int count, const std::function<double(int)>& ms) {
  std::vector<Json> records;
  records.reserve(count);
  for (int day = 0; day < count; ++day) records.push_back(record_of({ok_case("a", around(ms(day)))}, day));
  return records;
}

TEST(Trends, NameTheCommitOfAStepWhateverTheOrderOfTheRecords) {
  std::vector<Json> records = days(20, [](int day) { return day == 5 ? 3 : day < 12 ? 1 : 1.1; });
  std::ranges::reverse(records);
  const Trend time = trends_of(records).at(0);
  ASSERT_EQ(time.steps.size(), 1);
  EXPECT_EQ(time.points[time.steps[0].index].commit, "c12");
  EXPECT_NEAR(time.steps[0].change, 0.1, 1e-6);
  EXPECT_EQ(time.drift, 0);
  EXPECT_TRUE(time.worse);
}

TEST(Trends, SlowDriftIsMeasuredFromThePinnedRecord) {
  const std::vector<Json> records = days(40, [](int day) { return 1 + 0.003 * day; });
  const Trend time = trends_of(records, {}, &records[10]).at(0);
  EXPECT_THAT(time.steps, IsEmpty());
  EXPECT_NEAR(time.drift, 1.114 / 1.03 - 1, 1e-6);
  EXPECT_FALSE(trends_of(records, {}, &records[35]).at(0).worse);
}

TEST(Trends, ALastRecordThatSpikesIsNotYetWorse) {
  for (const int count : {2, 3, 10}) {
    EXPECT_FALSE(trends_of(days(count, [&](int day) { return day == count - 1 ? 2 : 1; })).at(0).worse) << count;
  }
}

TEST(Trends, KeepMachinesApartAndFollowErrorsToo) {
  std::vector<Json> records = days(8, [](int) { return 1; });
  for (int day = 4; day < 8; ++day) records[day]["cases"][0]["error"]["projection"] = 4e-4;
  for (int day = 8; day < 12; ++day) records.push_back(record_of({ok_case("a", around(9))}, day, "Card B"));
  for (const Trend& trend : trends_of(records)) {
    EXPECT_EQ(trend.points.size(), trend.hardware == "Card A" ? 8 : 4);
    EXPECT_EQ(trend.steps.size(), trend.hardware == "Card A" && trend.metric == "projection" ? 1 : 0);
  }
}

using History = Workspace;

TEST_F(History, PrintsTheStepAndGatesOnlyAgainstAPinnedBaseline) {
  std::filesystem::create_directories("h/deeper");
  const std::vector<Json> records = days(12, [](int day) { return day < 7 ? 1 : 1.2; });
  for (std::size_t day = 0; day < records.size(); ++day) {
    write((day % 2 == 0 ? "h/" : "h/deeper/") + std::to_string(day) + ".json", records[day].dump());
  }
  write("h/notes.txt", "not a record");
  const Result result = plumebench("history h");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("a: time stepped +20.0% at commit c7"));
  EXPECT_EQ(Json::parse(plumebench("history h --format json").out)["trends"][0]["steps"][0]["previous_commit"], "c6");
  EXPECT_EQ(plumebench("history h --baseline h/0.json").status, 1);
  EXPECT_EQ(plumebench("history h --baseline h/0.json --threshold 25%").status, 0);
  EXPECT_EQ(plumebench("history h --baseline h/8.json").status, 0);

  write("other.json", record_of({ok_case("a", {1})}, 0, "Card B").dump());
  EXPECT_EQ(plumebench("history h --baseline other.json").status, 2);
  write("h/cut.json", "{");
  EXPECT_THAT(plumebench("history h").err, HasSubstr("h/cut.json: truncated"));
}

}  // namespace
}  // namespace plumebench::test
