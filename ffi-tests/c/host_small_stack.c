/* Every call runs on a fiber with 32 KB of stack, at every SIMD level. */
#include "system_stack.h"

#include "clip_digest.h"
#include "pack_support.h"
#include "tree_middleware.h"

enum { STACK_SIZE = 32 * 1024, BODIES = 3000, SWEEPS = 20 };

static bxb_simd level;

/* The version 1 program calls every function of that release. Here its objects get our level. */
#define AT_LEVEL(init, options, size) ((init)(options, size) | ((options)->simd = level, BXB_OK))
#define bxb_tree_options_init(options, size) AT_LEVEL(bxb_tree_options_init, options, size)
#define bxb_compress_options_init(options, size) AT_LEVEL(bxb_compress_options_init, options, size)
#define bxb_open_options_init(options, size) AT_LEVEL(bxb_open_options_init, options, size)
#if !LIBRARY_OPENS_FILES
/* It also imports slide.bvh, whose text it holds, and expects the clip to take the file's name. */
#define bxb_import_file(path, options, imported, said) \
  bxb_import_memory(text, size, NULL, options, imported, said)
#define bxb_raw_clip_from_animation(animation, raw, size) \
  (bxb_raw_clip_from_animation(animation, raw, size) || ((raw)->name = "slide", BXB_OK))
#endif
#define main call_everything_in_version_1
#include "compat_calls.c"
#undef main
#undef bxb_import_file
#undef bxb_raw_clip_from_animation

static void every_function(void) {
  memset(called, 0, sizeof called);
  CHECK(call_everything_in_version_1() == 0);
}

/* An engine looks around from inside a pair callback. */
static uint32_t query_for_pair(void *tree, const bxb_pair *pair) {
  const bxb_body body = body_of((const bxb_tree *)tree, pair->ids[0]);
  uint64_t sum = 0;
  CHECK_OK(bxb_tree_query_box_each((const bxb_tree *)tree, &body.bounds, NULL, on_hit, &sum, NULL));
  CHECK(sum > 0);
  static bxb_sweep sweeps[SWEEPS];
  static bxb_cast_hit hits[SWEEPS];
  static size_t offsets[SWEEPS + 1], count;
  for (int at = 0; at < SWEEPS; ++at) sweeps[at].bounds = body.bounds;
  CHECK_OK(bxb_tree_cast_box_batch((const bxb_tree *)tree, sweeps, SWEEPS, 0, BXB_CAST_NEAREST,
                                   NULL, hits, SWEEPS, offsets, &count, NULL));
  CHECK(count == SWEEPS);
  return BXB_STOP;
}

/* Gaps that grow geometrically make the builder recurse as deep as it can. */
static void deep_trees(void) {
  static bxb_box boxes[BODIES];
  static bxb_id ids[BODIES];
  static uint64_t ones[BODIES];
  for (bxb_tree_layout layout = BXB_LAYOUT_WIDE; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout) {
    bxb_tree *tree = new_tree(layout, level);
    uint64_t seed = 1;
    size_t began = 0;
    for (int at = 0; at < BODIES; ++at) {
      const float place = at < 110 ? ldexpf(1, 55 - at) : 0;
      boxes[at] = cube(place, place);
      boxes[at].min[1] = boxes[at].max[1] = 1e-20f * (float)(at / 2);
      ones[at] = 1;
    }
    CHECK_OK(bxb_tree_build(tree, boxes, BODIES, 0, ones, NULL, NULL, ids));
    CHECK(layout != BXB_LAYOUT_WIDE || stats_of(tree).height > 6);
    for (int frame = 0; frame < 40; ++frame) {
      const int first = frame % 10 * (BODIES / 10);
      CHECK_OK(bxb_tree_find_pairs_each(tree, BXB_PAIRS_ALL, 0, 1, query_for_pair, tree, NULL));
      CHECK_OK(bxb_tree_update_pairs(tree, &began, NULL));
      for (int at = 0; at < BODIES / 10; ++at) boxes[at] = random_box(&seed, 20);
      CHECK_OK(bxb_tree_move_batch(tree, ids + first, BODIES / 10, boxes, 0, NULL, 0));
    }
    const saved snapshot = save(tree);
    CHECK_OK(bxb_tree_restore(tree, snapshot.bytes, snapshot.size));
    CHECK(began > 0 && is_as_saved(tree, snapshot));
    free(snapshot.bytes);
    CHECK_OK(bxb_tree_destroy(tree));
  }
}

/* The jobs run on this stack too, above the frames of the call that started them. */
static void middleware_calls(void) {
  for (bxb_tree_layout layout = BXB_LAYOUT_WIDE; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout)
    check_middleware_calls(layout, level);
  check_jobs(level);
}

static rig *source;
static bxb_clip *clip;
static bxb_clip_bounds *bounds;

/* A rig with every kind of track takes the encoder and the decoder down all of their paths. */
static void mixed_clip(void) {
  static bxb_transform pose[MAX_JOINTS];
  static float values[MAX_SCALARS];
  bxb_box box;
  source->options.simd = level;
  clip = compress(source);
  CHECK_OK(make_bounds(clip, source, NULL, &bounds));
  CHECK_OK(bxb_clip_decode(clip, 0.3, BXB_ROUND_INTERPOLATE, pose, MAX_JOINTS));
  CHECK_OK(bxb_clip_decode_into(clip, 0.3, BXB_ROUND_INTERPOLATE, NULL, pose, sizeof pose));
  CHECK_OK(bxb_clip_decode_scalars(clip, 0.3, BXB_ROUND_INTERPOLATE, values, MAX_SCALARS));
  CHECK_OK(bxb_clip_bounds_over(bounds, 0.1, 0.6, &box));
}

/* Plays that clip through every call for characters. The subset takes the path that picks joints.
 */
static void mixed_character(void) {
  static unsigned char scratch[1 << 15];
  static float skinning[12 * MIXED_JOINTS];
  static bxb_transform object[MIXED_JOINTS];
  const char *names[MIXED_JOINTS];
  const uint32_t joint = 1;
  bxb_skeleton *skeletons[2];
  bxb_skeleton_options options;
  bxb_skeleton_info info = {.size = sizeof info};
  bxb_root_motion *motion;
  bxb_root_motion_options motion_options;
  bxb_transform alone, blended;
  CHECK_OK(bxb_skeleton_options_init(&options, sizeof options));
  options.simd = level;
  CHECK_OK(bxb_skeleton_create(source->parents, MIXED_JOINTS, &options, &skeletons[0], NULL));
  CHECK_OK(bxb_skeleton_create_subset(skeletons[0], &joint, 1, &skeletons[1]));
  CHECK_OK(bxb_skeleton_get_joint_names(skeletons[1], names, MIXED_JOINTS));
  CHECK_OK(bxb_skeleton_get_info(skeletons[1], &info));
  CHECK(info.simd == level && info.evaluated_joint_count == 2);
  CHECK_OK(bxb_root_motion_options_init(&motion_options, sizeof motion_options));
  CHECK_OK(bxb_root_motion_create(skeletons[0], clip, 0, &motion_options, &motion, NULL));

  bxb_layer layers[] = {
      {.clip = clip, .root_motion = motion, .time = 0.31, .weight = 1},
      {.clip = clip, .root_motion = motion, .time = 0.31, .weight = 1},
      {.clip = clip, .root_motion = motion, .time = 0.31, .weight = 1, .mode = BXB_LAYER_OVERRIDE}};
  bxb_character character = {.layers = layers, .layer_count = 3};
  character.skinning = skinning, character.skinning_capacity = 12 * MIXED_JOINTS;
  character.object_transforms = object, character.object_transform_capacity = MIXED_JOINTS;
  CHECK_OK(bxb_root_motion_between(motion, 0, 0.31, &alone));
  CHECK_OK(bxb_root_motion_of_layers(layers, 3, &blended, NULL));
  CHECK_NEAR(blended.translation[0], alone.translation[0], 1e-5);
  CHECK_OK(bxb_layers_advance(layers, 3, 0.1, NULL));
  layers[2].mode = BXB_LAYER_OVERRIDE_OBJECT;
  for (int at = 0; at < 2; ++at) {
    CHECK_OK(bxb_skeleton_evaluate(skeletons[at], &character, 1, scratch, sizeof scratch, NULL));
    CHECK_OK(bxb_skeleton_destroy(skeletons[at]));
  }
  CHECK_OK(bxb_root_motion_destroy(motion));
}

static bxb_pack *pack;

/* The suite's own check of a clip needs more stack than this, so it runs afterwards. */
static void pack_calls(void) {
  bxb_open_options options = open_defaults();
  bxb_pack *made = hero_pack();
  const bxb_pack_info stored = pack_info_of(made);
  bxb_skeleton *skeleton;
  bxb_clip *clips[HERO_CLIPS];
  options.simd = level;
  options.copy = 1;
  CHECK_OK(bxb_pack_open(stored.bytes, stored.byte_count, &options, &pack, NULL));
  CHECK_OK(bxb_pack_create_skeleton(pack, &skeleton));
  CHECK_OK(bxb_pack_open_clip(pack, "walk", &clips[0], NULL));
  CHECK_OK(bxb_pack_open_clip_at(pack, 1, &clips[1], NULL));
  CHECK_OK(bxb_pack_extract_clip(pack, 2, &clips[2], NULL));
  destroy_clips(clips);
  CHECK_OK(bxb_skeleton_destroy(skeleton) | bxb_pack_destroy(made));
}

static void gltf_file(void) {
  static const char path[] = "../tests/import/files/wave.gltf";
  bxb_import *alone, *mapped, *united;
  bxb_import_options options;
  bxb_animation wave = {0};
  wave.size = sizeof wave;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.keep_carrying_joints = 1;
  CHECK_OK(bxb_import_file(path, &options, &alone, NULL));
  CHECK_OK(bxb_import_get_animation(alone, 0, &wave));
  options.skeleton = &wave;
  options.looping = BXB_LOOP_WRAP;
  CHECK_OK(bxb_import_file(path, &options, &mapped, NULL));
  options.skeleton_only = 1;
  CHECK_OK(bxb_import_file(path, &options, &united, NULL));
  CHECK_OK(bxb_import_destroy(alone) | bxb_import_destroy(mapped) | bxb_import_destroy(united));
}

static void on_fiber(void (*work)(void), const char *name) {
  printf("%s, %s\n", name, bxb_simd_name(level));
  CHECK(fflush(stdout) == 0);
  run_on_stack(work, STACK_SIZE);
}

int main(void) {
  source = mixed_rig(60);
  FOR_EACH_SIMD(simd) {
    level = simd;
    on_fiber(every_function, "every function");
    on_fiber(deep_trees, "deep trees");
    on_fiber(middleware_calls, "what middleware calls");
    on_fiber(pack_calls, "a pack");
    check_hero_pack(pack);
    CHECK_OK(bxb_pack_destroy(pack));
    for (bxb_effort effort = BXB_EFFORT_NORMAL; effort <= BXB_EFFORT_HIGH; ++effort) {
      source->options.effort = effort;
      on_fiber(mixed_clip, "a mixed clip");
      on_fiber(mixed_character, "a character");
      CHECK(worst_ratio(clip, source) <= 1);
      CHECK_OK(bxb_clip_bounds_destroy(bounds));
      CHECK_OK(bxb_clip_destroy(clip));
    }
  }
  if (LIBRARY_OPENS_FILES) on_fiber(gltf_file, "a glTF file");
  free_rig(source);
  return 0;
}
