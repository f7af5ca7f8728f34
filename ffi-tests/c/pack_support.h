/* A small character to pack, and the check of a pack against it. `compat/v1.1/stored/hero.bxp`
 * holds this character, so it does not change. */
#ifndef PACK_SUPPORT_H
#define PACK_SUPPORT_H

#include "clip_support.h"

enum { HERO_JOINTS = 4, HERO_CLIPS = 3, HERO_SKIN = 2 };
/* A child comes before its parent, and the clips are not in the order of their names. */
static const int32_t HERO_PARENTS[HERO_JOINTS] = {-1, 2, 0, 0};
static const char *const HERO_JOINT_NAMES[HERO_JOINTS] = {"hips", "hand", "arm",
                                                          "\xc3\xa9p\xc3\xa9\x65"};
static const char *const HERO_CLIP_NAMES[HERO_CLIPS] = {"walk", "run", "blink"};
static const uint32_t HERO_SKIN_JOINTS[HERO_SKIN] = {2, 1};
static const bxb_matrix HERO_BINDS[HERO_SKIN] = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {1, 2, 3}},
                                                 {{{0, 2, 0}, {-2, 0, 0}, {0, 0, 2}}, {4, 5, 6}}};
static const bxb_transform HERO_REST[HERO_JOINTS] = {{{0, 0, 0, 1}, {0, 1, 0}, {1, 1, 1}},
                                                     {{0, 0, 0, 1}, {0, 0.25f, 0}, {1, 1, 1}},
                                                     {{0, 0, 0, 1}, {0.5f, 0, 0}, {1, 1, 1}},
                                                     {{0, 0.6f, 0, 0.8f}, {0, 0, 1}, {2, 2, 2}}};

/* The root goes along x at 1, 3 and 0 m/s. Only "blink" has a scalar track, and keeps its rest. */
static inline rig *hero_rig(int clip) {
  static const char *const lids[] = {"lids"};
  rig *made = swaying_chain(HERO_JOINTS, clip == 2 ? 5 : 31, clip == 2);
  for (uint32_t sample = 0; sample < made->raw.sample_count; ++sample) {
    bxb_transform *pose = pose_at(made, sample);
    for (int joint = 0; joint < HERO_JOINTS; ++joint)
      memcpy(pose[joint].translation, HERO_REST[joint].translation, sizeof(float[3]));
    pose[0].translation[0] = (float)sample / 30 * (clip == 0 ? 1.0f : clip == 1 ? 3.0f : 0.0f);
    pose[3] = HERO_REST[3];
  }
  memcpy(made->parents, HERO_PARENTS, sizeof HERO_PARENTS);
  made->raw.name = HERO_CLIP_NAMES[clip];
  made->raw.joint_names = HERO_JOINT_NAMES;
  made->raw.scalar_names = lids;
  made->options.store_parents = 1;
  made->options.meters_per_unit = 1;
  made->options.rest_pose = clip == 2 ? NULL : HERO_REST;
  return made;
}

/* `options` has the allocator and the level. */
static inline bxb_skeleton *hero_skeleton(bxb_skeleton_options options) {
  bxb_skeleton *skeleton = NULL;
  options.rest_pose = HERO_REST;
  options.joint_names = HERO_JOINT_NAMES;
  options.skin_joints = HERO_SKIN_JOINTS;
  options.skin_joint_count = HERO_SKIN;
  options.inverse_binds = HERO_BINDS;
  CHECK_OK(bxb_skeleton_create(HERO_PARENTS, HERO_JOINTS, &options, &skeleton, NULL));
  return skeleton;
}

static inline bxb_skeleton_options skeleton_defaults(void) {
  bxb_skeleton_options options;
  CHECK_OK(bxb_skeleton_options_init(&options, sizeof options));
  return options;
}

static inline void hero_clips(bxb_clip *clips[HERO_CLIPS]) {
  for (int at = 0; at < HERO_CLIPS; ++at) {
    rig *source = hero_rig(at);
    clips[at] = compress(source);
    free_rig(source);
  }
}

static inline void destroy_clips(bxb_clip *clips[HERO_CLIPS]) {
  for (int at = 0; at < HERO_CLIPS; ++at) CHECK_OK(bxb_clip_destroy(clips[at]));
}

static inline bxb_pack *hero_pack(void) {
  bxb_skeleton *skeleton = hero_skeleton(skeleton_defaults());
  bxb_clip *clips[HERO_CLIPS];
  bxb_pack *pack = NULL;
  hero_clips(clips);
  CHECK_OK(
      bxb_pack_create(skeleton, (const bxb_clip *const *)clips, NULL, HERO_CLIPS, &pack, NULL));
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  destroy_clips(clips);
  return pack;
}

static inline bxb_pack_info pack_info_of(const bxb_pack *pack) {
  REPORT(bxb_pack_info, info);
  CHECK_OK(bxb_pack_get_info(pack, &info));
  return info;
}

static inline void check_hero_skeleton(const bxb_skeleton *skeleton) {
  const char *names[HERO_JOINTS];
  REPORT(bxb_skeleton_info, info);
  CHECK_OK(bxb_skeleton_get_info(skeleton, &info));
  CHECK(info.joint_count == HERO_JOINTS && info.evaluated_joint_count == HERO_JOINTS);
  CHECK(!memcmp(info.parents, HERO_PARENTS, sizeof HERO_PARENTS));
  CHECK(!memcmp(info.rest_pose, HERO_REST, sizeof HERO_REST) && info.skin_joint_count == HERO_SKIN);
  CHECK(!memcmp(info.skin_joints, HERO_SKIN_JOINTS, sizeof HERO_SKIN_JOINTS));
  CHECK(!memcmp(info.inverse_binds, HERO_BINDS, sizeof HERO_BINDS));
  CHECK_OK(bxb_skeleton_get_joint_names(skeleton, names, HERO_JOINTS));
  for (int joint = 0; joint < HERO_JOINTS; ++joint)
    CHECK(!strcmp(names[joint], HERO_JOINT_NAMES[joint]));
}

/* Makes every call that reads a pack. */
static inline void check_hero_pack(const bxb_pack *pack) {
  const bxb_pack_info info = pack_info_of(pack);
  bxb_skeleton *skeleton = NULL;
  CHECK(info.format_version == 1 && info.joint_count == HERO_JOINTS);
  CHECK(info.clip_count == HERO_CLIPS && info.meters_per_unit == 1);
  CHECK_OK(bxb_pack_create_skeleton(pack, &skeleton));
  check_hero_skeleton(skeleton);
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  for (int at = 0; at < HERO_CLIPS; ++at) {
    rig *source = hero_rig(at);
    bxb_clip *ways[3] = {NULL, NULL, NULL};
    const char *name = NULL;
    CHECK_OK(bxb_pack_get_clip_name(pack, (size_t)at, &name));
    CHECK(!strcmp(name, HERO_CLIP_NAMES[at]));
    CHECK_OK(bxb_pack_open_clip(pack, name, &ways[0], NULL));
    CHECK_OK(bxb_pack_open_clip_at(pack, (size_t)at, &ways[1], NULL));
    CHECK_OK(bxb_pack_extract_clip(pack, (size_t)at, &ways[2], NULL));
    CHECK(!strcmp(info_of(ways[2]).name, name));
    for (int way = 0; way < 3; ++way) {
      const bxb_clip_info about = info_of(ways[way]);
      CHECK(about.has_parents == (way == 2) && about.has_joint_names == (way == 2));
      CHECK(about.has_scalar_names == (at == 2));
      /* Another platform's sine may round the source differently. */
      CHECK(worst_ratio(ways[way], source) <= 1.01);
      CHECK_OK(bxb_clip_destroy(ways[way]));
    }
    free_rig(source);
  }
}

#endif
