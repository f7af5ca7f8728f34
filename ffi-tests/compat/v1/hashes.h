/* Hashes of the lasting part of a clip and of a tree, as hashes.txt holds them. */
#ifndef COMPAT_V1_HASHES_H
#define COMPAT_V1_HASHES_H

#include "support.h"

#define HASH_START 0xcbf29ce484222325ull
#define HASH(field) hash = fnv1a(hash, &(field), sizeof(field))

static inline uint64_t fnv1a(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at < size; ++at)
    hash = (hash ^ ((const unsigned char *)bytes)[at]) * 0x100000001b3ull;
  return hash;
}

static inline uint64_t hash_name(uint64_t hash, const char *name) {
  return name ? fnv1a(hash, name, strlen(name) + 1) : hash;
}

static inline uint64_t hash_clip(const bxb_clip *clip) {
  enum { ROOM = 128 };
  uint64_t hash = HASH_START;
  bxb_clip_info info = {0};
  bxb_joint_info joints[ROOM];
  bxb_scalar_info scalars[ROOM];
  info.size = sizeof info;
  SUCCEEDS(bxb_clip_get_info(clip, &info));
  SUCCEEDS(bxb_clip_get_joint_infos(clip, joints, ROOM));
  SUCCEEDS(bxb_clip_get_scalar_infos(clip, scalars, ROOM));
  HASH(info.format_version), HASH(info.joint_count), HASH(info.scalar_count);
  HASH(info.sample_count), HASH(info.sample_rate), HASH(info.duration), HASH(info.looping);
  HASH(info.scale_composition), HASH(info.additive), HASH(info.needs_rest_pose);
  HASH(info.precision), HASH(info.shell_distance), HASH(info.meters_per_unit);
  hash = hash_name(hash, info.name);
  for (const bxb_joint_info *joint = joints; joint < joints + info.joint_count; ++joint) {
    HASH(joint->parent), HASH(joint->stepped), HASH(joint->precision), HASH(joint->shell_distance);
    hash = hash_name(hash, joint->name);
  }
  for (const bxb_scalar_info *scalar = scalars; scalar < scalars + info.scalar_count; ++scalar) {
    HASH(scalar->stepped), HASH(scalar->precision);
    hash = hash_name(hash, scalar->name);
  }

  /* Each sample and a time after it, from before the start to past the end. */
  for (uint32_t step = 0; step < 2 * info.sample_count + 8; ++step) {
    const double time = (step / 2 + (step % 2) * 0.125 * (1 + step % 7) - 2) / info.sample_rate;
    const bxb_rounding last = step % 10 == 1 ? BXB_ROUND_NEAREST : BXB_ROUND_INTERPOLATE;
    for (bxb_rounding rounding = BXB_ROUND_INTERPOLATE; rounding <= last; ++rounding) {
      bxb_transform pose[ROOM];
      float values[ROOM];
      SUCCEEDS(bxb_clip_decode(clip, time, rounding, pose, ROOM));
      SUCCEEDS(bxb_clip_decode_scalars(clip, time, rounding, values, ROOM));
      hash = fnv1a(hash, pose, info.joint_count * sizeof *pose);
      hash = fnv1a(hash, values, info.scalar_count * sizeof *values);
    }
  }
  return hash;
}

/* A sum, so that neither the order of the pairs nor that of a pair's members counts. */
static inline uint64_t hash_pairs(uint64_t hash, const bxb_pair *pairs, size_t count) {
  uint64_t sum = 0;
  for (const bxb_pair *pair = pairs; pair < pairs + count; ++pair) {
    const int low = pair->ids[1] < pair->ids[0];
    const uint64_t fields[] = {pair->ids[low], pair->user_data[low], pair->ids[!low],
                               pair->user_data[!low]};
    sum += fnv1a(HASH_START, fields, sizeof fields);
  }
  return fnv1a(hash, &sum, sizeof sum);
}

static inline uint64_t hash_body(const bxb_body *body) {
  uint64_t hash = HASH_START;
  HASH(body->id), HASH(body->user_data), HASH(body->filter), HASH(body->bounds);
  HASH(body->is_static), HASH(body->moved);
  return hash;
}

/* This commits a step, because the kept pairs show only in the events that follow. */
static inline uint64_t hash_tree(bxb_tree *tree) {
  enum { ROOM = 512 };
  uint64_t hash = HASH_START, sum = 0;
  bxb_tree_stats stats = {0};
  bxb_body bodies[ROOM];
  bxb_pair pairs[ROOM];
  size_t count = 0;
  stats.size = sizeof stats;
  SUCCEEDS(bxb_tree_validate(tree));
  SUCCEEDS(bxb_tree_get_stats(tree, &stats));
  SUCCEEDS(bxb_tree_get_bodies(tree, bodies, ROOM, &count));
  while (count > 0) sum += hash_body(&bodies[--count]);
  HASH(stats.layout), HASH(stats.margin), HASH(stats.kept_pairs), HASH(sum);
  for (bxb_pair_mode mode = BXB_PAIRS_ALL; mode <= BXB_PAIRS_MOVED; ++mode) {
    SUCCEEDS(bxb_tree_find_pairs(tree, mode, 0, 1, pairs, ROOM, &count, NULL));
    hash = hash_pairs(hash, pairs, count);
  }
  for (int step = 0; step < 2; ++step) {
    SUCCEEDS(bxb_tree_get_began_pairs(tree, pairs, ROOM, &count));
    hash = hash_pairs(hash, pairs, count);
    SUCCEEDS(bxb_tree_get_ended_pairs(tree, pairs, ROOM, &count));
    hash = hash_pairs(hash, pairs, count);
    SUCCEEDS(bxb_tree_update_pairs(tree, NULL, NULL));
  }
  return hash;
}

#endif
