/* A snapshot with groups that version 1.1 wrote still loads, with the same groups, pairs and
 * events. With a path as its argument, this program writes that snapshot instead. */
#include "tree_support.h"

/* The bodies all overlap, so groups alone decide the pairs. User data is a body's number. */
enum { BODIES = 12, PAIR_ROOM = BODIES * BODIES };
static const uint64_t FIRST_GROUPS[BODIES] = {0,          0,          1,          1, 1, 1ull << 32,
                                              1ull << 32, UINT64_MAX, UINT64_MAX, 5, 0, 1};

/* After the update of the pairs, the last body is removed and the first joins group 1. */
static void store(const char *path) {
  bxb_tree *tree = new_tree(BXB_LAYOUT_WIDE, BXB_SIMD_AUTO);
  bxb_id ids[BODIES];
  for (int at = 0; at < BODIES; ++at) {
    const bxb_box box = cube(0, 1 + (float)at);
    CHECK_OK(bxb_tree_insert(tree, &box, (uint64_t)at, &ids[at]));
  }
  CHECK_OK(bxb_tree_set_group_batch(tree, ids, BODIES, FIRST_GROUPS));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  CHECK_OK(bxb_tree_remove(tree, ids[BODIES - 1]));
  CHECK_OK(bxb_tree_set_group(tree, ids[0], 1));
  const saved snapshot = save(tree);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(snapshot.bytes, 1, snapshot.size, file) == snapshot.size && !fclose(file));
  free(snapshot.bytes);
  CHECK_OK(bxb_tree_destroy(tree));
}

static void check(bxb_tree *tree) {
  bxb_body bodies[BODIES];
  bxb_pair pairs[PAIR_ROOM];
  size_t count, began, ended;
  CHECK_OK(bxb_tree_validate(tree));
  CHECK_OK(bxb_tree_get_bodies(tree, bodies, BODIES, &count));
  CHECK(count == BODIES - 1);
  while (count > 0) {
    const bxb_body *body = &bodies[--count];
    uint64_t group;
    CHECK_OK(bxb_tree_get_group(tree, body->id, &group));
    CHECK(body->user_data < BODIES &&
          group == (body->user_data ? FIRST_GROUPS[body->user_data] : 1));
  }
  /* Of 66 pairs, 6 were inside group 1, and one inside each of two other groups. */
  CHECK_OK(bxb_tree_get_began_pairs(tree, pairs, PAIR_ROOM, &count));
  CHECK(count == 58);
  /* The removed body had 8 pairs, and the first had 3 more with group 1. */
  CHECK_OK(bxb_tree_update_pairs(tree, &began, &ended));
  CHECK(began == 0 && ended == 11);
  CHECK_OK(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, pairs, PAIR_ROOM, &count, NULL));
  CHECK(count == 47);
}

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 14];
  if (argc == 2) return store(argv[1]), 0;
  FILE *file = fopen("compat/v1.1/stored/groups.tree", "rb");
  CHECK(file);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  CHECK(feof(file) && fclose(file) == 0);
  FOR_EACH_SIMD(simd) {
    const bxb_tree_options options = options_for(BXB_LAYOUT_WIDE, simd);
    bxb_tree *tree;
    CHECK_OK(bxb_tree_load(bytes, size, &options, &tree));
    check(tree);
    CHECK_OK(bxb_tree_destroy(tree));
  }
  return 0;
}
