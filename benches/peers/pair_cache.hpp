// Events for the peers that only search for pairs.
#pragma once

#include "engine.hpp"

// It works as Boxbone's kept pairs do, so that no peer pays for a slower method: a pair that is
// found began unless its last boxes overlapped, and a kept one ended unless its present boxes do.
class PairCache {
 public:
  // Starts with the pairs that Boxbone finds before the game's first step.
  explicit PairCache(const Game &game);
  // Takes the pairs of the bodies that the game's last step changed.
  void update(const Game &game, const BodyPair *found, size_t count);

  Events events;

 private:
  void keep(BodyPair pair);
  template <class HasEnded>
  void end_pairs_of(uint32_t body, HasEnded has_ended);

  std::vector<bxb_box> last_boxes;
  std::vector<std::vector<uint32_t>> partners;
};
