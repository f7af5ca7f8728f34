/* Skeletons, layers and root motion through the C ABI, with answers worked out by hand. */
#include "counting_allocator.h"

enum { JOINTS = 3, SAMPLES = 4 };

/* A hand, the root, and the arm between them. */
static const int32_t PARENTS[JOINTS] = {2, -1, 1};
static const char *const NAMES[JOINTS] = {"hand", "root", "arm"};
static const bxb_transform STEP = {{0, 0, 0, 1}, {0, 1, 0}, {1, 1, 1}};
static unsigned char scratch[16384];

/* A loop of four seconds, in which the root goes 2 a second along x and one scalar counts. */
static bxb_clip *slide(uint32_t joints, bxb_additive additive) {
  static const int32_t ROOTS[JOINTS] = {-1, -1, -1};
  static const float scalars[SAMPLES] = {0, 1, 2, 3};
  bxb_transform poses[SAMPLES * JOINTS], base[JOINTS];
  bxb_raw_clip raw;
  bxb_compress_options options;
  bxb_clip *clip;
  for (uint32_t at = 0; at < SAMPLES * joints; ++at) {
    poses[at] = base[at % joints] = STEP;
    if (at % joints == 1) poses[at].translation[0] = (float)(2 * (at / joints));
  }
  CHECK_OK(bxb_raw_clip_init(&raw, sizeof raw));
  raw.joint_count = joints, raw.sample_count = SAMPLES, raw.sample_rate = 1;
  raw.poses = poses, raw.parents = ROOTS;
  raw.scalar_count = 1, raw.scalars = scalars;
  if (additive) raw.additive = additive, raw.additive_base = base, raw.additive_base_pose_count = 1;
  CHECK_OK(bxb_compress_options_init(&options, sizeof options));
  options.looping = BXB_LOOP_WRAP;
  CHECK_OK(bxb_clip_compress(&raw, &options, &clip, NULL, NULL));
  return clip;
}

typedef struct outputs {
  bxb_transform local[JOINTS], transforms[JOINTS];
  bxb_matrix matrices[JOINTS];
  float own[JOINTS][10], skinning[JOINTS][16], scalar;
} outputs;

static bxb_character character_of(const bxb_layer *layers, size_t count, outputs *out) {
  bxb_character character = {0};
  character.layers = layers, character.layer_count = count;
  character.local = out->local, character.local_capacity = JOINTS;
  character.local_into = out->own, character.local_into_bytes = sizeof out->own;
  character.object_matrices = out->matrices, character.object_matrix_capacity = JOINTS;
  character.object_transforms = out->transforms, character.object_transform_capacity = JOINTS;
  character.skinning = out->skinning[0], character.skinning_capacity = 16 * JOINTS;
  character.skinning_layout = BXB_MATRIX_COLUMNS_4X4;
  character.scalars = &out->scalar, character.scalar_count = 1;
  return character;
}

static bxb_layer layer_of(const bxb_clip *clip, double time, float weight, bxb_layer_mode mode) {
  bxb_layer layer = {0};
  layer.clip = clip, layer.time = time, layer.weight = weight, layer.mode = mode;
  return layer;
}

static bxb_status create(bxb_simd simd, bxb_allocator allocator, bxb_skeleton **skeleton) {
  const bxb_transform rest[JOINTS] = {STEP, STEP, STEP};
  bxb_skeleton_options options;
  CHECK_OK(bxb_skeleton_options_init(&options, sizeof options));
  options.rest_pose = rest, options.joint_names = NAMES;
  options.simd = simd, options.allocator = allocator;
  return bxb_skeleton_create(PARENTS, JOINTS, &options, skeleton, NULL);
}

static void layers_reach_every_output(bxb_simd simd, const bxb_clip *clip,
                                      const bxb_clip *additive) {
  const bxb_matrix world = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 9}};
  const float only_root[JOINTS] = {0, 1, 0};
  const bxb_transform pose[JOINTS] = {STEP, STEP, STEP};
  const uint32_t arm = 2;
  const char *names[JOINTS];
  counter counts;
  bxb_skeleton *skeleton, *subset;
  bxb_skeleton_info info = {0};
  bxb_layer layers[4];
  bxb_character character;
  /* Not initialised, so that a memory checker sees any read of it. */
  outputs *out = malloc(sizeof *out);
  CHECK_OK(create(simd, counting_allocator(&counts), &skeleton));
  CHECK_OK(bxb_skeleton_create_subset(skeleton, &arm, 1, &subset));
  info.size = sizeof info;
  CHECK_OK(bxb_skeleton_get_info(subset, &info));
  CHECK(info.simd == simd && info.joint_count == JOINTS && info.skin_joint_count == JOINTS);
  CHECK(info.evaluated_joint_count == 2 && info.evaluated_joints[0] == 1 && info.parents[0] == 2);
  CHECK(info.inverse_binds[0].translation[1] == -3 && info.scratch_bytes <= sizeof scratch);
  CHECK_STATUS(bxb_skeleton_get_joint_names(subset, names, 2), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK_OK(bxb_skeleton_get_joint_names(subset, names, JOINTS));
  CHECK(!strcmp(names[2], "arm"));

  /* The root's x is (2 + 3 * 6) / 4 = 5, then halfway to 0, and then plus half of 4. */
  layers[0] = layer_of(clip, 1, 1, BXB_LAYER_BLEND);
  layers[1] = layer_of(NULL, 0, 0.5f, BXB_LAYER_OVERRIDE);
  layers[1].pose = pose, layers[1].pose_count = JOINTS;
  layers[2] = layer_of(additive, 2, 0.5f, BXB_LAYER_ADDITIVE);
  layers[2].mask = only_root, layers[2].mask_count = JOINTS;
  layers[3] = layer_of(clip, 3, 3, BXB_LAYER_BLEND);
  character = character_of(layers, 4, out);
  character.world = &world;
  counts.fail_at = counts.calls + 1;
  CHECK_OK(bxb_skeleton_evaluate(skeleton, &character, 1, scratch, info.scratch_bytes, NULL));
  CHECK(counts.calls < counts.fail_at && !memcmp(out->own, out->local, sizeof out->own));
  CHECK_NEAR(out->local[1].translation[0], 4.5, 1e-3);
  CHECK_NEAR(out->matrices[0].translation[1], 3.5, 1e-3);
  CHECK_NEAR(out->transforms[0].translation[0], 4.5, 1e-3);
  CHECK_NEAR(out->skinning[0][13], 0.5, 1e-3);
  CHECK_NEAR(out->skinning[0][14], 9, 1e-3);
  CHECK_NEAR(out->scalar, 3.5, 1e-2);

  character.layer_count = 1;
  CHECK_OK(bxb_skeleton_evaluate(subset, &character, 1, scratch, info.scratch_bytes, NULL));
  CHECK_NEAR(out->matrices[2].translation[0], 2, 1e-3);
  CHECK_NEAR(out->matrices[0].translation[0], 4.5, 1e-3);
  CHECK_NEAR(out->skinning[0][12], 2, 1e-3);
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  CHECK_OK(bxb_skeleton_destroy(subset));
  CHECK(counts.live_bytes == 0);
  free(out);
}

/* Eight go through the lanes together, and then five. Every other one plays an unpacked clip. */
static void a_crowd_gets_the_bits_of_each_alone(bxb_simd simd, const bxb_clip *clip) {
  enum { CROWD = 13 };
  counter counts;
  bxb_skeleton *skeleton;
  bxb_clip *unpacked;
  bxb_clip_info info = {0};
  bxb_layer layers[CROWD][2];
  bxb_character crowd[CROWD];
  size_t before;
  /* Not initialised, so that a memory checker sees any read of them. */
  outputs *out = malloc((CROWD + 1) * sizeof *out);
  void *room = malloc(sizeof scratch);
  CHECK_OK(create(simd, counting_allocator(&counts), &skeleton));
  before = counts.live_bytes;
  CHECK_STATUS(bxb_skeleton_unpack_clip(skeleton, NULL, &unpacked, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_skeleton_unpack_clip(skeleton, clip, NULL, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_skeleton_unpack_clip(skeleton, clip, &unpacked, NULL));
  info.size = sizeof info;
  CHECK_OK(bxb_clip_get_info(clip, &info));
  CHECK(info.unpacked_bytes == 0);
  CHECK_OK(bxb_clip_get_info(unpacked, &info));
  CHECK(info.unpacked_bytes > 0 && info.unpacked_bytes < counts.live_bytes - before);

  for (int index = 0; index < CROWD; ++index) {
    layers[index][0] = layer_of(index % 2 ? unpacked : clip, 0.125 * index, 1, BXB_LAYER_BLEND);
    layers[index][1] = layer_of(index % 2 ? unpacked : clip, 3, 1, BXB_LAYER_BLEND);
    crowd[index] = character_of(layers[index], 2, &out[index]);
  }
  CHECK_OK(bxb_skeleton_evaluate(skeleton, crowd, CROWD, room, sizeof scratch, NULL));
  for (int index = 0; index < CROWD; ++index) {
    const bxb_character alone = character_of(layers[index], 2, &out[CROWD]);
    CHECK_OK(bxb_skeleton_evaluate(skeleton, &alone, 1, room, sizeof scratch, NULL));
    CHECK(!memcmp(&out[index], &out[CROWD], sizeof *out));
    CHECK_NEAR(out[index].skinning[0][12], 0.125 * index + 3, 1e-3);
  }

  /* A layer is checked even when it is much like the one before. */
  layers[CROWD - 1][1] = layers[CROWD - 2][1], layers[CROWD - 1][1].rounding = 9;
  CHECK_STATUS(bxb_skeleton_evaluate(skeleton, crowd, CROWD, room, sizeof scratch, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  layers[CROWD - 1][1] = layers[CROWD - 2][1], layers[CROWD - 1][1].weight = NAN;
  CHECK_STATUS(bxb_skeleton_evaluate(skeleton, crowd, CROWD, room, sizeof scratch, NULL),
               BXB_ERROR_NOT_FINITE);
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  CHECK_OK(bxb_clip_destroy(unpacked));
  CHECK(counts.live_bytes == 0);
  free(out);
  free(room);
}

static void in_place_bounds(const bxb_clip *clip, const bxb_root_motion *motion) {
  const float radii[JOINTS] = {0.5f, 0.5f, 0.5f};
  bxb_clip_bounds_options options;
  bxb_clip_bounds *bounds;
  bxb_box box;
  CHECK_OK(bxb_clip_bounds_options_init(&options, sizeof options));
  options.root_motion = motion;
  CHECK_OK(bxb_clip_bounds_create(clip, PARENTS, radii, JOINTS, &options, &bounds, NULL));
  CHECK_OK(bxb_clip_bounds_over(bounds, 2, 4, &box));
  CHECK(box.min[0] <= -0.5f && box.min[0] > -0.51f && box.max[0] >= 0.5f && box.max[0] < 0.51f);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
}

static void root_motion_loops(const bxb_skeleton *skeleton, const bxb_clip *clip) {
  bxb_root_motion_options options;
  bxb_root_motion *motion;
  bxb_transform moved;
  outputs out;
  bxb_layer layer = layer_of(clip, 43.5, 1, BXB_LAYER_BLEND);
  const bxb_character character = character_of(&layer, 1, &out);
  CHECK_OK(bxb_root_motion_options_init(&options, sizeof options));
  options.along = BXB_ALONG_GROUND | BXB_ALONG_X;
  CHECK_STATUS(bxb_root_motion_create(skeleton, clip, 1, &options, &motion, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_root_motion_create(NULL, clip, 1, NULL, &motion, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_root_motion_create(skeleton, clip, 1, NULL, &motion, NULL));
  CHECK_OK(bxb_root_motion_between(motion, 40.5, 0.5, &moved));
  CHECK_NEAR(moved.translation[0], -80, 1e-2);
  CHECK_OK(bxb_root_motion_at(motion, 5.5, &moved));
  CHECK_NEAR(moved.translation[0], 11, 1e-2);
  in_place_bounds(clip, motion);
  layer.root_motion = motion, layer.previous_time = 39;
  CHECK_OK(bxb_root_motion_of_layers(&layer, 1, &moved, NULL));
  CHECK_NEAR(moved.translation[0], 9, 1e-2);
  CHECK_OK(bxb_skeleton_evaluate(skeleton, &character, 1, scratch, sizeof scratch, NULL));
  CHECK_NEAR(out.local[1].translation[0], 0, 1e-3);
  CHECK_NEAR(out.local[1].translation[1], 1, 1e-3);
  CHECK_OK(bxb_root_motion_destroy(motion));
}

/* The second of two characters has the layer, and neither may be written. */
static void refuses(const bxb_skeleton *skeleton, bxb_layer layer, size_t bytes,
                    bxb_status status) {
  outputs out[2], before[2];
  bxb_character batch[2];
  bxb_diagnostic diagnostic;
  memset(out, 7, sizeof out);
  memcpy(before, out, sizeof out);
  batch[0] = character_of(NULL, 0, &out[0]);
  batch[1] = character_of(&layer, 1, &out[1]);
  diagnostic.size = sizeof diagnostic;
  CHECK_STATUS(bxb_skeleton_evaluate(skeleton, batch, 2, scratch, bytes, &diagnostic), status);
  CHECK(!memcmp(out, before, sizeof out));
  CHECK(strstr(diagnostic.message, bytes == sizeof scratch ? "character 1, layer 0" : "scratch"));
}

static void bad_input_writes_nothing(const bxb_skeleton *skeleton, const bxb_clip *clip,
                                     const bxb_clip *additive) {
  const size_t all = sizeof scratch;
  const float mask[JOINTS] = {1, 1, 1};
  bxb_clip *smaller = slide(2, BXB_ADDITIVE_NONE);
  bxb_layer layer = layer_of(clip, 0, 1, BXB_LAYER_BLEND);
  refuses(skeleton, layer, 100, BXB_ERROR_BUFFER_TOO_SMALL);
  refuses(skeleton, layer_of(smaller, 0, 1, BXB_LAYER_BLEND), all, BXB_ERROR_INVALID_ARGUMENT);
  refuses(skeleton, layer_of(additive, 0, 1, BXB_LAYER_BLEND), all, BXB_ERROR_INVALID_ARGUMENT);
  refuses(skeleton, layer_of(NULL, 0, 1, BXB_LAYER_BLEND), all, BXB_ERROR_INVALID_ARGUMENT);
  refuses(skeleton, layer_of(clip, 0, 1, 4), all, BXB_ERROR_INVALID_ARGUMENT);
  refuses(skeleton, layer_of(clip, 0, NAN, BXB_LAYER_BLEND), all, BXB_ERROR_NOT_FINITE);
  refuses(skeleton, layer_of(clip, 0, -1, BXB_LAYER_BLEND), all, BXB_ERROR_OUT_OF_RANGE);
  layer.mask_count = 2;
  refuses(skeleton, layer, all, BXB_ERROR_NULL_POINTER);
  layer.mask = mask;
  refuses(skeleton, layer, all, BXB_ERROR_INVALID_ARGUMENT);
  layer.mask_count = JOINTS, layer.pose = &STEP;
  refuses(skeleton, layer, all, BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_skeleton_evaluate(NULL, NULL, 0, scratch, all, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_skeleton_evaluate(skeleton, NULL, 0, NULL, all, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_clip_destroy(smaller));
}

static void any_allocation_may_fail(const bxb_clip *clip) {
  bxb_status status = BXB_ERROR_OUT_OF_MEMORY;
  for (size_t fail_at = 1; status != BXB_OK; ++fail_at) {
    const uint32_t hand = 0;
    counter counts;
    bxb_skeleton *skeleton = NULL, *subset = NULL;
    bxb_root_motion *motion = NULL;
    bxb_clip *unpacked = NULL;
    bxb_root_motion_options options;
    CHECK_OK(bxb_root_motion_options_init(&options, sizeof options));
    options.allocator = counting_allocator(&counts);
    counts.fail_at = fail_at;
    status = create(BXB_SIMD_AUTO, options.allocator, &skeleton);
    if (!status) status = bxb_skeleton_create_subset(skeleton, &hand, 1, &subset);
    if (!status) status = bxb_root_motion_create(subset, clip, 1, &options, &motion, NULL);
    if (!status) status = bxb_skeleton_unpack_clip(subset, clip, &unpacked, NULL);
    CHECK(!status == !!unpacked);
    CHECK_STATUS(status, counts.calls < fail_at ? BXB_OK : BXB_ERROR_OUT_OF_MEMORY);
    CHECK_OK(bxb_clip_destroy(unpacked));
    CHECK_OK(bxb_root_motion_destroy(motion));
    CHECK_OK(bxb_skeleton_destroy(subset));
    CHECK_OK(bxb_skeleton_destroy(skeleton));
    CHECK(counts.live_bytes == 0);
  }
}

int main(void) {
  bxb_clip *clip = slide(JOINTS, BXB_ADDITIVE_NONE),
           *additive = slide(JOINTS, BXB_ADDITIVE_RELATIVE);
  bxb_skeleton *skeleton;
  CHECK_OK(bxb_skeleton_create(PARENTS, JOINTS, NULL, &skeleton, NULL));
  FOR_EACH_SIMD(simd) layers_reach_every_output(simd, clip, additive);
  FOR_EACH_SIMD(simd) a_crowd_gets_the_bits_of_each_alone(simd, clip);
  root_motion_loops(skeleton, clip);
  bad_input_writes_nothing(skeleton, clip, additive);
  any_allocation_may_fail(clip);
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_clip_destroy(additive));
  return 0;
}
