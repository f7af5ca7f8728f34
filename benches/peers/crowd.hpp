#pragma once

#include "measure.hpp"
#include "tree_handle.hpp"

// A tree of the uniform scene, whose first bodies fly straight and bounce off the walls.
class Crowd {
 public:
  Crowd(const Scene &scene, Ending ending, bxb_job_system jobs = {})
      : tree(make_tree(BXB_LAYOUT_WIDE, 0, jobs)),
        scene(scene),
        ending(ending),
        boxes(scene.start.boxes),
        ids(boxes.size()) {
    check(bxb_tree_build(tree.get(), boxes.data(), ids.size(), 0, nullptr, nullptr, nullptr,
                         ids.data()));
    check(ending == Ending::update_pairs ? bxb_tree_update_pairs(tree.get(), nullptr, nullptr)
                                         : bxb_tree_clear_moved(tree.get()));
  }

  // Returns the time of the calls. `speed` multiplies the scene's own, of up to 0.15 a frame.
  double move(size_t movers, float speed, bool one_by_one) {
    for (size_t body = velocities.size() / 3; body < movers; ++body) {
      for (float along : scene.bodies[body].velocity) velocities.push_back(speed * along);
    }
    for (size_t at = 0; at < 3 * movers; ++at) {
      float &min = boxes[at / 3].min[at % 3], &max = boxes[at / 3].max[at % 3];
      float &step = velocities[at];
      if (step < 0 ? max + step < 0 : min + step > scene.width) step = -step;
      min += step, max += step;
    }
    return nanoseconds_for([&] {
      if (!one_by_one)
        return check(
            bxb_tree_move_batch(tree.get(), ids.data(), movers, boxes.data(), 0, nullptr, 0));
      for (size_t body = 0; body < movers; ++body)
        check(bxb_tree_move(tree.get(), ids[body], &boxes[body], nullptr));
    });
  }

  double end_step() {
    return nanoseconds_for([&] {
      if (ending == Ending::update_pairs)
        return check(bxb_tree_update_pairs(tree.get(), nullptr, nullptr));
      size_t count;
      check(bxb_tree_find_pairs(tree.get(), BXB_PAIRS_MOVED, 0, 1, pairs.data(), pairs.size(),
                                &count, nullptr));
      check(bxb_tree_clear_moved(tree.get()));
    });
  }

  TreeHandle tree;

 private:
  const Scene &scene;
  Ending ending;
  std::vector<bxb_box> boxes;
  std::vector<bxb_id> ids;
  std::vector<float> velocities;
  std::vector<bxb_pair> pairs = std::vector<bxb_pair>(20000);
};
