#include <gpulearn/gpulearn.hpp>

#include <string>
#include <vector>

void triple_all(gpulearn::DeviceBuffer<int>& values);
void reverse_three(int* values);

// The argument is the backend that this file must have been given.
int main(int argc, char** argv) {
  if (argc != 2 || gpulearn::simulated != (std::string(argv[1]) == "sim")) return 2;
  auto values = gpulearn::to_device(std::vector<int>{1, 2, 3});
  triple_all(values);
#ifdef HAS_CHEVRONS
  reverse_three(values.data());
  return gpulearn::verify(values, std::vector<int>{9, 6, 3}) ? 0 : 1;
#else
  return gpulearn::verify(values, std::vector<int>{3, 6, 9}) ? 0 : 1;
#endif
}
