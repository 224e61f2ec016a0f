// How fast can a matrix be transposed?
//
// It moves the same bytes as a copy, but a row that is read becomes a column to write. Each rung
// brings it closer to the copy. Try `transpose 1000 3001`: 1000 rows and 3001 columns.
#include <gpulearn/gpulearn.hpp>

#include <vector>

#include "ladder.hpp"

namespace gl = gpulearn;

using In = gl::Span2D<const float>;
using Out = gl::Span2D<float>;

// 1. A warp reads 32 neighbours, and writes 32 elements that lie a whole row apart: 32 sectors
//    where 4 would do.
__global__ void naive(In in, Out out) {
  const gl::Index2D at = gl::global_index_2d();
  if (in.shape().contains(at)) out[{at.col, at.row}] = in[at];
}

// 2. A block turns its tile round in shared memory, so that it reads rows and writes rows. But a
//    column of the tile lies in one bank, which serves the 32 lanes one after another.
// 3. With Pad = 1 each row of the tile starts one bank further on, so a column meets all 32.
template <int Pad>
__global__ void shared_tile(In in, Out out) {
  __shared__ float tile[32][32 + Pad];
  const gl::Index top = gl::Index{blockIdx.y} * 32;
  const gl::Index left = gl::Index{blockIdx.x} * 32;

  const gl::Index2D from{top + threadIdx.y, left + threadIdx.x};
  if (in.shape().contains(from)) tile[threadIdx.y][threadIdx.x] = in[from];
  __syncthreads();
  const gl::Index2D to{left + threadIdx.y, top + threadIdx.x};
  if (out.shape().contains(to)) out[to] = tile[threadIdx.x][threadIdx.y];
}

// 4. A larger tile, of which each thread moves several rows. It asks for them all before it waits
//    for the first, so many more bytes are on their way, and there are fewer blocks to start.
constexpr int side = 64;
constexpr int thread_rows = 8;

__global__ void several_rows(In in, Out out) {
  __shared__ float tile[side][side + 1];
  const gl::Index top = gl::Index{blockIdx.y} * side;
  const gl::Index left = gl::Index{blockIdx.x} * side;

#pragma unroll
  for (int row = 0; row < side; row += thread_rows) {
    const gl::Index2D from{top + row + threadIdx.y, left + threadIdx.x};
    tile[row + threadIdx.y][threadIdx.x] = in.shape().contains(from) ? in[from] : 0.0f;
  }
  __syncthreads();
#pragma unroll
  for (int row = 0; row < side; row += thread_rows) {
    const gl::Index2D to{left + row + threadIdx.y, top + threadIdx.x};
    if (out.shape().contains(to)) out[to] = tile[threadIdx.x][row + threadIdx.y];
  }
}

example::Table climb(gl::Index rows, gl::Index cols) {
  const gl::Shape shape{gl::Rows{rows}, gl::Cols{cols}};
  const std::vector<float> values = example::random_floats(shape.size(), 1);
  std::vector<float> expected(shape.size());
  for (gl::Index band = 0; band < rows; band += 16) {  // In bands, for the CPU's cache.
    for (gl::Index col = 0; col < cols; ++col) {
      for (gl::Index row = band; row < std::min(band + 16, rows); ++row)
        expected[col * rows + row] = values[row * cols + col];
    }
  }

  example::Table table = example::table_under_a_copy(shape.size());
  gl::DeviceBuffer2D<float> in(shape);
  gl::DeviceBuffer2D<float> out(gl::Shape{gl::Rows{cols}, gl::Cols{rows}});
  in.copy_from(values);
  const auto rung = [&](const char* name, void (*kernel)(In, Out), const gl::Grid& grid) {
    out.fill(-1.0f);
    const double ms = example::kernel_ms([&] { gl::launch_async(nullptr, kernel, grid, in, out); });
    example::require(gl::verify(out, expected, gl::Tolerance{}), name, shape.size());
    table.add(name, ms, 8.0 * static_cast<double>(shape.size()));
  };
  const gl::Grid thread_each = gl::cover(shape, gl::Threads{32, 32});
  rung("1. naive", naive, thread_each);
  rung("2. a shared tile", shared_tile<0>, thread_each);
  rung("3. a padded tile", shared_tile<1>, thread_each);
  rung("4. several rows a thread", several_rows,
       {gl::Blocks{gl::ceil_div(cols, side), gl::ceil_div(rows, side)},
        gl::Threads{side, thread_rows}});
  return table;
}

int main(int argc, char** argv) try {
  gl::Index rows = gl::simulated ? 128 : 16384;
  gl::Index cols = rows;
  example::read_arguments(argc, argv, {{"rows", rows, 1, 1 << 15}, {"columns", cols, 1, 1 << 15}});
  example::heading("transpose", "how fast can a matrix be transposed?");
  if (argc == 1) {
    climb(1, 1);
    climb(3, 200);
    climb(131, 65);
  }
  climb(rows, cols)
      .print("The transpose of " + std::to_string(rows) + " x " + std::to_string(cols) + " floats",
             "64 64");
  return 0;
} catch (const std::exception& error) {
  return example::report(error);
}
