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
  std::vector<std::string> peers = {"jolt", "parry", "bullet"};
  unsigned seed = 1;
  float scale = 1;
  bxb_tree_layout layout = BXB_LAYOUT_WIDE;
  Ending ending = Ending::clear_moved;
  std::optional<bool> one_by_one;

  std::vector<uint32_t> sizes_or(std::vector<uint32_t> usual) const {
    return size ? std::vector{*size} : usual;
  }
};

Request parse(const std::vector<std::string> &words);
