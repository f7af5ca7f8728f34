/* What the examples share: checks that end the program, a clock, seeded numbers and boxes. */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <boxbone.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#elif defined(__wasi__)
#include <wasi/api.h>
#endif

#define EXPECT(condition) ((condition) ? (void)0 : fail("check failed", #condition))
#define TRY(call) try_status((call), #call)

static inline void fail(const char *what, const char *detail) {
  fprintf(stderr, "%s: %s\n", what, detail);
  exit(1);
}

static inline void try_status(bxb_status status, const char *call) {
  if (status != BXB_OK) fail(call, bxb_status_text(status));
}

static inline void *allocate_zeroed(size_t count, size_t size) {
  void *block = calloc(count ? count : 1, size);
  if (!block) fail("cannot go on", "out of memory");
  return block;
}

/* `clock` ticks too slowly on Windows, and WASI has none. Both give the time that has passed. */
static inline double processor_seconds(void) {
#if defined(_WIN32)
  LARGE_INTEGER ticks, frequency;
  EXPECT(QueryPerformanceCounter(&ticks) && QueryPerformanceFrequency(&frequency));
  return (double)ticks.QuadPart / (double)frequency.QuadPart;
#elif defined(__wasi__)
  __wasi_timestamp_t nanoseconds;
  EXPECT(__wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 1, &nanoseconds) == 0);
  return (double)nanoseconds * 1e-9;
#else
  return (double)clock() / CLOCKS_PER_SEC;
#endif
}

/* The same numbers on every platform, which `rand` does not give. */
static inline float random_between(uint64_t *seed, float low, float high) {
  *seed ^= *seed << 13;
  *seed ^= *seed >> 7;
  *seed ^= *seed << 17;
  return low + (high - low) * (float)(*seed >> 40) / (float)(1 << 24);
}

static inline bxb_box cube_around(const float center[3], float half_size) {
  bxb_box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = center[axis] - half_size;
    box.max[axis] = center[axis] + half_size;
  }
  return box;
}

/* A unit cube somewhere in a room that spans from 0 to `room_size` on each axis. */
static inline bxb_box random_cube(uint64_t *seed, float room_size) {
  float center[3];
  for (int axis = 0; axis < 3; ++axis) center[axis] = random_between(seed, 0, room_size);
  return cube_around(center, 0.5f);
}

static inline void enclose(bxb_box *box, const bxb_box *other) {
  for (int axis = 0; axis < 3; ++axis) {
    if (other->min[axis] < box->min[axis]) box->min[axis] = other->min[axis];
    if (other->max[axis] > box->max[axis]) box->max[axis] = other->max[axis];
  }
}

/* The box around a sphere of `radius` at each joint. */
static inline bxb_box joints_box(const bxb_matrix *joints, size_t count, float radius) {
  bxb_box box = cube_around(joints[0].translation, radius);
  for (size_t joint = 1; joint < count; ++joint) {
    bxb_box sphere = cube_around(joints[joint].translation, radius);
    enclose(&box, &sphere);
  }
  return box;
}

static inline int boxes_overlap(const bxb_box *a, const bxb_box *b) {
  return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
         b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

static inline size_t count_pairs_by_brute_force(const bxb_box *boxes, size_t count) {
  size_t pairs = 0;
  for (size_t i = 0; i < count; ++i)
    for (size_t j = 0; j < i; ++j) pairs += (size_t)boxes_overlap(&boxes[i], &boxes[j]);
  return pairs;
}

#endif
