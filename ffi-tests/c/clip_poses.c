/* Arithmetic on poses, and additive clips. */
#include "clip_support.h"

enum { JOINTS = 6 };
static const int32_t PARENTS[JOINTS] = {2, -1, 4, 0, -1, 1};

static double between(uint64_t *seed, double low, double high) {
  return low + (high - low) * random_unit(seed);
}

static void random_pose(uint64_t *seed, bxb_transform *pose) {
  for (int joint = 0; joint < JOINTS; ++joint) {
    pose[joint] = placed(sway(between(seed, 0, 9), joint, 6), 0, 0, 0);
    for (int axis = 0; axis < 3; ++axis) {
      pose[joint].translation[axis] = (float)between(seed, -1, 1);
      pose[joint].scale[axis] = (float)between(seed, 0.5, 1.5) * (axis == joint ? -1 : 1);
    }
  }
}

static void poses_blend_and_add(uint64_t seed) {
  bxb_transform a[JOINTS], b[JOINTS], got[JOINTS];
  random_pose(&seed, a);
  random_pose(&seed, b);
  for (float weight = 0; weight <= 1; weight += 0.25f) {
    memcpy(got, a, sizeof a);
    CHECK_OK(bxb_pose_blend(got, b, JOINTS, weight));
    for (int at = 0; at < JOINTS; ++at)
      CHECK_NEAR(difference(exact(&got[at]), blended(exact(&a[at]), exact(&b[at]), weight)), 0,
                 1e-6);
  }
  for (bxb_additive mode = BXB_ADDITIVE_RELATIVE; mode <= BXB_ADDITIVE_ONE_PLUS_SCALE; ++mode) {
    memcpy(got, a, sizeof a);
    CHECK_OK(bxb_pose_apply_additive(got, b, JOINTS, mode));
    for (int at = 0; at < JOINTS; ++at)
      CHECK_NEAR(difference(exact(&got[at]), on_top_of(exact(&a[at]), exact(&b[at]), mode)), 0,
                 1e-6);
    memcpy(got, b, sizeof b);
    CHECK_OK(bxb_pose_make_additive(got, a, JOINTS, mode));
    for (int at = 0; at < JOINTS; ++at)
      CHECK_NEAR(difference(on_top_of(exact(&a[at]), exact(&got[at]), mode), exact(&b[at])), 0,
                 1e-6);
  }
}

static void poses_go_to_object_space_both_ways(uint64_t seed) {
  const vector point = vector_of(0.3, -0.7, 0.5);
  bxb_transform local[JOINTS], apart[JOINTS];
  exact_transform pose[JOINTS];
  bxb_matrix matrices[JOINTS];
  random_pose(&seed, local);
  memcpy(apart, local, sizeof local);
  CHECK_OK(bxb_pose_to_object_matrices(local, PARENTS, JOINTS, matrices));
  CHECK_OK(bxb_pose_to_object_transforms(apart, PARENTS, JOINTS));
  for (int joint = 0; joint < JOINTS; ++joint) pose[joint] = exact(&local[joint]);
  for (int joint = 0; joint < JOINTS; ++joint) {
    const bxb_matrix *matrix = &matrices[joint];
    const exact_transform object = exact(&apart[joint]);
    vector moved;
    for (int to = 0; to < 3; ++to) {
      moved.at[to] = matrix->translation[to];
      for (int from = 0; from < 3; ++from) moved.at[to] += matrix->axes[from][to] * point.at[from];
    }
    CHECK_NEAR(distance(moved, object_point(pose, PARENTS, BXB_SCALE_MATRIX, joint, point)), 0,
               1e-5);
    moved = apply(&object, point);
    CHECK_NEAR(distance(moved, object_point(pose, PARENTS, BXB_SCALE_SEPARATE, joint, point)), 0,
               1e-5);
  }
}

/* The additive scale is 0, so only a measure that knows the mode sees the child move at all. */
static void a_turn_with_zero_additive_scale_moves_the_tip(void) {
  const bxb_transform base[2] = {offset(0, 0, 0), offset(1, 0, 0)};
  bxb_transform additive[2], pose[2];
  bxb_matrix object[2];
  rig *source = still_rig(2, 21, 0);
  for (int at = 0; at < 42; ++at) {
    if (at % 2 == 0) source->poses[at] = placed(turn(0, 0, 1, at / 2 * PI / 180), 0, 0, 0);
    set_scale(&source->poses[at], 0, 0, 0);
  }
  source->raw.additive = BXB_ADDITIVE_ONE_PLUS_SCALE;
  source->raw.additive_base = base;
  source->raw.additive_base_pose_count = 1;
  bxb_clip *clip = compress(source);
  CHECK(worst_ratio(clip, source) <= 1);
  CHECK_OK(bxb_clip_decode_samples(clip, 20, 1, additive, 2));
  memcpy(pose, base, sizeof base);
  CHECK_OK(bxb_pose_apply_additive(pose, additive, 2, info_of(clip).additive));
  CHECK_OK(bxb_pose_to_object_matrices(pose, source->parents, 2, object));
  CHECK_NEAR(hypot(object[1].translation[0] - 1, object[1].translation[1]), 2 * sin(PI / 18), 1e-4);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
}

/* The base has long bones and a large scale, which magnify the additive clip's error. */
static void additive_error_is_measured_on_the_base(void) {
  enum { SAMPLES = 25 };
  const uint32_t base_counts[] = {1, 7, SAMPLES};
  rig *base = swaying_chain(4, SAMPLES, 0), *source = swaying_chain(4, SAMPLES, 0);
  for (int at = 0; at < 4 * SAMPLES; ++at) {
    base->poses[at].translation[1] = 1;
    if (at % 4 == 0) set_scale(&base->poses[at], 2, 3, 2);
    source->poses[at].translation[2] = (float)(0.1 * sin(at / 4 * 0.3));
    set_scale(&source->poses[at], 0.9, 0.8 + 0.002 * at, 1);
  }
  source->options.precision = 5e-3f;
  source->raw.additive_base = base->poses;
  for (bxb_additive mode = BXB_ADDITIVE_RELATIVE; mode <= BXB_ADDITIVE_ONE_PLUS_SCALE; ++mode) {
    for (size_t count = 0; count < COUNT(base_counts); ++count) {
      REPORT(bxb_measure_report, report);
      source->raw.additive = mode;
      source->raw.additive_base_pose_count = base_counts[count];
      bxb_clip *clip = compress(source);
      double ratio = worst_ratio(clip, source);
      CHECK(ratio <= 1 && info_of(clip).additive == mode);
      CHECK_OK(bxb_clip_measure_error(clip, &source->raw, NULL, 0, &report, NULL));
      CHECK_NEAR(report.max_ratio, ratio, 1e-5);
      CHECK_OK(bxb_clip_destroy(clip));
    }
  }
  free_rig(base);
  free_rig(source);
}

int main(void) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    poses_blend_and_add(seed);
    poses_go_to_object_space_both_ways(seed);
  }
  a_turn_with_zero_additive_scale_moves_the_tip();
  additive_error_is_measured_on_the_base();
  return 0;
}
