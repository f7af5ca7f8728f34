/* Bad arguments, and changes from inside a callback, get a status and change nothing. */
#include "tree_support.h"

#define IS_NULL(call) CHECK_STATUS(call, BXB_ERROR_NULL_POINTER)
#define IS_INVALID(call) CHECK_STATUS(call, BXB_ERROR_INVALID_ARGUMENT)
#define IS_NOT_FINITE(call) CHECK_STATUS(call, BXB_ERROR_NOT_FINITE)
#define IS_STALE(call) CHECK_STATUS(call, BXB_ERROR_STALE_ID)
#define IS_BUSY(call) CHECK_STATUS(call, BXB_ERROR_BUSY)

static const bxb_box unit = {{0, 0, 0}, {1, 1, 1}};
static const bxb_ray ray = {{-1, 0.5f, 0.5f}, {1, 0, 0}, 9};
static const float point[3] = {0.5f, 0.5f, 0.5f};
static bxb_id ids[3]; /* The last is removed. */
static size_t count, attempts;

static void check_options(void) {
  const bxb_tree_options good = options_for(BXB_LAYOUT_WIDE, BXB_SIMD_AUTO);
  bxb_tree_options bad = good;
  bxb_tree *tree = NULL;
  bad.layout = 3;
  IS_INVALID(bxb_tree_create(&bad, &tree));
  bad = good, bad.margin = -1;
  IS_INVALID(bxb_tree_create(&bad, &tree));
  bad.margin = NAN;
  IS_NOT_FINITE(bxb_tree_create(&bad, &tree));
  bad = good, bad.simd = bxb_simd_available(BXB_SIMD_NEON) ? BXB_SIMD_AVX2 : BXB_SIMD_NEON;
  CHECK_STATUS(bxb_tree_create(&bad, &tree), BXB_ERROR_UNSUPPORTED_SIMD);
  bad = good, bad.size = 0;
  CHECK_STATUS(bxb_tree_create(&bad, &tree), BXB_ERROR_STRUCT_SIZE);
  IS_NULL(bxb_tree_create(NULL, NULL));
  IS_NULL(bxb_tree_validate(NULL));
  IS_NULL(bxb_tree_clear(NULL));
  CHECK(tree == NULL);
  CHECK_OK(bxb_tree_destroy(NULL));
}

static void check_edits(bxb_tree *tree) {
  const bxb_box boxes[2] = {cube(3, 4), cube(1, 0)}, huge = cube(-1e30f, 1e30f);
  const bxb_box fine[2] = {cube(3, 4), cube(5, 6)};
  const bxb_id twice[2] = {ids[0], ids[0]};
  const float wild[3] = {0, NAN, 0};
  const double nowhere[3] = {INFINITY, 0, 0};
  const uint8_t flags[2] = {1, 2};
  bxb_id made[2] = {0, 0};
  bxb_body bodies[2] = {{0}};
  IS_NULL(bxb_tree_insert(tree, NULL, 0, made));
  IS_NULL(bxb_tree_insert(tree, &unit, 0, NULL));
  IS_NULL(bxb_tree_set_filter(tree, ids[0], NULL));
  IS_NULL(bxb_tree_remove_batch(tree, NULL, 1));
  CHECK_STATUS(bxb_tree_insert(tree, &huge, 0, made), BXB_ERROR_OUT_OF_RANGE);
  CHECK_STATUS(bxb_tree_build(tree, boxes, 2, 0, NULL, NULL, NULL, made), BXB_ERROR_INVALID_BOX);
  IS_INVALID(bxb_tree_insert_with(tree, &unit, 0, NULL, 2, made));
  IS_INVALID(bxb_tree_insert_batch(tree, fine, 2, 0, NULL, NULL, flags, made));
  IS_INVALID(bxb_tree_insert_batch(tree, fine, 2, 20, NULL, NULL, NULL, made));
  IS_INVALID(bxb_tree_insert_batch(tree, fine, 1, 25, NULL, NULL, NULL, made));
  IS_INVALID(bxb_tree_set_static_batch(tree, ids, 2, flags));
  IS_NOT_FINITE(bxb_tree_move(tree, ids[0], fine, wild));
  IS_NOT_FINITE(bxb_tree_shift_origin(tree, nowhere));
  IS_STALE(bxb_tree_move(tree, ids[2], fine, NULL));
  IS_STALE(bxb_tree_remove(tree, 0));
  IS_STALE(bxb_tree_remove_batch(tree, ids, 3));
  IS_STALE(bxb_tree_get_body_batch(tree, ids + 1, 2, bodies));
  CHECK_STATUS(bxb_tree_move_batch(tree, twice, 2, fine, 0, NULL, 0), BXB_ERROR_DUPLICATE_ID);
  CHECK_STATUS(bxb_tree_reserve(tree, SIZE_MAX), BXB_ERROR_LIMIT_EXCEEDED);
  CHECK_STATUS(bxb_tree_restore(tree, "not a tree", 10), BXB_ERROR_CORRUPT);
  CHECK_OK(bxb_tree_insert_batch(tree, NULL, 0, 0, NULL, NULL, NULL, NULL));
  CHECK(made[0] == 0 && bodies[0].id == 0);
}

static void check_searches(const bxb_tree *tree) {
  const bxb_plane plane = {{1, 0, INFINITY}, 0};
  bxb_visits unsized = {0, 0, 0, 0};
  bxb_ray bad = ray;
  size_t offsets[2];
  count = 99;
  IS_NULL(bxb_tree_query_box(tree, &unit, NULL, NULL, 1, &count, NULL));
  IS_NULL(bxb_tree_query_box(tree, &unit, NULL, NULL, 0, NULL, NULL));
  IS_NULL(bxb_tree_query_point(tree, NULL, NULL, NULL, 0, &count, NULL));
  IS_NULL(bxb_tree_query_box_each(tree, &unit, NULL, NULL, NULL, NULL));
  IS_NULL(bxb_tree_query_box_batch(tree, &unit, 1, 0, NULL, NULL, 0, NULL, &count, NULL));
  CHECK_STATUS(bxb_tree_query_box(tree, &unit, NULL, NULL, 0, &count, &unsized),
               BXB_ERROR_STRUCT_SIZE);
  IS_INVALID(bxb_tree_query_sphere(tree, point, -1, NULL, NULL, 0, &count, NULL));
  IS_NOT_FINITE(bxb_tree_query_frustum(tree, &plane, 1, NULL, NULL, 0, &count, NULL));
  IS_NOT_FINITE(bxb_tree_query_nearest(tree, point, NAN, NULL, NULL, 0, &count, NULL));
  IS_INVALID(bxb_tree_cast_ray(tree, &ray, 3, NULL, NULL, 0, &count, NULL));
  bad.max_t = -1;
  IS_INVALID(bxb_tree_cast_ray(tree, &bad, BXB_CAST_ANY, NULL, NULL, 0, &count, NULL));
  bad = ray, bad.direction[1] = NAN;
  IS_NOT_FINITE(bxb_tree_cast_ray_batch(tree, &bad, 1, 0, BXB_CAST_ANY, NULL, NULL, 0, offsets,
                                        &count, NULL));
  IS_INVALID(bxb_tree_find_pairs(tree, 2, 0, 1, NULL, 0, &count, NULL));
  IS_INVALID(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 0, NULL, 0, &count, NULL));
  IS_INVALID(bxb_tree_find_pairs_with(tree, tree, BXB_PAIRS_ALL, 0, 1, NULL, 0, &count, NULL));
  IS_NULL(bxb_tree_find_pairs_with(tree, NULL, BXB_PAIRS_ALL, 0, 1, NULL, 0, &count, NULL));
  CHECK(count == 99);
  CHECK_STATUS(bxb_tree_snapshot(tree, NULL, 0, &count), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(count > 99);
}

static uint32_t meddle(void *tree) {
  bxb_id id;
  IS_BUSY(bxb_tree_remove(tree, ids[0]));
  IS_BUSY(bxb_tree_insert(tree, &unit, 0, &id));
  IS_BUSY(bxb_tree_update_pairs(tree, NULL, NULL));
  IS_BUSY(bxb_tree_destroy(tree));
  CHECK_OK(bxb_tree_validate(tree));
  ++attempts;
  return BXB_STOP;
}

static uint32_t on_hit(void *tree, const bxb_hit *hit) { return (void)hit, meddle(tree); }
static uint32_t on_pair(void *tree, const bxb_pair *pair) { return (void)pair, meddle(tree); }
static uint32_t on_node(void *tree, const bxb_node *node) { return (void)node, meddle(tree); }

/* A nested search that ends must not lift the outer one's guard. */
static float on_cast(void *tree, const bxb_cast_hit *hit, float max_t) {
  (void)hit, (void)max_t;
  CHECK_OK(bxb_tree_query_point_each(tree, point, NULL, on_hit, tree, NULL));
  meddle(tree);
  return -1;
}

static void check_reentry(bxb_tree *tree) {
  bxb_tree *other;
  attempts = 0;
  CHECK_OK(bxb_tree_clone(tree, &other));
  CHECK_OK(bxb_tree_query_box_each(tree, &unit, NULL, on_hit, tree, NULL));
  CHECK_OK(bxb_tree_cast_ray_each(tree, &ray, NULL, on_cast, tree, NULL));
  CHECK_OK(bxb_tree_walk_each(tree, on_node, tree));
  CHECK_OK(bxb_tree_find_pairs_each(tree, BXB_PAIRS_ALL, 0, 1, on_pair, tree, NULL));
  CHECK_OK(bxb_tree_find_pairs_with_each(other, tree, BXB_PAIRS_ALL, 0, 1, on_pair, tree, NULL));
  CHECK(attempts == 6);
  CHECK_OK(bxb_tree_destroy(other));
}

int main(void) {
  check_options();
  FOR_EACH_TREE(layout, simd) {
    bxb_tree *tree = new_tree(layout, simd);
    saved before;
    for (int at = 0; at < 3; ++at) CHECK_OK(bxb_tree_insert(tree, &unit, 0, &ids[at]));
    CHECK_OK(bxb_tree_remove(tree, ids[2]));
    before = save(tree);
    check_edits(tree);
    check_searches(tree);
    check_reentry(tree);
    CHECK(is_as_saved(tree, before));
    free(before.bytes);
    CHECK_OK(bxb_tree_destroy(tree));
  }
  return 0;
}
