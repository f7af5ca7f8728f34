/* The thread's floating-point mode, on the processors that have one. */
#ifndef SYSTEM_FLOAT_MODE_H
#define SYSTEM_FLOAT_MODE_H

#include <stdint.h>

#if defined(_M_X64)
#include <xmmintrin.h>

enum { FLUSH = 0x8040, EXCEPTION_FLAGS = 0x3f };

static inline uint64_t float_mode(void) { return _mm_getcsr() & ~(uint32_t)EXCEPTION_FLAGS; }

static inline void set_float_mode(uint64_t mode) { _mm_setcsr((uint32_t)mode); }
#elif defined(__x86_64__)
enum { FLUSH = 0x8040, EXCEPTION_FLAGS = 0x3f };

static inline uint64_t float_mode(void) {
  uint32_t mxcsr;
  __asm__ volatile("stmxcsr %0" : "=m"(mxcsr) : : "memory");
  return mxcsr & ~(uint32_t)EXCEPTION_FLAGS;
}

static inline void set_float_mode(uint64_t mode) {
  const uint32_t mxcsr = (uint32_t)mode;
  __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}
#elif defined(__aarch64__)
enum { FLUSH = 1 << 24 };

static inline uint64_t float_mode(void) {
  uint64_t fpcr;
  __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr) : : "memory");
  return fpcr;
}

static inline void set_float_mode(uint64_t mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif

/* The mode with traps for invalid operations, division by zero and overflow, as Jolt sets them. */
#if defined(_M_X64) || defined(__x86_64__)
#define WITH_TRAPS(mode) ((mode) & ~(uint64_t)0x680)
#define WITHOUT_TRAPS(mode) ((mode) | 0x680)
#elif defined(__aarch64__)
#define WITH_TRAPS(mode) ((mode) | 0x700)
#define WITHOUT_TRAPS(mode) ((mode) & ~(uint64_t)0x700)
#endif

#endif
