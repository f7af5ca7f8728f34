#include "studies.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "measure.hpp"

namespace {

void require_equal(uint64_t answers, uint64_t others) {
  if (answers != others) throw std::runtime_error("the answers differ");
}

// The binary layout's two rules, on a tree made one body at a time in which every body then moves.
void compare_rules(const Scene &scene, int repeats) {
  const Film film = make_film(scene, {1, 10, false, false});
  Least add[2], update[2], pairs[2];
  uint64_t answers[2] = {};
  for (int run = 0; run < 2 * repeats; ++run) {
    const int rule = run % 2;
    auto tree = make_boxbone(scene.bodies.size(),
                             rule ? BXB_LAYOUT_BINARY_VOLUME : BXB_LAYOUT_BINARY_HEIGHT);
    add[rule].offer(nanoseconds_for([&] { insert_all(*tree, scene.start); }));
    const Playback playback = time_frames(*tree, film);
    update[rule].offer(playback.move_nanoseconds);
    pairs[rule].offer(playback.whole.nanoseconds - playback.move_nanoseconds);
    answers[rule] = playback.whole.answers;
  }
  require_equal(answers[0], answers[1]);
  const auto gain = [](const Least times[2]) {
    return 100 * (times[0].value / times[1].value - 1);
  };
  std::printf(
      "speed of the volume rule over the height rule: add %+.1f%%, update %+.1f%%, pairs %+.1f%%\n",
      gain(add), gain(update), gain(pairs));
}

void compare_churned_with_fresh(const Scene &scene, int repeats) {
  const Film film = make_film(scene, {10, 600, false, true});
  auto churned = make_boxbone(scene.bodies.size()), fresh = make_boxbone(scene.bodies.size());
  churned->build(scene.start.boxes);
  time_frames(*churned, film);
  fresh->build(film.end.boxes);
  Least queries[2], rays[2];
  uint64_t answers[2] = {};
  for (int run = 0; run < 2 * repeats; ++run) {
    Contender &tree = run % 2 ? *fresh : *churned;
    queries[run % 2].offer(time_queries(tree, film.end).nanoseconds);
    // Stored boxes depend on their history, so only the rays' answers can be compared.
    const Result result = time_rays(tree, film.end);
    rays[run % 2].offer(result.nanoseconds);
    answers[run % 2] = result.answers;
  }
  require_equal(answers[0], answers[1]);
  std::printf("after 600 frames of churn over a fresh build: queries %.2f, rays %.2f\n",
              queries[0].value / queries[1].value, rays[0].value / rays[1].value);
}

void find_spikes(const Scene &scene, int repeats) {
  const Film film = make_film(scene, {100, 600, false, false});
  FrameTimes least;
  Least worn, fresh;
  for (int run = 0; run < repeats; ++run) {
    auto tree = make_boxbone(scene.bodies.size());
    tree->build(scene.start.boxes);
    const std::vector<double> times = time_frames(*tree, film).frame_nanoseconds;
    for (size_t at = 0; at < times.size(); ++at) least.offer(at, times[at]);
    worn.offer(time_queries(*tree, film.end).nanoseconds);
    tree->settle_after_inserts();
    fresh.offer(time_queries(*tree, film.end).nanoseconds);
  }
  std::vector<double> &frames = least.times;
  std::sort(frames.begin(), frames.end());
  const double median = frames[frames.size() / 2];
  std::printf(
      "600 frames with 1%% moving: median %.2f ms, worst %.2f ms, ratio %.2f; "
      "queries then over a rebuild %.2f\n",
      median / 1e6, frames.back() / 1e6, frames.back() / median, worn.value / fresh.value);
}

void compare_with_ten_times_as_many(const Scene &scene, int repeats) {
  const Scene larger = make_scene(scene.name, uint32_t(10 * scene.bodies.size()));
  Least build[2];
  double bytes = 0;
  for (int run = 0; run < 2 * repeats; ++run) {
    const Scene &chosen = run % 2 ? larger : scene;
    auto tree = make_boxbone(chosen.bodies.size());
    build[run % 2].offer(time_build(*tree, chosen).nanoseconds);
    bytes = double(tree->stats().bytes) / chosen.bodies.size();
  }
  std::printf("ten times as many: build %.0f ns a box against %.0f, ratio %.2f; %.0f bytes a box\n",
              build[1].value, build[0].value, build[1].value / build[0].value, bytes);
}

}  // namespace

void run_study(const std::string &study, const std::string &scene, uint32_t bodies, int repeats) {
  const auto run = study == "rules"    ? compare_rules
                   : study == "churn"  ? compare_churned_with_fresh
                   : study == "spikes" ? find_spikes
                   : study == "scale"  ? compare_with_ten_times_as_many
                                       : throw std::invalid_argument("no study is called " + study);
  std::printf("%-8s %7u  ", scene.c_str(), bodies);
  run(make_scene(scene, bodies), repeats);
}
