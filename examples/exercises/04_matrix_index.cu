// Exercise 4: a thread for each element of a matrix.
//
// Add the vector `bias` to every row: out[row][col] = in[row][col] + bias[col]. A matrix is stored
// as one flat array, row after row. Blocks and grids can have two dimensions; let x run along a
// row, so that neighbouring threads touch neighbouring addresses.
#include "checks/04_matrix_index.hpp"

__global__ void add_bias(const float* in, const float* bias, float* out, int rows, int cols) {
  const int col = BLANK("this thread's column, from the x parts of its position");
  const int row = BLANK("this thread's row, from the y parts");
  if (BLANK("the guard, for both directions", row, col, rows, cols)) {
    const int i = BLANK("where this element lies in the flat array", row, col, cols);
    out[i] = in[i] + bias[col];
  }
}

// All three arrays are in device memory.
void solve(const float* in, const float* bias, float* out, int rows, int cols) {
  const dim3 threads(32, 8);
  dim3 blocks;
  blocks.x = BLANK("enough blocks to cover the width", cols, threads);
  blocks.y = BLANK("enough blocks to cover the height", rows, threads);
  add_bias<<<blocks, threads>>>(in, bias, out, rows, cols);
}
