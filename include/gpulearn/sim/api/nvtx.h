// NVTX: the marks and ranges that a program gives to a profiler. None is attached here, so each
// call does what it does on a GPU without one: nothing. C files include this too.
#pragma once

// NOLINTBEGIN(modernize-*, readability-redundant-*)
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

// C needs a name for each parameter, even one that is not used.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

// Each call that takes a text comes for `char`, with an A, and for `wchar_t`, with a W.
#define GPULEARN_SIM_NVTX_TEXTS(X, Char)                                                     \
  static inline void nvtxMark##X(const Char* text) {}                                        \
  static inline int nvtxRangePush##X(const Char* text) { return NVTX_NO_PUSH_POP_TRACKING; } \
  static inline nvtxRangeId_t nvtxRangeStart##X(const Char* text) { return 0; }              \
  static inline nvtxDomainHandle_t nvtxDomainCreate##X(const Char* name) { return NULL; }    \
  static inline nvtxStringHandle_t nvtxDomainRegisterString##X(nvtxDomainHandle_t domain,    \
                                                               const Char* text) {           \
    return NULL;                                                                             \
  }                                                                                          \
  static inline void nvtxNameCategory##X(uint32_t category, const Char* name) {}             \
  static inline void nvtxDomainNameCategory##X(nvtxDomainHandle_t domain, uint32_t category, \
                                               const Char* name) {}                          \
  static inline void nvtxNameOsThread##X(uint32_t thread, const Char* name) {}               \
  static inline void nvtxNameCudaDevice##X(int device, const Char* name) {}                  \
  static inline void nvtxNameCudaStream##X(struct CUstream_st* stream, const Char* name) {}  \
  static inline void nvtxNameCudaEvent##X(struct CUevent_st* event, const Char* name) {}     \
  static inline void nvtxNameCuStream##X(struct CUstream_st* stream, const Char* name) {}    \
  static inline void nvtxNameCuEvent##X(struct CUevent_st* event, const Char* name) {}
struct CUstream_st;
struct CUevent_st;
GPULEARN_SIM_NVTX_TEXTS(A, char)
GPULEARN_SIM_NVTX_TEXTS(W, wchar_t)
#undef GPULEARN_SIM_NVTX_TEXTS

// Without a letter, it is the one for `char`.
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

static inline void nvtxInitialize(const void* reserved) {}
static inline void nvtxMarkEx(const nvtxEventAttributes_t* event) {}
static inline int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) {}

static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {
}
static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t* event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                   const nvtxEventAttributes_t* event) {
  return 0;
}
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}

// NOLINTEND(misc-unused-parameters)
#pragma GCC diagnostic pop
// NOLINTEND(modernize-*, readability-redundant-*)
