// A broad phase that plays a game, driven as its own engine would drive it, with no margin.
#pragma once

#include "contender.hpp"
#include "game.hpp"

// An engine is made with its game's bodies loaded, and the game must outlive it.
class Engine : public Searchable {
 public:
  // Not timed: the state that the rest of an engine would have set up for the game's last step.
  virtual void prepare() {}
  // Makes that step's changes, and finds the pairs with a changed member, unless both are static.
  virtual void step() = 0;
};

// How Boxbone's caller ends a step. `clear_moved` follows a search for the moved pairs, and only
// then are there `pairs_found`.
enum class Ending { clear_moved, update_pairs, none };

class BoxboneEngine : public Engine {
 public:
  virtual bxb_tree *handle() = 0;
};

std::unique_ptr<BoxboneEngine> make_boxbone_engine(const Game &game,
                                                   bxb_tree_layout layout = BXB_LAYOUT_WIDE,
                                                   Ending ending = Ending::clear_moved);
std::unique_ptr<Engine> make_parry_engine(const Game &game);
std::unique_ptr<Engine> make_bullet_engine(const Game &game);
std::unique_ptr<Engine> make_jolt_engine(const Game &game);
