// A broad phase that plays a game, driven as its own engine would drive it.
#pragma once

#include "contender.hpp"
#include "game.hpp"

struct Events {
  std::vector<BodyPair> began, ended;
};

// An engine is made with its game's bodies loaded, and the game must outlive it.
class Engine {
 public:
  virtual ~Engine() = default;

  // Not timed: the state that the rest of an engine would have set up for the game's last step.
  virtual void prepare() {}
  // Makes that step's changes, and finds the pairs that began and ended. Static bodies do not pair
  // with each other.
  virtual void step() = 0;
  // Not timed: those pairs.
  virtual Events events() const = 0;
  // Null for a broad phase that answers no queries.
  virtual Searchable *searchable() = 0;
};

class TreeEngine : public Engine, public Searchable {
 public:
  Searchable *searchable() override { return this; }
};

// How Boxbone's caller ends a step. `clear_moved` follows a search for the moved pairs. Only
// `update_pairs` gives events.
enum class Ending { clear_moved, update_pairs, none };

class BoxboneEngine : public TreeEngine {
 public:
  virtual bxb_tree *handle() = 0;
};

std::unique_ptr<BoxboneEngine> make_boxbone_engine(const Game &game,
                                                   bxb_tree_layout layout = BXB_LAYOUT_WIDE,
                                                   Ending ending = Ending::update_pairs);
// The peers take their game's boxes as they are, and ignore its margin; see `stored_boxes_of`.
std::unique_ptr<Engine> make_physx_engine(const Game &game);
std::unique_ptr<Engine> make_parry_engine(const Game &game);
std::unique_ptr<Engine> make_bullet_engine(const Game &game);
std::unique_ptr<Engine> make_jolt_engine(const Game &game);
