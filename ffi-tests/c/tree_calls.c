/* Every tree function, on a row of unit cubes at 0, 1, 2 ... whose neighbours touch at corners. */
#include "tree_support.h"

enum { ROW = 40 };

typedef struct entity {
  float velocity[3];
  bxb_box box;
} entity;

typedef struct tally {
  size_t calls;
  size_t stop_at;
  uint64_t sum;
} tally;

static tally seen;
static bxb_id ids[ROW];

static void *fresh_tally(size_t stop_at) {
  memset(&seen, 0, sizeof seen);
  seen.stop_at = stop_at;
  return &seen;
}

static uint32_t note(void *context, uint64_t value) {
  tally *counts = context;
  counts->sum += value;
  return ++counts->calls == counts->stop_at ? BXB_STOP : BXB_CONTINUE;
}

static uint32_t on_hit(void *context, const bxb_hit *hit) { return note(context, hit->user_data); }
static uint32_t on_pair(void *context, const bxb_pair *pair) {
  return note(context, pair->user_data[1]);
}
static uint32_t on_node(void *context, const bxb_node *node) {
  return note(context, node->user_data);
}

static float on_cast(void *context, const bxb_cast_hit *hit, float max_t) {
  return note(context, hit->user_data) == BXB_STOP ? -1 : max_t;
}

static bxb_tree *new_row(bxb_tree_layout layout, bxb_simd simd) {
  bxb_tree *tree = new_tree(layout, simd);
  entity entities[ROW];
  uint64_t numbers[ROW];
  for (int at = 0; at < ROW; ++at) {
    entities[at].box = cube((float)at, (float)at + 1);
    numbers[at] = (uint64_t)at;
  }
  CHECK_OK(bxb_tree_reserve(tree, ROW));
  CHECK_OK(bxb_tree_build(tree, &entities[0].box, 30, sizeof(entity), numbers, NULL, NULL, ids));
  CHECK_OK(bxb_tree_insert_batch(tree, &entities[30].box, 8, sizeof(entity), numbers + 30, NULL,
                                 NULL, ids + 30));
  CHECK_OK(bxb_tree_insert(tree, &entities[38].box, 38, &ids[38]));
  CHECK_OK(bxb_tree_insert_with(tree, &entities[39].box, 39, NULL, 0, &ids[39]));
  return tree;
}

static void check_regions(const bxb_tree *tree) {
  const bxb_box boxes[2] = {cube(2.5f, 4), cube(9.25f, 9.5f)};
  const bxb_plane slab[2] = {{{1, 0, 0}, -5.5f}, {{0, -2, 0}, 13}};
  const float point[3] = {7, 7, 7}, outside[3] = {-3, -4, 0.5f};
  const bxb_filter blind = {1, 2};
  bxb_visits visits = {sizeof visits, 0, 0, 0};
  bxb_neighbor near[2];
  bxb_hit hits[8];
  size_t count, offsets[3];

  CHECK_OK(bxb_tree_query_box(tree, boxes, NULL, hits, 8, &count, &visits));
  CHECK(count == 3 && visits.leaves == 3 && visits.nodes > 1);
  CHECK_OK(bxb_tree_query_box(tree, boxes, &blind, NULL, 0, &count, NULL));
  CHECK(count == 0);
  CHECK_STATUS(bxb_tree_query_box(tree, boxes, NULL, hits, 2, &count, NULL),
               BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(count == 3);
  CHECK_OK(bxb_tree_query_box_each(tree, boxes, NULL, on_hit, fresh_tally(0), NULL));
  CHECK(seen.sum == 2 + 3 + 4);
  CHECK_OK(bxb_tree_query_box_batch(tree, boxes, 2, 0, NULL, hits, 8, offsets, &count, NULL));
  CHECK(count == 4 && offsets[0] == 0 && offsets[1] == 3 && offsets[2] == 4 &&
        hits[3].id == ids[9]);

  CHECK_OK(bxb_tree_query_point(tree, point, NULL, hits, 8, &count, NULL));
  CHECK(count == 2 && hits[0].user_data + hits[1].user_data == 6 + 7);
  CHECK_OK(bxb_tree_query_point_each(tree, point, NULL, on_hit, fresh_tally(1), NULL));
  CHECK(seen.calls == 1);
  CHECK_OK(bxb_tree_query_sphere(tree, outside, 5, NULL, hits, 8, &count, NULL));
  CHECK(count == 1 && hits[0].id == ids[0]);
  CHECK_OK(bxb_tree_query_sphere_each(tree, point, 2, NULL, on_hit, fresh_tally(0), NULL));
  CHECK(seen.sum == 5 + 6 + 7 + 8);
  CHECK_OK(bxb_tree_query_frustum(tree, slab, 2, NULL, hits, 8, &count, NULL));
  CHECK(count == 2);
  CHECK_OK(bxb_tree_query_frustum_each(tree, slab, 2, NULL, on_hit, fresh_tally(0), NULL));
  CHECK(seen.sum == 5 + 6);
  CHECK_OK(bxb_tree_query_nearest(tree, outside, INFINITY, NULL, near, 2, &count, NULL));
  CHECK(count == 2 && near[0].distance == 5 && near[1].id == ids[1]);
}

static void check_casts(const bxb_tree *tree) {
  const bxb_ray rays[2] = {{{-2, -2, -2}, {1, 1, 1}, 4.5f}, {{0, 3.5f, 3.5f}, {2, 0, 0}, INFINITY}};
  const bxb_sweep sweep = {{{-2, 3.5f, 3.5f}, {-1, 4.5f, 4.5f}}, {1, 0, 0}, 100};
  bxb_cast_hit hits[8];
  size_t count, offsets[3];

  CHECK_OK(bxb_tree_cast_ray(tree, rays, BXB_CAST_NEAREST, NULL, hits, 1, &count, NULL));
  CHECK(count == 1 && hits[0].id == ids[0] && hits[0].t == 2);
  CHECK_OK(bxb_tree_cast_ray(tree, rays, BXB_CAST_ANY, NULL, hits, 1, &count, NULL));
  CHECK(count == 1 && hits[0].user_data <= 2);
  CHECK_OK(bxb_tree_cast_ray_each(tree, rays, NULL, on_cast, fresh_tally(2), NULL));
  CHECK(seen.calls == 2);
  CHECK_OK(bxb_tree_cast_ray_batch(tree, rays, 2, 0, BXB_CAST_ALL, NULL, hits, 8, offsets, &count,
                                   NULL));
  CHECK(count == 4 && offsets[1] == 3 && hits[2].t == 4 && hits[3].t == 1.5f);

  CHECK_OK(bxb_tree_cast_box(tree, &sweep, BXB_CAST_ALL, NULL, hits, 8, &count, NULL));
  CHECK(count == 2 && hits[0].t == 4 && hits[1].t == 5);
  CHECK_OK(bxb_tree_cast_box_each(tree, &sweep, NULL, on_cast, fresh_tally(0), NULL));
  CHECK(seen.sum == 3 + 4);
  CHECK_OK(bxb_tree_cast_box_batch(tree, &sweep, 1, 0, BXB_CAST_NEAREST, NULL, hits, 1, offsets,
                                   &count, NULL));
  CHECK(count == 1 && hits[0].id == ids[3]);
}

static void check_inspection(const bxb_tree *tree, bxb_tree_layout layout, bxb_simd simd) {
  const bxb_tree_stats stats = stats_of(tree);
  bxb_body bodies[ROW];
  bxb_box bounds;
  size_t count;
  CHECK(stats.layout == layout && stats.simd == simd && stats.bodies == ROW && stats.moved == ROW);
  CHECK_OK(bxb_tree_get_count(tree, &count));
  CHECK(count == ROW);
  CHECK_OK(bxb_tree_get_bounds(tree, &bounds));
  CHECK(bounds.min[0] == 0 && bounds.max[2] == ROW);
  CHECK_OK(bxb_tree_get_bodies(tree, bodies, ROW, &count));
  CHECK(count == ROW && bodies[5].id == ids[5] && bodies[5].filter.category == 1);
  CHECK_STATUS(bxb_tree_walk(tree, NULL, 0, &count), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK_OK(bxb_tree_walk_each(tree, on_node, fresh_tally(0)));
  CHECK(seen.calls == count && count == ROW + stats.nodes && seen.sum == ROW * (ROW - 1) / 2);
}

static void check_pairs(bxb_tree *tree) {
  bxb_tree *other = new_tree(BXB_LAYOUT_WIDE, BXB_SIMD_AUTO);
  const bxb_box probe = cube(4.5f, 5.5f);
  bxb_pair pairs[ROW];
  size_t count, total = 0;
  bxb_id id;
  for (uint32_t part = 0; part < 3; ++part, total += count) {
    CHECK_OK(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, part, 3, pairs, ROW, &count, NULL));
  }
  CHECK(total == ROW - 1);
  CHECK_OK(bxb_tree_clear_moved(tree));
  CHECK_OK(bxb_tree_touch(tree, ids[0]));
  CHECK_OK(bxb_tree_touch_batch(tree, ids + 10, 2));
  CHECK_OK(bxb_tree_find_pairs_each(tree, BXB_PAIRS_MOVED, 0, 1, on_pair, fresh_tally(0), NULL));
  CHECK(seen.calls == 4);

  CHECK_OK(bxb_tree_insert(other, &probe, 100, &id));
  CHECK_OK(bxb_tree_find_pairs_with(tree, other, BXB_PAIRS_ALL, 0, 1, pairs, ROW, &count, NULL));
  CHECK(count == 2 && pairs[0].ids[1] == id && pairs[0].user_data[0] + pairs[1].user_data[0] == 9);
  CHECK_OK(bxb_tree_find_pairs_with_each(other, tree, BXB_PAIRS_MOVED, 0, 1, on_pair,
                                         fresh_tally(0), NULL));
  CHECK(seen.sum == 4 + 5);
  CHECK_OK(bxb_tree_destroy(other));
}

static void expect_events(bxb_tree *tree, size_t began, size_t ended) {
  bxb_pair pairs[ROW];
  size_t counts[4];
  CHECK_OK(bxb_tree_update_pairs(tree, &counts[0], &counts[1]));
  CHECK_OK(bxb_tree_get_began_pairs(tree, pairs, ROW, &counts[2]));
  CHECK_OK(bxb_tree_get_ended_pairs(tree, pairs, ROW, &counts[3]));
  CHECK(counts[0] == began && counts[1] == ended && counts[2] == began && counts[3] == ended);
  CHECK_OK(bxb_tree_validate(tree));
}

static void check_edits(bxb_tree *tree) {
  const bxb_filter loners[2] = {{2, 2}, {2, 2}};
  const uint8_t both[2] = {1, 1};
  const uint64_t names[2] = {70, 80};
  const entity far[2] = {{{0, 0, -3}, cube(90, 91)}, {{5, 0, 0}, cube(95, 96)}};
  bxb_body bodies[2];
  expect_events(tree, ROW - 1, 0);
  CHECK_OK(bxb_tree_set_filter(tree, ids[2], loners));
  expect_events(tree, 0, 2);
  CHECK_OK(bxb_tree_set_filter_batch(tree, ids + 2, 2, loners));
  expect_events(tree, 1, 1);
  CHECK_OK(bxb_tree_set_static_batch(tree, ids + 7, 2, both));
  expect_events(tree, 0, 1);
  CHECK_OK(bxb_tree_set_static(tree, ids[7], 0));
  expect_events(tree, 1, 0);
  CHECK_OK(bxb_tree_set_user_data_batch(tree, ids + 7, 2, names));
  CHECK_OK(bxb_tree_set_user_data(tree, ids[7], 71));
  CHECK_OK(bxb_tree_get_body_batch(tree, ids + 7, 2, bodies));
  CHECK(bodies[0].user_data == 71 && bodies[1].user_data == 80 && bodies[1].is_static == 1);

  CHECK_OK(bxb_tree_move(tree, ids[39], &far[0].box, NULL));
  expect_events(tree, 0, 1);
  CHECK_OK(bxb_tree_move_batch(tree, ids + 20, 2, &far[0].box, sizeof(entity), far[0].velocity,
                               sizeof(entity)));
  CHECK_OK(bxb_tree_get_body(tree, ids[21], bodies));
  CHECK(bodies[0].moved == 1 && bodies[0].bounds.max[0] == 101);
  expect_events(tree, 1, 3);
  CHECK_OK(bxb_tree_remove(tree, ids[30]));
  CHECK_OK(bxb_tree_remove_batch(tree, ids + 33, 2));
  expect_events(tree, 0, 5);
}

static void check_copies(bxb_tree *tree) {
  const double origin[3] = {8, 0, 0};
  const saved before = save(tree);
  const size_t kept = (size_t)stats_of(tree).kept_pairs;
  bxb_tree *clone, *loaded;
  bxb_body body;
  CHECK_OK(bxb_tree_clone(tree, &clone));
  CHECK_OK(bxb_tree_load(before.bytes, before.size, NULL, &loaded));
  CHECK_OK(bxb_tree_shift_origin(tree, origin));
  CHECK_OK(bxb_tree_optimize(tree));
  CHECK_OK(bxb_tree_get_body(tree, ids[0], &body));
  CHECK(body.bounds.min[0] == -8 && !body.moved);
  CHECK_OK(bxb_tree_clear(tree));
  expect_events(tree, 0, kept);
  CHECK(!is_as_saved(tree, before));
  CHECK_OK(bxb_tree_restore(tree, before.bytes, before.size));
  CHECK(is_as_saved(tree, before) && is_as_saved(clone, before) && is_as_saved(loaded, before));
  CHECK_OK(bxb_tree_destroy(clone));
  CHECK_OK(bxb_tree_destroy(loaded));
  free(before.bytes);
}

int main(void) {
  FOR_EACH_TREE(layout, simd) {
    bxb_tree *tree = new_row(layout, simd);
    check_regions(tree);
    check_casts(tree);
    check_inspection(tree, layout, simd);
    check_pairs(tree);
    check_edits(tree);
    check_copies(tree);
    CHECK_OK(bxb_tree_destroy(tree));
  }
  return 0;
}
