/* Many threads share one clip and its bounds, and each sees what a single thread does. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "clip_digest.h"

enum { THREADS = 8, ROUNDS = 6 };

static rig *source;
static bxb_clip *clip;
static bxb_clip_bounds *bounds;
static uint64_t expected;
static pthread_barrier_t start;

static void *work(void *rounds_done) {
  pthread_barrier_wait(&start);
  for (int round = 0; round < ROUNDS; ++round) {
    CHECK(digest(clip, bounds) == expected);
    ++*(int *)rounds_done;
  }
  REPORT(bxb_measure_report, report);
  CHECK_OK(bxb_clip_measure_error(clip, &source->raw, NULL, 0, &report, NULL));
  CHECK(report.within_precision);

  bxb_clip *own = compress(source);
  CHECK(digest(own, bounds) == expected);
  CHECK_OK(bxb_clip_destroy(own));
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  int rounds_done[THREADS] = {0};
  source = mixed_rig(50);
  clip = compress(source);
  CHECK(worst_ratio(clip, source) <= 1);
  CHECK_OK(make_bounds(clip, source, NULL, &bounds));
  expected = digest(clip, bounds);
  CHECK(pthread_barrier_init(&start, NULL, THREADS) == 0);
  for (int at = 0; at < THREADS; ++at)
    CHECK(pthread_create(&threads[at], NULL, work, &rounds_done[at]) == 0);
  for (int at = 0; at < THREADS; ++at)
    CHECK(pthread_join(threads[at], NULL) == 0 && rounds_done[at] == ROUNDS);
  CHECK(pthread_barrier_destroy(&start) == 0);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
  return 0;
}
