// What unchecked_file.cu and host_file.cpp offer, to show that files link and keep their behaviour.
#pragma once

#include <gpulearn/gpulearn.hpp>

int read_unchecked(gpulearn::Span<const int> values, gpulearn::Index index);
void write_unchecked_in_kernel(gpulearn::Span<int> values, gpulearn::Index index);

gpulearn::DeviceBuffer<int> filled_in_host_file(gpulearn::Index size, int value);
void launch_from_host_file(void (*kernel)(gpulearn::Span<int>, gpulearn::Index),
                           gpulearn::Span<int> values, gpulearn::Index index);
bool host_file_is_simulated();
