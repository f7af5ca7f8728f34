/* Reading files from a path and from memory. */
#include <math.h>

#include "check.h"

static const char SLIDE[] =
    "HIERARCHY\n"
    "ROOT Base { OFFSET 0 1 0 CHANNELS 1 Xposition JOINT Tip { OFFSET 0 2 0 } }\n"
    "MOTION\nFrames: 2\nFrame Time: 0.5\n"
    "4\n"
    "8\n";

static bxb_animation only_animation(const bxb_import *imported) {
  bxb_animation animation = {0};
  size_t count = 0;
  CHECK_OK(bxb_import_get_count(imported, &count));
  CHECK(count == 1);
  CHECK_STATUS(bxb_import_get_animation(imported, 0, &animation), BXB_ERROR_STRUCT_SIZE);
  animation.size = sizeof animation;
  CHECK_STATUS(bxb_import_get_animation(imported, 1, &animation), BXB_ERROR_OUT_OF_RANGE);
  CHECK_OK(bxb_import_get_animation(imported, 0, &animation));
  return animation;
}

static void biovision_from_memory(void) {
  bxb_import_options options;
  bxb_import *imported;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.sample_rate = 4;
  options.length_scale = 10;
  CHECK_OK(bxb_import_memory(SLIDE, strlen(SLIDE), NULL, &options, &imported, NULL));

  bxb_animation slide = only_animation(imported);
  CHECK(slide.joint_count == 2 && slide.sample_count == 3 && slide.sample_rate == 4);
  CHECK(strcmp(slide.name, "") == 0 && strcmp(slide.joint_names[1], "Tip") == 0);
  CHECK(slide.parents[0] == -1 && slide.parents[1] == 0);
  CHECK(slide.poses[2].translation[0] == 60 && slide.rest_pose[1].translation[1] == 20);
  CHECK(slide.meters_per_unit == 0);
  CHECK(slide.scalar_count == 0 && !slide.scalars && !slide.scalar_names);
  CHECK_OK(bxb_import_destroy(imported));
}

/* Where the library opens no files, the program reads this one for it. */
static bxb_import *read_wave(const bxb_import_options *options) {
  static const char path[] = "../tests/import/files/wave.gltf";
  static char text[4096];
  bxb_import *imported = NULL;
  CHECK_STATUS(bxb_import_file(path, options, &imported, NULL),
               LIBRARY_OPENS_FILES ? BXB_OK : BXB_ERROR_IO);
  if (imported) return imported;
  const size_t size = read_file(path, text, sizeof text);
  CHECK_OK(bxb_import_memory(text, size, NULL, options, &imported, NULL));
  return imported;
}

static void gltf_from_a_path(void) {
  bxb_import_options options;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.between = INFINITY;
  bxb_import *imported = read_wave(&options);

  bxb_animation wave = only_animation(imported);
  CHECK(strcmp(wave.name, "Wave") == 0 && wave.meters_per_unit == 1);
  CHECK(wave.joint_count == 3 && wave.sample_count == 31 && wave.sample_rate == 30);
  CHECK(wave.stepped[0] == 0 && wave.stepped[1] == BXB_STEP_SCALE);
  CHECK(wave.poses[14 * 3 + 1].scale[0] == 1 && wave.poses[15 * 3 + 1].scale[0] == 2);
  CHECK(wave.scalar_count == 2 && strcmp(wave.scalar_names[1], "Face/blink") == 0);
  CHECK(wave.scalars[1] == 1 && wave.scalars[15 * 2 + 1] == 0.5f && !wave.stepped_scalars[1]);
  CHECK_OK(bxb_import_destroy(imported));
}

static void the_promise_goes_from_the_file_to_the_clip(void) {
  bxb_import *imported = read_wave(NULL);
  bxb_animation wave = only_animation(imported);
  bxb_raw_clip raw;
  bxb_clip *clip;
  bxb_clip_info info = {0};
  CHECK(wave.starting_rate == 30 && wave.sample_rate == 120 && !wave.misses_promise);
  CHECK(wave.precision == 1e-4f && wave.object_shell == 0.03f && wave.sampling_errors[1] > 0);
  CHECK_OK(bxb_raw_clip_from_animation(&wave, &raw, sizeof raw));
  CHECK_OK(bxb_clip_compress(&raw, NULL, &clip, NULL, NULL));
  info.size = sizeof info;
  CHECK_OK(bxb_clip_get_info(clip, &info));
  CHECK(info.promise == BXB_PROMISE_ANY_TIME && info.between == 0 && !info.covers_mesh);
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_import_destroy(imported));
}

static void a_file_is_trimmed_and_mapped_onto_a_skeleton_of_our_own(void) {
  const char *names[] = {"Tip", "Hat"};
  const int32_t parents[] = {-1, 0};
  const uint32_t order[] = {1, 0};
  const bxb_transform rest[] = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}},
                                {{0, 0, 0, 1}, {0, 0, 5}, {1, 1, 1}}};
  const bxb_skin skin = {"body", order, NULL, 2};
  bxb_animation skeleton = {0};
  bxb_import_options options;
  bxb_import *imported;
  skeleton.size = sizeof skeleton;
  skeleton.joint_count = 2;
  skeleton.joint_names = names;
  skeleton.parents = parents;
  skeleton.rest_pose = rest;
  skeleton.skins = &skin;
  skeleton.skin_count = 1;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.skeleton = &skeleton;
  options.min_sample_rate = 7;
  options.trim_start = 0.125;
  options.trim_end = 0.375;
  CHECK_OK(bxb_import_memory(SLIDE, strlen(SLIDE), NULL, &options, &imported, NULL));

  bxb_animation slide = only_animation(imported);
  CHECK(slide.sample_rate == 8 && slide.sample_count == 3);
  CHECK(slide.poses[0].translation[0] == 5 && slide.poses[0].translation[1] == 3);
  CHECK(slide.poses[1].translation[2] == 5);
  CHECK(slide.warning_count == 1 && strstr(slide.warnings[0], "Hat"));
  CHECK(slide.skin_count == 1 && slide.skins[0].joints[0] == 1 && !slide.skins[0].inverse_binds);
  CHECK_OK(bxb_import_destroy(imported));

  skeleton.rest_pose = NULL;
  CHECK_STATUS(bxb_import_memory(SLIDE, strlen(SLIDE), NULL, &options, &imported, NULL),
               BXB_ERROR_NULL_POINTER);
}

static void a_skin_goes_straight_into_a_skeleton(void) {
  bxb_import_options options;
  bxb_skeleton_options binding;
  bxb_import *imported;
  bxb_skeleton *skeleton;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.skeleton_only = 1;
  imported = read_wave(&options);

  bxb_animation model = only_animation(imported);
  CHECK(model.sample_count == 1 && model.skin_count == 1 && !model.warnings);
  CHECK(model.skins[0].joint_count == 2 && model.skins[0].inverse_binds[1].axes[2][2] == 1);
  CHECK_OK(bxb_skeleton_options_init(&binding, sizeof binding));
  binding.rest_pose = model.rest_pose;
  binding.skin_joints = model.skins[0].joints;
  binding.skin_joint_count = model.skins[0].joint_count;
  binding.inverse_binds = model.skins[0].inverse_binds;
  CHECK_OK(bxb_skeleton_create(model.parents, model.joint_count, &binding, &skeleton, NULL));
  CHECK_OK(bxb_skeleton_destroy(skeleton));
  CHECK_OK(bxb_import_destroy(imported));
}

static void a_skeleton_takes_all_that_an_animation_says_and_owns_it(void) {
  const char *const kept[] = {"H*"};
  bxb_import_options options;
  bxb_skeleton_options binding;
  bxb_skeleton_info info = {0};
  bxb_skeleton *skeleton;
  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.skeleton_only = 1;
  options.keep_joints = kept;
  options.keep_joint_count = 1;
  bxb_import *own = read_wave(&options);
  bxb_animation model = only_animation(own);
  CHECK(model.joint_count == 2 && model.axes.up == BXB_AXIS_Y && model.rest_scalars);

  model.axes.up = BXB_AXIS_Z;
  CHECK_OK(bxb_skeleton_options_from_animation(&model, &binding, sizeof binding));
  CHECK_STATUS(bxb_skeleton_create(model.parents, 2, &binding, &skeleton, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  model.axes.forward = binding.axes.forward = BXB_AXIS_NEGATIVE_Y;
  CHECK_OK(bxb_skeleton_create(model.parents, 2, &binding, &skeleton, NULL));
  info.size = sizeof info;
  CHECK_OK(bxb_skeleton_get_info(skeleton, &info));
  CHECK(info.skin_count == 1 && info.scalar_count == 2 && info.axes.up == BXB_AXIS_Z);

  options.skeleton_only = 0;
  options.skeleton = &model;
  options.looping = BXB_LOOP_WRAP;
  bxb_import *mapped = read_wave(&options);
  const bxb_animation wave = only_animation(mapped);
  CHECK(wave.axes.up == BXB_AXIS_Z && wave.looping == BXB_LOOP_WRAP && wave.scalar_count == 2);
  /* The root is at (1, 2, 3) with y up. */
  CHECK_NEAR(wave.poses[0].translation[1], -3, 1e-6);
  CHECK_NEAR(wave.poses[0].translation[2], 2, 1e-6);
  CHECK_OK(bxb_skeleton_destroy(skeleton) | bxb_import_destroy(own) | bxb_import_destroy(mapped));
}

static void failures_are_explained_and_leave_the_output_alone(void) {
  bxb_diagnostic why = {0};
  bxb_import_options options;
  bxb_import *imported = NULL;
  size_t count;
  why.size = sizeof why;

  CHECK_STATUS(bxb_import_memory(SLIDE, strlen(SLIDE) - 4, NULL, NULL, &imported, &why),
               BXB_ERROR_INVALID_FILE);
  CHECK(why.line == 4 && strstr(why.message, "says 2 frames, but the file has 0"));
  CHECK_STATUS(bxb_import_file("absent.bvh", NULL, &imported, &why), BXB_ERROR_IO);
  CHECK(why.line == -1 && strstr(why.message, "absent"));
  /* A Unix path is any bytes. Elsewhere it is UTF-8. */
#if defined(_WIN32) || defined(__wasm__)
  CHECK_STATUS(bxb_import_file("absent\xff.bvh", NULL, &imported, &why),
               BXB_ERROR_INVALID_ARGUMENT);
#else
  CHECK_STATUS(bxb_import_file("absent\xff.bvh", NULL, &imported, &why), BXB_ERROR_IO);
  CHECK(strstr(why.message, "absent"));
#endif

  CHECK_STATUS(bxb_import_file(NULL, NULL, &imported, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_import_file("a.bvh", NULL, NULL, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_import_memory(NULL, 1, NULL, NULL, &imported, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_import_memory(NULL, 0, NULL, NULL, &imported, NULL), BXB_ERROR_INVALID_FILE);
  CHECK_STATUS(bxb_import_get_count(NULL, &count), BXB_ERROR_NULL_POINTER);

  CHECK_OK(bxb_import_options_init(&options, sizeof options));
  options.sample_rate = -1;
  CHECK_STATUS(bxb_import_file("a.bvh", &options, &imported, NULL), BXB_ERROR_INVALID_ARGUMENT);
  options.sample_rate = 0;
  options.allow_outside_buffers = 2;
  CHECK_STATUS(bxb_import_file("a.bvh", &options, &imported, NULL), BXB_ERROR_INVALID_ARGUMENT);

  CHECK(imported == NULL);
  CHECK_OK(bxb_import_destroy(NULL));
}

int main(void) {
  biovision_from_memory();
  gltf_from_a_path();
  the_promise_goes_from_the_file_to_the_clip();
  a_file_is_trimmed_and_mapped_onto_a_skeleton_of_our_own();
  a_skin_goes_straight_into_a_skeleton();
  a_skeleton_takes_all_that_an_animation_says_and_owns_it();
  failures_are_explained_and_leave_the_output_alone();
  return 0;
}
