/* Many threads share one clip and its bounds, and each sees what a single thread does. */
#include "system_threads.h"

#include "clip_digest.h"

enum { THREADS = 8, ROUNDS = 6 };

static rig *source;
static bxb_clip *clip;
static bxb_clip_bounds *bounds;
static uint64_t expected;
static barrier start;

static void work(void *rounds_done) {
  wait_at_barrier(&start);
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
}

static bxb_transform *shared_pose;

/* Decodes every other joint, from `first` on, into the pose that both jobs fill. */
static void decode_half(void *first) {
  const uint32_t joints = source->raw.joint_count;
  uint32_t *slots = malloc(joints * sizeof *slots);
  CHECK(slots);
  for (uint32_t joint = 0; joint < joints; ++joint)
    slots[joint] = joint % 2 == *(uint32_t *)first ? joint : BXB_SKIP;
  bxb_pose_layout layout;
  CHECK_OK(bxb_pose_layout_init(&layout, sizeof layout));
  layout.slots = slots;
  layout.slot_count = joints;
  for (int round = 0; round < 200; ++round)
    CHECK_OK(bxb_clip_decode_into(clip, 0.3, BXB_ROUND_INTERPOLATE, &layout, shared_pose,
                                  joints * sizeof *shared_pose));
  free(slots);
}

static void two_jobs_fill_one_uninitialised_pose(void) {
  const uint32_t joints = source->raw.joint_count;
  bxb_transform *whole = malloc(joints * sizeof *whole);
  shared_pose = malloc(joints * sizeof *shared_pose);
  CHECK(whole && shared_pose);
  thread jobs[2];
  uint32_t firsts[2] = {0, 1};
  for (int at = 0; at < 2; ++at) start_thread(&jobs[at], decode_half, &firsts[at]);
  for (int at = 0; at < 2; ++at) join_thread(&jobs[at]);
  CHECK_OK(bxb_clip_decode(clip, 0.3, BXB_ROUND_INTERPOLATE, whole, joints));
  CHECK(memcmp(shared_pose, whole, joints * sizeof *whole) == 0);
  free(shared_pose);
  free(whole);
}

int main(void) {
  thread threads[THREADS];
  int rounds_done[THREADS] = {0};
  source = mixed_rig(50);
  clip = compress(source);
  CHECK(worst_ratio(clip, source) <= 1);
  CHECK_OK(make_bounds(clip, source, NULL, &bounds));
  expected = digest(clip, bounds);
  start.missing = THREADS;
  for (int at = 0; at < THREADS; ++at) start_thread(&threads[at], work, &rounds_done[at]);
  for (int at = 0; at < THREADS; ++at) {
    join_thread(&threads[at]);
    CHECK(rounds_done[at] == ROUNDS);
  }
  two_jobs_fill_one_uninitialised_pose();
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
  return 0;
}
