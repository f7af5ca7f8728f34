/* Time, rounding, looping, and every way to get values out of a clip. */
#include "clip_support.h"

/* One joint and one scalar at 1 Hz. Both the joint's x and the scalar take these values. */
static rig *line_of(const float *values, uint32_t count) {
  rig *line = still_rig(1, count, 1);
  line->raw.sample_rate = 1;
  line->options.scalar_precision = 1e-4f;
  for (uint32_t at = 0; at < count; ++at)
    line->poses[at].translation[0] = line->scalars[at] = values[at];
  return line;
}

static double x_at(const bxb_clip *clip, double time, bxb_rounding rounding) {
  bxb_transform joint;
  float scalar;
  CHECK_OK(bxb_clip_decode(clip, time, rounding, &joint, 1));
  CHECK_OK(bxb_clip_decode_scalars(clip, time, rounding, &scalar, 1));
  CHECK_NEAR(scalar, joint.translation[0], 2e-4);
  return joint.translation[0];
}

static void times_round_clamp_and_wrap(void) {
  /* Each row's values are in the order interpolate, floor, ceiling, nearest. */
  static const struct {
    double time, clamped[4], wrapped[4];
  } rows[] = {
      {0.25, {0.25, 0, 1, 0}, {0.25, 0, 1, 0}},
      {1.5, {1.5, 1, 2, 2}, {1.5, 1, 2, 2}},
      {0.9995, {1, 1, 1, 1}, {1, 1, 1, 1}},
      {1.0005, {1, 1, 1, 1}, {1, 1, 1, 1}},
      {0.998, {0.998, 0, 1, 1}, {0.998, 0, 1, 1}},
      {2.5, {2, 2, 2, 2}, {1, 2, 0, 0}},
      {3, {2, 2, 2, 2}, {0, 0, 0, 0}},
      {-0.75, {0, 0, 0, 0}, {1.5, 2, 0, 2}},
      {3e9 + 1.25, {2, 2, 2, 2}, {1.25, 1, 2, 1}},
  };
  const float values[] = {0, 1, 2};
  rig *line = line_of(values, 3);
  for (bxb_looping stored = BXB_LOOP_DEFAULT; stored <= BXB_LOOP_WRAP; ++stored) {
    line->options.looping = stored;
    bxb_clip *made = compress(line);
    bxb_open_options options = open_defaults();
    for (options.looping = BXB_LOOP_DEFAULT; options.looping <= BXB_LOOP_WRAP; ++options.looping) {
      bxb_clip *clip = open_blob(blob_of(made), &options);
      int wraps = (options.looping == BXB_LOOP_DEFAULT ? stored : options.looping) == BXB_LOOP_WRAP;
      CHECK(info_of(clip).duration == (wraps ? 3 : 2));
      CHECK(info_of(clip).looping == (wraps ? BXB_LOOP_WRAP : BXB_LOOP_CLAMP));
      for (size_t row = 0; row < COUNT(rows); ++row)
        for (bxb_rounding rounding = 0; rounding < 4; ++rounding)
          CHECK_NEAR(x_at(clip, rows[row].time, rounding),
                     (wraps ? rows[row].wrapped : rows[row].clamped)[rounding], 1e-4);
      CHECK_OK(bxb_clip_destroy(clip));
    }
    CHECK_OK(bxb_clip_destroy(made));
  }
  free_rig(line);
}

static void stepped_tracks_never_land_a_sample_early(void) {
  float values[300] = {0, 0, 1};
  for (int at = 3; at < 300; ++at) values[at] = (float)(at % 5);
  rig *line = line_of(values, 300);
  line->stepped[0] = BXB_STEP_TRANSLATION;
  line->stepped_scalars[0] = 1;
  bxb_clip *clip = compress(line);
  CHECK_NEAR(x_at(clip, 1.99, BXB_ROUND_INTERPOLATE), 0, 1e-4);
  CHECK_NEAR(x_at(clip, 2, BXB_ROUND_INTERPOLATE), 1, 1e-4);
  CHECK_NEAR(x_at(clip, 1.5, BXB_ROUND_CEILING), 1, 1e-4);
  CHECK_OK(bxb_clip_destroy(clip));

  line->raw.sample_rate = 29.97;
  clip = compress(line);
  for (int at = 0; at < 300; ++at)
    CHECK_NEAR(x_at(clip, (float)at / 29.97f, BXB_ROUND_INTERPOLATE), values[at], 1e-4);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(line);
}

static void tiny_clips_play(void) {
  const float seven = 7;
  rig *line = line_of(&seven, 1);
  for (bxb_looping looping = BXB_LOOP_CLAMP; looping <= BXB_LOOP_WRAP; ++looping) {
    line->options.looping = looping;
    bxb_clip *clip = compress(line);
    for (double time = -3; time < 3; time += 0.7)
      CHECK_NEAR(x_at(clip, time, BXB_ROUND_INTERPOLATE), 7, 1e-4);
    CHECK_OK(bxb_clip_destroy(clip));
  }
  free_rig(line);

  rig *empty = still_rig(0, 0, 0);
  bxb_clip *made = compress(empty), *clip = open_blob(blob_of(made), NULL);
  CHECK(info_of(clip).joint_count == 0 && info_of(clip).duration == 0);
  CHECK_OK(bxb_clip_decode(clip, 1, BXB_ROUND_INTERPOLATE, NULL, 0));
  CHECK_OK(bxb_clip_decode_scalars(clip, 1, BXB_ROUND_INTERPOLATE, NULL, 0));
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_clip_destroy(made));
  free_rig(empty);
}

static void a_flipped_sign_is_no_motion(void) {
  rig *source = still_rig(1, 2, 0);
  source->poses[1].rotation[3] = -1;
  for (int in_full = 0; in_full < 2; ++in_full) {
    source->options.precision = in_full ? 1e-20f : 1e-4f;
    bxb_clip *clip = compress(source);
    for (int step = 0; step <= 8; ++step) {
      bxb_transform joint;
      CHECK_OK(bxb_clip_decode(clip, step / 240.0, BXB_ROUND_INTERPOLATE, &joint, 1));
      CHECK_NEAR(fabs(joint.rotation[3]), 1, 1e-7);
    }
    CHECK_OK(bxb_clip_destroy(clip));
  }
  free_rig(source);
}

static void check_between(const bxb_clip *clip, const rig *source, size_t sample, double weight) {
  const size_t next = (sample + 1) % source->raw.sample_count;
  const double time = ((double)sample + weight) / 30;
  bxb_transform before[MIXED_JOINTS], after[MIXED_JOINTS], pose[MIXED_JOINTS], one;
  float earlier[MIXED_SCALARS], later[MIXED_SCALARS], values[MIXED_SCALARS], value;
  CHECK_OK(bxb_clip_decode_samples(clip, sample, 1, before, MIXED_JOINTS));
  CHECK_OK(bxb_clip_decode_samples(clip, next, 1, after, MIXED_JOINTS));
  CHECK_OK(bxb_clip_decode(clip, time, BXB_ROUND_INTERPOLATE, pose, MIXED_JOINTS));
  for (size_t joint = 0; joint < MIXED_JOINTS; ++joint) {
    exact_transform held = exact(&before[joint]);
    exact_transform expected = played(held, exact(&after[joint]), weight);
    if (source->stepped[joint] & BXB_STEP_ROTATION) expected.rotation = held.rotation;
    if (source->stepped[joint] & BXB_STEP_TRANSLATION) expected.translation = held.translation;
    if (source->stepped[joint] & BXB_STEP_SCALE) expected.scale = held.scale;
    CHECK_NEAR(difference(exact(&pose[joint]), expected), 0, 2e-6);
    CHECK_OK(bxb_clip_decode_joint(clip, time, BXB_ROUND_INTERPOLATE, joint, &one));
    CHECK_SAME(one, pose[joint]);
  }
  CHECK_OK(bxb_clip_decode_scalar_samples(clip, sample, 1, earlier, MIXED_SCALARS));
  CHECK_OK(bxb_clip_decode_scalar_samples(clip, next, 1, later, MIXED_SCALARS));
  CHECK_OK(bxb_clip_decode_scalars(clip, time, BXB_ROUND_INTERPOLATE, values, MIXED_SCALARS));
  for (size_t scalar = 0; scalar < MIXED_SCALARS; ++scalar) {
    double share = source->stepped_scalars[scalar] ? 0 : weight;
    CHECK_NEAR(values[scalar], earlier[scalar] * (1 - share) + later[scalar] * share, 1e-6);
    CHECK_OK(bxb_clip_decode_scalar(clip, time, BXB_ROUND_INTERPOLATE, scalar, &value));
    CHECK_SAME(value, values[scalar]);
  }
}

static void every_kind_of_track_blends_its_two_samples(void) {
  enum { SAMPLES = 40 };
  static bxb_transform range[SAMPLES - 3][MIXED_JOINTS];
  rig *source = mixed_rig(SAMPLES);
  source->options.looping = BXB_LOOP_WRAP;
  source->stepped[0] = BXB_STEP_TRANSLATION;
  source->stepped[1] = BXB_STEP_ROTATION;
  source->stepped[3] = BXB_STEP_SCALE;
  FOR_EACH_SIMD(simd) {
    source->options.simd = simd;
    bxb_clip *clip = compress(source);
    CHECK(worst_ratio(clip, source) <= 1);
    CHECK_OK(bxb_clip_decode_samples(clip, 3, SAMPLES - 3, *range, (SAMPLES - 3) * MIXED_JOINTS));
    for (size_t sample = 0; sample < SAMPLES; ++sample) {
      bxb_transform pose[MIXED_JOINTS];
      check_between(clip, source, sample, 0);
      check_between(clip, source, sample, 0.3);
      CHECK_OK(bxb_clip_decode(clip, (double)sample / 30, BXB_ROUND_FLOOR, pose, MIXED_JOINTS));
      if (sample >= 3) CHECK_SAME(pose, range[sample - 3]);
    }
    CHECK_OK(bxb_clip_destroy(clip));
  }
  free_rig(source);
}

/* Decodes through `layout` at an odd address, and compares every byte with one placed by hand. */
static void check_layout(const bxb_clip *clip, const bxb_pose_layout *layout) {
  unsigned char got[1024], expected[1024];
  bxb_transform pose[MIXED_JOINTS];
  POISON(got);
  POISON(expected);
  CHECK_OK(bxb_clip_decode(clip, 0.41, BXB_ROUND_INTERPOLATE, pose, MIXED_JOINTS));
  CHECK_OK(bxb_clip_decode_into(clip, 0.41, BXB_ROUND_INTERPOLATE, layout, got + 1, 1023));
  for (uint32_t joint = 0; joint < MIXED_JOINTS; ++joint) {
    const uint32_t slot = layout->slots ? layout->slots[joint] : joint;
    const float *q = pose[joint].rotation, w_first[4] = {q[3], q[0], q[1], q[2]};
    if (slot == BXB_SKIP) continue;
    unsigned char *element = expected + 1 + slot * layout->stride;
    if (layout->rotation_offset != BXB_SKIP)
      memcpy(element + layout->rotation_offset, layout->w_first ? w_first : q, 16);
    if (layout->translation_offset != BXB_SKIP)
      memcpy(element + layout->translation_offset, pose[joint].translation, 12);
    if (layout->scale_offset != BXB_SKIP)
      memcpy(element + layout->scale_offset, pose[joint].scale, 12);
  }
  CHECK(!is_untouched(expected, sizeof expected));
  CHECK_SAME(got, expected);
}

static void poses_go_into_the_callers_own_structs(void) {
  const uint32_t reordered[MIXED_JOINTS] = {9, 3, 0, 12, 1, 5, 2, 8, 7, 4};
  uint32_t subset[MIXED_JOINTS];
  rig *source = mixed_rig(20);
  bxb_clip *clip = compress(source);
  bxb_pose_layout layout;
  CHECK_OK(bxb_pose_layout_init(&layout, sizeof layout));
  CHECK(layout.stride == sizeof(bxb_transform));
  CHECK(layout.translation_offset == offsetof(bxb_transform, translation));
  check_layout(clip, &layout);

  layout.stride = 57;
  layout.scale_offset = 1;
  layout.translation_offset = 17;
  layout.rotation_offset = 33;
  layout.w_first = 1;
  check_layout(clip, &layout);
  layout.slots = reordered;
  layout.slot_count = MIXED_JOINTS;
  check_layout(clip, &layout);
  layout.slots = subset;
  for (uint32_t wanted = 1; wanted <= MIXED_JOINTS; ++wanted) {
    for (uint32_t joint = 0; joint < MIXED_JOINTS; ++joint)
      subset[joint] = joint * 3 % MIXED_JOINTS < wanted ? joint * 3 % MIXED_JOINTS : BXB_SKIP;
    check_layout(clip, &layout);
  }

  /* Separate arrays of rotations and translations in one block, and no scale. */
  layout.stride = 16;
  layout.rotation_offset = 0;
  layout.translation_offset = 16 * MIXED_JOINTS;
  layout.scale_offset = BXB_SKIP;
  check_layout(clip, &layout);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
}

int main(void) {
  times_round_clamp_and_wrap();
  stepped_tracks_never_land_a_sample_early();
  tiny_clips_play();
  a_flipped_sign_is_no_motion();
  every_kind_of_track_blends_its_two_samples();
  poses_go_into_the_callers_own_structs();
  return 0;
}
