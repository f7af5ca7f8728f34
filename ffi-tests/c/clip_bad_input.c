/* Bad input gets a status and a diagnostic that names the place, and no output is written. */
#include "clip_support.h"

enum { JOINTS = 3, SAMPLES = 20, SCALARS = 2, NOWHERE = -1 };

static rig *source;
static bxb_clip *clip;
static bxb_diagnostic said;
static struct {
  bxb_clip *clip;
  bxb_clip_bounds *bounds;
  bxb_transform poses[2 * JOINTS];
  bxb_matrix matrices[JOINTS];
  bxb_joint_info joints[JOINTS];
  bxb_scalar_info scalars[SCALARS];
  float values[SAMPLES * JOINTS];
  bxb_box box;
  blob stored;
} out;

#define REFUSED(call, status)     \
  do {                            \
    POISON(out);                  \
    CHECK_STATUS((call), status); \
    CHECK_UNTOUCHED(out);         \
  } while (0)

static int names(const char *noun, int64_t given, int expected) {
  char text[40];
  snprintf(text, sizeof text, "%s %d", noun, expected);
  return given == expected && (expected == NOWHERE || strstr(said.message, text));
}

#define EXPLAINED(call, expected, at_joint, at_scalar, at_sample)                                \
  do {                                                                                           \
    memset(&said, 0, sizeof said);                                                               \
    said.size = sizeof said;                                                                     \
    REFUSED(call, expected);                                                                     \
    CHECK(said.status == (expected) && said.message[0] && names("joint", said.joint, at_joint)); \
    CHECK(names("track", said.scalar, at_scalar) && names("sample", said.sample, at_sample));    \
  } while (0)

/* Makes one change to a good rig, which must then fail to compress. */
#define SPOILED_AT(change, expected, at_joint, at_scalar, at_sample)                         \
  do {                                                                                       \
    rig *bad = swaying_chain(JOINTS, SAMPLES, SCALARS);                                      \
    change;                                                                                  \
    EXPLAINED(bxb_clip_compress(&bad->raw, &bad->options, &out.clip, NULL, &said), expected, \
              at_joint, at_scalar, at_sample);                                               \
    free_rig(bad);                                                                           \
  } while (0)
#define SPOILED(change, expected) SPOILED_AT(change, expected, NOWHERE, NOWHERE, NOWHERE)

static void bad_samples_and_parents(void) {
  SPOILED_AT(pose_at(bad, 7)[2].translation[1] = NAN, BXB_ERROR_NOT_FINITE, 2, NOWHERE, 7);
  SPOILED_AT(pose_at(bad, 19)[0].scale[2] = INFINITY, BXB_ERROR_NOT_FINITE, 0, NOWHERE, 19);
  SPOILED_AT(pose_at(bad, 0)[1].rotation[0] = NAN, BXB_ERROR_NOT_FINITE, 1, NOWHERE, 0);
  SPOILED_AT(memset(pose_at(bad, 4)[1].rotation, 0, 16), BXB_ERROR_INVALID_ROTATION, 1, NOWHERE, 4);
  SPOILED_AT(bad->scalars[9 * SCALARS + 1] = NAN, BXB_ERROR_NOT_FINITE, NOWHERE, 1, 9);
  SPOILED_AT(bad->parents[1] = JOINTS, BXB_ERROR_INVALID_PARENTS, 1, NOWHERE, NOWHERE);
  SPOILED_AT(bad->parents[2] = -2, BXB_ERROR_INVALID_PARENTS, 2, NOWHERE, NOWHERE);
  SPOILED_AT(bad->parents[2] = 2, BXB_ERROR_INVALID_PARENTS, 2, NOWHERE, NOWHERE);
  SPOILED_AT(bad->parents[0] = 2, BXB_ERROR_INVALID_PARENTS, 0, NOWHERE, NOWHERE);
  SPOILED(bad->raw.poses = NULL, BXB_ERROR_NULL_POINTER);
  SPOILED(bad->raw.parents = NULL, BXB_ERROR_NULL_POINTER);
  SPOILED(bad->raw.scalars = NULL, BXB_ERROR_NULL_POINTER);
  SPOILED(bad->raw.sample_count = 0, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.sample_rate = 0, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.sample_rate = NAN, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.joint_count = 65536, BXB_ERROR_LIMIT_EXCEEDED);
  SPOILED(bad->raw.scalar_count = 65536, BXB_ERROR_LIMIT_EXCEEDED);
  SPOILED(bad->raw.sample_count = 16777217, BXB_ERROR_LIMIT_EXCEEDED);
  SPOILED(bad->stepped[1] = 8, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->stepped_scalars[1] = 2, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.name = "\xff", BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.additive = 4, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->raw.additive = BXB_ADDITIVE_RELATIVE, BXB_ERROR_INVALID_ARGUMENT);
}

static void bad_options(void) {
  const float wrong[] = {0, -1, NAN, INFINITY};
  const bxb_simd foreign = bxb_simd_available(BXB_SIMD_NEON) ? BXB_SIMD_AVX2 : BXB_SIMD_NEON;
  bxb_transform rest[JOINTS] = {offset(0, 0, 0), offset(0, 0, 0), offset(NAN, 0, 0)};
  for (size_t at = 0; at < COUNT(wrong); ++at) {
    const float each[JOINTS] = {1, wrong[at], 1};
    const bxb_status status = BXB_ERROR_INVALID_PRECISION;
    SPOILED(bad->options.precision = wrong[at], status);
    SPOILED(bad->options.shell_distance = wrong[at], status);
    SPOILED(bad->options.scalar_precision = wrong[at], status);
    SPOILED_AT(bad->options.joint_precisions = each, status, 1, NOWHERE, NOWHERE);
    SPOILED_AT(bad->options.joint_shell_distances = each, status, 1, NOWHERE, NOWHERE);
    SPOILED_AT(bad->options.scalar_precisions = each, status, NOWHERE, 1, NOWHERE);
  }
  SPOILED_AT(bad->options.rest_pose = rest, BXB_ERROR_NOT_FINITE, 2, NOWHERE, NOWHERE);
  SPOILED(bad->options.mode = 2, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.estimate = 3, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.scale_composition = 2, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.looping = 3, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.fast_decode = 2, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.meters_per_unit = -1, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.simd = 99, BXB_ERROR_INVALID_ARGUMENT);
  SPOILED(bad->options.simd = foreign, BXB_ERROR_UNSUPPORTED_SIMD);
  REFUSED(bxb_clip_compress(NULL, NULL, &out.clip, NULL, NULL), BXB_ERROR_NULL_POINTER);
  REFUSED(bxb_clip_compress(&source->raw, NULL, NULL, NULL, NULL), BXB_ERROR_NULL_POINTER);
}

static void wrong_struct_sizes(void) {
  const bxb_status status = BXB_ERROR_STRUCT_SIZE;
  const blob stored = blob_of(clip);
  struct {
    bxb_open_options known;
    uint64_t added;
  } later;
  bxb_compress_report report = {0};
  bxb_measure_report errors = {0};
  bxb_clip_info info = {0};
  bxb_pose_layout layout = {0};
  bxb_diagnostic unsized = {0};
  SPOILED(bad->raw.size = 0, status);
  SPOILED(bad->options.size = 8, status);
  REFUSED(bxb_clip_compress(&source->raw, NULL, &out.clip, &report, NULL), status);
  REFUSED(bxb_clip_compress(&source->raw, NULL, &out.clip, NULL, &unsized), status);
  REFUSED(bxb_clip_measure_error(clip, &source->raw, out.values, 60, &errors, NULL), status);
  REFUSED(bxb_clip_get_info(clip, &info), status);
  REFUSED(bxb_clip_decode_into(clip, 0, 0, &layout, out.poses, sizeof out.poses), status);
  CHECK(report.bytes == 0 && errors.max_error == 0 && info.joint_count == 0);
  POISON(later);
  REFUSED(bxb_open_options_init(&later.known, 4), status);
  CHECK_UNTOUCHED(later);

  /* A later header's struct is fine until it uses a field that this library lacks. */
  CHECK_OK(bxb_open_options_init(&later.known, sizeof later));
  CHECK_OK(bxb_clip_destroy(open_blob(stored, &later.known)));
  later.added = 1;
  REFUSED(bxb_clip_open(stored.bytes, stored.size, &later.known, &out.clip, NULL), status);
}

static void damaged_bytes(void) {
  const blob stored = blob_of(clip);
  unsigned char *bytes = (unsigned char *)malloc(stored.size);
  bxb_open_options unchecked = open_defaults();
  unchecked.skip_checksum = 1;
  CHECK(bytes);
  memcpy(bytes, stored.bytes, stored.size);
  for (size_t size = 0; size < stored.size; ++size) {
    EXPLAINED(bxb_clip_open(bytes, size, &unchecked, &out.clip, &said), BXB_ERROR_CORRUPT, NOWHERE,
              NOWHERE, NOWHERE);
    CHECK(strstr(said.message, "cut off"));
  }
  for (size_t at = 0; at < stored.size; ++at) {
    const int is_version = at == 4 || at == 5;
    bytes[at] ^= 0x10;
    REFUSED(bxb_clip_open(bytes, stored.size, NULL, &out.clip, NULL),
            is_version ? BXB_ERROR_NEWER_FORMAT : BXB_ERROR_CORRUPT);
    bytes[at] ^= 0x10;
  }
  REFUSED(bxb_clip_open(NULL, stored.size, NULL, &out.clip, NULL), BXB_ERROR_NULL_POINTER);
  REFUSED(bxb_clip_open(bytes, stored.size, NULL, NULL, NULL), BXB_ERROR_NULL_POINTER);
  unchecked.looping = 3;
  REFUSED(bxb_clip_open(bytes, stored.size, &unchecked, &out.clip, NULL),
          BXB_ERROR_INVALID_ARGUMENT);
  free(bytes);
}

/* Every decoder that takes a time must refuse these arguments. */
static void no_decoder_takes(const bxb_clip *from, double time, bxb_rounding rounding,
                             bxb_status status) {
  REFUSED(bxb_clip_decode(from, time, rounding, out.poses, JOINTS), status);
  REFUSED(bxb_clip_decode_joint(from, time, rounding, 0, out.poses), status);
  REFUSED(bxb_clip_decode_into(from, time, rounding, NULL, out.poses, sizeof out.poses), status);
  REFUSED(bxb_clip_decode_scalars(from, time, rounding, out.values, SCALARS), status);
  REFUSED(bxb_clip_decode_scalar(from, time, rounding, 0, out.values), status);
}

static void bad_decoding(void) {
  const bxb_status small = BXB_ERROR_BUFFER_TOO_SMALL, past = BXB_ERROR_OUT_OF_RANGE;
  const bxb_status null = BXB_ERROR_NULL_POINTER;
  const uint32_t slots[JOINTS] = {0, 1, 2 * JOINTS};
  bxb_pose_layout layout;
  no_decoder_takes(NULL, 0, 0, null);
  no_decoder_takes(clip, NAN, 0, BXB_ERROR_NOT_FINITE);
  no_decoder_takes(clip, -INFINITY, 0, BXB_ERROR_NOT_FINITE);
  no_decoder_takes(clip, 0, 4, BXB_ERROR_INVALID_ARGUMENT);
  REFUSED(bxb_clip_decode(clip, 0, 0, NULL, JOINTS), null);
  REFUSED(bxb_clip_decode_joint(clip, 0, 0, 0, NULL), null);
  REFUSED(bxb_clip_decode_scalar(clip, 0, 0, 0, NULL), null);
  REFUSED(bxb_clip_decode(clip, 0, 0, out.poses, JOINTS - 1), small);
  REFUSED(bxb_clip_decode_samples(clip, 0, 2, out.poses, 2 * JOINTS - 1), small);
  REFUSED(bxb_clip_decode_scalars(clip, 0, 0, out.values, SCALARS - 1), small);
  REFUSED(bxb_clip_decode_scalar_samples(clip, 0, 2, out.values, 2 * SCALARS - 1), small);
  REFUSED(bxb_clip_decode_into(clip, 0, 0, NULL, out.poses, JOINTS * 40 - 1), small);
  REFUSED(bxb_clip_decode_joint(clip, 0, 0, JOINTS, out.poses), past);
  REFUSED(bxb_clip_decode_scalar(clip, 0, 0, SCALARS, out.values), past);
  REFUSED(bxb_clip_decode_samples(clip, SAMPLES - 1, 2, out.poses, 2 * JOINTS), past);
  REFUSED(bxb_clip_decode_samples(clip, SIZE_MAX, 2, out.poses, 2 * JOINTS), past);
  REFUSED(bxb_clip_decode_scalar_samples(clip, SAMPLES, 1, out.values, SCALARS), past);
  CHECK_OK(bxb_pose_layout_init(&layout, sizeof layout));
  layout.slots = slots;
  layout.slot_count = JOINTS;
  REFUSED(bxb_clip_decode_into(clip, 0, 0, &layout, out.poses, sizeof out.poses), small);
  layout.slot_count = JOINTS - 1;
  REFUSED(bxb_clip_decode_into(clip, 0, 0, &layout, out.poses, sizeof out.poses),
          BXB_ERROR_INVALID_ARGUMENT);

  REFUSED(bxb_clip_get_joint_infos(clip, out.joints, JOINTS - 1), small);
  REFUSED(bxb_clip_get_scalar_infos(clip, out.scalars, SCALARS - 1), small);
  REFUSED(bxb_clip_get_info(clip, NULL), null);
  REFUSED(bxb_clip_get_bytes(NULL, &out.stored.bytes, &out.stored.size), null);
  REFUSED(bxb_clip_get_bytes(clip, &out.stored.bytes, NULL), null);
  REFUSED(bxb_clip_measure_error(clip, NULL, NULL, 0, NULL, NULL), null);
  REFUSED(bxb_clip_measure_error(clip, &source->raw, out.values, 59, NULL, NULL), small);
  bxb_raw_clip shorter = source->raw;
  shorter.sample_count -= 1;
  EXPLAINED(bxb_clip_measure_error(clip, &shorter, out.values, 60, NULL, &said),
            BXB_ERROR_INVALID_ARGUMENT, NOWHERE, NOWHERE, NOWHERE);
}

static void bad_poses(void) {
  const int32_t cycle[JOINTS] = {-1, 2, 1};
  const bxb_transform *good = source->poses;
  bxb_transform flat[JOINTS], pose[JOINTS];
  REFUSED(bxb_pose_blend(out.poses, NULL, JOINTS, 0.5f), BXB_ERROR_NULL_POINTER);
  REFUSED(bxb_pose_blend(out.poses, good, JOINTS, NAN), BXB_ERROR_NOT_FINITE);
  REFUSED(bxb_pose_apply_additive(out.poses, good, JOINTS, 4), BXB_ERROR_INVALID_ARGUMENT);
  REFUSED(bxb_pose_make_additive(out.poses, good, JOINTS, BXB_ADDITIVE_NONE),
          BXB_ERROR_INVALID_ARGUMENT);
  REFUSED(bxb_pose_to_object_matrices(good, cycle, JOINTS, out.matrices),
          BXB_ERROR_INVALID_PARENTS);
  REFUSED(bxb_pose_to_object_transforms(out.poses, cycle, JOINTS), BXB_ERROR_INVALID_PARENTS);
  REFUSED(bxb_pose_to_object_transforms(out.poses, NULL, JOINTS), BXB_ERROR_NULL_POINTER);
  memcpy(flat, good, sizeof flat);
  memcpy(pose, good, sizeof pose);
  flat[2].scale[1] = 0;
  REFUSED(bxb_pose_make_additive(pose, flat, JOINTS, BXB_ADDITIVE_RELATIVE), BXB_ERROR_NOT_FINITE);
  CHECK(!memcmp(pose, good, sizeof pose));
}

static void bad_bounds(void) {
  const float radii[JOINTS] = {1, 1, 1}, negative[JOINTS] = {1, 1, -1}, nan[JOINTS] = {NAN, 1, 1};
  const int32_t *parents = source->parents, other[JOINTS] = {-1, 0, 0};
  const bxb_box box = {{0, 0, 0}, {1, 1, 1}}, inverted = {{0, 2, 0}, {1, 1, 1}};
  const bxb_matrix matrix = {{{1, 0, 0}, {0, NAN, 0}, {0, 0, 1}}, {0, 0, 0}};
  bxb_transform world = offset(0, 0, 0);
  bxb_clip_bounds *bounds = NULL;
  bxb_clip_bounds_options options;
  CHECK_OK(bxb_clip_bounds_options_init(&options, sizeof options));
#define CREATE(parents, radii, count) \
  bxb_clip_bounds_create(clip, parents, radii, count, &options, &out.bounds, &said)
  EXPLAINED(CREATE(parents, negative, JOINTS), BXB_ERROR_INVALID_ARGUMENT, 2, NOWHERE, NOWHERE);
  EXPLAINED(CREATE(parents, nan, JOINTS), BXB_ERROR_INVALID_ARGUMENT, 0, NOWHERE, NOWHERE);
  EXPLAINED(CREATE(other, radii, JOINTS), BXB_ERROR_INVALID_PARENTS, 2, NOWHERE, NOWHERE);
  REFUSED(CREATE(parents, radii, JOINTS - 1), BXB_ERROR_INVALID_PARENTS);
  REFUSED(CREATE(parents, NULL, JOINTS), BXB_ERROR_NULL_POINTER);
  options.additive_base = source->poses;
  options.additive_base_pose_count = 1;
  REFUSED(CREATE(parents, radii, JOINTS), BXB_ERROR_INVALID_ARGUMENT);
  options.size = 0;
  REFUSED(CREATE(parents, radii, JOINTS), BXB_ERROR_STRUCT_SIZE);

  CHECK_OK(bxb_clip_bounds_create(clip, parents, radii, JOINTS, NULL, &bounds, NULL));
  REFUSED(bxb_clip_bounds_over(bounds, 0.2, 0.1, &out.box), BXB_ERROR_INVALID_ARGUMENT);
  REFUSED(bxb_clip_bounds_over(bounds, NAN, 1, &out.box), BXB_ERROR_NOT_FINITE);
  REFUSED(bxb_clip_bounds_over(bounds, 0, NAN, &out.box), BXB_ERROR_NOT_FINITE);
  REFUSED(bxb_clip_bounds_over(NULL, 0, 1, &out.box), BXB_ERROR_NULL_POINTER);
  REFUSED(bxb_clip_bounds_over(bounds, 0, 1, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_bounds_destroy(NULL));

  REFUSED(bxb_box_transform(&inverted, &world, &out.box), BXB_ERROR_INVALID_BOX);
  REFUSED(bxb_box_transform(&box, NULL, &out.box), BXB_ERROR_NULL_POINTER);
  REFUSED(bxb_box_transform_matrix(&box, &matrix, &out.box), BXB_ERROR_NOT_FINITE);
  world.rotation[3] = 0;
  REFUSED(bxb_box_transform(&box, &world, &out.box), BXB_ERROR_INVALID_ROTATION);
}

int main(void) {
  source = swaying_chain(JOINTS, SAMPLES, SCALARS);
  source->options.store_parents = 1;
  clip = compress(source);
  bad_samples_and_parents();
  bad_options();
  wrong_struct_sizes();
  damaged_bytes();
  bad_decoding();
  bad_poses();
  bad_bounds();
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
  return 0;
}
