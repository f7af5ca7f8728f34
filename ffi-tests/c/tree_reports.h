/* The reported fault of balancing by height alone: a branch that ends up inside its sibling.
 * The expected trees and areas were worked out apart from this library. Valid as C and as C++. */
#ifndef TREE_REPORTS_H
#define TREE_REPORTS_H

#include "tree_support.h"

enum { MOST_CUBES = 6, PIECES = 64, MOST_NODES = 2 * MOST_CUBES * PIECES, TEXT_SIZE = 64 };

typedef struct outcome {
  const char *shape; /* Siblings are written in the order of their smallest user data. */
  double area;
  int nested;
} outcome;

typedef struct report {
  int count;
  uint64_t user_data[MOST_CUBES];
  float min[MOST_CUBES]; /* Each box is a cube of side 1. */
  uint64_t removed;
  outcome before, by_height, by_volume;
} report;

static const report reports[] = {
    {6,
     {34, 21, 31, 22, 32, 33},
     {7.5f, -6, 5, -5.5f, 5.5f, 7},
     22,
     {"((21,22),((31,32),(33,34)))", 1375.5, 0},
     {"((21,(33,34)),(31,32))", 2550, 1},
     {"((21,(31,32)),(33,34))", 2226, 0}},
    /* As first written, the report removed another box, which needs no rotation. */
    {6,
     {34, 21, 31, 22, 32, 33},
     {7.5f, -6, 5, -5.5f, 5.5f, 7},
     32,
     {"((21,22),((31,32),(33,34)))", 1375.5, 0},
     {"((21,22),(31,(33,34)))", 1362, 0},
     {"((21,22),(31,(33,34)))", 1362, 0}},
    {5,
     {21, 41, 31, 22, 42, 0},
     {10, 15, 18, 11, 16, 0},
     22,
     {"((21,22),(31,(41,42)))", 630, 0},
     {"((21,31),(41,42))", 996, 1},
     {"((21,41),(31,42))", 756, 0}},
};

/* Writes the subtree at `*next`, moves past it, and returns its smallest user data. */
static inline uint64_t describe(const bxb_node **next, char *text) {
  const bxb_node *node = (*next)++;
  char sides[2][TEXT_SIZE];
  uint64_t least[2];
  int first;
  if (node->child_count == 0) {
    snprintf(text, TEXT_SIZE, "%d", (int)node->user_data);
    return node->user_data;
  }
  CHECK(node->child_count == 2);
  least[0] = describe(next, sides[0]);
  least[1] = describe(next, sides[1]);
  first = least[1] < least[0];
  snprintf(text, TEXT_SIZE, "(%.30s,%.30s)", sides[first], sides[!first]);
  return least[first];
}

static inline int lies_inside(const bxb_box *inner, const bxb_box *outer) {
  for (int axis = 0; axis < 3; ++axis) {
    if (inner->min[axis] < outer->min[axis] || inner->max[axis] > outer->max[axis]) return 0;
  }
  return 1;
}

static inline int has_nested_branch(const bxb_node *nodes, size_t count) {
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = a + 1; b < count && nodes[b].depth >= nodes[a].depth; ++b) {
      if (nodes[b].depth != nodes[a].depth) continue;
      if (nodes[a].child_count && lies_inside(&nodes[a].bounds, &nodes[b].bounds)) return 1;
      if (nodes[b].child_count && lies_inside(&nodes[b].bounds, &nodes[a].bounds)) return 1;
    }
  }
  return 0;
}

static inline void check_outcome(const bxb_tree *tree, const outcome *expected) {
  bxb_node nodes[2 * MOST_CUBES];
  const bxb_node *next = nodes;
  char text[TEXT_SIZE];
  size_t count;
  CHECK_OK(bxb_tree_validate(tree));
  CHECK_OK(bxb_tree_walk(tree, nodes, 2 * MOST_CUBES, &count));
  describe(&next, text);
  printf("%s\n", text);
  CHECK(strcmp(text, expected->shape) == 0);
  CHECK_NEAR(stats_of(tree).internal_area, expected->area, 0);
  CHECK(has_nested_branch(nodes, count) == expected->nested);
}

static inline void replay_binary(const report *given, bxb_tree *tree) {
  bxb_id id, doomed = 0;
  for (int at = 0; at < given->count; ++at) {
    bxb_box box = cube(given->min[at], given->min[at] + 1);
    CHECK_OK(bxb_tree_insert(tree, &box, given->user_data[at], &id));
    if (given->user_data[at] == given->removed) doomed = id;
  }
  check_outcome(tree, &given->before);
  CHECK_OK(bxb_tree_remove(tree, doomed));
  check_outcome(tree, stats_of(tree).layout == BXB_LAYOUT_BINARY_HEIGHT ? &given->by_height
                                                                        : &given->by_volume);
}

/* Six boxes fit in one wide node, so each becomes 4 x 4 x 4 small ones. */
static inline void replay_wide(const report *given, bxb_tree *tree) {
  static bxb_node nodes[MOST_NODES];
  bxb_id id, doomed[PIECES] = {0};
  size_t count;
  double area;
  for (int at = 0; at < given->count; ++at) {
    for (int piece = 0; piece < PIECES; ++piece) {
      bxb_box box;
      for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = given->min[at] + 0.25f * (float)(piece >> 2 * axis & 3);
        box.max[axis] = box.min[axis] + 0.25f;
      }
      CHECK_OK(bxb_tree_insert(tree, &box, given->user_data[at], &id));
      if (given->user_data[at] == given->removed) doomed[piece] = id;
    }
  }
  for (int piece = 0; piece < PIECES; ++piece) CHECK_OK(bxb_tree_remove(tree, doomed[piece]));
  CHECK_OK(bxb_tree_walk(tree, nodes, MOST_NODES, &count));
  area = stats_of(tree).internal_area;
  CHECK_OK(bxb_tree_optimize(tree));
  printf("area %g, fresh %g\n", area, stats_of(tree).internal_area);
  CHECK(!has_nested_branch(nodes, count));
  CHECK(area <= 1.15 * stats_of(tree).internal_area);
}

#endif
