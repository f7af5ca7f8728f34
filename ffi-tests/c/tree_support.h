/* What the tree's C and C++ programs share. */
#ifndef TREE_SUPPORT_H
#define TREE_SUPPORT_H

#include "check.h"

/* Loops `layout` and `simd` over every combination that this processor has. */
#define FOR_EACH_TREE(layout, simd)                                                            \
  for (bxb_tree_layout layout = BXB_LAYOUT_WIDE; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout) \
  FOR_EACH_SIMD(simd)

static inline bxb_box cube(float min, float max) {
  bxb_box box = {{min, min, min}, {max, max, max}};
  return box;
}

static inline bxb_box random_box(uint64_t *seed, float world) {
  bxb_box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = world * random_unit(seed);
    box.max[axis] = box.min[axis] + 1;
  }
  return box;
}

static inline bxb_tree_options options_for(bxb_tree_layout layout, bxb_simd simd) {
  bxb_tree_options options;
  CHECK_OK(bxb_tree_options_init(&options, sizeof options));
  options.layout = layout;
  options.simd = simd;
  return options;
}

static inline bxb_tree *new_tree(bxb_tree_layout layout, bxb_simd simd) {
  bxb_tree_options options = options_for(layout, simd);
  bxb_tree *tree;
  CHECK_OK(bxb_tree_create(&options, &tree));
  return tree;
}

static inline bxb_tree_stats stats_of(const bxb_tree *tree) {
  bxb_tree_stats stats;
  stats.size = sizeof stats;
  CHECK_OK(bxb_tree_get_stats(tree, &stats));
  return stats;
}

typedef struct saved {
  void *bytes;
  size_t size;
} saved;

static inline saved save(const bxb_tree *tree) {
  saved snapshot;
  CHECK_OK(bxb_tree_get_snapshot_size(tree, &snapshot.size));
  snapshot.bytes = malloc(snapshot.size);
  CHECK_OK(bxb_tree_snapshot(tree, snapshot.bytes, snapshot.size, &snapshot.size));
  return snapshot;
}

static inline int is_as_saved(const bxb_tree *tree, saved before) {
  saved now = save(tree);
  int same = now.size == before.size && memcmp(now.bytes, before.bytes, now.size) == 0;
  free(now.bytes);
  return same;
}

#endif
