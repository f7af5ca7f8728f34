/* Each allocation of each call fails in turn, and searches allocate nothing. */
#include "counting_allocator.h"
#include "tree_support.h"

enum { BODIES = 600, FEW = 20 };

/* Calls before FIRST_UPKEEP need their memory. The rest use it only for upkeep, and succeed. */
enum call {
  CREATE,
  CLONE,
  LOAD,
  RESTORE,
  RESERVE,
  INSERT,
  INSERT_FEW,
  INSERT_MANY,
  BUILD,
  OPTIMIZE,
  UPDATE_PAIRS,
  FIRST_UPKEEP,
  MOVE = FIRST_UPKEEP,
  MOVE_MANY,
  REMOVE_MANY,
  CLEAR_MOVED,
  CALL_COUNT
};

static counter counts;
static bxb_tree_options options;
static bxb_box boxes[BODIES];
static bxb_id ids[BODIES], new_ids[BODIES];
static saved start;

/* A tree with kept pairs and a few moves still to commit. Loading it leaves no spare room. */
static void save_start(void) {
  uint64_t seed = 1;
  bxb_tree *tree;
  for (int at = 0; at < BODIES; ++at) boxes[at] = random_box(&seed, 12);
  CHECK_OK(bxb_tree_create(&options, &tree));
  CHECK_OK(bxb_tree_build(tree, boxes, BODIES, 0, NULL, NULL, NULL, ids));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  for (int at = 0; at < BODIES; ++at) boxes[at] = random_box(&seed, 12);
  CHECK_OK(bxb_tree_move_batch(tree, ids, FEW, boxes + FEW, 0, NULL, 0));
  start = save(tree);
  CHECK(stats_of(tree).bytes == counts.live_bytes);
  CHECK_OK(bxb_tree_destroy(tree));
}

static bxb_status make_call(enum call call, bxb_tree *tree, bxb_tree **made) {
  switch (call) {
    case CREATE: return bxb_tree_create(&options, made);
    case CLONE: return bxb_tree_clone(tree, made);
    case LOAD: return bxb_tree_load(start.bytes, start.size, &options, made);
    case RESTORE: return bxb_tree_restore(tree, start.bytes, start.size);
    case RESERVE: return bxb_tree_reserve(tree, 4 * BODIES);
    case INSERT: return bxb_tree_insert(tree, boxes, 0, new_ids);
    case INSERT_FEW: return bxb_tree_insert_batch(tree, boxes, FEW, 0, NULL, NULL, NULL, new_ids);
    case INSERT_MANY:
      return bxb_tree_insert_batch(tree, boxes, BODIES, 0, NULL, NULL, NULL, new_ids);
    case BUILD: return bxb_tree_build(tree, boxes, BODIES, 0, NULL, NULL, NULL, new_ids);
    case OPTIMIZE: return bxb_tree_optimize(tree);
    case UPDATE_PAIRS: return bxb_tree_update_pairs(tree, NULL, NULL);
    case MOVE: return bxb_tree_move(tree, ids[BODIES - 1], boxes, NULL);
    case MOVE_MANY: return bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0);
    case REMOVE_MANY: return bxb_tree_remove_batch(tree, ids + 50, BODIES - 50);
    default: return bxb_tree_clear_moved(tree);
  }
}

/* Returns whether the call got as far as its `nth` allocation. */
static int fail_nth(enum call call, size_t nth) {
  bxb_tree *tree, *made = NULL;
  bxb_status status;
  int reached;
  CHECK_OK(bxb_tree_load(start.bytes, start.size, &options, &tree));
  counts.fail_at = counts.calls + nth;
  status = make_call(call, tree, &made);
  reached = counts.calls >= counts.fail_at;
  counts.fail_at = 0;
  if (call == UPDATE_PAIRS && status == BXB_OK) {
    /* Its last allocations are upkeep, after the pairs are up to date. */
    size_t pairs;
    CHECK_STATUS(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, NULL, 0, &pairs, NULL),
                 BXB_ERROR_BUFFER_TOO_SMALL);
    CHECK(nth > 1 && stats_of(tree).kept_pairs == pairs && stats_of(tree).moved == 0);
  } else {
    CHECK_STATUS(status, reached && call < FIRST_UPKEEP ? BXB_ERROR_OUT_OF_MEMORY : BXB_OK);
  }
  CHECK_OK(bxb_tree_validate(tree));
  if (status != BXB_OK) {
    CHECK(made == NULL && is_as_saved(tree, start));
    CHECK_OK(make_call(call, tree, &made));
  }
  CHECK_OK(bxb_tree_destroy(made));
  CHECK_OK(bxb_tree_destroy(tree));
  CHECK(counts.live_bytes == 0);
  return reached;
}

static void check_searches_do_not_allocate(void) {
  static bxb_cast_hit cast_hits[BODIES];
  static bxb_hit hits[BODIES];
  static bxb_pair pairs[8 * BODIES];
  bxb_neighbor near[5];
  bxb_tree *tree;
  size_t calls, count, found = 0;
  CHECK_OK(bxb_tree_load(start.bytes, start.size, &options, &tree));
  calls = counts.calls;
  for (int at = 0; at < 1000; ++at, found += count) {
    const bxb_box *box = &boxes[at % BODIES];
    const bxb_ray ray = {{0, 0, 0}, {box->max[0], box->max[1], box->max[2]}, INFINITY};
    CHECK_OK(bxb_tree_query_box(tree, box, NULL, hits, BODIES, &count, NULL));
    CHECK_OK(bxb_tree_query_nearest(tree, box->min, INFINITY, NULL, near, 5, &count, NULL));
    CHECK_OK(bxb_tree_cast_ray(tree, &ray, BXB_CAST_ALL, NULL, cast_hits, BODIES, &count, NULL));
  }
  CHECK_OK(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, pairs, 8 * BODIES, &count, NULL));
  CHECK(is_as_saved(tree, start) && found > 1000 && counts.calls == calls);
  CHECK_OK(bxb_tree_destroy(tree));
}

int main(void) {
  for (bxb_tree_layout layout = BXB_LAYOUT_WIDE; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout) {
    options = options_for(layout, BXB_SIMD_AUTO);
    options.allocator = counting_allocator(&counts);
    save_start();
    for (int call = CREATE; call < CALL_COUNT; ++call) {
      size_t nth = 1;
      while (fail_nth((enum call)call, nth)) ++nth;
      printf("layout %d, call %d: %d allocations\n", (int)layout, call, (int)nth - 1);
      CHECK(nth > 1 || (call >= FIRST_UPKEEP && layout != BXB_LAYOUT_WIDE));
    }
    check_searches_do_not_allocate();
    free(start.bytes);
  }
  return 0;
}
