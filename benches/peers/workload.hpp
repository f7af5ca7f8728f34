// The scenes, searches and motions that every contender gets. All are seeded.
#pragma once

#include <boxbone.h>

#include <cstdint>
#include <string>
#include <vector>

constexpr float margin = 0.1f;
constexpr const char *scene_names[] = {"uniform", "cluster", "grid"};

struct Segment {
  float origin[3];
  float direction[3];
};

struct Body {
  float center[3];
  float half[3];
  float velocity[3];
};

// Bodies at one moment, and searches among them.
struct Still {
  std::vector<bxb_box> boxes;
  std::vector<bxb_box> queries;
  std::vector<Segment> rays;
};

struct Scene {
  std::string name;
  float width;
  std::vector<Body> bodies;
  Still start;
  // Half of the bodies, in random order.
  std::vector<uint32_t> removals;
};

// Some bodies, and a new box for each.
struct Changes {
  std::vector<uint32_t> bodies;
  std::vector<bxb_box> boxes;
};

struct Frame {
  // The bodies that left their stored boxes.
  Changes escaped;
  // The bodies that are removed and added again elsewhere.
  Changes respawned;
};

struct Motion {
  uint32_t one_in;  // One body in this many moves.
  int frames;
  bool jitter;  // Bodies reverse every four frames, and not at the walls.
  bool churn;   // The movers change every 60 frames, and 0.5% of bodies respawn in each.
};

struct Film {
  std::vector<Frame> frames;
  size_t changes = 0;
  Still end;
};

Scene make_scene(const std::string &name, uint32_t count);
Film make_film(const Scene &scene, const Motion &motion);
// Fewer frames for larger scenes, so that each takes a similar time.
int usual_frames(const Scene &scene);

inline bool contains(const bxb_box &outer, const bxb_box &inner) {
  for (int axis = 0; axis < 3; ++axis) {
    if (inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis]) return false;
  }
  return true;
}

inline bxb_box with_margin(bxb_box box) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] -= margin;
    box.max[axis] += margin;
  }
  return box;
}
