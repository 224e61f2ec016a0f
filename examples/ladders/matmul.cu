// How fast can two matrices be multiplied?
//
// Every element is used thousands of times, so arithmetic could be the limit, and not memory. Each
// rung does more arithmetic for each value that it loads. Try `matmul 1001`.
#include <gpulearn/gpulearn.hpp>

#include <vector>

#include "cublas.hpp"
#include "ladder.hpp"

namespace gl = gpulearn;

// c = a * b, where a has m x k elements, b has k x n and c has m x n. Plain pointers and ints keep
// the inner loops as short as they can be.
struct Sizes {
  int m, k, n;
};

__device__ void compute_element(const float* a, const float* b, float* c, Sizes size, int row,
                                int col) {
  if (row >= size.m || col >= size.n) return;
  float sum = 0;
  for (int i = 0; i < size.k; ++i) sum += a[row * size.k + i] * b[i * size.n + col];
  c[row * size.n + col] = sum;
}

// 1. A thread for each element of c, with x as the row. A warp reads 32 different rows of a.
__global__ void naive(const float* a, const float* b, float* c, Sizes size) {
  compute_element(a, b, c, size, blockIdx.x * 32 + threadIdx.x, blockIdx.y * 32 + threadIdx.y);
}

// 2. x as the column. A warp now reads one element of a, and 32 neighbours in b.
__global__ void coalesced(const float* a, const float* b, float* c, Sizes size) {
  compute_element(a, b, c, size, blockIdx.y * 32 + threadIdx.y, blockIdx.x * 32 + threadIdx.x);
}

// Outside its matrix an element counts as 0, which adds nothing. So any size works.
__device__ float load(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

// 3. The block loads a tile of each input into shared memory, and uses each value 32 times.
__global__ void shared_tiles(const float* a, const float* b, float* c, Sizes size) {
  __shared__ float tile_a[32][32];
  __shared__ float tile_b[32][32];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * 32 + y;
  const int col = blockIdx.x * 32 + x;
  float sum = 0;
  for (int base = 0; base < size.k; base += 32) {
    tile_a[y][x] = load(a, size.m, size.k, row, base + x);
    tile_b[y][x] = load(b, size.k, size.n, base + y, col);
    __syncthreads();
    for (int i = 0; i < 32; ++i) sum += tile_a[y][i] * tile_b[i][x];
    __syncthreads();
  }
  if (row < size.m && col < size.n) c[row * size.n + col] = sum;
}

// 4. Rung 3 still reads shared memory twice for each multiplication. Here each of 16 x 16 threads
//    keeps 8 x 8 sums in registers, so 16 reads feed 64 multiplications.
constexpr int side = 128;  // Of a block's tile of c.
constexpr int depth = 16;  // Of the tiles of a and b.

__device__ void add_outer_product(float (&sums)[8][8], const float (&a)[8], const float (&b)[8]) {
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) sums[i][j] += a[i] * b[j];
  }
}

__global__ void __launch_bounds__(256, 2)
    register_tiles(const float* a, const float* b, float* c, Sizes size) {
  __shared__ float tile_a[side][depth];
  __shared__ float tile_b[depth][side];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  float sums[8][8] = {};  // For every 16th row from y on, and every 16th column from x on.
  for (int base = 0; base < size.k; base += depth) {
    for (int i = 0; i < side; i += 16) {
      tile_a[i + y][x] = load(a, size.m, size.k, top + i + y, base + x);
      tile_b[y][i + x] = load(b, size.k, size.n, base + y, left + i + x);
    }
    __syncthreads();
    for (int step = 0; step < depth; ++step) {
      float of_a[8];
      float of_b[8];
      for (int i = 0; i < 8; ++i) {
        of_a[i] = tile_a[16 * i + y][step];
        of_b[i] = tile_b[step][16 * i + x];
      }
      add_outer_product(sums, of_a, of_b);
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      const int row = top + 16 * i + y;
      const int col = left + 16 * j + x;
      if (row < size.m && col < size.n) c[row * size.n + col] = sums[i][j];
    }
  }
}

// 5. The same with 16-byte loads, so those 16 reads become 4. For that a thread's rows and columns
//    come in fours, and the tile of a is stored transposed.
__device__ float4 load_four(const float* matrix, int rows, int cols, int row, int col) {
  if (cols % 4 == 0 && row < rows && col < cols)  // Only then is every row aligned.
    return *reinterpret_cast<const float4*>(&matrix[row * cols + col]);
  return make_float4(load(matrix, rows, cols, row, col), load(matrix, rows, cols, row, col + 1),
                     load(matrix, rows, cols, row, col + 2),
                     load(matrix, rows, cols, row, col + 3));
}

// Where the i-th of thread t's 8 rows, or columns, lies in the tile: four in each half.
__device__ int place_in_tile(int t, int i) { return i / 4 * (side / 2) + 4 * t + i % 4; }

__device__ void read_eight(float (&values)[8], const float* row, int t) {
  for (int i = 0; i < 8; i += 4) {
    const float4 four = *reinterpret_cast<const float4*>(&row[place_in_tile(t, i)]);
    values[i] = four.x;
    values[i + 1] = four.y;
    values[i + 2] = four.z;
    values[i + 3] = four.w;
  }
}

__global__ void __launch_bounds__(256, 2)
    wide_loads(const float* a, const float* b, float* c, Sizes size) {
  __shared__ __align__(16) float tile_a[depth][side + 4];  // Padded, against bank conflicts.
  __shared__ __align__(16) float tile_b[depth][side];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  float sums[8][8] = {};
  for (int base = 0; base < size.k; base += depth) {
    for (int half = 0; half < 2; ++half) {
      const int first = 4 * (256 * half + 16 * y + x);  // Of this thread's four, in each tile.
      const float4 of_a = load_four(a, size.m, size.k, top + first / depth, base + first % depth);
      const float4 of_b = load_four(b, size.k, size.n, base + first / side, left + first % side);
      tile_a[first % depth][first / depth] = of_a.x;
      tile_a[first % depth + 1][first / depth] = of_a.y;
      tile_a[first % depth + 2][first / depth] = of_a.z;
      tile_a[first % depth + 3][first / depth] = of_a.w;
      *reinterpret_cast<float4*>(&tile_b[first / side][first % side]) = of_b;
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < depth; ++step) {
      float of_a[8];
      float of_b[8];
      read_eight(of_a, tile_a[step], y);
      read_eight(of_b, tile_b[step], x);
      add_outer_product(sums, of_a, of_b);
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      const int row = top + place_in_tile(y, i);
      const int col = left + place_in_tile(x, j);
      if (row < size.m && col < size.n) c[row * size.n + col] = sums[i][j];
    }
  }
}

// The ceiling: multiplications and additions on registers, with no memory at all.
__global__ void only_arithmetic(float* out, float factor, int rounds) {
  float values[16];
  for (int i = 0; i < 16; ++i) values[i] = static_cast<float>(threadIdx.x + i);
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
    for (float& value : values) value = value * factor + 1.0f;
  }
  float sum = 0;
  for (const float value : values) sum += value;
  out[gl::global_index()] = sum;
}

example::Table table_under_arithmetic(int rounds) {
  const gl::Threads threads{256};
  const gl::Grid grid{gl::Blocks{gl::resident_blocks(only_arithmetic, threads)}, threads};
  gl::DeviceBuffer<float> out(grid.block_count() * grid.threads_per_block());
  const double ms = example::kernel_ms(
      [&] { gl::launch_async(nullptr, only_arithmetic, grid, out, 0.5f, rounds); });
  return {"GFLOP/s", "ceiling: arithmetic alone", ms,
          32.0 * rounds * static_cast<double>(out.size())};
}

// Compares c with the CPU's answer: all of a small one, and 32 rows spread over a large one.
class Reference {
 public:
  Reference(const std::vector<float>& a, const std::vector<float>& b, int m, int k, int n) : n_(n) {
    const int count = m <= 256 ? m : 32;
    for (int i = 0; i < count; ++i) rows_.push_back(i * (m - 1) / std::max(count - 1, 1));
    expected_.resize(rows_.size() * n);
    for (int r = 0; r < count; ++r) {
      for (int i = 0; i < k; ++i) {
        const double factor = a[rows_[r] * k + i];
        for (int col = 0; col < n; ++col) expected_[r * n + col] += factor * b[i * n + col];
      }
    }
  }

  gl::Verdict judge(const std::vector<float>& c) const {
    std::vector<float> chosen;
    for (const int row : rows_)
      chosen.insert(chosen.end(), &c[row * n_], c.data() + (row + 1) * n_);
    return gl::verify(chosen, expected_, gl::Tolerance{2e-5, 1e-6});
  }

 private:
  int n_;
  std::vector<int> rows_;
  std::vector<double> expected_;
};

example::Table climb(int m, int k, int n) {
  const std::vector<float> host_a = example::random_floats(gl::Index{m} * k, 1);
  const std::vector<float> host_b = example::random_floats(gl::Index{k} * n, 2);
  const Reference reference(host_a, host_b, m, k, n);
  const gl::DeviceBuffer<float> a = gl::to_device(host_a);
  const gl::DeviceBuffer<float> b = gl::to_device(host_b);
  gl::DeviceBuffer<float> c(gl::Index{m} * n);
  const auto time = [&](const char* name, auto queue) {
    c.fill(-1.0f);
    const double ms = example::kernel_ms(queue);
    example::require(reference.judge(c.to_host()), name, c.size());
    return ms;
  };

  example::Table table = table_under_arithmetic(gl::simulated ? 1 : 4 * k);
  const double operations = 2.0 * m * k * n;
  const auto rung = [&](const char* name, auto kernel, const gl::Grid& grid) {
    table.add(name,
              time(name,
                   [&] {
                     gl::launch_async(nullptr, kernel, grid, a, b, c, Sizes{m, k, n});
                   }),
              operations);
  };
  const gl::Grid thread_each = gl::cover(gl::Shape{gl::Rows{m}, gl::Cols{n}}, gl::Threads{32, 32});
  const gl::Grid tiles{gl::Blocks{gl::ceil_div(n, side), gl::ceil_div(m, side)},
                       gl::Threads{16, 16}};
  rung("1. naive", naive, gl::cover(gl::Shape{gl::Rows{n}, gl::Cols{m}}, gl::Threads{32, 32}));
  rung("2. coalesced", coalesced, thread_each);
  rung("3. shared tiles", shared_tiles, thread_each);
  rung("4. register tiles", register_tiles, tiles);
  rung("5. wide loads", wide_loads, tiles);

#ifdef WITH_CUBLAS
  const example::Cublas cublas;
  const float one = 1;
  const float zero = 0;
  // cuBLAS stores columns where we store rows, so to it this is b * a.
  const auto by_cublas = [&] {
    example::check(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.data(), n,
                               a.data(), k, &zero, c.data(), n));
  };
  table.add_vendor("cublasSgemm", time("cuBLAS", by_cublas), operations);
#endif
  return table;
}

int main(int argc, char** argv) try {
  gl::Index n = gl::simulated ? 64 : 4096;
  example::read_arguments(argc, argv, {{"side", n, 1, 16384}});
  example::heading("matmul", "how fast can two matrices be multiplied?");
  if (argc == 1) {
    climb(1, 1, 1);
    climb(131, 19, 37);
    climb(5, 36, 132);
  }
  const std::string text = std::to_string(n);
  climb(n, n, n).print("The product of two " + text + " x " + text + " matrices of floats", "64");
  return 0;
} catch (const std::exception& error) {
  return example::report(error);
}
