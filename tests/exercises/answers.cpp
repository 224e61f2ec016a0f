// Each exercise's starter stops at a blank, its wrong answers fail for the right reason, and its
// right ones pass.
#include "exercises/exercise.hpp"

namespace {

const std::string global_x = "blockIdx.x * blockDim.x + threadIdx.x";
const std::string global_y = "blockIdx.y * blockDim.y + threadIdx.y";

// x takes the rows and y the columns, in the kernel alone or in the grid too.
const std::vector<Edit> swapped_in_kernel = {{"col = " + global_x, "col = " + global_y},
                                             {"row = " + global_y, "row = " + global_x}};
const std::vector<Edit> swapped_throughout = {swapped_in_kernel[0],
                                              swapped_in_kernel[1],
                                              {"(cols + threads.x", "(rows + threads.x"},
                                              {"(rows + threads.y", "(cols + threads.y"}};

TEST(Exercise, VectorAddNeedsTheIndexTheGuardAndManyThreads) {
  const std::string launch = "add<<<blocks, threads>>>(a, b, c, n);";
  const Edit loop = {"if (i < n)", "for (; i < n; i += gridDim.x * blockDim.x)"};
  const Edit variable = {"const int i", "int i"};
  const std::string on_host = R"(
      std::vector<float> x(n), y(n);
      cudaMemcpy(x.data(), a, 4 * n, cudaMemcpyDeviceToHost);
      cudaMemcpy(y.data(), b, 4 * n, cudaMemcpyDeviceToHost);
      for (int i = 0; i < n; ++i) x[i] += y[i];
      cudaMemcpy(c, x.data(), 4 * n, cudaMemcpyHostToDevice);)";
  expect_exercise(
      "01_vector_add",
      {{"small blocks", right, {{"256", "32"}}},
       {"a grid-stride loop", right, {variable, loop, {"<<<blocks", "<<<4"}}},
       {"no guard", found("out-of-bounds"), {{"i < n", "true"}}},
       {"a guard that is off by one", found("out-of-bounds"), {{"i < n", "i <= n"}}},
       {"no blockIdx", wrong_result, {{global_x, "threadIdx.x"}}},
       {"every block does everything",
        found("duplicate-work"),
        {{global_x, "threadIdx.x"}, variable, {"if (i < n)", "for (; i < n; i += blockDim.x)"}}},
       {"one thread", too_few_threads, {variable, loop, {"<<<blocks, threads", "<<<1, 1"}}},
       {"one thread of many",
        too_few_threads,
        {{"if (i < n)", "if (i == 0) for (int i = 0; i < n; ++i)"}}},
       {"one block", too_few_threads, {variable, loop, {"<<<blocks", "<<<1"}}},
       {"blocks of one thread", too_few_threads, {{"256", "1"}}},
       {"on the host", "no kernel was launched", {{launch, on_host}}},
       {"on the host, with a token kernel",
        "not on the host",
        {{launch, on_host + "add<<<1, 1>>>(a, b, c, 1);"}}},
       {"exit(0)", "ended before the checks did", {{launch, "exit(0);"}}}});
}

TEST(Exercise, DeviceMemoryNeedsEveryCall) {
  expect_exercise(
      "02_device_memory",
      {{"a block too many", right, {{"(n + threads - 1) / threads", "n / threads + 1"}}},
       {"a grid rounded down", wrong_result, {{"(n + threads - 1) / threads", "n / threads"}}},
       {"elements for bytes", found("out-of-bounds"), {{"n * sizeof(float)", "n"}}},
       {"y is not copied up",
        found("uninitialized-read"),
        {{"cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice);", ""}}},
       {"the wrong direction",
        found("bad-copy"),
        {{"cudaMemcpyDeviceToHost", "cudaMemcpyHostToDevice"}}},
       {"a host pointer", found("host-pointer-on-device"), {{"(a, device_x,", "(a, x,"}}},
       {"a leak", "never freed", {{"cudaFree(device_x);", ""}}}});
}

TEST(Exercise, GridStrideNeedsTheGivenGridAndNeighbouringElements) {
  const std::string loop = "for (int i = first; i < n; i += stride)";
  expect_exercise(
      "03_grid_stride",
      {{"a loop over passes",
        right,
        {{loop, "for (int p = 0, i; (i = p * stride + first) < n; ++p)"}}},
       {"no loop", wrong_result, {{loop, "if (int i = first; i < n)"}}},
       {"a block's stride", found("race"), {{"gridDim.x * blockDim.x", "blockDim.x"}}},
       {"a stretch for each thread",
        "not coalesced",
        {{loop,
          "const int each = n / stride + 1; for (int i = first * each; i < n && i < (first + 1) * "
          "each; ++i)"}}},
       {"a grid of its own",
        "not the launch that was asked for",
        {{"<<<blocks", "<<<n / threads + 1"}}},
       {"one thread", too_few_threads, {{loop, "if (first == 0) for (int i = 0; i < n; ++i)"}}}});
}

TEST(Exercise, MatrixIndexNeedsXAlongTheRow) {
  expect_exercise("04_matrix_index",
                  {{"blocks of 8 x 8", right, {{"(32, 8)", "(8, 8)"}}},
                   {"blocks of 10 x 10", right, {{"(32, 8)", "(10, 10)"}}},
                   {"no guard for the row", found("out-of-bounds"), {{"row < rows && ", ""}}},
                   {"no guard for the column", found("out-of-bounds"), {{" && col < cols", ""}}},
                   {"the wrong row length", wrong_result, {{"row * cols", "row * rows"}}},
                   {"axes swapped in the kernel", wrong_result, swapped_in_kernel},
                   {"axes swapped throughout", "not coalesced", swapped_throughout},
                   {"one thread",
                    too_few_threads,
                    {{"if (row < rows && col < cols)",
                      "if (row + col == 0) for (int row = 0; row < rows; ++row) for (int col = 0; "
                      "col < cols; ++col)"}}}});
}

TEST(Exercise, BlurNeedsCareAtTheEdges) {
  expect_exercise(
      "05_blur",
      {{"wide blocks", right, {{"cover(out.shape())", "cover(out.shape(), gl::Threads{64, 2})"}}},
       {"no guard for neighbours",
        found("out-of-bounds"),
        {{"in.shape().contains({row, col})", "true"}}},
       {"a whole square at the edge",
        wrong_result,
        {{"sum / count", "sum / ((2 * radius + 1) * (2 * radius + 1))"}}},
       {"a sum in one byte", wrong_result, {{"int sum", "unsigned char sum"}}},
       {"swapped axes", found("out-of-bounds"), {{"in[{row, col}]", "in[{col, row}]"}}},
       {"one thread",
        too_few_threads,
        {{"const gl::Index2D at = gl::global_index_2d();",
          "for (gl::Index2D at : gl::grid_stride(out.shape())) {"},
         {"sum / count;", "sum / count; }"},
         {"gl::cover(out.shape())", "gl::Grid(gl::Blocks{1}, gl::Threads{1})"}}}});
}

TEST(Exercise, MatmulNeedsEachRowLengthAndOneStore) {
  const std::string tiled_loop = R"(
      __shared__ float left[16][16], top[16][16];
      const int x = threadIdx.x, y = threadIdx.y;
      for (int k = 0; k < inner; k += 16) {
        left[y][x] = row < rows && k + x < inner ? a[row * inner + k + x] : 0;
        top[y][x] = col < cols && k + y < inner ? b[(k + y) * cols + col] : 0;
        __syncthreads();
        for (int j = 0; j < 16; ++j) sum += left[y][j] * top[j][x];
        __syncthreads();
      }
      if (row >= rows || col >= cols) return;)";
  expect_exercise(
      "06_matmul",
      {{"tiles in shared memory",
        right,
        {{"if (row >= rows || col >= cols) return;", ""},
         {"for (int k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];",
          tiled_loop}}},
       {"blocks of 32 x 4", right, {{"(16, 16)", "(32, 4)"}}},
       {"no guard", found("out-of-bounds"), {{"row >= rows || col >= cols", "false"}}},
       {"as if square", found("out-of-bounds"), {{"row * inner", "row * cols"}}},
       {"b transposed", wrong_result, {{"k * cols + col", "col * inner + k"}}},
       {"axes swapped in the kernel", wrong_result, swapped_in_kernel},
       {"axes swapped throughout", "not coalesced", swapped_throughout},
       {"a sum in global memory",
        "stores in global memory",
        {{"float sum = 0", "float& sum = c[row * cols + col] = 0"}}},
       {"one thread",
        too_few_threads,
        {{"if (row >= rows || col >= cols) return;",
          "if (row + col == 0) for (int row = 0; row < rows; ++row) for (int col = 0; "
          "col < cols; ++col) {"},
         {"= sum;", "= sum; }"}}}});
}

TEST(Exercise, TimingNeedsEachEventInItsPlace) {
  expect_exercise(
      "07_timing",
      {{"the library's Timer", right, {{"Times solve(Job& job) {", R"(
          Times solve(Job& job) {
            gpulearn::Timer timer;
            const gpulearn::Timing timing = timer.measure([&] {
              job.upload();
              timer.kernel([&] { job.launch(); });
              job.download();
            });
            return {float(timing.kernel_ms), float(timing.end_to_end_ms)};
          }
#include <gpulearn/gpulearn.hpp>
          Times unused(Job& job) {)"}}},
       {"the upload counts as kernel time",
        "too long",
        {{"kernel_start, kernel_stop);", "start, kernel_stop);"}}},
       {"the download is left out", "too short", {{"start, stop);", "start, kernel_stop);"}}},
       {"seconds",
        "too short",
        {{"return times;", "return {times.kernel_ms, times.end_to_end_ms / 1000};"}}},
       {"no wait", found("missing-sync"), {{"cudaEventSynchronize(stop);", ""}}},
       {"no launch", "out of order", {{"job.launch();", ""}}}});
}

TEST(Exercise, StencilNeedsTheHaloTheBarrierAndFewLoads) {
  expect_exercise("08_stencil",
                  {{"small blocks", right, {{"256", "32"}}},
                   {"no barrier", found("race"), {{"__syncthreads();", ""}}},
                   {"no guard at the start", found("out-of-bounds"), {{"from >= 0 && ", ""}}},
                   {"no halo at the end",
                    found("uninitialized-read"),
                    {{"slot < threads + 2 * radius", "slot < threads + radius"}}},
                   {"spare threads leave early",
                    wrong_result,
                    {{"// The tile is", "if (block_start + threadIdx.x >= n) return; //"}}},
                   {"straight from global memory",
                    "loads in global memory",
                    {{"tile[threadIdx.x + k]",
                      "i + k >= radius && i + k - radius < n ? in[i + k - radius] : 0"}}},
                   {"blocks of one thread", too_few_threads, {{"256", "1"}}}});
}

TEST(Exercise, TransposeNeedsCoalescingAndPadding) {
  const Edit tile_of_16 = {"side = 32", "side = 16"};
  const Edit unpadded = {"side + 1]", "side]"};
  expect_exercise(
      "09_transpose",
      {{"a tile of 16", right, {tile_of_16}},
       {"blocks of 32 x 8",
        right,
        {{"threadIdx.y", "y"},
         {"const int row", "for (int y = threadIdx.y; y < side; y += 8) { const int row"},
         {"__syncthreads();", "} __syncthreads(); for (int y = threadIdx.y; y < side; y += 8) {"},
         {"[threadIdx.x][y];", "[threadIdx.x][y]; }"},
         {"dim3(side, side)", "dim3(side, 8)"}}},
       {"a swizzle for padding",
        right,
        {unpadded,
         {"[threadIdx.y][threadIdx.x]", "[threadIdx.y][threadIdx.x ^ threadIdx.y]"},
         {"[threadIdx.x][threadIdx.y]", "[threadIdx.x][threadIdx.x ^ threadIdx.y]"}}},
       {"unpadded", "bank conflicts", {unpadded}},
       {"an unpadded tile of 16", "bank conflicts", {unpadded, tile_of_16}},
       {"no barrier", found("race"), {{"__syncthreads();", ""}}},
       {"no guard", found("out-of-bounds"), {{"row < rows && col < cols", "true"}}},
       {"a tile that is not turned",
        wrong_result,
        {{"[threadIdx.x][threadIdx.y]", "[threadIdx.y][threadIdx.x]"}}},
       {"down the columns",
        "stores are not coalesced",
        {{"blockIdx.x * side + threadIdx.y", "col"},
         {"blockIdx.y * side + threadIdx.x", "row"},
         {"[threadIdx.x][threadIdx.y]", "[threadIdx.y][threadIdx.x]"}}},
       {"blocks of one thread", too_few_threads, {{"side = 32", "side = 1"}}}});
}

TEST(Exercise, ReduceNeedsATreeWithBarriersAndFewAtomics) {
  const Edit no_tree = {"half = threads / 2", "half = 0"};
  const std::string last = "if (t == 0) atomicAdd(total, partial[0]);";
  expect_exercise(
      "10_reduce",
      {{"small blocks", right, {{"256", "32"}}},
       {"an interleaved tree",
        right,
        {{"half = threads / 2; half > 0; half /= 2", "half = 1; half < threads; half *= 2"},
         {"t < half", "t % (2 * half) == 0"}}},
       {"shuffles",
        right,
        {no_tree,
         {last,
          "int v = partial[t]; for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d); "
          "if (t % 32 == 0) atomicAdd(total, v);"}}},
       {"no guard", found("out-of-bounds"), {{"i < n ? in[i] : 0", "in[i]"}}},
       {"no barrier in the tree", found("race"), {{"__syncthreads();  // Outside", "//"}}},
       {"no atomic",
        "the values are right, but " + found("race"),
        {{"atomicAdd(total, partial[0])", "*total += partial[0]"}}},
       {"a total that is not zeroed",
        found("uninitialized-read"),
        {{"cudaMemset(total, 0, sizeof(int));", ""}}},
       {"an atomic for each element",
        "atomics in global memory",
        {no_tree, {last, "atomicAdd(total, partial[t]);"}}},
       {"one thread of each block",
        too_few_threads,
        {no_tree,
         {last,
          "if (t == 0) { int v = 0; for (int k = 0; k < threads; ++k) v += partial[k]; "
          "atomicAdd(total, v); }"}}}});
}

TEST(Exercise, HistogramNeedsPrivateBins) {
  expect_exercise(
      "11_histogram",
      {{"a thread for each character", right, {{"8 * threads", "threads"}, {"256", "64"}}},
       {"no atomic", found("race"), {{"atomicAdd(&bins[letter], 1)", "++bins[letter]"}}},
       {"no first barrier", found("race"), {{"__syncthreads();  // The bins are zero", "//"}}},
       {"no second barrier", found("race"), {{"__syncthreads();  // The bins are complete", "//"}}},
       {"bins that are not zeroed",
        found("uninitialized-read"),
        {{"if (t < letters) bins[t] = 0;", ""}}},
       {"any character", found("shared-out-of-bounds"), {{"letter >= 0 && ", ""}}},
       {"global atomics", "atomics in global memory", {{"&bins[letter]", "&counts[letter]"}}},
       {"one thread",
        too_few_threads,
        {{"for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)",
          "if (blockIdx.x + t == 0) for (int i = 0; i < n; ++i)"}}}});
}

TEST(Exercise, ScanNeedsBothBarriersAndEveryLevel) {
  const std::string recursion = "scan(totals.data(), scanned_totals.data(), blocks);";
  expect_exercise(
      "12_scan",
      {{"one thread scans the totals",
        right,
        {{"256", "64"},
         {"void scan(",
          "__global__ void serial(const int* in, int* out, int n) { for (int i = 0, sum = 0; i < "
          "n; ++i) out[i] = sum += in[i]; } void scan("},
         {recursion, "serial<<<1, 1>>>(totals.data(), scanned_totals.data(), blocks);"}}},
       {"one barrier a step", found("race"), {{"__syncthreads();  // All have read", "//"}}},
       {"no guard", found("out-of-bounds"), {{"if (i < n) out[i] = sums", "out[i] = sums"}}},
       {"an exclusive scan", wrong_result, {{"out[i] = sums[t]", "out[i] = sums[t] - in[i]"}}},
       {"totals that are not scanned",
        wrong_result,
        {{"scanned_totals.data(), n)", "totals.data(), n)"}}},
       {"totals that must fit one block",
        "n = 66001\nwrong result",
        {{recursion,
          "gpulearn::DeviceBuffer<int> rest(blocks); scan_blocks<<<1, threads>>>(totals.data(), "
          "scanned_totals.data(), rest.data(), blocks);"}}},
       {"one thread",
        too_few_threads,
        {{"void scan(",
          "__global__ void serial(const int* in, int* out, int n) { for (int i = 0, sum = 0; i < "
          "n; ++i) out[i] = sum += in[i]; } void scan("},
         {"{ scan(in, out, n); }", "{ serial<<<1, 1>>>(in, out, n); }"}}}});
}

TEST(Exercise, StreamsNeedWorkThatCanOverlap) {
  const std::string after = R"(
      void after(cudaStream_t first, cudaStream_t second) {
        cudaEvent_t event;
        cudaEventCreate(&event);
        cudaEventRecord(event, first);
        cudaStreamWaitEvent(second, event);
        cudaEventDestroy(event);
      })";
  const std::string wait = "for (cudaStream_t stream : streams) cudaStreamSynchronize(stream);";
  expect_exercise(
      "13_streams",
      {{"two streams and short chunks",
        right,
        {{"stream_count = 3", "stream_count = 2"},
         {"4096", "1000"},
         {wait, "cudaDeviceSynchronize();"}}},
       {"a stream for each step, ordered by events",
        right,
        {{"HostToDevice, stream);",
          "HostToDevice, streams[0]); after(streams[0], stream = streams[1]);"},
         {"count, stream);", "count, stream); after(streams[1], stream = streams[2]);"},
         {"void solve(", after + "void solve("}}},
       {"one stream", "on one stream", {{"chunk % stream_count", "0"}}},
       {"the default stream",
        "on the default stream",
        {{"streams[chunk % stream_count]", "nullptr"}, {wait, "cudaDeviceSynchronize();"}}},
       {"one chunk", "not split into chunks", {{"4096", "1 << 20"}}},
       {"copies that wait",
        "two asynchronous copies",
        {{"cudaMemcpyAsync(device + first, in + first, bytes, cudaMemcpyHostToDevice, stream)",
          "cudaMemcpy(device + first, in + first, bytes, cudaMemcpyHostToDevice)"}}},
       {"a wait for each chunk",
        "waits for each chunk",
        {{"cudaMemcpyDeviceToHost, stream);",
          "cudaMemcpyDeviceToHost, stream); cudaStreamSynchronize(stream);"}}},
       {"no wait", found("missing-sync"), {{wait, ""}}},
       {"a kernel on another stream",
        found("missing-sync"),
        {{"count, stream);", "count, streams[(chunk + 1) % stream_count]);"}}},
       {"a last chunk of full length",
        found("bad-copy"),
        {{"n - first < chunk_size ? n - first : chunk_size", "chunk_size"}}}});
}

}  // namespace
