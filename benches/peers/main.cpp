// Runs the contenders in turn on each operation, and prints the best peer's time over Boxbone's.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <stdexcept>

#include "cost_studies.hpp"
#include "game_studies.hpp"
#include "job_studies.hpp"
#include "measure.hpp"
#include "ray_study.hpp"
#include "studies.hpp"

namespace {

struct Entrant {
  const char *name;
  std::unique_ptr<Contender> (*make)(size_t bodies);
};

const Entrant entrants[] = {
    {"boxbone", [](size_t bodies) -> std::unique_ptr<Contender> { return make_boxbone(bodies); }},
    {"parry", make_parry},
    {"bullet", make_bullet},
    {"jolt", make_jolt},
};
constexpr size_t entrant_count = std::size(entrants);
// A peer this much slower than the best one cannot become the best, so it runs only once.
constexpr double hopeless_factor = 2;
constexpr int usual_repeats = 5;

using Trial = std::function<Result(Contender &)>;

Trial trial_of(const std::string &operation, const Scene &scene) {
  if (operation == "insert") return [&](Contender &empty) { return time_inserts(empty, scene); };
  if (operation == "build") return [&](Contender &empty) { return time_build(empty, scene); };
  if (operation == "remove") return [&](Contender &empty) { return time_removals(empty, scene); };

  Trial on_built;
  if (operation == "query" || operation == "ray") {
    const auto time = operation == "query" ? time_queries : time_rays;
    on_built = [&scene, time](Contender &built) { return time(built, scene.start); };
  } else if (operation == "frame10" || operation == "jitter") {
    const int frames = usual_frames(scene);
    const Motion motion = operation == "jitter" ? Motion{1, frames, true, false}
                                                : Motion{10, 2 * frames, false, false};
    on_built = [film = make_film(scene, motion)](Contender &built) {
      return time_frames(built, film).whole;
    };
  } else {
    throw std::invalid_argument("no operation is called " + operation);
  }
  return [&scene, on_built](Contender &empty) {
    empty.build(scene.start.boxes);
    return on_built(empty);
  };
}

size_t best_peer(const std::vector<double> &times) {
  return std::min_element(times.begin() + 1, times.end()) - times.begin();
}

// Each entrant's least time.
std::vector<double> race(const std::string &operation, const Scene &scene, int repeats) {
  const Trial trial = trial_of(operation, scene);
  std::vector<double> times(entrant_count, INFINITY);
  uint64_t answers = 0;
  for (int round = 0; round < repeats; ++round) {
    for (size_t at = 0; at < entrant_count; ++at) {
      if (round > 0 && at > 0 && times[at] > hopeless_factor * times[best_peer(times)]) continue;
      const Result result = trial(*entrants[at].make(scene.bodies.size()));
      times[at] = std::min(times[at], result.nanoseconds);
      if (round == 0 && at == 0) answers = result.answers;
      if (result.answers != answers) {
        throw std::runtime_error(std::string(entrants[at].name) + " gave other answers in " +
                                 operation + ", " + scene.name);
      }
    }
  }
  return times;
}

void compare(const Request &request, const std::string &operation, uint32_t size) {
  const std::vector<std::string> scenes = request.still_scenes();
  double product = 1;
  for (const std::string &name : scenes) {
    const std::vector<double> times =
        race(operation, make_scene(name, size), request.repeats.value_or(usual_repeats));
    const size_t best = best_peer(times);
    const double ratio = times[best] / times[0];
    product *= ratio;
    std::printf(request.tsv ? "%s\t%s\t%u\t%s\t%.2f" : "%-9s %-8s %7u %-9s %5.2f",
                operation.c_str(), name.c_str(), size, entrants[best].name, ratio);
    for (size_t at = 0; at < entrant_count && !request.tsv; ++at) std::printf(" %8.0f", times[at]);
    std::puts("");
  }
  if (!request.tsv) {
    const double mean = std::pow(product, 1.0 / scenes.size());
    std::printf("%-9s %-8s %7u %-9s %5.2f\n\n", operation.c_str(), "geomean", size, "", mean);
  }
}

void run(const Request &request) {
  const std::map<std::string, void (*)(const Request &)> studies = {
      {"scenes", study_scenes},     {"shape", study_shape}, {"resting", study_resting},
      {"kept", study_kept},         {"tiny", study_tiny},   {"jobs", study_jobs},
      {"rollback", study_rollback}, {"rays", study_rays},   {"batches", study_batches}};
  if (studies.count(request.study)) return studies.at(request.study)(request);

  if (request.study.empty()) {
    std::puts(request.tsv ? "operation\tscene\tn\tbest_peer\tratio"
                          : "operation scene          n best_peer ratio  boxbone    parry   bullet "
                            "    jolt (ns)");
  }
  for (uint32_t size : request.sizes_or({10000, 100000})) {
    if (request.study.empty()) {
      for (const std::string &operation : request.operations) compare(request, operation, size);
    } else {
      for (const std::string &scene : request.still_scenes())
        run_study(request.study, scene, size, request.repeats.value_or(usual_repeats));
    }
  }
}

}  // namespace

int main(int count, char **words) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  try {
    run(parse({words + 1, words + count}));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "peers: %s\n", error.what());
    return dynamic_cast<const std::invalid_argument *>(&error) ? 2 : 1;
  }
}
