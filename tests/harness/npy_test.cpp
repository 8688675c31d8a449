#include "harness/files/npy.hpp"

#include <algorithm>
#include <bit>

#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using harness::NpyFile;
using testing::ElementsAre;
using Npy = Workspace;

template <class Stored>
std::string bytes_of(const std::vector<int>& values, char order) {
  std::string data;
  for (const int value : values) {
    auto bytes = std::bit_cast<std::array<char, sizeof(Stored)>>(static_cast<Stored>(value));
    if (order == '>') std::ranges::reverse(bytes);
    data.append(bytes.begin(), bytes.end());
  }
  return data;
}

TEST_F(Npy, ReadsEveryTypeInEitherByteOrder) {
  for (const char order : {'<', '>'}) {
    const auto read_back = [&](const std::string& type, const std::string& data) {
      write_raw_npy("a.npy", std::string{'\'', order} + type + "', 'fortran_order': False, 'shape': (1, 2)", data);
      return NpyFile("a.npy").read().values;
    };
    EXPECT_THAT(read_back("f8", bytes_of<double>({-3, 7}, order)), ElementsAre(-3, 7));
    EXPECT_THAT(read_back("f4", bytes_of<float>({-3, 7}, order)), ElementsAre(-3, 7));
    EXPECT_THAT(read_back("f2", bytes_of<std::uint16_t>({0xc200, 0x3800}, order)), ElementsAre(-3, 0.5));
    EXPECT_THAT(read_back("i8", bytes_of<std::int64_t>({-3, 7}, order)), ElementsAre(-3, 7));
    EXPECT_THAT(read_back("i4", bytes_of<std::int32_t>({-3, 7}, order)), ElementsAre(-3, 7));
    EXPECT_THAT(read_back("i2", bytes_of<std::int16_t>({-3, 7}, order)), ElementsAre(-3, 7));
    EXPECT_THAT(read_back("u1", bytes_of<std::uint8_t>({200, 7}, order)), ElementsAre(200, 7));
    EXPECT_THAT(read_back("b1", bytes_of<bool>({1, 0}, order)), ElementsAre(1, 0));
  }
}

TEST_F(Npy, FortranOrderGivesTheSameArray) {
  write_raw_npy("a.npy", "'<i4', 'fortran_order': True, 'shape': (2, 2, 3)",
                bytes_of<std::int32_t>({0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11}, '<'));
  const HostField field = NpyFile("a.npy").read();
  EXPECT_THAT(field.extent, ElementsAre(3, 2, 2));
  EXPECT_THAT(field.values, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST_F(Npy, WritesRowsOfX) {
  harness::write_npy("a.npy", {{3, 2, 1}, {1, 2, 3, 4, 5, 6}}, 2);
  EXPECT_THAT(read("a.npy"), testing::HasSubstr("'<f8', 'fortran_order': False, 'shape': (2, 3)"));
  EXPECT_THAT(read("a.npy"), testing::EndsWith(bytes_of<double>({1, 2, 3, 4, 5, 6}, '<')));
}

TEST_F(Npy, RefusesFromTheHeaderAlone) {
  for (const auto& [description, cause] : std::map<std::string, std::string>{
           {"'<f8', 'fortran_order': False, 'shape': (4096, 4096, 4096)", "truncated"},
           {"'<f8', 'fortran_order': False, 'shape': (99999999999, 99999999999)", "from 1 to 1048576"},
           {"'<f8', 'fortran_order': False, 'shape': (0, 4)", "not 0"},
           {"'<f8', 'fortran_order': False, 'shape': (4,)", "its shape is (4)"},
           {"'<c8', 'fortran_order': False, 'shape': (2, 2)", "its type is '<c8'"},
           {"'|O', 'fortran_order': False, 'shape': (2, 2)", "of real numbers"}}) {
    write_raw_npy("a.npy", description, std::string(32, '\0'));
    EXPECT_THAT([] { return NpyFile("a.npy"); }, refuses_with(cause));
  }
  write("a.npy", "1,2\n3,4\n");
  EXPECT_THAT([] { return NpyFile("a.npy"); }, refuses_with("'a.npy' is not"));
  EXPECT_THAT([] { return NpyFile("b.npy"); }, refuses_with("cannot read 'b.npy'"));
}

}  // namespace
}  // namespace plumebench::test
