/* A snapshot of mostly dead records that version 1.2 wrote still loads, with the same bodies, ids
 * and events to come. With a path as its argument, this program writes that snapshot instead. */
#include "tree_support.h"

/* Body n is the cube from n to n + 1, so it touches the next. Its user data is n. */
enum { BODIES = 1100, FIRST_KEPT = 700, KEPT = 5 };

/* The last kept body is removed after the update of the pairs. */
static void store(const char *path) {
  bxb_tree *tree = new_tree(BXB_LAYOUT_WIDE, BXB_SIMD_AUTO);
  bxb_id ids[BODIES];
  for (int at = 0; at < BODIES; ++at) {
    const bxb_box box = cube((float)at, (float)at + 1);
    CHECK_OK(bxb_tree_insert(tree, &box, (uint64_t)at, &ids[at]));
  }
  CHECK_OK(bxb_tree_remove_batch(tree, ids + FIRST_KEPT + KEPT, BODIES - FIRST_KEPT - KEPT));
  CHECK_OK(bxb_tree_remove_batch(tree, ids, FIRST_KEPT));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  CHECK_OK(bxb_tree_remove(tree, ids[FIRST_KEPT + KEPT - 1]));
  const saved snapshot = save(tree);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(snapshot.bytes, 1, snapshot.size, file) == snapshot.size && !fclose(file));
  free(snapshot.bytes);
  CHECK_OK(bxb_tree_destroy(tree));
}

static bxb_id id_of(uint64_t index, uint64_t generation) { return generation << 32 | index; }

static void check(bxb_tree *tree) {
  const bxb_box box = cube(-9, -8);
  bxb_body bodies[KEPT];
  bxb_pair pair;
  bxb_id id;
  size_t count, began, ended;
  CHECK_OK(bxb_tree_validate(tree));
  CHECK_OK(bxb_tree_get_bodies(tree, bodies, KEPT, &count));
  CHECK(count == KEPT - 1);
  for (size_t at = 0; at < count; ++at) {
    CHECK(bodies[at].id == id_of(FIRST_KEPT + at, 1) && bodies[at].user_data == FIRST_KEPT + at);
    CHECK(bodies[at].bounds.min[2] == (float)(FIRST_KEPT + at));
  }
  /* The record that was freed last is used first, in its next generation. */
  CHECK_OK(bxb_tree_insert(tree, &box, 0, &id));
  CHECK(id == id_of(FIRST_KEPT - 1, 3));
  CHECK_OK(bxb_tree_update_pairs(tree, &began, &ended));
  CHECK(began == 0 && ended == 1);
  CHECK_OK(bxb_tree_get_ended_pairs(tree, &pair, 1, &count));
  CHECK(pair.ids[1] == id_of(FIRST_KEPT + KEPT - 1, 1) &&
        pair.user_data[1] == FIRST_KEPT + KEPT - 1);
}

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 14];
  if (argc == 2) return store(argv[1]), 0;
  const size_t size = read_file("compat/v1.2/stored/emptied.tree", bytes, sizeof bytes);
  FOR_EACH_SIMD(simd) {
    const bxb_tree_options options = options_for(BXB_LAYOUT_WIDE, simd);
    bxb_tree *tree;
    CHECK_OK(bxb_tree_load_with(bytes, size, &options, &tree, NULL));
    check(tree);
    CHECK_OK(bxb_tree_destroy(tree));
  }
  return 0;
}
