// A Boxbone tree that frees itself, and errors as exceptions.
#pragma once

#include <boxbone.h>

#include <memory>
#include <stdexcept>

inline void check(bxb_status status) {
  if (status != BXB_OK) throw std::runtime_error(bxb_status_text(status));
}

using TreeHandle = std::unique_ptr<bxb_tree, decltype(&bxb_tree_destroy)>;

inline TreeHandle make_tree(bxb_tree_layout layout = BXB_LAYOUT_WIDE, float margin = 0,
                            bxb_job_system jobs = {}) {
  bxb_tree_options options;
  check(bxb_tree_options_init(&options, sizeof options));
  options.layout = layout;
  options.margin = margin;
  options.job_system = jobs;
  bxb_tree *tree;
  check(bxb_tree_create(&options, &tree));
  return {tree, bxb_tree_destroy};
}
