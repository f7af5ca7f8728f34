/* `bxb_tree_search`: casts and nearest searches that leave out a group. */
#include "tree_support.h"

enum { BODIES = 3, SHOTS = 20 };

/* Unit cubes at 0, 2 and 4 on the diagonal, in groups 1, 2 and 3. */
static bxb_tree *row_of_cubes(bxb_tree_layout layout, bxb_simd simd, bxb_id *ids) {
  bxb_tree *tree = new_tree(layout, simd);
  const uint64_t groups[BODIES] = {1, 2, 3};
  for (int body = 0; body < BODIES; ++body) {
    const bxb_box box = cube(2.f * (float)body, 2.f * (float)body + 1);
    CHECK_OK(bxb_tree_insert(tree, &box, (uint64_t)body, &ids[body]));
  }
  CHECK_OK(bxb_tree_set_group_batch(tree, ids, BODIES, groups));
  return tree;
}

static bxb_search no_rows(void) {
  bxb_search search;
  memset(&search, 0, sizeof search);
  search.size = sizeof search;
  return search;
}

static void shots_pass_their_shooters(const bxb_tree *tree, const bxb_id *ids) {
  struct {
    bxb_ray ray;
    int other;
  } shots[SHOTS];
  uint64_t shooters[SHOTS];
  for (int shot = 0; shot < SHOTS; ++shot) {
    const float from = 2.f * (float)(shot % BODIES) + .5f;
    const bxb_ray ray = {{from, from, from}, {1, 1, 1}, 100};
    shots[shot].ray = ray;
    shooters[shot] = (uint64_t)(shot % BODIES + 1);
  }
  bxb_cast_hit hits[SHOTS];
  size_t offsets[SHOTS + 1], count;
  bxb_search search = no_rows();
  search.count = SHOTS;
  search.rays = &shots[0].ray;
  search.stride = sizeof *shots;
  search.skipped_groups = shooters;
  CHECK_STATUS(bxb_tree_search(tree, &search, hits, 2, offsets, &count, NULL),
               BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(count == 14 && offsets[SHOTS] == 14);
  CHECK_OK(bxb_tree_search(tree, &search, hits, SHOTS, offsets, &count, NULL));
  for (int shot = 0; shot < SHOTS; ++shot) {
    const int next = shot % BODIES + 1;
    CHECK(offsets[shot + 1] - offsets[shot] == (next < BODIES ? 1u : 0u));
    if (next < BODIES) CHECK(hits[offsets[shot]].id == ids[next] && hits[offsets[shot]].t == 1.5f);
  }

  CHECK_STATUS(bxb_tree_search(tree, &search, hits, SHOTS, NULL, &count, NULL),
               BXB_ERROR_NULL_POINTER);
  search.count = 1;
  search.skipped_groups = NULL;
  CHECK_OK(bxb_tree_search(tree, &search, hits, 1, NULL, &count, NULL));
  CHECK(count == 1 && hits[0].id == ids[0] && hits[0].t == 0);
}

static void sweeps_and_points_leave_out_a_group(const bxb_tree *tree, const bxb_id *ids) {
  const bxb_sweep sweep = {{{0, 0, 0}, {1, 1, 1}}, {1, 1, 1}, 100};
  const float point[3] = {2, 2, 2};
  const uint64_t middle = 2;
  bxb_cast_hit hits[BODIES];
  size_t count;
  bxb_search search = no_rows();
  search.count = 1;
  search.skipped_groups = &middle;
  search.sweeps = &sweep;
  search.mode = BXB_CAST_ALL;
  CHECK_OK(bxb_tree_search(tree, &search, hits, BODIES, NULL, &count, NULL));
  CHECK(count == 2 && hits[0].id == ids[0] && hits[1].id == ids[2] && hits[1].t == 3);

  search.points = point;
  CHECK_STATUS(bxb_tree_search(tree, &search, hits, BODIES, NULL, &count, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  search.sweeps = NULL;
  search.k = 1000;
  search.max_distance = 100;
  CHECK_STATUS(bxb_tree_search(tree, &search, hits, 1, NULL, &count, NULL),
               BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(count == 2);
  CHECK_OK(bxb_tree_search(tree, &search, hits, 2, NULL, &count, NULL));
  CHECK(count == 2 && hits[0].id == ids[0] && hits[1].id == ids[2]);
  CHECK_NEAR(hits[0].t, 1.7320508, 1e-6);
}

static void bad_input_is_refused(const bxb_tree *tree) {
  const float points[6] = {0, 0, 0, 2e18f, 0, 0};
  size_t offsets[3], count;
  int64_t row;
  bxb_search search = no_rows();
  CHECK_OK(bxb_tree_search(tree, &search, NULL, 0, offsets, &count, NULL));
  CHECK(count == 0 && offsets[0] == 0);
  CHECK_STATUS(bxb_tree_search(tree, NULL, NULL, 0, offsets, &count, NULL), BXB_ERROR_NULL_POINTER);
  search.count = 2;
  CHECK_STATUS(bxb_tree_search(tree, &search, NULL, 0, offsets, &count, NULL),
               BXB_ERROR_NULL_POINTER);
  search.points = points;
  CHECK_STATUS(bxb_tree_search(tree, &search, NULL, 0, offsets, &count, NULL),
               BXB_ERROR_OUT_OF_RANGE);
  CHECK_OK(bxb_tree_get_bad_row(tree, &row));
  CHECK(row == 1);
  search.mode = 99;
  CHECK_STATUS(bxb_tree_search(tree, &search, NULL, 0, offsets, &count, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  search.size = 8;
  CHECK_STATUS(bxb_tree_search(tree, &search, NULL, 0, offsets, &count, NULL),
               BXB_ERROR_STRUCT_SIZE);
}

/* Several shots of a batch walk at once, in a kernel of their own. */
static void batches_agree_with_sorted_casts(bxb_tree_layout layout, bxb_simd simd) {
  enum { CROWD = 2000, RAYS = 200 };
  static bxb_ray rays[RAYS];
  static bxb_cast_hit nearest[RAYS], all[CROWD];
  static size_t offsets[RAYS + 1];
  bxb_tree *tree = new_tree(layout, simd);
  uint64_t seed = 1;
  size_t count;
  for (int body = 0; body < CROWD; ++body) {
    const bxb_box box = random_box(&seed, 40);
    bxb_id id;
    CHECK_OK(bxb_tree_insert(tree, &box, 0, &id));
  }
  for (int ray = 0; ray < RAYS; ++ray) {
    for (int axis = 0; axis < 3; ++axis) {
      rays[ray].origin[axis] = 40 * random_unit(&seed);
      rays[ray].direction[axis] = random_unit(&seed) - .5f;
    }
    rays[ray].max_t = 100;
  }
  CHECK_OK(bxb_tree_cast_ray_batch(tree, rays, RAYS, 0, BXB_CAST_NEAREST, NULL, nearest, RAYS,
                                   offsets, &count, NULL));
  CHECK(count > RAYS / 4 && count < RAYS);
  for (int ray = 0; ray < RAYS; ++ray) {
    const bxb_cast_hit *first = nearest + offsets[ray];
    CHECK_OK(bxb_tree_cast_ray(tree, &rays[ray], BXB_CAST_ALL, NULL, all, CROWD, &count, NULL));
    CHECK(offsets[ray + 1] - offsets[ray] == (count > 0 ? 1u : 0u));
    if (count > 0) CHECK(first->id == all[0].id && first->t == all[0].t);
  }
  CHECK_OK(bxb_tree_destroy(tree));
}

int main(void) {
  FOR_EACH_TREE(layout, simd) {
    bxb_id ids[BODIES];
    bxb_tree *tree = row_of_cubes(layout, simd, ids);
    shots_pass_their_shooters(tree, ids);
    sweeps_and_points_leave_out_a_group(tree, ids);
    bad_input_is_refused(tree);
    bxb_tree_destroy(tree);
    batches_agree_with_sorted_casts(layout, simd);
  }
  return 0;
}
