/* The calls that physics middleware needs: groups, margins, copies, doubles, reasons for a refusal,
 * and jobs. `host_small_stack.c` runs them too. */
#ifndef TREE_MIDDLEWARE_H
#define TREE_MIDDLEWARE_H

#include "tree_support.h"

static size_t count_pairs(const bxb_tree *tree) {
  bxb_pair pairs[8];
  size_t count;
  CHECK_OK(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, pairs, 8, &count, NULL));
  return count;
}

static int64_t bad_row_of(const bxb_tree *tree) {
  int64_t row = -2;
  CHECK_OK(bxb_tree_get_bad_row(tree, &row));
  return row;
}

static int is_stored_as(const bxb_tree *tree, bxb_id id, bxb_box expected) {
  bxb_body body;
  CHECK_OK(bxb_tree_get_body(tree, id, &body));
  return memcmp(&body.bounds, &expected, sizeof expected) == 0;
}

static void check_groups(bxb_tree *tree) {
  const bxb_box boxes[4] = {cube(0, 1), cube(0, 1), cube(0, 1), cube(0, 1)};
  /* The two groups differ only in their upper halves. */
  const uint64_t groups[4] = {1ull << 40, 1ull << 40, 1ull << 41, 0}, none[2] = {0, 0};
  bxb_id ids[4];
  uint64_t group;
  size_t began, ended;
  CHECK_OK(bxb_tree_insert_batch_with(tree, boxes, 4, 0, NULL, NULL, NULL, NULL, groups, ids));
  for (uint32_t at = 0; at < 4; ++at) {
    CHECK_OK(bxb_tree_get_group(tree, ids[at], &group));
    CHECK(group == groups[at] && bxb_id_index(ids[at]) == at);
  }
  CHECK_OK(bxb_tree_update_pairs(tree, &began, &ended));
  CHECK(began == 5 && ended == 0 && count_pairs(tree) == 5);
  CHECK_OK(bxb_tree_set_group(tree, ids[2], groups[0]));
  CHECK_OK(bxb_tree_update_pairs(tree, &began, &ended));
  CHECK(began == 0 && ended == 2);
  CHECK_OK(bxb_tree_set_group_batch(tree, ids, 2, none));
  CHECK_OK(bxb_tree_update_pairs(tree, &began, &ended));
  CHECK(began == 3 && ended == 0);

  /* A new body takes a removed one's index, but neither its id nor its group. */
  CHECK_OK(bxb_tree_remove(tree, ids[2]));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  CHECK_OK(bxb_tree_insert(tree, boxes, 0, &ids[0]));
  CHECK_OK(bxb_tree_get_group(tree, ids[0], &group));
  CHECK(ids[0] != ids[2] && bxb_id_index(ids[0]) == 2 && group == 0);
  CHECK_STATUS(bxb_tree_get_group(tree, ids[2], &group), BXB_ERROR_STALE_ID);
  CHECK_STATUS(bxb_tree_set_group(tree, ids[2], 1), BXB_ERROR_STALE_ID);
  CHECK_STATUS(bxb_tree_get_group(tree, ids[0], NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_tree_set_group_batch(tree, ids, 1, NULL), BXB_ERROR_NULL_POINTER);
}

static void check_margins(bxb_tree *tree) {
  const bxb_box boxes[2] = {cube(0, 1), cube(0, 1)},
                nudged[2] = {cube(0.5f, 1.5f), cube(0.5f, 1.5f)};
  const float margins[2] = {1, 0.25f};
  bxb_id ids[2];
  uint8_t replaced[2] = {9, 9};
  uint32_t is_replaced = 9;
  CHECK_OK(bxb_tree_insert_batch_with(tree, boxes, 2, 0, NULL, NULL, NULL, margins, NULL, ids));
  CHECK(is_stored_as(tree, ids[0], cube(-1, 2)) && is_stored_as(tree, ids[1], cube(-0.25f, 1.25f)));
  CHECK_OK(bxb_tree_move_batch_with(tree, ids, 2, nudged, 0, NULL, 0, margins, replaced));
  CHECK(replaced[0] == 0 && is_stored_as(tree, ids[0], cube(-1, 2)));
  CHECK(replaced[1] == 1 && is_stored_as(tree, ids[1], cube(0.25f, 1.75f)));
  CHECK_OK(bxb_tree_move_with(tree, ids[0], boxes, NULL, margins, &is_replaced));
  CHECK(is_replaced == 0);
  CHECK_OK(bxb_tree_move_with(tree, ids[0], boxes, NULL, NULL, &is_replaced));
  CHECK(is_replaced == 1 && is_stored_as(tree, ids[0], boxes[0]));
}

static void check_bad_rows(bxb_tree *tree) {
  static const struct {
    float margin;
    bxb_status status;
  } faults[] = {{-1, BXB_ERROR_INVALID_ARGUMENT},
                {NAN, BXB_ERROR_NOT_FINITE},
                {1e30f, BXB_ERROR_OUT_OF_RANGE}};
  const bxb_box fine[3] = {cube(0, 1), cube(2, 3), cube(4, 5)};
  const bxb_box broken[3] = {cube(0, 1), cube(3, 2), cube(4, 5)};
  const uint64_t groups[3] = {1, 1, 1};
  const uint8_t flags[3] = {2, 0, 0};
  bxb_id ids[3], made[3] = {0, 0, 0};
  uint8_t replaced[3] = {9, 9, 9};
  uint32_t is_replaced = 9;
  size_t offsets[4], count;
  CHECK_OK(bxb_tree_build(tree, fine, 3, 0, NULL, NULL, NULL, ids));
  CHECK(bad_row_of(tree) == -1);
  const bxb_id twice[3] = {ids[0], ids[1], ids[0]}, stale[3] = {ids[0], 0, ids[2]};
  const saved before = save(tree);
  for (int at = 0; at < 3; ++at) {
    float margins[3] = {0, 0, 0};
    margins[at] = faults[at].margin;
    CHECK_STATUS(
        bxb_tree_insert_batch_with(tree, fine, 3, 0, NULL, NULL, NULL, margins, groups, made),
        faults[at].status);
    CHECK(bad_row_of(tree) == at);
    CHECK_STATUS(bxb_tree_move_batch(tree, ids, 3, broken, 0, NULL, 0), BXB_ERROR_INVALID_BOX);
    CHECK(bad_row_of(tree) == 1);
    CHECK_STATUS(bxb_tree_move_batch_with(tree, ids, 3, fine, 0, NULL, 0, margins, replaced),
                 faults[at].status);
    CHECK(bad_row_of(tree) == at);
    CHECK_STATUS(bxb_tree_move_with(tree, ids[0], fine, NULL, &margins[at], &is_replaced),
                 faults[at].status);
  }
  CHECK_STATUS(bxb_tree_set_static_batch(tree, ids, 3, flags), BXB_ERROR_INVALID_ARGUMENT);
  CHECK(bad_row_of(tree) == 0);
  CHECK_STATUS(bxb_tree_remove_batch(tree, stale, 3), BXB_ERROR_STALE_ID);
  CHECK(bad_row_of(tree) == 1);
  CHECK_STATUS(bxb_tree_set_group_batch(tree, twice, 3, groups), BXB_ERROR_DUPLICATE_ID);
  CHECK(bad_row_of(tree) == 2);
  CHECK_STATUS(bxb_tree_query_box_batch(tree, broken, 3, 0, NULL, NULL, 0, offsets, &count, NULL),
               BXB_ERROR_INVALID_BOX);
  CHECK(bad_row_of(tree) == 1);
  CHECK_STATUS(bxb_tree_touch_batch(tree, NULL, 3), BXB_ERROR_NULL_POINTER);
  CHECK(bad_row_of(tree) == -1);
  CHECK_STATUS(bxb_tree_touch_batch(tree, twice, 3), BXB_ERROR_DUPLICATE_ID);
  CHECK(is_as_saved(tree, before) && made[0] == 0 && replaced[0] == 9 && is_replaced == 9);
  CHECK_OK(bxb_tree_touch_batch(tree, ids, 3));
  CHECK(bad_row_of(tree) == -1);
  CHECK_STATUS(bxb_tree_get_bad_row(tree, NULL), BXB_ERROR_NULL_POINTER);
  free(before.bytes);
}

static uint32_t copy_during_a_search(void *trees, const bxb_hit *hit) {
  bxb_tree *searched = ((bxb_tree **)trees)[0], *other = ((bxb_tree **)trees)[1];
  CHECK_STATUS(bxb_tree_copy_from(searched, other), BXB_ERROR_BUSY);
  CHECK_STATUS(bxb_tree_set_group(searched, hit->id, 1), BXB_ERROR_BUSY);
  CHECK_OK(bxb_tree_copy_from(other, searched));
  return BXB_STOP;
}

static void check_rollback(bxb_tree *tree) {
  const bxb_box boxes[2] = {cube(0, 1), cube(0, 1)};
  bxb_tree *trees[2] = {tree, new_tree(BXB_LAYOUT_WIDE, BXB_SIMD_SCALAR)};
  bxb_id ids[2];
  size_t ended;
  CHECK_OK(bxb_tree_build(tree, boxes, 2, 0, NULL, NULL, NULL, ids));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  const saved before = save(tree);
  CHECK_OK(bxb_tree_query_box_each(tree, boxes, NULL, copy_during_a_search, trees, NULL));
  CHECK(is_as_saved(trees[1], before) && stats_of(trees[1]).simd == BXB_SIMD_SCALAR);
  for (int replay = 0; replay < 2; ++replay) {
    CHECK_OK(bxb_tree_remove(tree, ids[0]));
    CHECK_OK(bxb_tree_update_pairs(tree, NULL, &ended));
    CHECK_OK(bxb_tree_copy_from(tree, trees[1]));
    CHECK(ended == 1 && is_as_saved(tree, before));
  }
  CHECK_OK(bxb_tree_copy_from(tree, tree));
  CHECK_STATUS(bxb_tree_copy_from(tree, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_tree_copy_from(NULL, tree), BXB_ERROR_NULL_POINTER);
  CHECK(is_as_saved(tree, before));
  CHECK_OK(bxb_tree_destroy(trees[1]));
  free(before.bytes);
}

static void check_refusal(const void *bytes, size_t size, const char *reason) {
  bxb_diagnostic said = {0};
  bxb_tree *tree = NULL;
  said.size = sizeof said;
  CHECK_STATUS(bxb_tree_load_with(bytes, size, NULL, &tree, &said), BXB_ERROR_CORRUPT);
  CHECK(!tree && strstr(said.message, reason));
}

static void check_refused_snapshots(bxb_tree *tree) {
  const saved snapshot = save(tree);
  bxb_tree *loaded = NULL;
  CHECK_OK(bxb_tree_load_with(snapshot.bytes, snapshot.size, NULL, &loaded, NULL));
  CHECK(is_as_saved(loaded, snapshot));
  CHECK_OK(bxb_tree_destroy(loaded));
  check_refusal("These are thirty bytes of text", 30, "not a tree snapshot");
  check_refusal(snapshot.bytes, snapshot.size - 1, "should have");
  ((unsigned char *)snapshot.bytes)[snapshot.size - 1] ^= 1;
  check_refusal(snapshot.bytes, snapshot.size, "checksum");
  free(snapshot.bytes);
}

/* At 1e7 a float is a whole number, so the box and the start of the ray each lie between two. */
static void check_doubles(bxb_tree *tree) {
  const double far = 1e7;
  struct {
    bxb_double_box box;
    double more;
  } given[2] = {{{{far + 0.01, 0, 0}, {far + 0.02, 1, 1}}, 0}, {{{-0.1, 0, 9}, {0.1, 1, 9}}, 0}};
  bxb_double_sweep path = {{{far + 1.4, 0.5, -1}, {far + 1.4, 0.5, -1}}, {-1.385, 0, 1.5}, 1};
  bxb_box boxes[2] = {cube(7, 7), cube(7, 7)};
  bxb_sweep sweep;
  bxb_cast_hit hit;
  bxb_id id;
  size_t count;
  given[1].box.max[2] = 9 - 1e-12;
  CHECK_STATUS(bxb_boxes_from_doubles(&given[0].box, 2, sizeof *given, boxes),
               BXB_ERROR_INVALID_BOX);
  given[1].box.max[2] = 1e300;
  CHECK_STATUS(bxb_boxes_from_doubles(&given[0].box, 2, sizeof *given, boxes),
               BXB_ERROR_OUT_OF_RANGE);
  given[1].box.max[2] = 9;
  CHECK_STATUS(bxb_boxes_from_doubles(&given[0].box, 2, 8, boxes), BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_boxes_from_doubles(NULL, 2, 0, boxes), BXB_ERROR_NULL_POINTER);
  CHECK(boxes[0].min[0] == 7);
  CHECK_OK(bxb_boxes_from_doubles(NULL, 0, 0, NULL));
  CHECK_OK(bxb_boxes_from_doubles(&given[0].box, 2, sizeof *given, boxes));
  CHECK(boxes[0].min[0] == far && boxes[0].max[0] == far + 1 && boxes[0].max[1] == 1);
  CHECK(boxes[1].min[0] == -0.1f && boxes[1].max[0] == 0.1f);

  CHECK_OK(bxb_tree_insert(tree, boxes, 0, &id));
  CHECK_OK(bxb_sweeps_from_doubles(&path, 1, 0, &sweep));
  CHECK(sweep.bounds.min[0] == far + 1 && sweep.bounds.max[0] == far + 2);
  CHECK_OK(bxb_tree_cast_box(tree, &sweep, BXB_CAST_NEAREST, NULL, &hit, 1, &count, NULL));
  CHECK(count == 1 && hit.id == id);
  path.max_t = -1e-300;
  CHECK_STATUS(bxb_sweeps_from_doubles(&path, 1, 0, &sweep), BXB_ERROR_INVALID_ARGUMENT);
  path.max_t = 1, path.direction[1] = NAN;
  CHECK_STATUS(bxb_sweeps_from_doubles(&path, 1, 0, &sweep), BXB_ERROR_NOT_FINITE);
  path.direction[1] = 1e300;
  CHECK_STATUS(bxb_sweeps_from_doubles(&path, 1, 0, &sweep), BXB_ERROR_OUT_OF_RANGE);
  CHECK_STATUS(bxb_sweeps_from_doubles(&path, 1, 0, NULL), BXB_ERROR_NULL_POINTER);
}

static void check_middleware_calls(bxb_tree_layout layout, bxb_simd simd) {
  void (*const checks[])(bxb_tree *) = {check_groups,   check_margins,           check_bad_rows,
                                        check_rollback, check_refused_snapshots, check_doubles};
  for (size_t at = 0; at < sizeof checks / sizeof *checks; ++at) {
    bxb_tree *tree = new_tree(layout, simd);
    checks[at](tree);
    CHECK_OK(bxb_tree_validate(tree));
    CHECK_OK(bxb_tree_destroy(tree));
  }
}

static void run_backwards(void *jobs_run, uint32_t count, bxb_job job, void *jobs) {
  *(size_t *)jobs_run += count;
  while (count > 0) job(jobs, --count);
}

static saved snapshot_after_two_frames(const bxb_tree_options *options, size_t bodies) {
  bxb_box *boxes = (bxb_box *)malloc(bodies * sizeof *boxes);
  bxb_id *ids = (bxb_id *)malloc(bodies * sizeof *ids);
  bxb_tree *tree;
  uint64_t seed = 5;
  CHECK(boxes && ids);
  for (size_t at = 0; at < bodies; ++at) boxes[at] = random_box(&seed, 60);
  CHECK_OK(bxb_tree_create(options, &tree));
  CHECK_OK(bxb_tree_build(tree, boxes, bodies, 0, NULL, NULL, NULL, ids));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  for (size_t at = 0; at < bodies; ++at) boxes[at].max[at % 3] += random_unit(&seed);
  CHECK_OK(bxb_tree_move_batch(tree, ids, bodies, boxes, 0, NULL, 0));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  const saved snapshot = save(tree);
  CHECK_OK(bxb_tree_destroy(tree));
  free(boxes);
  free(ids);
  return snapshot;
}

/* Only a large scene uses the job system, and neither result depends on it. */
static void check_jobs(bxb_simd simd) {
  for (size_t bodies = 200; bodies <= 20000; bodies *= 100) {
    bxb_tree_options options = options_for(BXB_LAYOUT_WIDE, simd);
    size_t jobs_run = 0;
    const saved alone = snapshot_after_two_frames(&options, bodies);
    options.job_system.context = &jobs_run;
    options.job_system.parallel_for = run_backwards;
    const saved with_jobs = snapshot_after_two_frames(&options, bodies);
    CHECK((jobs_run > 0) == (bodies > 200));
    CHECK(alone.size == with_jobs.size && memcmp(alone.bytes, with_jobs.bytes, alone.size) == 0);
    free(alone.bytes);
    free(with_jobs.bytes);
  }
}

#endif
