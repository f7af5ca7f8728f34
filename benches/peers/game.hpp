// Scenes of the kinds that games have: some boxes, and a seeded rule for each frame's changes.
#pragma once

#include <array>
#include <functional>
#include <random>

#include "workload.hpp"

// The bodies that change in one frame. A body moves once at most, and one that is replaced has the
// same place in `removed` and in `added`.
struct Step {
  std::vector<uint32_t> removed, added, moved;
};

struct Extent {
  float size[3];
};

// These draws are the same with every standard library, which its distributions are not.
struct Dice {
  float unit() { return float(bits() >> 8) / (1 << 24); }
  float around(float reach) { return reach * (2 * unit() - 1); }
  bxb_box cube_inside(Extent space, float half);

  std::mt19937 bits;
};

// A copy plays on by itself, and gives the same frames.
struct Game {
  Game(const char *name, int frames, bool one_by_one = false)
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
  Dice dice;
  int frame = 0;
  Step step;

 private:
  std::vector<bxb_box> last_boxes;
};

// The same game, with the boxes that Boxbone stores for its margin. A body moves only when its
// stored box is replaced.
Game stored_boxes_of(const Game &game);

inline bxb_box cube(float x, float y, float z, float half) {
  return {{x - half, y - half, z - half}, {x + half, y + half, z + half}};
}

inline void shift(bxb_box &box, int axis, float by) {
  box.min[axis] += by;
  box.max[axis] += by;
}

inline float center(const bxb_box &box, int axis) { return (box.min[axis] + box.max[axis]) / 2; }
