// What each broad phase is asked to do. Bodies are numbered from 0.
#pragma once

#include <array>
#include <memory>

#include "workload.hpp"

using BodyPair = std::array<uint32_t, 2>;

// The caller's work for each result. No contender can inline these.
extern "C" void note_hit(uint32_t body);
// Where the current ray enters the body's own box, or `max_t` if that is no nearer.
extern "C" float clip_ray(uint32_t body, float max_t);

class Searchable {
 public:
  virtual ~Searchable() = default;

  virtual void query(const bxb_box &box) = 0;
  // The nearest `clip_ray` in [0, 1].
  virtual float cast(const Segment &ray) = 0;
};

// Stores its bodies with the margin.
class Contender : public Searchable {
 public:
  virtual void build(const std::vector<bxb_box> &boxes) = 0;
  virtual void insert(uint32_t body, const bxb_box &box) = 0;
  virtual void remove(uint32_t body) = 0;
  // What the engine does before it searches again.
  virtual void settle_after_inserts() = 0;
  virtual void settle_after_removals() = 0;

  // Not timed: the state that the rest of an engine would have set up.
  virtual void forget_moves() {}
  virtual void prepare(const Changes &) {}
  // One frame is these two. The second finds the pairs that have a moved member.
  virtual void move(const Changes &escaped) = 0;
  virtual void find_pairs() = 0;
  // Not timed: what that found.
  virtual std::vector<BodyPair> pairs_found() const = 0;
};

// Room for a frame's pairs is made beforehand. The densest scene has under half this many.
constexpr size_t pairs_per_body = 40;

class BoxboneContender : public Contender {
 public:
  virtual bxb_tree_stats stats() const = 0;
};

// Each is made outside the timing, with room for `bodies` where the library can reserve it.
std::unique_ptr<BoxboneContender> make_boxbone(size_t bodies,
                                               bxb_tree_layout layout = BXB_LAYOUT_WIDE);
std::unique_ptr<Contender> make_parry(size_t bodies);
std::unique_ptr<Contender> make_bullet(size_t bodies);
std::unique_ptr<Contender> make_jolt(size_t bodies);
