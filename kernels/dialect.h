/* All that differs between C11 on the host and CUDA C++ on the device. */
#ifndef SR_KERNELS_DIALECT_H
#define SR_KERNELS_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDA_ARCH__
#define SR_INLINE static inline __attribute__((device, always_inline))
#define SR_STATIC_ASSERT static_assert
#define SR_UNROLL _Pragma("unroll")
#else
#define SR_INLINE static inline __attribute__((always_inline))
#define SR_STATIC_ASSERT _Static_assert
#define SR_UNROLL _Pragma("GCC unroll 64")
#endif

/* Host and device compile the same line, so they cannot disagree about a struct unnoticed. */
#define SR_ASSERT_SIZE(type, bytes) SR_STATIC_ASSERT(sizeof(type) == (bytes), "size of " #type)

SR_ASSERT_SIZE(void *, 8);

#endif
