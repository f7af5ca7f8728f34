// Seeded numbers that are the same with every standard library, which its distributions are not.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

// SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state(seed) {}

  size_t below(size_t bound) { return next() % bound; }
  float unit() { return std::ldexp(float(next() >> 40), -24); }
  float around(float distance) { return distance * (2 * unit() - 1); }

 private:
  uint64_t next() {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint64_t state;
};
