#include "scripted_games.hpp"

#include <memory>
#include <set>

struct Script;

struct Opening {
  const char *name;
  size_t name_length, frames, bodies, first_static;
};

// These are in src/scripts.rs.
extern "C" {
Script *script_create(bool is_pile, size_t index, uint64_t seed, float scale);
void script_destroy(Script *);
Opening script_opening(const Script *);
bxb_box script_box(const Script *, size_t body);
void script_play(Script *, size_t frame, void (*)(void *, size_t, bool, const bxb_box *), void *);
}

namespace {

// Unless a study says otherwise, these are played with single calls.
const std::set<std::string> one_by_one = {"town",      "stroll",   "respawn",
                                          "streaming", "enclosed", "line"};

using OwnedScript = std::unique_ptr<Script, decltype(&script_destroy)>;

struct Choice {
  OwnedScript create() const {
    return {script_create(is_pile, index, seed, scale), script_destroy};
  }

  bool is_pile;
  size_t index;
  unsigned seed;
  float scale;
};

void note_change(void *context, size_t body, bool is_new, const bxb_box *to) {
  Game &game = *static_cast<Game *>(context);
  game.boxes[body] = *to;
  if (is_new) game.step.removed.push_back(body);
  (is_new ? game.step.added : game.step.moved).push_back(body);
}

// A script cannot be copied, so a copy of the rule starts its own when it is first asked to play.
class Rule {
 public:
  explicit Rule(Choice choice) : choice(choice) {}
  Rule(const Rule &other) : choice(other.choice) {}

  void operator()(Game &game) {
    if (!script) {
      script = choice.create();
      const auto ignore = [](void *, size_t, bool, const bxb_box *) {};
      for (int past = 0; past < game.frame; ++past)
        script_play(script.get(), past, ignore, nullptr);
    }
    script_play(script.get(), game.frame, note_change, &game);
  }

 private:
  Choice choice;
  OwnedScript script{nullptr, script_destroy};
};

std::vector<Game> games_from(Choice choice) {
  std::vector<Game> games;
  for (; const OwnedScript script = choice.create(); ++choice.index) {
    const Opening opening = script_opening(script.get());
    const std::string name(opening.name, opening.name_length);
    Game &game = games.emplace_back(name, opening.frames, one_by_one.count(name));
    for (size_t body = 0; body < opening.bodies; ++body) {
      game.add(script_box(script.get(), body), body >= opening.first_static);
    }
    game.bodies_travel = name != "respawn";
    game.rule = Rule(choice);
  }
  return games;
}

}  // namespace

std::vector<Game> usual_games(unsigned seed, float scale) {
  return games_from({false, 0, seed, scale});
}

std::vector<Game> piles(unsigned seed, float scale) { return games_from({true, 0, seed, scale}); }
