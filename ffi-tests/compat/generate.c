/* Writes the stored clips and snapshots into a folder, and prints their hashes. Each hash is taken
 * from the object that was saved, and each clip is first checked against its source. */
#include <inttypes.h>

#include "../c/clip_support.h"
#include "v1/hashes.h"

static const char *folder;

static void write_file(const char *name, const char *ending, const void *bytes, size_t size) {
  char path[512];
  snprintf(path, sizeof path, "%s/%s.%s", folder, name, ending);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void store_clip(const char *name, rig *source) {
  bxb_clip *clip = compress(source);
  CHECK(worst_ratio(clip, source) <= 1);
  write_file(name, "bxb", blob_of(clip).bytes, blob_of(clip).size);
  if (source->options.rest_pose)
    write_file(name, "rest", source->options.rest_pose,
               source->raw.joint_count * sizeof(bxb_transform));
  printf("clip %s %016" PRIx64 "\n", name, hash_clip(clip));
  CHECK_OK(bxb_clip_destroy(clip));
  free_rig(source);
}

static void store_clips_with_each_option(void) {
  const char *const names[MIXED_JOINTS] = {"hips", "knee", "ankle", "toe",  "\xc3\xa9paule",
                                           "prop", "",     "blink", "flag", "tip"};
  const char *const additive_names[] = {"", "relative", "multiplied_scale", "one_plus_scale"};
  rig *source = mixed_rig(37);
  source->raw.name = "every kind";
  source->raw.joint_names = source->raw.scalar_names = names;
  source->raw.sample_rate = 30000.0 / 1001;
  source->options.store_parents = 1;
  source->options.meters_per_unit = 1;
  store_clip("every_kind", source);

  source = mixed_rig(17);
  source->options.fast_decode = 1;
  source->options.looping = BXB_LOOP_WRAP;
  store_clip("fast_wrapped", source);

  source = mixed_rig(16);
  source->options.mode = BXB_MODE_SMALLEST;
  source->options.scale_composition = BXB_SCALE_SEPARATE;
  source->options.rest_pose = source->poses;
  store_clip("stripped", source);

  for (bxb_additive mode = BXB_ADDITIVE_RELATIVE; mode <= BXB_ADDITIVE_ONE_PLUS_SCALE; ++mode) {
    const bxb_transform base[3] = {offset(0, 1, 0), offset(0, 1, 0), offset(0, 1, 0)};
    source = swaying_chain(3, 18, 0);
    for (int at = 0; at < 3 * 18; ++at) {
      const double neutral = mode != BXB_ADDITIVE_ONE_PLUS_SCALE;
      source->poses[at] = placed(sway(at / 90.0, at % 3, 0.2), 0, 0, 0);
      source->poses[at].translation[mode - 1] = -0.1f * (float)(at % 3);
      set_scale(&source->poses[at], neutral + (at % 3 ? 0 : 0.003 * at), neutral, neutral);
    }
    source->raw.additive = mode;
    source->raw.additive_base = base;
    source->raw.additive_base_pose_count = 1;
    store_clip(additive_names[mode], source);
  }
}

static void store_clips_of_each_shape(void) {
  uint64_t seed = 3;
  store_clip("empty", still_rig(0, 0, 0));
  store_clip("one_sample", swaying_chain(3, 1, 1));

  /* Long clips have references that are floats. */
  rig *source = mixed_rig(401);
  source->options.joint_precisions = source->options.scalar_precisions = NULL;
  source->options.precision = source->options.scalar_precision = 0.01f;
  store_clip("long", source);

  /* Its bitmaps are longer than a 64-bit word. */
  source = swaying_chain(70, 9, 0);
  for (int joint = 1; joint < 70; ++joint) source->parents[joint] = (joint - 1) / 3;
  source->options.precision = 0.002f;
  store_clip("many_joints", source);

  /* Noise that grows with each segment and track meets narrow and wide fields. */
  source = still_rig(0, 48, MAX_SCALARS);
  for (int at = 0; at < 48 * MAX_SCALARS; ++at)
    source->scalars[at] = ldexpf(random_unit(&seed), at % MAX_SCALARS * 5 / 2 + at / 128 - 10);
  store_clip("noise", source);

  /* Straight lines with sharp corners suit a linear spline. */
  source = still_rig(1, 129, 1);
  for (int at = 0; at < 129; ++at)
    source->poses[at].translation[0] = source->scalars[at] = (float)abs(at % 32 - 16);
  store_clip("zigzag", source);

  /* A long, fine ramp needs the widest knots. */
  source = still_rig(1, 161, 0);
  for (int at = 0; at < 161; ++at) source->poses[at].translation[0] = (float)at / 0.805f - 100;
  store_clip("ramp", source);
}

static bxb_box random_box(uint64_t *seed) {
  bxb_box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = 6 * random_unit(seed) - 3;
    box.max[axis] = box.min[axis] + 0.5f + 2 * random_unit(seed);
  }
  return box;
}

/* The tree is saved in the middle of a step, with events, marks, and free and retired records. */
static void store_tree(const char *name, bxb_tree_layout layout, float margin, int bodies) {
  static unsigned char bytes[1 << 16];
  uint64_t seed = 11 + layout;
  bxb_tree_options options;
  bxb_tree *tree = NULL;
  bxb_id ids[64];
  size_t size = 0;
  CHECK_OK(bxb_tree_options_init(&options, sizeof options));
  options.layout = layout;
  options.margin = margin;
  CHECK_OK(bxb_tree_create(&options, &tree));
  for (int at = 0; at < bodies; ++at) {
    const bxb_box box = random_box(&seed);
    const bxb_filter filter = {1ull << (at % 3 * 31), at % 7 ? UINT64_MAX : 1};
    CHECK_OK(bxb_tree_insert_with(tree, &box, seed, &filter, at % 5 == 0, &ids[at]));
  }
  for (int step = 0; step < 3; ++step) {
    CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
    for (int at = step; at + 6 < bodies; at += 9) {
      const bxb_box moved = random_box(&seed), added = random_box(&seed);
      CHECK_OK(bxb_tree_move(tree, ids[at + 3], &moved, NULL));
      CHECK_OK(bxb_tree_remove(tree, ids[at]));
      if (at % 2) CHECK_OK(bxb_tree_insert(tree, &added, seed, &ids[at]));
    }
  }
  if (layout == BXB_LAYOUT_BINARY_HEIGHT) CHECK_OK(bxb_tree_clear_moved(tree));
  CHECK_OK(bxb_tree_snapshot(tree, bytes, sizeof bytes, &size));
  write_file(name, "tree", bytes, size);
  printf("tree %s %016" PRIx64 "\n", name, hash_tree(tree));
  CHECK_OK(bxb_tree_destroy(tree));
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  folder = argv[1];
  store_clips_with_each_option();
  store_clips_of_each_shape();
  store_tree("wide", BXB_LAYOUT_WIDE, 0, 45);
  store_tree("binary_volume", BXB_LAYOUT_BINARY_VOLUME, 0.1f, 30);
  store_tree("binary_height", BXB_LAYOUT_BINARY_HEIGHT, 0, 30);
  store_tree("empty", BXB_LAYOUT_WIDE, 0.25f, 0);
  return 0;
}
