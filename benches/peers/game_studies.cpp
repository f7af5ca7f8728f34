#include "game_studies.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

#include "measure.hpp"
#include "tree_handle.hpp"
#include "scripted_games.hpp"

namespace {

constexpr size_t timed_searches = 4000;
constexpr int search_rounds = 5;
constexpr size_t shape_queries = 1000;
constexpr int shape_checks = 40;

std::vector<Game> chosen_games(const Request &request) {
  const std::string name = request.scene.value_or("usual");
  std::vector<Game> chosen;
  const auto choose = [&](const char *group, std::vector<Game> games) {
    for (Game &game : games) {
      game.one_by_one = request.one_by_one.value_or(game.one_by_one);
      game.margin = request.margin;
      if (name == "all" || name == group || name == game.name) chosen.push_back(std::move(game));
    }
  };
  choose("usual", usual_games(request.seed, request.scale));
  choose("piles", piles(request.seed, request.scale));
  if (chosen.empty()) throw std::invalid_argument("no scene is called " + name);
  return chosen;
}

// One library's least times in one game.
struct Player {
  std::string name;
  std::function<std::unique_ptr<Engine>(const Game &)> make;
  std::unique_ptr<Game> game{};
  std::unique_ptr<Engine> engine{};
  FrameTimes frames{};
  Least query{}, ray{};
  size_t events = 0;

  // Returns a checksum of the events.
  uint64_t play(const Game &start) {
    engine.reset();
    game = std::make_unique<Game>(name == "boxbone" ? start : stored_boxes_of(start));
    engine = make(*game);
    uint64_t answers = events = 0;
    for (int frame = 0; frame < start.frames; ++frame) {
      frames.offer(frame, time_step(*engine, *game));
      const auto [began, ended] = engine->events();
      events += began.size() + ended.size();
      answers = 5 * answers + 3 * checksum(began) + checksum(ended);
    }
    return answers;
  }

  // Returns a checksum of the hits, if it can search.
  std::optional<uint64_t> search(const Still &still) {
    Searchable *tree = engine->searchable();
    if (!tree) return {};
    const Result queries = time_queries(*tree, still), rays = time_rays(*tree, still);
    query.offer(queries.nanoseconds);
    ray.offer(rays.nanoseconds);
    return queries.answers ^ rays.answers;
  }
};

// Boxbone is the first.
std::vector<Player> chosen_players(const Request &request) {
  const std::map<std::string, decltype(&make_jolt_engine)> peers = {{"physx", make_physx_engine},
                                                                    {"jolt", make_jolt_engine},
                                                                    {"parry", make_parry_engine},
                                                                    {"bullet", make_bullet_engine}};
  std::vector<Player> players;
  players.push_back(
      {"boxbone", [&](const Game &game) { return make_boxbone_engine(game, request.layout); }});
  for (const std::string &name : request.peers) {
    if (!peers.count(name)) throw std::invalid_argument("no peer is called " + name);
    players.push_back({name, peers.at(name)});
  }
  return players;
}

// Gives each player its turn in each round, and requires the same checksum from all.
template <class Turn>
void take_turns(std::vector<Player> &players, int rounds, const std::string &what, Turn turn) {
  std::optional<uint64_t> expected;
  while (rounds--) {
    for (Player &player : players) {
      const std::optional<uint64_t> answers = turn(player);
      if (!answers) continue;
      if (expected && answers != expected) {
        throw std::runtime_error(player.name + " found other " + what);
      }
      expected = answers;
    }
  }
}

// Each peer's mean frame over ours, and then the best peer's frame, query and ray over ours.
std::vector<double> ratios_of(const std::vector<Player> &players) {
  const Player &ours = players[0];
  std::vector<double> ratios;
  Least frame, query, ray;
  for (auto peer = players.begin() + 1; peer != players.end(); ++peer) {
    ratios.push_back(peer->frames.mean() / ours.frames.mean());
    frame.offer(ratios.back());
    query.offer(peer->query.value / ours.query.value);
    ray.offer(peer->ray.value / ours.ray.value);
  }
  if (!ratios.empty()) ratios.insert(ratios.end(), {frame.value, query.value, ray.value});
  return ratios;
}

// A search that was not timed has no figure. It returns the width.
int print_figure(double figure, int decimals = 2) {
  return std::isfinite(figure) ? std::printf(" %6.*f", decimals, figure) : std::printf(" %6s", "-");
}

struct Walk {
  double nodes = 0;
  size_t hits = 0;
};

Walk walk(const bxb_tree *tree, const std::vector<bxb_box> &queries) {
  const auto count = [](void *hits, const bxb_hit *) -> uint32_t {
    ++*static_cast<size_t *>(hits);
    return BXB_CONTINUE;
  };
  Walk walk;
  for (const bxb_box &box : queries) {
    bxb_visits visits{};
    visits.size = sizeof visits;
    check(bxb_tree_query_box_each(tree, &box, nullptr, count, &walk.hits, &visits));
    walk.nodes += visits.nodes;
  }
  return walk;
}

double shape_of(const bxb_tree *tree, Game game, bxb_tree_layout layout) {
  const std::vector<bxb_box> queries = game.still(shape_queries).queries;
  game.one_by_one = false;
  const Walk worn = walk(tree, queries);
  const Walk fresh = walk(make_boxbone_engine(game, layout, Ending::none)->handle(), queries);
  if (worn.hits != fresh.hits) throw std::runtime_error("the answers differ in " + game.name);
  return worn.nodes / fresh.nodes;
}

}  // namespace

void study_scenes(const Request &request) {
  std::vector<Game> games = chosen_games(request);
  // Each peer gets a step's changes at once, and so does Boxbone unless it is asked not to.
  for (Game &game : games) game.one_by_one = request.one_by_one.value_or(false);
  const std::vector<Player> names = chosen_players(request);
  std::puts("Mean and worst frames in us, our searches in ns, then peers' times over ours.");
  std::printf("%-12s %9s", "scene", "events");
  for (const Player &player : names) std::printf(" %8s %7s", player.name.c_str(), "worst");
  std::printf(" %6s %6s |", "query", "ray");
  for (const std::string &peer : request.peers) std::printf(" %6s", peer.c_str());
  std::puts(request.peers.empty() ? "" : "   best  query    ray");

  std::vector<double> means;
  int left_width = 0;
  for (const Game &game : games) {
    std::vector<Player> players = chosen_players(request);
    const Player &ours = players[0];
    take_turns(players, request.repeats.value_or(1), "events in " + game.name,
               [&](Player &player) { return player.play(game); });
    const Still end = ours.game->still(timed_searches);
    // With a margin a box may shrink, and Jolt's searches then go on finding the larger one.
    take_turns(players, request.margin > 0 ? 0 : search_rounds, "hits in " + game.name,
               [&](Player &player) { return player.search(end); });

    left_width = std::printf("%-12s %9zu", game.name.c_str(), ours.events);
    for (const Player &player : players) {
      left_width +=
          std::printf(" %8.1f %7.0f", player.frames.mean() / 1e3, player.frames.worst() / 1e3);
    }
    left_width += print_figure(ours.query.value, 0);
    left_width += print_figure(ours.ray.value, 0);
    std::printf(" |");
    const std::vector<double> ratios = ratios_of(players);
    means.resize(ratios.size(), 1);
    for (size_t at = 0; at < ratios.size(); ++at) {
      print_figure(ratios[at]);
      means[at] *= std::pow(ratios[at], 1.0 / games.size());
    }
    std::puts("");
  }
  if (means.empty()) return;
  std::printf("%-*s |", left_width, "geomean");
  for (double mean : means) print_figure(mean);
  std::puts("");
}

void study_shape(const Request &request) {
  if (request.margin > 0) throw std::invalid_argument("shape is measured without a margin");
  std::vector<Game> games = chosen_games(request);
  std::puts("scene        mean_shape worst_shape mean_frame worst_frame (us)");
  double geomean = 1, worst_of_all = 0;
  for (Game &game : games) {
    const auto engine = make_boxbone_engine(game, request.layout, request.ending);
    FrameTimes frames;
    double mean = 0, worst = 0;
    for (int frame = 0; frame < game.frames; ++frame) {
      frames.offer(frame, time_step(*engine, game));
      if (game.frame % (game.frames / shape_checks) != 0) continue;
      const double shape = shape_of(engine->handle(), game, request.layout);
      mean += shape / shape_checks;
      worst = std::max(worst, shape);
    }
    std::printf("%-12s %10.2f %11.2f %10.1f %11.0f\n", game.name.c_str(), mean, worst,
                frames.mean() / 1e3, frames.worst() / 1e3);
    geomean *= std::pow(mean, 1.0 / games.size());
    worst_of_all = std::max(worst_of_all, worst);
  }
  std::printf("%-12s %10.2f %11.2f\n", "geomean, max", geomean, worst_of_all);
}
