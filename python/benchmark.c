/* The C side of benchmark.py: a batch timed from C, into buffers that already exist. */
#define _POSIX_C_SOURCE 199309L
#include <time.h>

#include "boxbone.h"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Each returns the seconds taken, or -1 when the call fails. */
double time_boxes(const bxb_tree *tree, const bxb_box *boxes, size_t box_count, bxb_hit *hits,
                  size_t capacity, size_t *offsets) {
  size_t count;
  double start = now();
  bxb_status status = bxb_tree_query_box_batch(tree, boxes, box_count, 0, NULL, hits, capacity,
                                               offsets, &count, NULL);
  return status == BXB_OK ? now() - start : -1;
}

double time_rays(const bxb_tree *tree, const bxb_ray *rays, size_t ray_count, bxb_cast_hit *hits,
                 size_t capacity, size_t *offsets) {
  size_t count;
  double start = now();
  bxb_status status = bxb_tree_cast_ray_batch(tree, rays, ray_count, 0, BXB_CAST_NEAREST, NULL,
                                              hits, capacity, offsets, &count, NULL);
  return status == BXB_OK ? now() - start : -1;
}
