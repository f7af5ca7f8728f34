// Timing one operation of one contender.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "engine.hpp"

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

struct Least {
  double value = INFINITY;
  void offer(double other) { value = std::min(value, other); }
};

// Each frame's least time over several runs, which leaves out the machine's own pauses.
struct FrameTimes {
  void offer(size_t frame, double time) {
    if (frame == times.size()) times.push_back(time);
    times[frame] = std::min(times[frame], time);
  }
  double mean() const { return std::accumulate(times.begin(), times.end(), 0.0) / times.size(); }
  double worst() const { return *std::max_element(times.begin(), times.end()); }

  std::vector<double> times;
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
Result time_queries(Searchable &contender, const Still &still);
Result time_rays(Searchable &contender, const Still &still);
Playback time_frames(Contender &contender, const Film &film);

// Advances the engine's game by a frame, and returns the nanoseconds that the engine took.
double time_step(Engine &engine, Game &game);
// Ignores the order of the pairs, and the order within each.
uint64_t checksum(const std::vector<BodyPair> &pairs);
