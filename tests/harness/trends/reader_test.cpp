#include "harness/record/reader.hpp"

#include "tests/harness/trends/records.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using harness::read_record;
using Reader = Workspace;

TEST_F(Reader, NamesWhatIsWrongWithAFile) {
  const Json good = record_of({ok_case("a", {1}), ok_case("b", {1})});
  const auto with = [&](const char* pointer, const Json& value) {
    Json changed = good;
    changed[Json::json_pointer(pointer)] = value;
    return changed.dump();
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "r.json: truncated"},
           {good.dump().substr(0, 100), "r.json: truncated"},
           {R"({"format": 1, "cases": [NaN]})", "not JSON"},
           {"[1, 2]", "not a plumebench record"},
           {R"({"context": {}, "benchmarks": []})", "not a plumebench record"},
           {R"({"format": 2})", "needs a newer plumebench"},
           {with("/cases", 3), "cases is number, not array"},
           {with("/cases/1/time_ms/samples/0", "1"), "cases[1].time_ms.samples[0] is string, not number"},
           {with("/cases/1/residual", -1), "cases[1].residual is negative"},
           {with("/machine/devices/cuda/name", nullptr), "machine.devices.cuda.name is null"},
           {with("/cases/1/id", "a"), "two cases have the id 'a'"},
           {with("/cases/1/status", "fine"), "'b' has no known status"},
           {with("/cases/1/time_ms", Json::object()), "'b' is ok, but lacks"}}) {
    write("r.json", text);
    EXPECT_THAT([] { read_record("r.json"); }, refuses_with(cause));
  }
  EXPECT_THAT([] { read_record("absent.json"); }, refuses_with("absent.json: cannot read it: No such file"));
  EXPECT_THAT([] { read_record("."); }, refuses_with("Is a directory"));
}

TEST_F(Reader, TakesAByteOrderMarkAndKeysThatItDoesNotKnow) {
  Json record = record_of({ok_case("a", {1})});
  record["cases"][0]["added_later"] = {1, "two"};
  record["cases"][0]["precision"] = "bf16";
  write("r.json", "\xEF\xBB\xBF" + record.dump(1) + "\r\n");
  EXPECT_EQ(read_record("r.json"), record);
}

}  // namespace
}  // namespace plumebench::test
