// The kernel was fast, and the round trip was not. How fast can the whole trip go?
//
// Each rung takes x and y from the host, computes y = a * x + y, and brings y back. None can beat
// the time that the two inputs need to cross the bus. Try `round_trip 1000003`.
#include <gpulearn/gpulearn.hpp>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

#include "ladder.hpp"

namespace gl = gpulearn;

using Vector = std::vector<float>;
using Pinned = gl::PinnedBuffer<float>;
constexpr float a = 0.3f;

__global__ void saxpy(gl::Span<const float> x, gl::Span<float> y) {
  const gl::Index i = gl::global_index();
  if (i < y.size()) y[i] = a * x[i] + y[i];
}

// Allocating is slow, pinned memory above all, so a program does it once and uses it many times.
struct OnDevice {
  explicit OnDevice(gl::Index n) : x(n), y(n) {}
  gl::DeviceBuffer<float> x, y;
};

// 1. From a std::vector, with cudaMemcpy. The system may move a vector's pages, so the driver first
//    copies them to a pinned buffer of its own, on one core.
// 2. The same from pinned memory, which the GPU reads directly.
template <class Host>
void one_step_at_a_time(const Host& x, Host& y, OnDevice& device) {
  device.x.copy_from(x);
  device.y.copy_from(y);
  gl::launch(saxpy, gl::cover(device.y.size()), device.x, device.y);
  device.y.copy_to(y);
}

// 3. In chunks, on two streams. The bus carries both directions at once, so one stream uploads
//    without a pause, while the other computes each chunk that has arrived and sends it back.
struct Streams {
  gl::Stream up, down;
  gl::Event arrived;
};

void overlapped(const Pinned& x, Pinned& y, OnDevice& device, Streams& streams) {
  const gl::Index chunk = gl::ceil_div(y.size(), 16);
  for (gl::Index first = 0; first < y.size(); first += chunk) {
    const gl::Index count = std::min(chunk, y.size() - first);
    const auto part = [&](auto& buffer) { return buffer.span().subspan(first, count); };
    gl::copy_async(streams.up, part(device.x), part(x));
    gl::copy_async(streams.up, part(device.y), part(y));
    streams.arrived.record(streams.up);
    streams.down.wait(streams.arrived);
    gl::launch_async(streams.down, saxpy, gl::cover(count), part(device.x), part(device.y));
    gl::copy_async(streams.down, part(y), part(device.y));
  }
  streams.down.synchronize();
}

// 4. From a std::vector again, doing the driver's job better: several host threads each carry
//    chunks through a small pinned buffer and a stream of their own, and so overlap each other.
struct Carrier {
  static constexpr gl::Index chunk = gl::simulated ? 1 << 10 : 1 << 19;
  Pinned x{chunk}, y{chunk};
  OnDevice device{chunk};
  gl::Stream stream;
};

void carry(const float* x, float* y, gl::Index count, Carrier& carrier) {
  const auto part = [&](auto& buffer) { return buffer.span().subspan(0, count); };
  std::copy_n(x, count, carrier.x.data());
  gl::copy_async(carrier.stream, part(carrier.device.x), part(carrier.x));
  std::copy_n(y, count, carrier.y.data());
  gl::copy_async(carrier.stream, part(carrier.device.y), part(carrier.y));
  gl::launch_async(carrier.stream, saxpy, gl::cover(count), part(carrier.device.x),
                   part(carrier.device.y));
  gl::copy_async(carrier.stream, part(carrier.y), part(carrier.device.y));
  carrier.stream.synchronize();
  std::copy_n(carrier.y.data(), count, y);
}

void staged(const Vector& x, Vector& y, std::vector<Carrier>& carriers) {
  const auto n = static_cast<gl::Index>(y.size());
  const auto stride = static_cast<gl::Index>(carriers.size()) * Carrier::chunk;
  std::vector<std::future<void>> threads;
  for (size_t t = 0; t < carriers.size(); ++t) {
    threads.push_back(std::async(std::launch::async, [&, t] {
      for (auto first = static_cast<gl::Index>(t) * Carrier::chunk; first < n; first += stride)
        carry(&x[first], &y[first], std::min(Carrier::chunk, n - first), carriers[t]);
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

// The time from start to end. Each rung has waited for its result when it returns.
template <class Trip>
double end_to_end_ms(Trip trip) {
  return example::time_of([&](gl::Timer& timer) { timer.kernel(trip); }).end_to_end_ms;
}

example::Table climb(gl::Index n) {
  const Vector x = example::random_floats(n, 1);
  const Vector first_y = example::random_floats(n, 2);
  Vector expected(n);
  for (gl::Index i = 0; i < n; ++i) expected[i] = a * x[i] + first_y[i];

  Vector y(n);
  Pinned pinned_x(n);
  Pinned pinned_y(n);
  pinned_x.copy_from(x);
  pinned_y.copy_from(first_y);
  OnDevice device(n);
  Streams streams;
  std::vector<Carrier> carriers(std::clamp(std::thread::hardware_concurrency(), 2U, 12U));

  // The rate counts the inputs alone, so that every row has the same bytes as the ceiling.
  const double bytes = 8.0 * static_cast<double>(n);
  const double upload_ms = end_to_end_ms([&] {
    device.x.copy_from(pinned_x);
    device.y.copy_from(pinned_y);
  });
  example::Table table("GB/s", "ceiling: uploading the inputs", upload_ms, bytes);
  const auto rung = [&](const char* name, auto& result, auto trip) {
    std::copy(first_y.begin(), first_y.end(), result.begin());
    trip();
    example::require(gl::verify(result, expected), name, n);
    table.add(name, end_to_end_ms(trip), bytes);
  };
  rung("1. std::vector", y, [&] { one_step_at_a_time(x, y, device); });
  rung("2. pinned", pinned_y, [&] { one_step_at_a_time(pinned_x, pinned_y, device); });
  rung("3. pinned, overlapped streams", pinned_y,
       [&] { overlapped(pinned_x, pinned_y, device, streams); });
  rung("4. std::vector, staged in chunks", y, [&] { staged(x, y, carriers); });
  return table;
}

int main(int argc, char** argv) try {
  gl::Index n = gl::simulated ? 1 << 14 : 1 << 26;
  example::read_arguments(argc, argv, {{"elements", n, 1, 1 << 29}});
  example::heading("round_trip", "how fast can the whole trip go?");
  if (argc == 1) {
    for (const gl::Index awkward : {gl::Index{1}, gl::Index{33}, 3 * Carrier::chunk + 1})
      climb(awkward);
  }
  climb(n).print("The round trip of a saxpy of " + std::to_string(n) + " floats", "4096");
  return 0;
} catch (const std::exception& error) {
  return example::report(error);
}
