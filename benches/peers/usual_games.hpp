// The twelve scenes on which Boxbone is compared with its peers.
#pragma once

#include "game.hpp"

std::vector<Game> usual_games(unsigned seed, float scale);
