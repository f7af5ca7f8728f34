/* The C library's sqrtf sets errno for a negative number, and Rust's stand-in does not. */
#include <boxbone.h>
#include <errno.h>
#include <math.h>

int main(void) {
  float (*volatile root)(float) = sqrtf;
  bxb_tree *tree;
  if (bxb_tree_create(NULL, &tree) != BXB_OK) return 1;
  errno = 0;
  if (!isnan(root(-1.0f)) || errno != EDOM) return 2;
  return bxb_tree_destroy(tree);
}
