#include "bench/harness/problem.h"

#include "border.h"

namespace {

void blur(const unsigned char* image, float* out, int rows, int columns, int radius) {
  const int width = 2 * radius + 1;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      double sum = 0;
      for (int y = row - radius; y <= row + radius; ++y) {
        for (int x = column - radius; x <= column + radius; ++x) {
          sum += image[clamp_index(y, rows) * columns + clamp_index(x, columns)];
        }
      }
      out[row * columns + column] = static_cast<float>(sum / (width * width));
    }
  }
}

bench::Case make_case(const bench::CaseSpec& spec) {
  bench::Input<unsigned char> image{"image", {"rows", "columns"}};
  if (spec.input == "disc") image.distribution = bench::from_file<unsigned char>("disc.pgm");
  return bench::make_case(spec, blur, image, bench::Output<float>{"out", {"rows", "columns"}},
                          bench::Extent<int>{"rows"}, bench::Extent<int>{"columns"}, bench::Extent<int>{"radius"});
}

const bool kRegistered = bench::register_problem({
    .lab = "stencil",
    .name = "blur",
    .summary = "the mean of the square of pixels around each pixel",
    .make_case = {make_case},
    .dimensions = {{"rows"}, {"columns"}, {.name = "radius", .typical = 1, .min = 0, .max = 3}},
    .other_inputs = {"disc"},
    .largest_size = 1 << 18,
    .headers = {"border.h"},
    .files = {"disc.pgm"},
});

}  // namespace
