// Timing one operation of one contender.
#pragma once

#include <chrono>

#include "contender.hpp"

// The time for each box, query or change, and a checksum of the answers that ignores their order.
struct Result {
  double nanoseconds = 0;
  uint64_t answers = 0;
};

struct Playback {
  Result whole;
  double move_nanoseconds = 0;
  std::vector<double> frame_nanoseconds;
};

template <class Work>
double nanoseconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void insert_all(Contender &contender, const Still &still);

// These take an empty contender.
Result time_inserts(Contender &contender, const Scene &scene);
Result time_build(Contender &contender, const Scene &scene);
Result time_removals(Contender &contender, const Scene &scene);

// These take one that holds the bodies.
Result time_queries(Contender &contender, const Still &still);
Result time_rays(Contender &contender, const Still &still);
Playback time_frames(Contender &contender, const Film &film);
