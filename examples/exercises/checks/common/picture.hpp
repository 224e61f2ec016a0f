// A made-up picture to blur, and a BMP file to look at it in.
#pragma once

#include <gpulearn/index.hpp>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <vector>

namespace exercise {

using Plane = std::vector<unsigned char>;  // One colour of each pixel, row by row.

struct Picture {
  gpulearn::Shape shape;
  Plane planes[3];  // Blue, green and red, which is BMP's order.
};

// As 0xRRGGBB: a sun, stars and a mountain above a chequered floor.
inline int colour_at(int row, int col) {
  if (row >= 88) return (row / 11 + col / 11) % 2 == 0 ? 0xF4F1E8 : 0x1F7A5C;
  if (row > 30 + std::abs(col - 55)) return row < 44 + col % 8 ? 0xFFFFFF : 0x5B4A8A;
  if ((row - 34) * (row - 34) + (col - 122) * (col - 122) < 20 * 20) return 0xFFB520;
  return row % 19 < 2 && (col + row / 19 * 13) % 31 < 2 ? 0xFFFFFF : 0x14284B;
}

inline Picture draw_picture(gpulearn::Shape shape) {
  Picture picture{shape, {}};
  for (int row = 0; row < shape.rows; ++row) {
    for (int col = 0; col < shape.cols; ++col) {
      for (int i = 0; i < 3; ++i) picture.planes[i].push_back(colour_at(row, col) >> 8 * i & 255);
    }
  }
  return picture;
}

// Writes two pictures of one shape side by side, and gives whether it could.
inline bool save_bmp(const char* path, const Picture& left, const Picture& right) {
  const gpulearn::Shape shape = left.shape;
  const gpulearn::Index header_bytes = 54;
  const gpulearn::Index row_bytes = (2 * shape.cols * 3 + 3) / 4 * 4;
  std::vector<unsigned char> bytes = {'B', 'M'};
  // The file's size, nothing, where the pixels start; then the size of the rest of the header, the
  // width, the height, and one layer of 24-bit pixels. Each is 4 bytes, the lowest first.
  for (const gpulearn::Index field : {header_bytes + row_bytes * shape.rows, 0LL, header_bytes,
                                      40LL, 2 * shape.cols, shape.rows, 24LL << 16 | 1}) {
    for (int i = 0; i < 4; ++i) bytes.push_back(field >> 8 * i & 255);
  }
  bytes.resize(header_bytes);
  for (gpulearn::Index row = shape.rows - 1; row >= 0; --row) {  // The bottom row comes first.
    const size_t end = bytes.size() + row_bytes;
    for (const Picture* half : {&left, &right}) {
      for (gpulearn::Index col = 0; col < shape.cols; ++col) {
        for (const Plane& plane : half->planes) bytes.push_back(plane[shape.flat({row, col})]);
      }
    }
    bytes.resize(end);
  }

  std::FILE* file = std::fopen(path, "wb");
  if (file == nullptr) return false;
  const bool complete = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && complete;
}

}  // namespace exercise
