// The crowds, levels and motions that games are made of.
#pragma once

#include <algorithm>
#include <cmath>

#include "game.hpp"

class GameParts {
 public:
  // `scale` multiplies the number of bodies.
  GameParts(unsigned seed, float scale) : dice{std::mt19937(seed)}, scale(scale) {}

  uint32_t scaled(int count) const { return std::max(1u, uint32_t(count * scale)); }

  // Unit cubes fill an eighth of this.
  static Extent room_for(uint32_t bodies) {
    const float side = 2 * std::cbrt(float(bodies));
    return {{side, side, side}};
  }

  void add_crowd(Game &game, uint32_t count, Extent space, float half) {
    while (count--) game.add(dice.cube_inside(space, half));
  }

  // Static boxes on a plain that is 2,000 wide.
  void add_level(Game &game, uint32_t count, float height) {
    while (count--) {
      const float x = dice.around(1000), y = height + 2 * dice.unit(), z = dice.around(1000);
      game.add(cube(x, y, z, 1 + 2 * dice.unit()), true);
    }
  }

  // The first `count` bodies fly straight and bounce off the walls, while `is_awake` says so.
  void fly(Game &game, uint32_t count, Extent space, float speed,
           bool (*is_awake)(uint32_t body, int frame) = nullptr) {
    std::vector<float> velocities(3 * count);
    const float widest = *std::max_element(space.size, space.size + 3);
    for (size_t at = 0; at < velocities.size(); ++at) {
      velocities[at] = dice.around(speed) * space.size[at % 3] / widest;
    }
    game.rule = [=](Game &game) mutable {
      for (uint32_t body = 0; body < count; ++body) {
        if (is_awake && !is_awake(body, game.frame)) continue;
        bxb_box &box = game.boxes[body];
        for (int axis = 0; axis < 3; ++axis) {
          float &velocity = velocities[3 * body + axis];
          if (velocity < 0 ? box.min[axis] < 0 : box.max[axis] > space.size[axis]) {
            velocity = -velocity;
          }
          shift(box, axis, velocity);
        }
        game.step.moved.push_back(body);
      }
    };
  }

  // Unit cubes, of which the first `movers` fly.
  Game flying_crowd(const char *name, uint32_t bodies, uint32_t movers, float speed = .15f) {
    Game game(name, 400);
    add_crowd(game, bodies, room_for(bodies), .5f);
    fly(game, movers, room_for(bodies), speed);
    return game;
  }

  // Gives each game its own dice, so that it plays the same whichever others are played.
  std::vector<Game> with_dice(std::vector<Game> games) const {
    for (Game &game : games) game.dice = dice;
    return games;
  }

  Dice dice;

 private:
  float scale;
};
