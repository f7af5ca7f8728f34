// What the command line asks for. `run` describes the options.
#pragma once

#include <optional>

#include "engine.hpp"

struct Request {
  bool tsv = false;
  std::string study;
  // These three have a default for each study.
  std::optional<std::string> scene;
  std::optional<int> repeats;
  std::optional<uint32_t> size;
  std::vector<std::string> operations = {"insert", "build", "remove", "frame10",
                                         "jitter", "query", "ray"};
  std::vector<std::string> peers = {"physx", "jolt", "parry", "bullet"};
  unsigned seed = 1;
  float scale = 1;
  float margin = 0;
  bxb_tree_layout layout = BXB_LAYOUT_WIDE;
  Ending ending = Ending::clear_moved;
  std::optional<bool> one_by_one;

  std::vector<uint32_t> sizes_or(std::vector<uint32_t> usual) const {
    return size ? std::vector{*size} : usual;
  }

  std::vector<std::string> still_scenes() const {
    if (scene) return {*scene};
    return {std::begin(scene_names), std::end(scene_names)};
  }
};

Request parse(const std::vector<std::string> &words);
