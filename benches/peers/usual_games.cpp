#include "usual_games.hpp"

#include "game_parts.hpp"

namespace {

// A busy spot above a large level.
Game arena(GameParts &parts) {
  Game game("arena", 400);
  const uint32_t movers = parts.scaled(5000);
  const Extent space = parts.room_for(movers);
  parts.add_crowd(game, movers, space, .5f);
  parts.add_level(game, parts.scaled(50000), -20);
  parts.fly(game, movers, space, .15f);
  return game;
}

// Walkers among the level's own boxes.
Game town(GameParts &parts) {
  Game game("town", 400, true);
  const Extent space{{200, 2, 200}};
  parts.add_crowd(game, parts.scaled(5000), space, .5f);
  parts.add_level(game, parts.scaled(50000), 0);
  parts.fly(game, parts.scaled(5000), space, .15f);
  return game;
}

Game projectiles(GameParts &parts) {
  Game game("projectiles", 400);
  const Extent space{{300, 10, 300}};
  parts.add_crowd(game, parts.scaled(500), space, .1f);
  parts.add_crowd(game, parts.scaled(19500), space, .5f);
  parts.fly(game, parts.scaled(500), space, 15);
  return game;
}

// Debris flies apart from one spot, in a level.
Game burst(GameParts &parts) {
  Game game("burst", 400);
  parts.add_crowd(game, parts.scaled(2000), {{4, 4, 4}}, .1f);
  parts.add_level(game, parts.scaled(50000), -4);
  parts.fly(game, parts.scaled(2000), {{200, 50, 200}}, 1);
  return game;
}

// Bodies wake and fall asleep, a twentieth at a time.
Game waves(GameParts &parts) {
  Game game("waves", 1000);
  const uint32_t bodies = parts.scaled(30000);
  parts.add_crowd(game, bodies, parts.room_for(bodies), .5f);
  parts.fly(game, bodies, parts.room_for(bodies), .15f,
            [](uint32_t body, int frame) { return (body + frame / 2) % 500 < 25; });
  return game;
}

// In each frame 20 bodies, chosen anew, take one step, or with no stride reappear anywhere.
Game few_at_random(GameParts &parts, const char *name, uint32_t bodies, int frames, float stride) {
  Game game(name, frames, true);
  const Extent space = parts.room_for(bodies);
  parts.add_crowd(game, bodies, space, .5f);
  game.bodies_travel = stride > 0;
  game.rule = [=](Game &game) {
    std::vector<uint32_t> &moved = game.step.moved;
    while (moved.size() < 20) {
      const uint32_t body = game.dice.bits() % bodies;
      if (std::count(moved.begin(), moved.end(), body)) continue;
      bxb_box &box = game.boxes[moved.emplace_back(body)];
      if (stride == 0) box = game.dice.cube_inside(space, .5f);
      for (int axis = 0; axis < 3; ++axis) {
        const float by = game.dice.around(stride);
        shift(box, axis, std::clamp(by, -box.max[axis], space.size[axis] - box.min[axis]));
      }
    }
  };
  return game;
}

// A level loads ahead of the player and unloads behind.
Game streaming(GameParts &parts) {
  Game game("streaming", 1000, true);
  const uint32_t strips = 250, per_strip = parts.scaled(200);
  const auto place = [](Dice &dice, uint32_t strip) {
    const float x = 4 * (strip + dice.unit()), y = 10 * dice.unit(), z = 1000 * dice.unit();
    return cube(x, y, z, .5f + dice.unit());
  };
  for (uint32_t body = 0; body < strips * per_strip; ++body) {
    game.add(place(parts.dice, body / per_strip), true);
  }
  game.rule = [=](Game &game) {
    const uint32_t first = game.frame % strips * per_strip;
    for (uint32_t body = first; body < first + per_strip; ++body) {
      game.boxes[body] = place(game.dice, strips + game.frame);
      game.step.added.push_back(body);
    }
    game.step.removed = game.step.added;
  };
  return game;
}

// A trigger around everything and a deep floor. Single calls load the last bodies first.
Game enclosed(GameParts &parts) {
  Game game = parts.flying_crowd("enclosed", parts.scaled(10000), parts.scaled(3000));
  game.one_by_one = true;
  game.add({{-1000, -100, -1000}, {1000, 0, 1000}}, true);
  game.add(cube(0, 0, 0, 2000), true);
  return game;
}

// Intervals on one axis: no box has any area.
Game line(GameParts &parts) {
  Game game("line", 200, true);
  const Extent space{{float(parts.scaled(20000)), 0, 0}};
  parts.add_crowd(game, parts.scaled(10000), space, 0);
  for (bxb_box &box : game.boxes) box.max[0] += 1;
  parts.fly(game, parts.scaled(1000), space, .5f);
  return game;
}

// A heap jostles on a floor: about seven pairs a body, and bodies in no spatial order.
Game pile(GameParts &parts, const char *name, uint32_t side, uint32_t layers, int frames) {
  Game game(name, frames);
  Dice &dice = parts.dice;
  const uint32_t bodies = side * side * parts.scaled(layers);
  for (uint32_t body = 0; body < bodies; ++body) {
    const float x = body % side + dice.around(.15f), y = body / side / side + dice.around(.15f),
                z = body / side % side + dice.around(.15f);
    game.add(cube(x, y, z, .55f));
    std::swap(game.boxes.back(), game.boxes[dice.bits() % (body + 1)]);
  }
  game.add({{-9, -9, -9}, {side + 9.f, -.45f, side + 9.f}}, true);
  std::vector<float> strides(3 * bodies);
  for (float &stride : strides) stride = dice.around(.01f);
  game.rule = [=](Game &game) {
    for (uint32_t body = 0; body < bodies; ++body) {
      for (int axis = 0; axis < 3; ++axis) {
        const bool is_going = (game.frame + 7 * body + 5 * axis) % 32 < 16;
        shift(game.boxes[body], axis, strides[3 * body + axis] * (is_going ? 1 : -1));
      }
      game.step.moved.push_back(body);
    }
  };
  return game;
}

}  // namespace

std::vector<Game> usual_games(unsigned seed, float scale) {
  GameParts parts(seed, scale);
  return parts.with_dice({
      arena(parts),
      town(parts),
      parts.flying_crowd("tenth", parts.scaled(30000), parts.scaled(3000)),
      parts.flying_crowd("swarm", parts.scaled(10000), parts.scaled(10000)),
      projectiles(parts),
      burst(parts),
      waves(parts),
      few_at_random(parts, "stroll", parts.scaled(10000), 20000, 1),
      few_at_random(parts, "respawn", parts.scaled(100000), 10000, 0),
      streaming(parts),
      enclosed(parts),
      line(parts),
  });
}

std::vector<Game> piles(unsigned seed, float scale) {
  GameParts parts(seed, scale);
  return parts.with_dice({pile(parts, "pile10k", 32, 10, 80), pile(parts, "pile100k", 71, 20, 40)});
}
