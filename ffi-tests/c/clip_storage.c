/* Opening stored bytes, the rest pose, and what a clip says about itself. */
#include "clip_support.h"

static void check_same_motion(const bxb_clip *a, const bxb_clip *b) {
  bxb_transform first[MAX_JOINTS], second[MAX_JOINTS];
  POISON(first);
  POISON(second);
  for (double time = 0; time < 1; time += 0.11) {
    CHECK_OK(bxb_clip_decode(a, time, BXB_ROUND_INTERPOLATE, first, MAX_JOINTS));
    CHECK_OK(bxb_clip_decode(b, time, BXB_ROUND_INTERPOLATE, second, MAX_JOINTS));
    CHECK_SAME(first, second);
  }
}

static void bytes_open_in_place_at_any_address_or_as_a_copy(void) {
  rig *source = mixed_rig(30);
  bxb_clip *made = compress(source);
  const blob stored = blob_of(made);
  unsigned char *room = (unsigned char *)calloc(stored.size + 16, 1);
  bxb_open_options options = open_defaults();
  CHECK(room);
  for (size_t shift = 0; shift < 8; ++shift) {
    const blob moved = {room + shift, stored.size + shift};
    memcpy(room + shift, stored.bytes, stored.size);
    options.copy = shift >= 5;
    bxb_clip *clip = open_blob(moved, &options);
    CHECK(blob_of(clip).size == stored.size);
    CHECK((blob_of(clip).bytes != moved.bytes) == options.copy);
    if (options.copy) memset(room, 0, stored.size + 16);
    check_same_motion(clip, made);
    CHECK_OK(bxb_clip_destroy(clip));
  }

  const blob wrong_checksum = {room, stored.size};
  memcpy(room, stored.bytes, stored.size);
  room[stored.size - 1] ^= 1;
  bxb_clip *clip = NULL;
  CHECK_STATUS(bxb_clip_open(room, stored.size, &options, &clip, NULL), BXB_ERROR_CORRUPT);
  options.skip_checksum = 1;
  clip = open_blob(wrong_checksum, &options);
  check_same_motion(clip, made);
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_clip_destroy(made));
  CHECK_OK(bxb_clip_destroy(NULL));
  free(room);
  free_rig(source);
}

static void a_stripped_clip_needs_its_own_rest_pose(void) {
  enum { JOINTS = 12 };
  rig *source = swaying_chain(JOINTS, 20, 1);
  bxb_transform rest[JOINTS], pose[JOINTS];
  float scalar;
  memcpy(rest, source->poses, sizeof rest);
  for (size_t sample = 0; sample < 20; ++sample)
    memcpy(pose_at(source, sample) + 2, rest + 2, (JOINTS - 2) * sizeof *rest);
  size_t whole = CHECK_BOUND(source);
  source->options.rest_pose = rest;
  CHECK(CHECK_BOUND(source) < whole);
  bxb_clip *made = compress(source);
  const blob stored = blob_of(made);
  CHECK(info_of(made).needs_rest_pose && info_of(made).constant_tracks == 0);

  bxb_clip *clip = open_blob(stored, NULL);
  POISON(pose);
  CHECK_STATUS(bxb_clip_decode(clip, 0, BXB_ROUND_FLOOR, pose, JOINTS), BXB_ERROR_REST_POSE);
  CHECK_STATUS(bxb_clip_decode_joint(clip, 0, BXB_ROUND_FLOOR, 0, pose), BXB_ERROR_REST_POSE);
  CHECK_STATUS(bxb_clip_decode_samples(clip, 0, 1, pose, JOINTS), BXB_ERROR_REST_POSE);
  CHECK_UNTOUCHED(pose);
  CHECK_OK(bxb_clip_decode_scalar(clip, 0.5, BXB_ROUND_FLOOR, 0, &scalar));
  CHECK_NEAR(scalar, sin(1.0), 1e-3);
  CHECK_OK(bxb_clip_destroy(clip));

  bxb_open_options options = open_defaults();
  options.rest_pose = rest;
  options.rest_pose_joint_count = JOINTS;
  options.copy = 1;
  clip = open_blob(stored, &options);

  /* Neither clip borrows the rest pose, so changing it by one bit only stops a new open. */
  bxb_clip *refused = NULL;
  REPORT(bxb_diagnostic, diagnostic);
  options.rest_pose_joint_count = JOINTS - 1;
  CHECK_STATUS(bxb_clip_open(stored.bytes, stored.size, &options, &refused, NULL),
               BXB_ERROR_REST_POSE);
  options.rest_pose_joint_count = JOINTS;
  rest[7].translation[1] = nextafterf(rest[7].translation[1], 1);
  CHECK_STATUS(bxb_clip_open(stored.bytes, stored.size, &options, &refused, &diagnostic),
               BXB_ERROR_REST_POSE);
  CHECK(!refused && strstr(diagnostic.message, "rest pose"));
  check_same_motion(clip, made);
  CHECK_OK(bxb_clip_decode(clip, 0.3, BXB_ROUND_INTERPOLATE, pose, JOINTS));
  CHECK_SAME(pose[7], source->poses[7]);
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_clip_destroy(made));
  free_rig(source);
}

static void check_description(const bxb_clip *clip, const rig *source) {
  const bxb_raw_clip *raw = &source->raw;
  const bxb_clip_info info = info_of(clip);
  bxb_joint_info joints[MIXED_JOINTS];
  bxb_scalar_info scalars[MIXED_SCALARS];
  CHECK(info.format_version == 2 && info.sample_count == 33 && info.sample_rate == 23.976);
  CHECK(info.joint_count == MIXED_JOINTS && info.scalar_count == MIXED_SCALARS);
  CHECK_NEAR(info.duration, 32 / 23.976, 1e-12);
  CHECK(info.precision == 1e-9f && info.shell_distance == 0.03f && !info.needs_rest_pose);
  CHECK(info.meters_per_unit == source->options.meters_per_unit);
  CHECK(info.scale_composition == source->options.scale_composition);
  CHECK(info.additive == BXB_ADDITIVE_NONE && info.has_parents == source->options.store_parents);
  CHECK(info.has_joint_names == !!raw->joint_names && info.has_scalar_names == !!raw->scalar_names);
  CHECK(raw->name ? !strcmp(info.name, raw->name) : !info.name);
  /* Counted from the motion in mixed_rig. */
  CHECK(info.default_tracks == 8 && info.constant_tracks == 8);
  CHECK(info.moving_tracks == 8 && info.raw_tracks == 6 && info.raw_track_bytes == 2 * 33 * 40);
  CHECK(info.header_bytes + info.constant_bytes + info.track_setup_bytes + info.knot_bytes +
            info.segment_table_bytes + info.residual_bytes + info.raw_track_bytes +
            info.scalar_bytes + info.metadata_bytes ==
        blob_of(clip).size);

  CHECK_OK(bxb_clip_get_joint_infos(clip, joints, MIXED_JOINTS));
  for (int at = 0; at < MIXED_JOINTS; ++at) {
    CHECK(raw->joint_names ? !strcmp(joints[at].name, raw->joint_names[at]) : !joints[at].name);
    CHECK(joints[at].parent == (info.has_parents ? source->parents[at] : -1));
    CHECK(joints[at].stepped == source->stepped[at]);
    CHECK(joints[at].precision == source->precisions[at] && joints[at].shell_distance == 0.03f);
  }
  CHECK_OK(bxb_clip_get_scalar_infos(clip, scalars, MIXED_SCALARS));
  for (int at = 0; at < MIXED_SCALARS; ++at) {
    CHECK(raw->scalar_names ? !strcmp(scalars[at].name, raw->scalar_names[at]) : !scalars[at].name);
    CHECK(scalars[at].stepped == source->stepped_scalars[at]);
    CHECK(scalars[at].precision == source->scalar_precisions[at]);
  }
}

static void names_and_parents_are_stored_on_request(void) {
  const char *const joint_names[MIXED_JOINTS] = {"hips", "knee", "",      "toe",  "\xc3\xa9paule",
                                                 "prop", "prop", "blink", "flag", "tip"};
  const char *const scalar_names[MIXED_SCALARS] = {"smile", "jaw", "", "visible", "phase"};
  rig *source = mixed_rig(33);
  source->raw.sample_rate = 23.976;
  for (int described = 0; described < 2; ++described) {
    bxb_clip *made = compress(source), *clip = open_blob(blob_of(made), NULL);
    check_description(clip, source);
    CHECK_OK(bxb_clip_destroy(clip));
    CHECK_OK(bxb_clip_destroy(made));
    source->raw.name = "wave";
    source->raw.joint_names = joint_names;
    source->raw.scalar_names = scalar_names;
    source->options.store_parents = 1;
    source->options.meters_per_unit = 0.01f;
    source->options.scale_composition = BXB_SCALE_SEPARATE;
  }
  free_rig(source);
}

static void an_imported_animation_compresses(void) {
  static const char text[] =
      "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
      "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n4 0 0\n";
  bxb_import *imported = NULL;
  bxb_clip *clip = NULL;
  bxb_raw_clip raw;
  bxb_transform hips;
  bxb_joint_info joints[2];
  REPORT(bxb_animation, animation);
  CHECK_OK(bxb_import_memory(text, sizeof text - 1, NULL, NULL, &imported, NULL));
  CHECK_OK(bxb_import_get_animation(imported, 0, &animation));
  CHECK_OK(bxb_raw_clip_from_animation(&animation, &raw, sizeof raw));
  CHECK_OK(bxb_clip_compress(&raw, NULL, &clip, NULL, NULL));
  CHECK_OK(bxb_import_destroy(imported));
  CHECK_OK(bxb_clip_decode_joint(clip, 0.125, BXB_ROUND_INTERPOLATE, 0, &hips));
  CHECK_NEAR(hips.translation[0], 1, 1e-4);
  CHECK_OK(bxb_clip_get_joint_infos(clip, joints, 2));
  CHECK(!strcmp(joints[0].name, "hips"));
  CHECK_OK(bxb_clip_destroy(clip));
}

int main(void) {
  bytes_open_in_place_at_any_address_or_as_a_copy();
  a_stripped_clip_needs_its_own_rest_pose();
  names_and_parents_are_stored_on_request();
  an_imported_animation_compresses();
  return 0;
}
