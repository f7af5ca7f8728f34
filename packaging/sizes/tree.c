/* Makes a tree and casts a ray. */
#include <boxbone.h>

int main(void) {
  const bxb_box box = {{4, -1, -1}, {6, 1, 1}};
  const bxb_ray ray = {{0, 0, 0}, {1, 0, 0}, 100};
  bxb_tree *tree;
  bxb_id id;
  bxb_cast_hit hit;
  size_t hits;
  return bxb_tree_create(NULL, &tree) || bxb_tree_insert(tree, &box, 0, &id) ||
         bxb_tree_cast_ray(tree, &ray, BXB_CAST_NEAREST, NULL, &hit, 1, &hits, NULL) ||
         bxb_tree_destroy(tree);
}
