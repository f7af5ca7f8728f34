// The twelve scenes and two piles on which Boxbone is compared with its peers. They are those of
// tests/tree/games/usual.rs.
#pragma once

#include "game.hpp"

std::vector<Game> usual_games(unsigned seed, float scale);
std::vector<Game> piles(unsigned seed, float scale);
