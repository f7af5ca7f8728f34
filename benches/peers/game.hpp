// Scenes of the kinds that games have: some boxes, and a seeded rule for each frame's changes.
#pragma once

#include <array>
#include <functional>

#include "workload.hpp"

// The bodies that change in one frame. A body moves once at most, and one that is replaced has the
// same place in `removed` and in `added`.
struct Step {
  std::vector<uint32_t> removed, added, moved;
};

// A copy plays on by itself, and gives the same frames.
struct Game {
  Game(const std::string &name, int frames, bool one_by_one)
      : name(name), frames(frames), one_by_one(one_by_one) {}

  void add(const bxb_box &box, bool fixed = false);
  // Plays one frame, and leaves the bodies in their new places.
  const Step &advance();
  std::vector<uint32_t> present_bodies() const;
  // The bodies that are not static and that the last frame moved or added.
  std::vector<uint32_t> awake_bodies() const;
  // Searches at bodies, of which every other one has just changed.
  Still still(size_t searches) const;

  std::string name;
  int frames;
  // Loads and moves with single calls, as most middleware does.
  bool one_by_one;
  std::vector<bxb_box> boxes;
  std::vector<uint8_t> is_static, is_present;
  // With a margin, each move comes with a displacement: the way that the body has just gone, unless
  // the game's bodies reappear and do not travel.
  float margin = 0;
  bool bodies_travel = true;
  std::vector<std::array<float, 3>> displacements;
  // Changes `boxes` and fills `step`.
  std::function<void(Game &)> rule;
  int frame = 0;
  Step step;

 private:
  std::vector<bxb_box> last_boxes;
};

// The same game, with the boxes that Boxbone stores for its margin. A body moves only when its
// stored box is replaced.
Game stored_boxes_of(const Game &game);

inline void shift(bxb_box &box, int axis, float by) {
  box.min[axis] += by;
  box.max[axis] += by;
}

inline float center(const bxb_box &box, int axis) { return (box.min[axis] + box.max[axis]) / 2; }
