/* Runs the checks of `tree_middleware.h` in every layout and at every SIMD level. */
#include "tree_middleware.h"

int main(void) {
  FOR_EACH_TREE(layout, simd) check_middleware_calls(layout, simd);
  check_jobs(BXB_SIMD_AUTO);
  return 0;
}
