/* A clip's boxes over time, against spheres placed in double precision at many times. */
#include "clip_support.h"

enum { JOINTS = 4, SAMPLES = 20 };
static const float RADII[JOINTS] = {0.1f, 0, 0.05f, 0.2f};

typedef struct extent {
  vector low, high;
} extent;

static const extent NOTHING = {{{INFINITY, INFINITY, INFINITY}},
                               {{-INFINITY, -INFINITY, -INFINITY}}};

static void include(extent *all, vector center, double radius) {
  for (int axis = 0; axis < 3; ++axis) {
    all->low.at[axis] = -larger(-all->low.at[axis], radius - center.at[axis]);
    all->high.at[axis] = larger(all->high.at[axis], center.at[axis] + radius);
  }
}

/* The box holds `inside`, and reaches no further than `slack` past it. */
static void check_holds(const bxb_box *box, const extent *inside, double slack) {
  for (int axis = 0; axis < 3; ++axis) {
    CHECK(box->min[axis] <= inside->low.at[axis] && box->max[axis] >= inside->high.at[axis]);
    CHECK_NEAR(box->min[axis], inside->low.at[axis], slack);
    CHECK_NEAR(box->max[axis], inside->high.at[axis], slack);
  }
}

static extent sampled(const bxb_clip *clip, const rig *source, double start, double end) {
  const int steps = 1 + (int)(16 * 30 * (end - start));
  extent all = NOTHING;
  for (int step = 0; step <= steps; ++step) {
    /* The other roundings only give samples, of which the two ends give the outermost. */
    const bxb_rounding last = step == 0 || step == steps ? BXB_ROUND_NEAREST : 0;
    for (bxb_rounding rounding = 0; rounding <= last; ++rounding) {
      const double time = fmin(start + (end - start) * step / steps, end);
      double along = time * 30;
      bxb_transform local[JOINTS];
      exact_transform pose[JOINTS];
      if (rounding == BXB_ROUND_FLOOR) along = floor(along);
      if (rounding == BXB_ROUND_CEILING) along = ceil(along);
      if (rounding == BXB_ROUND_NEAREST) along = floor(along + 0.5);
      CHECK_OK(bxb_clip_decode(clip, time, rounding, local, JOINTS));
      as_played(source, local, fmax(0, fmin(along, SAMPLES - 1)), pose);
      for (int joint = 0; joint < JOINTS; ++joint)
        include(&all,
                object_point(pose, source->parents, source->options.scale_composition, joint,
                             vector_of(0, 0, 0)),
                RADII[joint]);
    }
  }
  return all;
}

static void check_spans(const rig *source, double slack) {
  static const double spans[][2] = {{0.11, 0.12}, {0.205, 0.455}, {0.31, 0.31},
                                    {0.61, 0.72}, {-0.21, 0.05},  {5.01, 5.09}};
  bxb_clip *clip = compress(source), *original = compress(source);
  bxb_clip_bounds *bounds = NULL;
  bxb_clip_bounds_options options;
  bxb_box box;
  CHECK_OK(bxb_clip_bounds_options_init(&options, sizeof options));
  options.additive_base = source->raw.additive_base;
  options.additive_base_pose_count = source->raw.additive_base_pose_count;
  CHECK_OK(
      bxb_clip_bounds_create(original, source->parents, RADII, JOINTS, &options, &bounds, NULL));
  CHECK_OK(bxb_clip_destroy(original));
  for (size_t span = 0; span < COUNT(spans); ++span) {
    const extent inside = sampled(clip, source, spans[span][0], spans[span][1]);
    /* Boxes are kept for intervals, so past its end a clamped clip gives its whole last one. */
    const int is_past = source->options.looping != BXB_LOOP_WRAP && spans[span][0] > SAMPLES / 30.0;
    const extent last = sampled(clip, source, (SAMPLES - 2) / 30.0, (SAMPLES - 1) / 30.0);
    CHECK_OK(bxb_clip_bounds_over(bounds, spans[span][0], spans[span][1], &box));
    check_holds(&box, is_past ? &last : &inside, slack);
  }
  const extent whole = sampled(clip, source, 0, SAMPLES / 30.0);
  CHECK_OK(bxb_clip_bounds_over(bounds, -INFINITY, INFINITY, &box));
  check_holds(&box, &whole, slack);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_destroy(clip));
}

/* The root travels 6 m, so a box for the wrong span, or for the whole clip, is far off. */
static rig *runner(double radians_a_sample) {
  rig *made = swaying_chain(JOINTS, SAMPLES, 0);
  for (int sample = 0; sample < SAMPLES; ++sample)
    *pose_at(made, (size_t)sample) =
        placed(turn(1, 0, 0.2, radians_a_sample * sample), 0.3 * sample, 1, 0);
  return made;
}

static void boxes_hold_the_motion_closely(void) {
  rig *source = runner(0.05);
  check_spans(source, 0.02);
  source->options.looping = BXB_LOOP_WRAP;
  check_spans(source, 0.3);
  source->options.looping = BXB_LOOP_CLAMP;
  source->options.rest_pose = source->poses;
  check_spans(source, 0.02);
  free_rig(source);
}

static void boxes_hold_spins_steps_and_scale(void) {
  rig *source = runner(2.2);
  check_spans(source, 1);
  source->stepped[0] = BXB_STEP_TRANSLATION;
  source->stepped[1] = BXB_STEP_ROTATION;
  for (int sample = 0; sample < SAMPLES; ++sample)
    set_scale(&pose_at(source, (size_t)sample)[1], 1.5, cos(sample), 0.5);
  check_spans(source, 1);
  source->options.scale_composition = BXB_SCALE_SEPARATE;
  check_spans(source, 1);
  free_rig(source);
}

static void boxes_hold_an_additive_clip_on_its_base(void) {
  rig *source = swaying_chain(JOINTS, SAMPLES, 0), *base = runner(0.05);
  source->raw.additive_base = base->poses;
  for (bxb_additive mode = BXB_ADDITIVE_RELATIVE; mode <= BXB_ADDITIVE_ONE_PLUS_SCALE; ++mode) {
    source->raw.additive = mode;
    source->raw.additive_base_pose_count = mode == BXB_ADDITIVE_MULTIPLIED_SCALE ? 1 : SAMPLES;
    check_spans(source, 1);
  }
  free_rig(source);
  free_rig(base);
}

static void a_moved_box_holds_its_corners(void) {
  const bxb_box box = {{-1, 0.5f, 2}, {0.25f, 3, 2.1f}};
  const int32_t no_parent = -1;
  for (int trial = 0; trial < 50; ++trial) {
    const bxb_transform world = transform_of(sway(trial, 1, 5), vector_of(7.7 * trial, -3, 0.1),
                                             vector_of(2, -0.5, trial % 3));
    const exact_transform placement = exact(&world);
    extent corners = NOTHING;
    bxb_box moved = box;
    bxb_matrix matrix;
    for (int corner = 0; corner < 8; ++corner) {
      vector point;
      for (int axis = 0; axis < 3; ++axis)
        point.at[axis] = corner >> axis & 1 ? box.max[axis] : box.min[axis];
      include(&corners, apply(&placement, point), 0);
    }
    CHECK_OK(bxb_box_transform(&moved, &world, &moved));
    check_holds(&moved, &corners, 1e-3);
    CHECK_OK(bxb_pose_to_object_matrices(&world, &no_parent, 1, &matrix));
    POISON(moved);
    CHECK_OK(bxb_box_transform_matrix(&box, &matrix, &moved));
    check_holds(&moved, &corners, 1e-3);
  }
}

int main(void) {
  boxes_hold_the_motion_closely();
  boxes_hold_spins_steps_and_scale();
  boxes_hold_an_additive_clip_on_its_base();
  a_moved_box_holds_its_corners();
  return 0;
}
