/* Times the tree and a clip at each SIMD level, taking turns. It is for targets that `cargo bench`
 * cannot reach, such as WebAssembly; docs/platforms.md has the commands. */
#include "../examples-c/common/walker.h"

enum { BODIES = 10000, SEARCHES = 2000, POSES = 2000, ROUNDS = 15, ROOM = 64, MOST_LEVELS = 4 };
static const float WORLD = 43;

typedef struct level {
  bxb_simd simd;
  bxb_tree *tree;
  bxb_clip *clip;
  bxb_id ids[BODIES];
} level;

static bxb_box boxes[BODIES];
static bxb_ray rays[SEARCHES];
static walk *source;

static void build(level *at) {
  bxb_tree_options options;
  TRY(bxb_tree_options_init(&options, sizeof options));
  options.simd = at->simd;
  TRY(bxb_tree_destroy(at->tree));
  TRY(bxb_tree_create(&options, &at->tree));
  TRY(bxb_tree_build(at->tree, boxes, BODIES, 0, NULL, NULL, NULL, at->ids));
}

static void find_pairs(level *at) { TRY(bxb_tree_update_pairs(at->tree, NULL, NULL)); }

static void query(level *at) {
  bxb_hit hits[ROOM];
  size_t count;
  for (int search = 0; search < SEARCHES; ++search) {
    TRY(bxb_tree_query_box(at->tree, &boxes[search], NULL, hits, ROOM, &count, NULL));
    EXPECT(count > 0);
  }
}

static void cast(level *at) {
  bxb_cast_hit hit;
  size_t count;
  for (int search = 0; search < SEARCHES; ++search)
    TRY(bxb_tree_cast_ray(at->tree, &rays[search], BXB_CAST_NEAREST, NULL, &hit, 1, &count, NULL));
}

static void compress(level *at) {
  bxb_compress_options options;
  TRY(bxb_compress_options_init(&options, sizeof options));
  options.simd = at->simd;
  TRY(bxb_clip_destroy(at->clip));
  TRY(bxb_clip_compress(&source->raw, &options, &at->clip, NULL, NULL));
}

static void decode(level *at) {
  bxb_transform pose[WALKER_JOINTS];
  for (int frame = 0; frame < POSES; ++frame)
    TRY(bxb_clip_decode(at->clip, 4.0 * frame / POSES, BXB_ROUND_INTERPOLATE, pose, WALKER_JOINTS));
}

/* In this order, since each step uses what an earlier one made. */
static const struct {
  const char *name;
  void (*run)(level *);
  int calls;
} STEPS[] = {{"build", build, 1},         {"all pairs", find_pairs, 1}, {"a box", query, SEARCHES},
             {"a ray", cast, SEARCHES},   {"compress", compress, 1},    {"a pose", decode, POSES}};
enum { STEP_COUNT = sizeof STEPS / sizeof *STEPS };

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  static level levels[MOST_LEVELS];
  static double times[MOST_LEVELS][STEP_COUNT][ROUNDS];
  int level_count = 0;
  uint64_t seed = 1;
  for (bxb_simd simd = BXB_SIMD_SCALAR; simd <= BXB_SIMD_SIMD128; ++simd)
    if (bxb_simd_available(simd)) levels[level_count++].simd = simd;
  for (int body = 0; body < BODIES; ++body) boxes[body] = random_cube(&seed, WORLD);
  for (int search = 0; search < SEARCHES; ++search) {
    for (int axis = 0; axis < 3; ++axis) {
      rays[search].origin[axis] = random_between(&seed, 0, WORLD);
      rays[search].direction[axis] = random_between(&seed, -1, 1);
    }
    rays[search].max_t = INFINITY;
  }
  source = walk_create(4, 1);

  for (int round = 0; round < ROUNDS; ++round) {
    for (int step = 0; step < STEP_COUNT; ++step) {
      for (int at = 0; at < level_count; ++at) {
        const double start = processor_seconds();
        STEPS[step].run(&levels[at]);
        times[at][step][round] = (processor_seconds() - start) / STEPS[step].calls;
      }
    }
  }
  for (int step = 0; step < STEP_COUNT; ++step) {
    printf("%-10s", STEPS[step].name);
    for (int at = 0; at < level_count; ++at) {
      qsort(times[at][step], ROUNDS, sizeof(double), ascending);
      printf("  %s %9.3f us", bxb_simd_name(levels[at].simd), 1e6 * times[at][step][ROUNDS / 2]);
    }
    printf("\n");
  }
  return 0;
}
