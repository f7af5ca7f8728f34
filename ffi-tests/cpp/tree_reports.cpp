// The balancing reports, from C++.
#include "../c/tree_reports.h"

#include <memory>

int main() {
  FOR_EACH_TREE(layout, simd) {
    const auto replay = layout == BXB_LAYOUT_WIDE ? replay_wide : replay_binary;
    for (const report &given : reports) {
      std::unique_ptr<bxb_tree, decltype(&bxb_tree_destroy)> tree(new_tree(layout, simd),
                                                                  bxb_tree_destroy);
      replay(&given, tree.get());
    }
  }
}
