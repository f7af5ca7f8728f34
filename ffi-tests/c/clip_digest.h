/* A hash of everything that a clip decodes to, through every decoding function. */
#ifndef CLIP_DIGEST_H
#define CLIP_DIGEST_H

#include "clip_support.h"

/* 64-bit FNV-1a. */
static inline uint64_t hashed(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at < size; ++at)
    hash = (hash ^ ((const unsigned char *)bytes)[at]) * 0x100000001b3ull;
  return hash;
}

/* The clip needs a joint and a scalar track. `bounds` may be null. */
static inline uint64_t digest(const bxb_clip *clip, const bxb_clip_bounds *bounds) {
  const bxb_clip_info info = info_of(clip);
  uint64_t hash = 0xcbf29ce484222325ull;
  for (uint32_t step = 0; step < 2 * info.sample_count; ++step) {
    const double time = (0.61 * step - 2) / info.sample_rate;
    const bxb_rounding rounding = step % 3 ? BXB_ROUND_INTERPOLATE : step % 4;
    bxb_transform poses[3][MAX_JOINTS], joint;
    float values[2][MAX_SCALARS], value;
    bxb_box box;
    CHECK_OK(bxb_clip_decode(clip, time, rounding, poses[0], MAX_JOINTS));
    CHECK_OK(bxb_clip_decode_into(clip, time, rounding, NULL, poses[1], sizeof poses[1]));
    CHECK_OK(bxb_clip_decode_samples(clip, step / 2, 1, poses[2], MAX_JOINTS));
    CHECK_OK(bxb_clip_decode_joint(clip, time, rounding, step % info.joint_count, &joint));
    CHECK_OK(bxb_clip_decode_scalars(clip, time, rounding, values[0], MAX_SCALARS));
    CHECK_OK(bxb_clip_decode_scalar_samples(clip, step / 2, 1, values[1], MAX_SCALARS));
    CHECK_OK(bxb_clip_decode_scalar(clip, time, rounding, step % info.scalar_count, &value));
    for (int at = 0; at < 3; ++at) hash = hashed(hash, poses[at], info.joint_count * sizeof joint);
    for (int at = 0; at < 2; ++at)
      hash = hashed(hash, values[at], info.scalar_count * sizeof value);
    hash = hashed(hashed(hash, &joint, sizeof joint), &value, sizeof value);
    if (!bounds) continue;
    CHECK_OK(bxb_clip_bounds_over(bounds, time, time + 0.25, &box));
    hash = hashed(hash, &box, sizeof box);
  }
  return hash;
}

/* With a radius of 5 cm on every joint. */
static inline bxb_status make_bounds(const bxb_clip *clip, const rig *source,
                                     const bxb_clip_bounds_options *options,
                                     bxb_clip_bounds **bounds) {
  float radii[MAX_JOINTS];
  for (int joint = 0; joint < MAX_JOINTS; ++joint) radii[joint] = 0.05f;
  return bxb_clip_bounds_create(clip, source->parents, radii, source->raw.joint_count, options,
                                bounds, NULL);
}

#endif
