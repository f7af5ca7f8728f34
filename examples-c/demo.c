/* Steps a scene of moving boxes through the tree, then compresses a clip and plays it back.
 *
 *   cargo demo             a generated walking skeleton
 *   cargo demo FILE.bvh    your own motion capture
 */
#include "common/walker.h"

enum { BODIES = 2000, FRAMES = 10, DECODED_POSES = 2000 };

/* Unit cubes in a room of this size have about one neighbour each. */
static const float ROOM_SIZE = 25;
/* The default precision and shell distance suit a person, who is about this many metres tall. */
static const float PERSON_HEIGHT = 1.8f;

static void bounce(bxb_box *box, float step[3]) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box->min[axis] < 0) step[axis] = fabsf(step[axis]);
    if (box->max[axis] > ROOM_SIZE) step[axis] = -fabsf(step[axis]);
    box->min[axis] += step[axis];
    box->max[axis] += step[axis];
  }
}

static void run_scene(void) {
  static bxb_box boxes[BODIES];
  static float steps[BODIES][3];
  static bxb_id ids[BODIES];
  uint64_t seed = 0x5ce9e5eed;
  size_t pairs = 0;
  bxb_tree *tree;

  for (int body = 0; body < BODIES; ++body) {
    boxes[body] = random_cube(&seed, ROOM_SIZE);
    for (int axis = 0; axis < 3; ++axis) steps[body][axis] = random_between(&seed, -0.1f, 0.1f);
  }
  TRY(bxb_tree_create(NULL, &tree));
  TRY(bxb_tree_build(tree, boxes, BODIES, 0, NULL, NULL, NULL, ids));

  printf("\nTree: %d moving boxes, each frame checked by brute force\n", BODIES);
  printf("  frame  pairs  began  ended       time\n");
  for (int frame = 1; frame <= FRAMES; ++frame) {
    size_t began, ended;
    for (int body = 0; body < BODIES; ++body) bounce(&boxes[body], steps[body]);

    double start = processor_seconds();
    TRY(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0));
    TRY(bxb_tree_update_pairs(tree, &began, &ended));
    double seconds = processor_seconds() - start;

    pairs = pairs + began - ended;
    EXPECT(pairs == count_pairs_by_brute_force(boxes, BODIES));
    printf("  %5d  %5zu  %5zu  %5zu  %6.3f ms\n", frame, pairs, began, ended, seconds * 1e3);
  }
  TRY(bxb_tree_destroy(tree));
}

/* The longest side of the box around the first pose. */
static float skeleton_size(const bxb_raw_clip *raw) {
  float size = 0;
  bxb_matrix *joints = allocate_zeroed(raw->joint_count, sizeof *joints);
  TRY(bxb_pose_to_object_matrices(raw->poses, raw->parents, raw->joint_count, joints));
  bxb_box box = joints_box(joints, raw->joint_count, 0);
  for (int axis = 0; axis < 3; ++axis) size = fmaxf(size, box.max[axis] - box.min[axis]);
  free(joints);
  return size;
}

/* Opens the stored bytes as a game would, checks them against the source, and plays them. */
static void play(const void *bytes, size_t byte_count, const bxb_raw_clip *source) {
  bxb_clip *clip;
  bxb_clip_info info = {.size = sizeof info};
  bxb_measure_report error = {.size = sizeof error};
  TRY(bxb_clip_open(bytes, byte_count, NULL, &clip, NULL));
  TRY(bxb_clip_get_info(clip, &info));
  TRY(bxb_clip_measure_error(clip, source, NULL, 0, &error, NULL));
  EXPECT(error.max_error <= info.precision);
  printf("  largest error  %.4g, at %s in sample %u\n", error.max_error,
         source->joint_names[error.joint], (unsigned)error.sample);

  bxb_transform *pose = allocate_zeroed(info.joint_count, sizeof *pose);
  double start = processor_seconds();
  for (int frame = 0; frame < DECODED_POSES; ++frame) {
    double time = info.duration * frame / DECODED_POSES;
    TRY(bxb_clip_decode(clip, time, BXB_ROUND_INTERPOLATE, pose, info.joint_count));
  }
  printf("  decode time    %.0f ns a pose\n", (processor_seconds() - start) * 1e9 / DECODED_POSES);
  free(pose);
  TRY(bxb_clip_destroy(clip));
}

static void run_clip(const bxb_raw_clip *raw, float units_per_meter, const char *unit) {
  bxb_clip *clip;
  bxb_compress_options options;
  bxb_compress_report report = {.size = sizeof report};
  bxb_diagnostic diagnostic = {.size = sizeof diagnostic};
  const void *bytes;
  size_t byte_count;

  TRY(bxb_compress_options_init(&options, sizeof options));
  options.precision *= units_per_meter;
  options.shell_distance *= units_per_meter;
  printf("\nClip: %s, %u joints, %u samples at %.4g Hz\n", raw->name, (unsigned)raw->joint_count,
         (unsigned)raw->sample_count, raw->sample_rate);
  printf("  skeleton size  %.4g %s\n", skeleton_size(raw), unit);
  printf("  precision      %.4g, on a shell of %.4g\n", options.precision, options.shell_distance);

  double start = processor_seconds();
  if (bxb_clip_compress(raw, &options, &clip, &report, &diagnostic) != BXB_OK)
    fail("cannot compress", diagnostic.message);
  double seconds = processor_seconds() - start;
  TRY(bxb_clip_get_bytes(clip, &bytes, &byte_count));
  printf("  compression    %.1f to 1 (%zu bytes to %zu) in %.1f ms\n",
         (double)report.raw_bytes / (double)byte_count, (size_t)report.raw_bytes, byte_count,
         seconds * 1e3);

  play(bytes, byte_count, raw);
  TRY(bxb_clip_destroy(clip));
}

static bxb_import *import_skeleton(const char *path, bxb_raw_clip *raw) {
  bxb_import *file;
  bxb_animation animation = {.size = sizeof animation};
  bxb_diagnostic diagnostic = {.size = sizeof diagnostic};
  if (bxb_import_file(path, NULL, &file, &diagnostic) != BXB_OK)
    fail("cannot import", diagnostic.message);
  TRY(bxb_import_get_animation(file, 0, &animation));
  if (animation.joint_count == 0) fail(path, "its first animation has no joints");
  TRY(bxb_raw_clip_from_animation(&animation, raw, sizeof *raw));
  return file;
}

int main(int argc, char **argv) {
  bxb_raw_clip imported;
  if (argc > 2) {
    fprintf(stderr, "usage: demo [FILE.bvh]\n");
    return 2;
  }
  bxb_import *file = argc == 2 ? import_skeleton(argv[1], &imported) : NULL;

  printf("Boxbone %s, SIMD level %s\n", bxb_version(), bxb_simd_name(bxb_simd_best()));
  run_scene();
  if (file) {
    /* A Biovision file does not state its unit, so take its skeleton for a person's. */
    float size = skeleton_size(&imported);
    run_clip(&imported, size > 0 ? size / PERSON_HEIGHT : 1, "in the file's unit");
    TRY(bxb_import_destroy(file));
  } else {
    walk *generated = walk_create(4, 1);
    run_clip(&generated->raw, 1, "m");
    walk_destroy(generated);
  }
  return 0;
}
