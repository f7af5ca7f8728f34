/* The balancing reports, from C. */
#include "tree_reports.h"

int main(void) {
  FOR_EACH_TREE(layout, simd) {
    for (size_t at = 0; at < sizeof reports / sizeof *reports; ++at) {
      bxb_tree *tree = new_tree(layout, simd);
      (layout == BXB_LAYOUT_WIDE ? replay_wide : replay_binary)(&reports[at], tree);
      CHECK_OK(bxb_tree_destroy(tree));
    }
  }
  return 0;
}
