// Embree's nearest hit among boxes.
#pragma once

#include <memory>

#include "workload.hpp"

class EmbreeScene {
 public:
  // Builds at Embree's default quality. The boxes must outlive the scene.
  explicit EmbreeScene(const std::vector<bxb_box> &boxes);
  ~EmbreeScene();

  // The least `t` in [0, 1] at which the ray is in a box, or infinity.
  float cast(const Segment &ray) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles;
};
