/* Assertions and seeded numbers for the C and C++ suites. A failed check ends the program. */
#ifndef CHECK_H
#define CHECK_H

#include <boxbone.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system_float_mode.h"

#define CHECK(condition) check_true((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
#define CHECK_STATUS(call, expected) \
  check_status((start_trapping(), stop_trapping(call)), (expected), #call, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_STATUS(call, BXB_OK)
#define CHECK_NEAR(value, expected, tolerance) \
  check_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)

/* On WebAssembly the programs can open files, but the library cannot. */
#ifdef __wasm__
#define LIBRARY_OPENS_FILES 0
#else
#define LIBRARY_OPENS_FILES 1
#endif

/* Loops `simd` over the levels that this processor has. */
#define FOR_EACH_SIMD(simd)                                            \
  for (bxb_simd simd = BXB_SIMD_SCALAR; simd <= BXB_SIMD_SIMD128; ++simd) \
    if (bxb_simd_available(simd))

static inline void check_true(int holds, const char *text, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  exit(1);
}

/* With BOXBONE_TRAPS in the environment, each checked call is made with floating-point traps on. */
#ifdef WITH_TRAPS
static inline int is_trapping(void) { return getenv("BOXBONE_TRAPS") != NULL; }

static inline void start_trapping(void) {
  if (is_trapping()) set_float_mode(WITH_TRAPS(float_mode()));
}

static inline bxb_status stop_trapping(bxb_status status) {
  if (is_trapping()) set_float_mode(WITHOUT_TRAPS(float_mode()));
  return status;
}
#else
static inline void start_trapping(void) {}

static inline bxb_status stop_trapping(bxb_status status) { return status; }
#endif

static inline void check_status(bxb_status status, bxb_status expected, const char *text,
                                const char *file, int line) {
  if (status == expected) return;
  fprintf(stderr, "%s:%d: %s\n  gave: %s\n  expected: %s\n", file, line, text,
          bxb_status_text(status), bxb_status_text(expected));
  exit(1);
}

static inline void check_near(double value, double expected, double tolerance, const char *text,
                              const char *file, int line) {
  if (fabs(value - expected) <= tolerance) return;
  fprintf(stderr, "%s:%d: %s is %.9g, expected %.9g within %g\n", file, line, text, value, expected,
          tolerance);
  exit(1);
}

/* Reads all of a file that is shorter than `capacity`, and returns its size. */
static inline size_t read_file(const char *path, void *bytes, size_t capacity) {
  FILE *file = fopen(path, "rb");
  CHECK(file);
  const size_t size = fread(bytes, 1, capacity, file);
  CHECK(feof(file) && fclose(file) == 0);
  return size;
}

/* A number in [0, 1), the same on every platform. */
static inline float random_unit(uint64_t *state) {
  *state = *state * 6364136223846793005ull + 1442695040888963407ull;
  return (float)(*state >> 40) / 16777216.0f;
}

#endif
