// Tests struct elements and input files.
#include <array>
#include <fstream>

#include "bench/harness/declaration_fixture.h"
#include "bench/harness/file_contents.h"
#include "support/temporary_directory.h"

namespace bench::testing::elements {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using namespace std::string_literals;

struct Particle {
  char kind;
  float3 position;
  std::array<double, 2> charges;
  bool is_alive;
};
PRIMLAB_FIELDS(Particle, kind, position, charges, is_alive);

template <int Error>
void copy_particles(const Particle* in, Particle* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    out[i].kind = in[i].kind;
    out[i].position = in[i].position;
    out[i].charges = in[i].charges;
    out[i].is_alive = in[i].is_alive;
  }
  out[n - 1].position.y += Error;
}

TEST(StructElements, AreComparedByFieldAndIgnorePadding) {
  Problem problem = declare_problem([](const CaseSpec& spec) {
    return make_case(spec, copy_particles<0>, Input<Particle>{"in", spec.size}, Output<Particle>{"out", spec.size},
                     Value{"n", spec.size});
  });
  complete_problem(problem);
  EXPECT_EQ(find_fault(problem, copy_particles<0>, {.size = 9}), "");
  EXPECT_THAT(find_fault(problem, copy_particles<1>, {.size = 9}), StartsWith("out[8].position.y should be"));

  // A device may split an array within an element.
  struct ChunkedMemory : HostMemory {
    void read(std::span<const std::byte> bytes, const ChunkVisitor& visit_chunk) override {
      for (std::size_t offset = 0; offset < bytes.size(); offset += 64) {
        visit_chunk(offset, bytes.subspan(offset, std::min<std::size_t>(64, bytes.size() - offset)));
      }
    }
  };
  struct ChunkedDevice : HostDevice {
    Memory& memory(Placement /*placement*/) override { return chunked_memory; }
    ChunkedMemory chunked_memory;
  } device;
  const Dataset data(problem.create_case({.dtype = problem.default_dtype, .size = 9}));
  EXPECT_TRUE(Trial(Solver(copy_particles<0>), device).run_and_verify(data).faults.empty());
  EXPECT_EQ(Trial(Solver(copy_particles<1>), device).run_and_verify(data).faults.at(0).element_index, 8U);
}

template <class T>
std::pair<std::vector<T>, Extents> decode(const std::string& name, const std::string& bytes) {
  const FileContents contents = decode_input_file(name, bytes, detail::make_element_type<T>(), sizeof(T));
  const auto* const elements = reinterpret_cast<const T*>(contents.elements.data());
  const std::size_t element_count = contents.elements.size() / sizeof(T);
  return {{elements, elements + element_count}, contents.extents};
}

TEST(InputFiles, EverySpellingOfATableHasTheSameElements) {
  for (const std::string& text :
       {"1.5,2\n-3,4e1\n"s, "\xef\xbb\xbfx,y\r\n\"1.5\", +2\r\n-3,40\r\n\r\n"s, "1,5;2\r-3;40"s, "1,5\t2\n-3\t40"s,
        "# a comment\n 1.5   2\n-3 \t40 # another\n"s, "1.5,\t2\n-3,\t40\n"s,
        "\xff\xfe"
        "1\0.\0"
        "5\0,\0"
        "2\0\n\0-\0"
        "3\0,\0"
        "4\0"
        "0\0"s}) {
    EXPECT_THAT(decode<float>("Data.CSV", text), ::testing::Pair(ElementsAre(1.5, 2, -3, 40), ElementsAre(2, 2)))
        << text;
  }
  EXPECT_THAT(decode<long long>("a.txt", "9007199254740993\n3.0").first, ElementsAre(9007199254740993, 3));
  EXPECT_THAT(decode<float2>("a.txt", "1 2\n3 4\n5 6").second, ElementsAre(3));
}

TEST(InputFiles, ReadsPlainAndBinaryImagesAndRawArrays) {
  for (const std::string& bytes :
       {"P2\r\n# a comment\r\n3 1 255\r\n10 32 200"s, "P5 3 1 255\n\n \xc8"s, "P5 3 1 1000\n\0\n\0 \0\xc8"s}) {
    EXPECT_THAT(decode<int>("a.PGM", bytes), ::testing::Pair(ElementsAre(10, 32, 200), ElementsAre(1, 3)));
  }
  EXPECT_THAT(decode<uchar3>("a.ppm", "P6 2 1 255\nabcdef").second, ElementsAre(1, 2));
  EXPECT_THAT(decode<short>("a.bin", "\1\0\0\1"s).first, ElementsAre(1, 256));
}

TEST(InputFiles, NamesTheCauseOfAnInvalidFile) {
  for (const auto& [name, bytes, message] :
       std::vector<std::array<std::string, 3>>{{"a.csv", "1,2\n3,x", R"(line 2: "x" is not a number of type i16)"},
                                               {"a.csv", "1,,2", R"("" is not a number)"},
                                               {"a.csv", "70000", "not a number of type i16"},
                                               {"a.csv", "1.5", "not a number of type i16"},
                                               {"a.csv", "x,y\n", "contains no numbers"},
                                               {"a.png", "\x89PNG\0"s, "convert an image to .pgm"},
                                               {"a.pgm", "P5 4000000000 4000000000 255\nab", "ends before"},
                                               {"a.bin", "abc", "not a positive multiple of 2"}}) {
    EXPECT_THAT([&] { decode<short>(name, bytes); }, ThrowsMessage<support::UsageError>(HasSubstr(message)));
  }
}

TEST(InputFiles, AreCroppedOrRepeatedAlongEachAxis) {
  const support::TemporaryDirectory directory;
  std::ofstream(directory.path() / "table.csv") << "1,2,3\n4,5,6\n";
  Problem problem = declare_problem(
      [](const CaseSpec& spec) {
        return make_case(
            spec, +[](int* /*table*/) {}, InPlace<int>{"table", {"rows", "columns"}, from_file<int>("table.csv")});
      },
      {{"rows"}, {"columns"}});
  problem.directory = directory.path();
  EXPECT_THAT(find_mistake(problem), HasSubstr(R"(add .files = {"table.csv"})"));
  problem.files = {"table.csv"};
  complete_problem(problem);
  const Dataset data(problem.create_case({.dtype = "i32", .extents = {3, 2}}));
  const auto* const table = reinterpret_cast<const int*>(data.input(0).data());
  EXPECT_THAT(std::vector(table, table + 6), ElementsAre(1, 2, 4, 5, 1, 2));
}

}  // namespace
}  // namespace bench::testing::elements
