/* The encoder's options and reports. The bound is always measured by the suite's own code. */
#include "clip_support.h"

static void the_defaults_are_as_documented(void) {
  bxb_compress_options options;
  POISON(options);
  CHECK_OK(bxb_compress_options_init(&options, sizeof options));
  CHECK(options.size == sizeof options && options.precision == 0.0001f);
  CHECK(options.shell_distance == 0.03f && options.scalar_precision == 0.001f);
  CHECK(options.mode == BXB_MODE_BLEND_SAFE && options.estimate == BXB_ESTIMATE_ALL_DESCENDANTS);
  CHECK(options.scale_composition == BXB_SCALE_MATRIX && options.meters_per_unit == 0);
  CHECK(!options.fast_decode && !options.store_parents && !options.rest_pose && !options.progress);
}

static void modes_trade_size_and_keep_the_bound(void) {
  rig *chain = swaying_chain(12, 90, 0);
  size_t blend_safe = CHECK_BOUND(chain);
  CHECK(blend_safe < 12 * 90 * sizeof(bxb_transform) / 5);
  chain->options.mode = BXB_MODE_SMALLEST;
  CHECK(CHECK_BOUND(chain) < blend_safe);
  chain->options.mode = BXB_MODE_BLEND_SAFE;
  chain->options.fast_decode = 1;
  CHECK(CHECK_BOUND(chain) > blend_safe);
  bxb_clip *clip = compress(chain);
  CHECK(info_of(clip).knot_spacing == 0 && info_of(clip).knot_bytes == 0);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(chain);
}

static void the_high_effort_is_smaller_and_keeps_the_bound(void) {
  rig *chain = swaying_chain(12, 90, 2);
  bxb_clip *clip = NULL;
  CHECK(chain->options.effort == BXB_EFFORT_NORMAL);
  const size_t normal = CHECK_BOUND(chain);
  chain->options.effort = BXB_EFFORT_HIGH;
  CHECK(CHECK_BOUND(chain) < normal);
  chain->options.effort = BXB_EFFORT_HIGH + 1;
  CHECK_STATUS(bxb_clip_compress(&chain->raw, &chain->options, &clip, NULL, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  /* A caller from before there were efforts has a shorter struct. */
  chain->options.size = offsetof(bxb_compress_options, effort);
  CHECK(CHECK_BOUND(chain) == normal);
  free_rig(chain);
}

static void a_joint_that_forces_tracks_into_full_is_named(void) {
  rig *chain = swaying_chain(5, 40, 0);
  REPORT(bxb_compress_report, report);
  for (int far = 1; far >= 0; --far) {
    bxb_clip *clip = NULL;
    pose_at(chain, 17)[3].translation[0] = far ? 1000 : 0;
    CHECK_OK(bxb_clip_compress(&chain->raw, &chain->options, &clip, &report, NULL));
    if (far) {
      CHECK(report.warning_joint == 3 && report.warning_sample == 17);
      CHECK(strstr(report.warning, "joint 3 at sample 17") && info_of(clip).raw_tracks > 0);
    } else {
      CHECK(report.warning[0] == 0 && info_of(clip).raw_tracks == 0);
    }
    CHECK_OK(bxb_clip_destroy(clip));
  }
  free_rig(chain);
}

static void blends_of_the_default_mode_stay_close(bxb_effort effort) {
  enum { JOINTS = 12, SAMPLES = 60 };
  rig *chain = swaying_chain(JOINTS, SAMPLES, 0);
  chain->options.effort = effort;
  bxb_clip *clip = compress(chain);
  for (size_t sample = 0; sample < SAMPLES; ++sample) {
    size_t other = (7 * sample + 11) % SAMPLES;
    bxb_transform a[JOINTS], b[JOINTS];
    exact_transform expected[JOINTS], got[JOINTS];
    CHECK_OK(bxb_clip_decode_samples(clip, sample, 1, a, JOINTS));
    CHECK_OK(bxb_clip_decode_samples(clip, other, 1, b, JOINTS));
    for (int joint = 0; joint < JOINTS; ++joint) {
      got[joint] = blended(exact(&a[joint]), exact(&b[joint]), 0.5);
      expected[joint] =
          blended(exact(&pose_at(chain, sample)[joint]), exact(&pose_at(chain, other)[joint]), 0.5);
      CHECK_NEAR(shell_error(expected, got, chain->parents, BXB_SCALE_MATRIX, joint, 0.03), 0,
                 1.5e-4);
    }
  }
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(chain);
}

static void each_joint_has_its_own_precision_and_shell(void) {
  const float precisions[] = {1e-2f, 1e-2f, 1e-5f, 1e-2f}, shells[] = {0.03f, 0.03f, 0.03f, 900};
  rig *chain = swaying_chain(4, 40, 0);
  chain->options.precision = 1e-2f;
  size_t loose = CHECK_BOUND(chain);
  chain->options.joint_precisions = precisions;
  CHECK(CHECK_BOUND(chain) > loose);
  chain->options.joint_precisions = NULL;
  chain->options.joint_shell_distances = shells;
  CHECK(CHECK_BOUND(chain) > loose);
  free_rig(chain);
}

static void odd_scales_and_hierarchies_keep_the_bound(void) {
  const int32_t children_first[] = {3, -1, 4, 5, 1, -1, 0};
  rig *source = swaying_chain(7, 37, 0);
  memcpy(source->parents, children_first, sizeof children_first);
  source->raw.sample_rate = 30000.0 / 1001;
  for (int sample = 0; sample < 37; ++sample) {
    bxb_transform *pose = pose_at(source, (size_t)sample);
    set_scale(&pose[5], 8, 0.25, 1 + 0.05 * sample);
    set_scale(&pose[3], -1, 1, 2);
    set_scale(&pose[1], 1 - sample / 18.0, 1, 1); /* Through zero at sample 18. */
    set_scale(&pose[2], 0, 0, 0);
    for (int part = 0; part < 4; ++part) pose[4].rotation[part] *= sample % 2 ? -3.0f : 0.5f;
  }
  for (bxb_compress_mode mode = BXB_MODE_BLEND_SAFE; mode <= BXB_MODE_SMALLEST; ++mode) {
    source->options.mode = mode;
    source->options.scale_composition = BXB_SCALE_MATRIX;
    CHECK_BOUND(source);
    source->options.scale_composition = BXB_SCALE_SEPARATE;
    CHECK_BOUND(source);
  }
  free_rig(source);
}

static void half_turns_spins_and_long_travel_keep_the_bound(void) {
  rig *source = still_rig(3, 120, 0);
  for (int motion = 0; motion < 4; ++motion) {
    for (int sample = 0; sample < 120; ++sample) {
      bxb_transform *pose = pose_at(source, (size_t)sample);
      pose[0] = motion == 0   ? placed(turn(0, 0, 1, 179.99 * PI / 180), 0, 0, 0)
                : motion == 1 ? placed(turn(1, 2, 3, PI), 0, 0, 0)
                : motion == 2 ? placed(turn(1, 0.1 * sample, 1, 0.9 * sample), 0, 0, 0)
                              : offset(100.03 * sample / 119, 0, 0);
      pose[1] = placed(turn(-2, 1, 5, PI + 0.01 * motion * sin(sample)), 1, 0, 0);
      pose[2] = offset(1, 0, 0);
    }
    CHECK_BOUND(source);
  }
  free_rig(source);
}

static void a_precision_past_quantising_gives_back_the_input(void) {
  rig *chain = swaying_chain(3, 20, 2);
  bxb_transform poses[60];
  float scalars[40];
  chain->options.precision = chain->options.scalar_precision = 1e-20f;
  bxb_clip *clip = compress(chain);
  CHECK_OK(bxb_clip_decode_samples(clip, 0, 20, poses, 60));
  CHECK_OK(bxb_clip_decode_scalar_samples(clip, 0, 20, scalars, 40));
  CHECK(!memcmp(poses, chain->poses, sizeof poses));
  CHECK(!memcmp(scalars, chain->scalars, sizeof scalars));
  CHECK(info_of(clip).raw_tracks == 3 && info_of(clip).raw_track_bytes == 3 * 20 * 16);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(chain);
}

static void every_level_writes_the_same_bytes(void) {
  rig *source = mixed_rig(50);
  bxb_clip *first = compress(source);
  CHECK(info_of(first).simd == bxb_simd_best() && worst_ratio(first, source) <= 1);
  FOR_EACH_SIMD(simd) {
    source->options.simd = simd;
    bxb_clip *clip = compress(source);
    CHECK(info_of(clip).simd == simd && blob_of(clip).size == blob_of(first).size);
    CHECK(!memcmp(blob_of(clip).bytes, blob_of(first).bytes, blob_of(first).size));
    CHECK_OK(bxb_clip_destroy(clip));
  }
  CHECK_OK(bxb_clip_destroy(first));
  free_rig(source);
}

static void reports_agree_with_our_measure(void) {
  enum { JOINTS = 5, SAMPLES = 40, SCALARS = 2 };
  rig *chain = swaying_chain(JOINTS, SAMPLES, SCALARS);
  bxb_clip *clip = NULL;
  float errors[SAMPLES][JOINTS], values[SAMPLES * SCALARS];
  double expected[SAMPLES][JOINTS], largest = 0, largest_scalar = 0;
  REPORT(bxb_compress_report, made);
  REPORT(bxb_measure_report, measured);
  CHECK_OK(bxb_clip_compress(&chain->raw, NULL, &clip, &made, NULL));
  CHECK_OK(bxb_clip_measure_error(clip, &chain->raw, *errors, SAMPLES * JOINTS, &measured, NULL));
  CHECK_OK(bxb_clip_decode_scalar_samples(clip, 0, SAMPLES, values, COUNT(values)));
  for (uint32_t sample = 0; sample < SAMPLES; ++sample) {
    joint_errors(clip, chain, sample, expected[sample]);
    for (int joint = 0; joint < JOINTS; ++joint) {
      CHECK_NEAR(errors[sample][joint], expected[sample][joint], 1e-10);
      largest = larger(largest, expected[sample][joint]);
    }
  }
  for (size_t at = 0; at < COUNT(values); ++at)
    largest_scalar = larger(largest_scalar, fabs((double)values[at] - chain->scalars[at]));
  CHECK(largest > 0 && expected[made.sample][made.joint] == largest);
  CHECK(measured.within_precision && expected[measured.sample][measured.joint] == largest);
  CHECK_NEAR(made.max_error, largest, 1e-12);
  CHECK_NEAR(measured.max_error, largest, 1e-12);
  CHECK(made.max_scalar_error == largest_scalar && measured.max_scalar_error == largest_scalar);
  CHECK_NEAR(measured.max_ratio, worst_ratio(clip, chain), 1e-6);
  CHECK(made.bytes == blob_of(clip).size);
  CHECK(made.raw_bytes == SAMPLES * (JOINTS * sizeof(bxb_transform) + SCALARS * sizeof(float)));

  pose_at(chain, 23)[4].translation[0] += 0.5f;
  chain->scalars[31 * SCALARS + 1] += 2;
  CHECK_OK(bxb_clip_measure_error(clip, &chain->raw, NULL, 0, &measured, NULL));
  CHECK(!measured.within_precision && measured.joint == 4 && measured.sample == 23);
  CHECK(measured.scalar == 1 && measured.scalar_sample == 31);
  CHECK_NEAR(measured.max_error, 0.5, 1e-4);
  CHECK_NEAR(measured.max_scalar_error, 2, 1e-3);
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(chain);
}

typedef struct watcher {
  size_t calls, cancel_at;
  double done;
} watcher;

static uint32_t watch(void *context, double done) {
  watcher *seen = (watcher *)context;
  CHECK(done >= seen->done && done <= 1);
  seen->done = done;
  return ++seen->calls != seen->cancel_at;
}

static void progress_rises_to_one_and_any_call_can_cancel(void) {
  rig *chain = swaying_chain(4, 40, 1);
  watcher whole = {0, 0, 0};
  chain->options.progress = watch;
  chain->options.progress_context = &whole;
  CHECK_BOUND(chain);
  CHECK(whole.calls > 2 && whole.done == 1);
  for (size_t call = 1; call <= whole.calls; ++call) {
    watcher cut = {0, call, 0};
    bxb_clip *clip = NULL;
    chain->options.progress_context = &cut;
    CHECK_STATUS(bxb_clip_compress(&chain->raw, &chain->options, &clip, NULL, NULL),
                 BXB_ERROR_CANCELLED);
    CHECK(!clip && cut.calls == call);
  }
  free_rig(chain);
}

int main(void) {
  the_defaults_are_as_documented();
  modes_trade_size_and_keep_the_bound();
  the_high_effort_is_smaller_and_keeps_the_bound();
  a_joint_that_forces_tracks_into_full_is_named();
  blends_of_the_default_mode_stay_close(BXB_EFFORT_NORMAL);
  blends_of_the_default_mode_stay_close(BXB_EFFORT_HIGH);
  each_joint_has_its_own_precision_and_shell();
  odd_scales_and_hierarchies_keep_the_bound();
  half_turns_spins_and_long_travel_keep_the_bound();
  a_precision_past_quantising_gives_back_the_input();
  every_level_writes_the_same_bytes();
  reports_agree_with_our_measure();
  progress_rises_to_one_and_any_call_can_cancel();
  return 0;
}
