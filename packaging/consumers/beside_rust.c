/* Boxbone and another Rust library in one program. */
#include <boxbone.h>

size_t neighbour_unwind(size_t length);

int main(void) {
  bxb_tree *tree;
  if (bxb_tree_create(NULL, &tree) != BXB_OK) return 1;
  if (neighbour_unwind(7) != 7) return 2;
  return bxb_tree_destroy(tree);
}
