/* Rigs to compress, and the independent check of a clip against its source. */
#ifndef CLIP_SUPPORT_H
#define CLIP_SUPPORT_H

#include "clip_reference.h"

enum { MAX_JOINTS = 72, MAX_SCALARS = 8 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK_SAME(a, b) CHECK(sizeof(a) == sizeof(b) && memcmp(&(a), &(b), sizeof(a)) == 0)
/* Declares a report whose size is set. */
#define REPORT(type, name)       \
  type name;                     \
  memset(&name, 0, sizeof name); \
  name.size = sizeof name

/* An output is filled with this before a call that must not write it. */
enum { UNTOUCHED = 0xa5 };
#define POISON(output) memset(&(output), UNTOUCHED, sizeof(output))
#define CHECK_UNTOUCHED(output) CHECK(is_untouched(&(output), sizeof(output)))

static inline int is_untouched(const void *output, size_t size) {
  while (size > 0 && ((const unsigned char *)output)[size - 1] == UNTOUCHED) --size;
  return size == 0;
}

/* A raw clip and its options, with the arrays that they point at. */
typedef struct rig {
  bxb_raw_clip raw;
  bxb_compress_options options;
  bxb_transform *poses;
  float *scalars;
  int32_t parents[MAX_JOINTS];
  uint8_t stepped[MAX_JOINTS], stepped_scalars[MAX_SCALARS];
  float precisions[MAX_JOINTS], scalar_precisions[MAX_SCALARS];
} rig;

static inline bxb_transform placed(quaternion rotation, double x, double y, double z) {
  return transform_of(rotation, vector_of(x, y, z), vector_of(1, 1, 1));
}

static inline bxb_transform offset(double x, double y, double z) {
  return placed(turn(1, 0, 0, 0), x, y, z);
}

static inline void set_scale(bxb_transform *transform, double x, double y, double z) {
  transform->scale[0] = (float)x;
  transform->scale[1] = (float)y;
  transform->scale[2] = (float)z;
}

static inline bxb_transform *pose_at(const rig *source, size_t sample) {
  return source->poses + sample * source->raw.joint_count;
}

/* A chain of joints at the identity, at 30 Hz, with the default options. */
static inline rig *still_rig(uint32_t joints, uint32_t samples, uint32_t scalars) {
  rig *made = (rig *)calloc(1, sizeof *made);
  CHECK(made && joints <= MAX_JOINTS && scalars <= MAX_SCALARS);
  made->poses = (bxb_transform *)calloc(joints * samples + 1, sizeof *made->poses);
  made->scalars = (float *)calloc(scalars * samples + 1, sizeof *made->scalars);
  CHECK(made->poses && made->scalars);
  for (uint32_t at = 0; at < joints * samples; ++at) made->poses[at] = offset(0, 0, 0);
  for (uint32_t joint = 0; joint < joints; ++joint) made->parents[joint] = (int32_t)joint - 1;
  CHECK_OK(bxb_raw_clip_init(&made->raw, sizeof made->raw));
  CHECK_OK(bxb_compress_options_init(&made->options, sizeof made->options));
  made->raw.joint_count = joints;
  made->raw.sample_count = samples;
  made->raw.scalar_count = scalars;
  made->raw.sample_rate = 30;
  made->raw.poses = made->poses;
  made->raw.parents = made->parents;
  made->raw.stepped = made->stepped;
  made->raw.scalars = made->scalars;
  made->raw.stepped_scalars = made->stepped_scalars;
  return made;
}

static inline void free_rig(rig *source) {
  free(source->poses);
  free(source->scalars);
  free(source);
}

/* A smooth turn about all three axes. */
static inline quaternion sway(double time, double phase, double reach) {
  return product(product(turn(1, 0, 0, reach * sin(3.1 * time + phase)),
                         turn(0, 1, 0, reach * sin(4.3 * time + 2 * phase))),
                 turn(0, 0, 1, reach * sin(5.9 * time + 3 * phase)));
}

/* A chain of 20 cm bones, each of which sways. */
static inline rig *swaying_chain(uint32_t joints, uint32_t samples, uint32_t scalars) {
  rig *made = still_rig(joints, samples, scalars);
  for (uint32_t sample = 0; sample < samples; ++sample) {
    double time = sample / made->raw.sample_rate;
    for (uint32_t joint = 0; joint < joints; ++joint)
      pose_at(made, sample)[joint] = placed(sway(time, joint, 0.3), 0, joint ? 0.2 : 0, 0);
    for (uint32_t scalar = 0; scalar < scalars; ++scalar)
      made->scalars[sample * scalars + scalar] = (float)sin(2 * time + scalar);
  }
  return made;
}

enum { MIXED_JOINTS = 10, MIXED_SCALARS = 5 };

/* A rig whose tracks call for every way of storing one. Joints 5, 6 and 8 and scalars 2 and 4 ask
 * for more precision than quantising can give. Joints 7 and 8 and scalars 3 and 4 are stepped. */
static inline rig *mixed_rig(uint32_t samples) {
  static const int32_t parents[MIXED_JOINTS] = {-1, 0, 1, 2, 0, -1, -1, 0, -1, 4};
  static const float scalar_precisions[MIXED_SCALARS] = {1e-3f, 1e-4f, 1e-10f, 1e-2f, 1e-10f};
  rig *made = swaying_chain(MIXED_JOINTS, samples, MIXED_SCALARS);
  uint64_t seed = 7;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    bxb_transform *pose = pose_at(made, sample);
    double time = sample / made->raw.sample_rate, wave = sin(4 * time);
    quaternion tremor = turn(1, 2, 3, random_unit(&seed));
    pose[0] = placed(sway(time, 0, 0.5), time, 1 + 0.1 * wave, 0.3 * time * time);
    pose[1] = placed(product(turn(0, 1, 1, 0.4), turn(3, 1, 2, wave)), 0, 0.3, 0);
    pose[2] = placed(product(tremor, sway(time, 1, 0.02)), 0.1, 0.2, -0.05);
    pose[3] = placed(turn(1, 1, 0, 0.7), 0, 0.25, 0);
    set_scale(&pose[3], 1 + 0.2 * wave, 1, 1 - 0.1 * time);
    pose[4] = offset(0, -0.2, 0);
    set_scale(&pose[4], 1.5, -1, 0.5);
    pose[6] = placed(turn(2, -1, 1, 2.5), 7.1, -3.3, 0.9);
    pose[9] = offset(0, 0, 0);
    for (int joint = 5; joint <= 8; ++joint) {
      if (joint == 6) continue;
      pose[joint] = placed(sway(time, joint, 0.6), 0.2 * wave, 0.1 * time, 0.05 * joint);
      set_scale(&pose[joint], 1 + 0.1 * time, 1 - 0.2 * wave, 1);
    }
    made->scalars[sample * MIXED_SCALARS] = 0.25f;
  }
  memcpy(made->parents, parents, sizeof parents);
  memcpy(made->scalar_precisions, scalar_precisions, sizeof scalar_precisions);
  for (int joint = 0; joint < MIXED_JOINTS; ++joint)
    made->precisions[joint] = joint == 5 || joint == 6 || joint == 8 ? 1e-9f : 5e-4f;
  made->stepped[7] = made->stepped[8] = BXB_STEP_ROTATION | BXB_STEP_TRANSLATION | BXB_STEP_SCALE;
  made->stepped_scalars[3] = made->stepped_scalars[4] = 1;
  made->options.joint_precisions = made->precisions;
  made->options.scalar_precisions = made->scalar_precisions;
  return made;
}

static inline bxb_clip *compress(const rig *source) {
  bxb_clip *clip = NULL;
  CHECK_OK(bxb_clip_compress(&source->raw, &source->options, &clip, NULL, NULL));
  return clip;
}

static inline bxb_clip_info info_of(const bxb_clip *clip) {
  REPORT(bxb_clip_info, info);
  CHECK_OK(bxb_clip_get_info(clip, &info));
  return info;
}

typedef struct blob {
  const void *bytes;
  size_t size;
} blob;

static inline blob blob_of(const bxb_clip *clip) {
  blob stored = {NULL, 0};
  CHECK_OK(bxb_clip_get_bytes(clip, &stored.bytes, &stored.size));
  return stored;
}

static inline bxb_open_options open_defaults(void) {
  bxb_open_options options;
  CHECK_OK(bxb_open_options_init(&options, sizeof options));
  return options;
}

static inline bxb_clip *open_blob(blob stored, const bxb_open_options *options) {
  bxb_clip *clip = NULL;
  CHECK_OK(bxb_clip_open(stored.bytes, stored.size, options, &clip, NULL));
  return clip;
}

/* A local pose as it plays at `sample`: for an additive rig, on its base, stretched to fit. */
static inline void as_played(const rig *source, const bxb_transform *local, double sample,
                             exact_transform *pose) {
  const bxb_raw_clip *raw = &source->raw;
  for (uint32_t joint = 0; joint < raw->joint_count; ++joint) {
    pose[joint] = exact(&local[joint]);
    if (raw->additive == BXB_ADDITIVE_NONE) continue;
    double along = sample * (raw->additive_base_pose_count - 1) / fmax(raw->sample_count - 1, 1);
    const bxb_transform *base = raw->additive_base + joint;
    pose[joint] = on_top_of(
        blended(exact(base + (size_t)floor(along) * raw->joint_count),
                exact(base + (size_t)ceil(along) * raw->joint_count), along - floor(along)),
        pose[joint], raw->additive);
  }
}

/* Fills `errors` with each joint's error at one sample. */
static inline void joint_errors(const bxb_clip *clip, const rig *source, uint32_t sample,
                                double *errors) {
  const bxb_compress_options *options = &source->options;
  bxb_transform local[MAX_JOINTS];
  exact_transform expected[MAX_JOINTS], decoded[MAX_JOINTS];
  CHECK_OK(bxb_clip_decode_samples(clip, sample, 1, local, MAX_JOINTS));
  as_played(source, pose_at(source, sample), sample, expected);
  as_played(source, local, sample, decoded);
  for (uint32_t joint = 0; joint < source->raw.joint_count; ++joint) {
    const float *shells = options->joint_shell_distances;
    errors[joint] = shell_error(expected, decoded, source->parents, options->scale_composition,
                                (int32_t)joint, shells ? shells[joint] : options->shell_distance);
  }
}

/* The largest ratio of an error to its precision, over every joint, scalar track and sample. */
static inline double worst_ratio(const bxb_clip *clip, const rig *source) {
  const bxb_compress_options *options = &source->options;
  const uint32_t scalars = source->raw.scalar_count;
  double worst = 0, errors[MAX_JOINTS];
  float values[MAX_SCALARS];
  for (uint32_t sample = 0; sample < source->raw.sample_count; ++sample) {
    const float *each = options->joint_precisions;
    joint_errors(clip, source, sample, errors);
    for (uint32_t joint = 0; joint < source->raw.joint_count; ++joint)
      worst = larger(worst, errors[joint] / (each ? each[joint] : options->precision));
    each = options->scalar_precisions;
    CHECK_OK(bxb_clip_decode_scalar_samples(clip, sample, 1, values, MAX_SCALARS));
    for (uint32_t scalar = 0; scalar < scalars; ++scalar) {
      double error = fabs((double)values[scalar] - source->scalars[sample * scalars + scalar]);
      worst = larger(worst, error / (each ? each[scalar] : options->scalar_precision));
    }
  }
  return worst;
}

/* Compresses the rig, checks the bound, and returns the clip's size. */
#define CHECK_BOUND(source) check_bound((source), __FILE__, __LINE__)

static inline size_t check_bound(const rig *source, const char *file, int line) {
  bxb_clip *clip = compress(source);
  size_t size = blob_of(clip).size;
  check_near(worst_ratio(clip, source), 0, 1, "the error in precisions", file, line);
  CHECK_OK(bxb_clip_destroy(clip));
  return size;
}

#endif
