// cuBLAS, for a comparison only. Define WITH_CUBLAS and link with -lcublas to have it.
#pragma once

#ifdef WITH_CUBLAS
#include <cublas_v2.h>

#include <stdexcept>
#include <string>

namespace example {

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

// Owns a handle. Its default arithmetic is plain FP32, with no TF32.
class Cublas {
 public:
  Cublas() { check(cublasCreate(&handle_)); }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas() { cublasDestroy(handle_); }

  operator cublasHandle_t() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace example
#endif
