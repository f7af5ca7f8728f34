/* Each allocation of each call fails in turn, and searches and steady scenes allocate nothing. */
#include "counting_allocator.h"
#include "tree_support.h"

enum { BODIES = 600, FEW = 20 };

/* Calls before FIRST_UPKEEP need their memory. The rest use it only for upkeep, and succeed. */
enum call {
  CREATE,
  CLONE,
  LOAD,
  RESTORE,
  COPY,
  COPY_OTHER_LAYOUT,
  LOAD_WITH,
  RESERVE,
  INSERT,
  INSERT_FEW,
  INSERT_MANY,
  INSERT_GROUPED,
  SET_GROUP,
  SET_FILTER,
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
static uint64_t groups[BODIES];
/* Larger trees with groups, on the heap: one of the layout under test, and one of another. */
static bxb_tree *sources[2];

/* A tree with kept pairs, and with moves still to commit that have shrunk its world so much that
 * it is due for a rebuild. */
static void save_start(void) {
  uint64_t seed = 1;
  bxb_tree *tree;
  for (int at = 0; at < BODIES; ++at) boxes[at] = random_box(&seed, 42);
  CHECK_OK(bxb_tree_create(&options, &tree));
  CHECK_OK(bxb_tree_build(tree, boxes, BODIES, 0, NULL, NULL, NULL, ids));
  CHECK_OK(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  for (int at = 0; at < BODIES; ++at) {
    boxes[at] = random_box(&seed, 12);
    CHECK_OK(bxb_tree_move(tree, ids[at], &boxes[at], NULL));
  }
  for (int at = 0; at < BODIES; ++at) boxes[at] = random_box(&seed, 12);
  start = save(tree);
  CHECK(stats_of(tree).bytes == counts.live_bytes);
  CHECK_OK(bxb_tree_destroy(tree));
}

static bxb_tree *new_source(bxb_tree_layout layout) {
  bxb_tree *tree = new_tree(layout, BXB_SIMD_AUTO);
  for (int at = 0; at < BODIES; ++at) groups[at] = (uint64_t)at / 3;
  for (int round = 0; round < 3; ++round)
    CHECK_OK(bxb_tree_insert_batch_with(tree, boxes, BODIES, 0, NULL, NULL, NULL, NULL, groups,
                                        new_ids));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  return tree;
}

static bxb_status make_call(enum call call, bxb_tree *tree, bxb_tree **made) {
  switch (call) {
    case CREATE: return bxb_tree_create(&options, made);
    case CLONE: return bxb_tree_clone(tree, made);
    case LOAD: return bxb_tree_load(start.bytes, start.size, &options, made);
    case RESTORE: return bxb_tree_restore(tree, start.bytes, start.size);
    case COPY: return bxb_tree_copy_from(tree, sources[0]);
    case COPY_OTHER_LAYOUT: return bxb_tree_copy_from(tree, sources[1]);
    case LOAD_WITH: return bxb_tree_load_with(start.bytes, start.size, &options, made, NULL);
    case RESERVE: return bxb_tree_reserve(tree, 4 * BODIES);
    case INSERT: return bxb_tree_insert(tree, boxes, 0, new_ids);
    case INSERT_FEW: return bxb_tree_insert_batch(tree, boxes, FEW, 0, NULL, NULL, NULL, new_ids);
    case INSERT_MANY:
      return bxb_tree_insert_batch(tree, boxes, BODIES, 0, NULL, NULL, NULL, new_ids);
    case INSERT_GROUPED:
      return bxb_tree_insert_batch_with(tree, boxes, FEW, 0, NULL, NULL, NULL, NULL, groups,
                                        new_ids);
    case SET_GROUP: return bxb_tree_set_group(tree, ids[1], 7);
    case SET_FILTER: return bxb_tree_set_filter(tree, ids[1], &(bxb_filter){2, 3});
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
  bxb_tree *loaded, *tree, *made = NULL;
  bxb_status status;
  int reached;
  /* A clone has no spare room. */
  CHECK_OK(bxb_tree_load(start.bytes, start.size, &options, &loaded));
  CHECK_OK(bxb_tree_clone(loaded, &tree));
  CHECK_OK(bxb_tree_destroy(loaded));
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
  } else if ((call == INSERT_FEW || call == INSERT_GROUPED) && status == BXB_OK) {
    /* A small batch asks for a generous number of nodes first, and can do with fewer. */
    size_t bodies;
    CHECK_OK(bxb_tree_get_count(tree, &bodies));
    CHECK(bodies == BODIES + FEW);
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

/* A tree that has held the larger of two states goes back and forth without allocating. */
static void check_a_copy_with_room_does_not_allocate(void) {
  const saved large = save(sources[0]);
  bxb_tree *tree, *small;
  size_t calls = 0;
  CHECK_OK(bxb_tree_load(start.bytes, start.size, NULL, &small));
  CHECK_OK(bxb_tree_create(&options, &tree));
  for (int round = 0; round < 3; ++round) {
    CHECK_OK(bxb_tree_copy_from(tree, sources[0]));
    if (round == 0) calls = counts.calls;
    CHECK(is_as_saved(tree, large) && stats_of(tree).bytes == counts.live_bytes);
    CHECK_OK(bxb_tree_copy_from(tree, small));
    CHECK(is_as_saved(tree, start));
  }
  CHECK(counts.calls == calls);
  CHECK_OK(bxb_tree_destroy(tree));
  CHECK_OK(bxb_tree_destroy(small));
  free(large.bytes);
}

/* Bodies jump about or respawn. Once the arrays have grown, nothing allocates. */
static void check_a_steady_scene_does_not_allocate(int movers, int is_batched) {
  enum { WARM_UP = 150, FRAMES = 300 };
  uint64_t seed = 2;
  size_t calls = 0;
  bxb_tree *tree;
  CHECK_OK(bxb_tree_load(start.bytes, start.size, &options, &tree));
  memcpy(new_ids, ids, sizeof ids);
  for (int frame = 0; frame < FRAMES; ++frame) {
    if (frame == WARM_UP) calls = counts.calls;
    for (int at = 0; at < movers; ++at) boxes[at] = random_box(&seed, 12);
    if (is_batched && frame % 2) {
      CHECK_OK(bxb_tree_move_batch(tree, new_ids, movers, boxes, 0, NULL, 0));
    } else if (is_batched) {
      CHECK_OK(bxb_tree_remove_batch(tree, new_ids, movers));
      CHECK_OK(bxb_tree_insert_batch(tree, boxes, movers, 0, NULL, NULL, NULL, new_ids));
    } else {
      for (int at = 0; at < movers; ++at) CHECK_OK(bxb_tree_move(tree, ids[at], &boxes[at], NULL));
    }
    CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  }
  CHECK(counts.calls == calls);
  CHECK_OK(bxb_tree_destroy(tree));
}

/* Giving memory back takes smaller blocks. Each of those fails in turn, and the tree works on. */
static void check_giving_back_survives_failure(void) {
  for (size_t nth = 1, reached = 1; reached; ++nth) {
    bxb_tree *tree;
    CHECK_OK(bxb_tree_create(&options, &tree));
    CHECK_OK(bxb_tree_copy_from(tree, sources[0]));
    CHECK_OK(bxb_tree_clear(tree));
    CHECK_OK(bxb_tree_insert_batch(tree, boxes, 2 * FEW, 0, NULL, NULL, NULL, new_ids));
    for (int step = 0; step < 2; ++step) CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
    const size_t bytes = counts.live_bytes;
    counts.fail_at = counts.calls + nth;
    for (int step = 0; step < 1000; ++step) CHECK_OK(bxb_tree_clear_moved(tree));
    reached = counts.calls >= counts.fail_at;
    counts.fail_at = 0;
    CHECK(reached || (nth > 1 && 4 * counts.live_bytes < bytes));
    CHECK(stats_of(tree).bytes == counts.live_bytes && stats_of(tree).bodies == 2 * FEW);
    CHECK_OK(bxb_tree_insert_batch(tree, boxes, BODIES, 0, NULL, NULL, NULL, new_ids));
    CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
    CHECK_OK(bxb_tree_validate(tree));
    CHECK_OK(bxb_tree_destroy(tree));
  }
}

int main(void) {
  for (bxb_tree_layout layout = BXB_LAYOUT_WIDE; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout) {
    options = options_for(layout, BXB_SIMD_AUTO);
    options.allocator = counting_allocator(&counts);
    save_start();
    sources[0] = new_source(layout);
    sources[1] = new_source(layout == BXB_LAYOUT_WIDE ? BXB_LAYOUT_BINARY_VOLUME : BXB_LAYOUT_WIDE);
    for (int call = CREATE; call < CALL_COUNT; ++call) {
      size_t nth = 1;
      while (fail_nth((enum call)call, nth)) ++nth;
      printf("layout %d, call %d: %d allocations\n", (int)layout, call, (int)nth - 1);
      const int has_upkeep = layout == BXB_LAYOUT_WIDE && call != REMOVE_MANY;
      CHECK((nth > 1) == (call < FIRST_UPKEEP || has_upkeep));
    }
    check_searches_do_not_allocate();
    check_a_copy_with_room_does_not_allocate();
    check_giving_back_survives_failure();
    for (int is_batched = 0; is_batched < 2 && layout == BXB_LAYOUT_WIDE; ++is_batched) {
      check_a_steady_scene_does_not_allocate(BODIES / 10, is_batched);
      check_a_steady_scene_does_not_allocate(BODIES / 2, is_batched);
    }
    free(start.bytes);
    CHECK_OK(bxb_tree_destroy(sources[0]));
    CHECK_OK(bxb_tree_destroy(sources[1]));
  }
  return 0;
}
