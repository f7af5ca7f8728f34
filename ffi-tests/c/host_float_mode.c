/* Engines often run with flush-to-zero and denormals-are-zero set. Trees and clips must work
 * there, and the library must leave the mode as it found it. */
#include "clip_digest.h"
#include "system_float_mode.h"

#define SUBNORMAL 1e-41f

static int flushes(void) {
  volatile float tiny = SUBNORMAL, large = 1e10f;
  volatile int is_zero = tiny * large == 0;
  return is_zero;
}

/* Returns a hash of the clip's bytes, poses and boxes. */
static uint64_t play_clip(const rig *source, uint64_t mode) {
  const uint64_t usual = float_mode();
  bxb_clip_bounds *bounds = NULL;
  set_float_mode(mode);
  bxb_clip *made = compress(source);
  CHECK(float_mode() == mode);
  bxb_open_options options = open_defaults();
  options.simd = source->options.simd;
  bxb_clip *clip = open_blob(blob_of(made), &options);
  CHECK_OK(make_bounds(clip, source, NULL, &bounds));
  const uint64_t hash = hashed(digest(clip, bounds), blob_of(clip).bytes, blob_of(clip).size);
  CHECK(worst_ratio(clip, source) <= 1);
  CHECK(float_mode() == mode);

  /* The bound also holds where the clip plays in the other mode. */
  set_float_mode(mode ^ FLUSH);
  CHECK(worst_ratio(clip, source) <= 1);
  set_float_mode(usual);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_destroy(clip));
  CHECK_OK(bxb_clip_destroy(made));
  return hash;
}

static void check_clips(bxb_simd simd, uint64_t usual) {
  rig *source = mixed_rig(24);
  source->options.simd = simd;
  CHECK(play_clip(source, usual | FLUSH) == play_clip(source, usual));

  /* With subnormal input the bits may differ, and only the bound is promised. */
  for (size_t sample = 0; sample < 24; ++sample) {
    const float tiny = SUBNORMAL * (float)sample;
    bxb_transform *pose = pose_at(source, sample);
    pose[0].translation[2] = pose[5].translation[0] = pose[9].rotation[1] = tiny;
    pose[4].scale[0] = source->scalars[sample * MIXED_SCALARS + 2] = -tiny;
  }
  play_clip(source, usual | FLUSH);
  play_clip(source, usual);
  free_rig(source);
}

enum { BODIES = 120 };

static int overlap(const bxb_box *a, const bxb_box *b) {
  for (int axis = 0; axis < 3; ++axis)
    if (a->min[axis] > b->max[axis] || b->min[axis] > a->max[axis]) return 0;
  return 1;
}

static void scatter(bxb_box *boxes, uint64_t seed, float size) {
  for (int at = 0; at < BODIES; ++at) {
    for (int axis = 0; axis < 3; ++axis) {
      boxes[at].min[axis] = (random_unit(&seed) - 0.5f) * 8 * size;
      boxes[at].max[axis] = boxes[at].min[axis] + (0.5f + random_unit(&seed)) * size;
    }
  }
}

/* Checks the tree against brute force in the same mode, and returns a hash of its snapshot. */
static uint64_t play_tree(const bxb_tree_options *options, float size, uint64_t mode) {
  static bxb_pair pairs[BODIES * BODIES / 2];
  static unsigned char snapshot[1 << 19];
  const uint64_t usual = float_mode();
  bxb_box before[BODIES], boxes[BODIES];
  bxb_id ids[BODIES];
  bxb_tree *tree = NULL;
  size_t count = 0, overlaps = 0;
  scatter(before, 1, size);
  scatter(boxes, 2, size);
  set_float_mode(mode);
  CHECK_OK(bxb_tree_create(options, &tree));
  for (int at = 0; at < BODIES; ++at)
    CHECK_OK(bxb_tree_insert(tree, &before[at], (uint64_t)at, &ids[at]));
  CHECK_OK(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0));
  CHECK_OK(bxb_tree_validate(tree));
  for (int at = 0; at < BODIES; ++at) {
    bxb_hit hits[BODIES];
    bxb_cast_hit crossed[BODIES];
    size_t expected = 0, found = 0;
    for (int other = 0; other < BODIES; ++other) expected += overlap(&boxes[at], &boxes[other]);
    CHECK_OK(bxb_tree_query_box(tree, &boxes[at], NULL, hits, BODIES, &count, NULL));
    CHECK(count == expected);
    while (count > 0) CHECK(overlap(&boxes[at], &boxes[hits[--count].user_data]));
    overlaps += expected - 1;

    /* Along one of the box's edges, with a direction that is almost, or exactly, an axis. */
    const bxb_ray ray = {{-9, boxes[at].min[1], boxes[at].min[2]}, {1, 0, at % 2 ? 0 : 1e-45f}, 99};
    CHECK_OK(bxb_tree_cast_ray(tree, &ray, BXB_CAST_ALL, NULL, crossed, BODIES, &count, NULL));
    while (count > 0) found += crossed[--count].id == ids[at];
    CHECK(found == 1);
  }
  CHECK_OK(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, pairs, COUNT(pairs), &count, NULL));
  CHECK(overlaps > 0 && 2 * count == overlaps);
  CHECK_OK(bxb_tree_optimize(tree));
  CHECK_OK(bxb_tree_snapshot(tree, snapshot, sizeof snapshot, &count));
  CHECK_OK(bxb_tree_restore(tree, snapshot, count));
  CHECK_OK(bxb_tree_validate(tree));
  CHECK_OK(bxb_tree_destroy(tree));
  CHECK(float_mode() == mode);
  set_float_mode(usual);
  return hashed(0, snapshot, count);
}

static void check_trees(bxb_simd simd, uint64_t usual) {
  bxb_tree_options options;
  CHECK_OK(bxb_tree_options_init(&options, sizeof options));
  options.simd = simd;
  for (options.layout = 0; options.layout <= BXB_LAYOUT_BINARY_HEIGHT; ++options.layout) {
    CHECK(play_tree(&options, 1, usual | FLUSH) == play_tree(&options, 1, usual));
    play_tree(&options, 1e-20f, usual | FLUSH); /* Areas are subnormal. */
    play_tree(&options, 1e-38f, usual | FLUSH); /* So are some coordinates. */
  }
}

int main(void) {
  const uint64_t usual = float_mode();
  CHECK(!flushes());
  set_float_mode(usual | FLUSH);
  const int is_kept = float_mode() == (usual | FLUSH), has_effect = flushes();
  set_float_mode(usual);
  CHECK(is_kept); /* An emulator that ignores flush-to-zero, as valgrind does, cannot run this. */
  CHECK(has_effect);
  FOR_EACH_SIMD(simd) {
    check_clips(simd, usual);
    check_trees(simd, usual);
  }
  return 0;
}
