/* A thread may trap floating-point exceptions. The host's own code must see that mode whenever the
 * library calls it, and jobs must survive workers that trap. check.h makes every other program's
 * calls with traps on too. */
#include "clip_support.h"
#include "tree_support.h"

enum { BODIES = 9000 };
enum { HIT, CAST, PAIR, NODE, ALLOCATE, FREE, PARALLEL_FOR, PROGRESS, KINDS };

static uint64_t trapping;
static size_t calls[KINDS];

static uint32_t note(int kind) {
  ++calls[kind];
  CHECK(float_mode() == trapping);
  return BXB_CONTINUE;
}

static uint32_t on_hit(void *context, const bxb_hit *hit) {
  return (void)context, (void)hit, note(HIT);
}

static uint32_t on_pair(void *context, const bxb_pair *pair) {
  return (void)context, (void)pair, note(PAIR);
}

static uint32_t on_node(void *context, const bxb_node *node) {
  return (void)context, (void)node, note(NODE);
}

static uint32_t on_progress(void *context, double done) {
  return (void)context, (void)done, note(PROGRESS);
}

/* It casts again from inside the callback, along an axis, which divides by zero. */
static float on_cast(void *tree, const bxb_cast_hit *hit, float max_t) {
  const bxb_ray ray = {{-1, 1, 1}, {1, 0, 0}, INFINITY};
  bxb_cast_hit nearest;
  size_t count;
  CHECK(bxb_tree_cast_ray(tree, &ray, BXB_CAST_NEAREST, NULL, &nearest, 1, &count, NULL) == BXB_OK);
  return (void)hit, note(CAST), max_t;
}

/* The block's own address is kept just before the aligned one. */
static void *allocate(void *context, size_t size, size_t alignment) {
  char *block = malloc(size + 128);
  CHECK(block && alignment <= 64);
  char *aligned = block + 128 - (uintptr_t)block % 64;
  memcpy(aligned - sizeof block, &block, sizeof block);
  return (void)context, note(ALLOCATE), aligned;
}

static void deallocate(void *context, void *aligned, size_t size, size_t alignment) {
  char *block;
  memcpy(&block, (char *)aligned - sizeof block, sizeof block);
  (void)context, (void)size, (void)alignment, note(FREE), free(block);
}

static void parallel_for(void *context, uint32_t count, bxb_job job, void *job_context) {
  for (uint32_t index = 0; index < count; ++index) note(PARALLEL_FOR), job(job_context, index);
  (void)context, note(PARALLEL_FOR);
}

/* The call must succeed, and leave the traps on. */
#define TRAPPED(call)                \
  do {                               \
    set_float_mode(trapping);        \
    CHECK((call) == BXB_OK);         \
    CHECK(float_mode() == trapping); \
    set_float_mode(usual);           \
  } while (0)

/* Returns the tree's snapshot. Its boxes are as large as boxes may be, so their sums overflow. */
static saved play_tree(bxb_tree_layout layout, bxb_simd simd, uint64_t usual) {
  static bxb_box boxes[BODIES];
  static bxb_id ids[BODIES];
  const bxb_box world = cube(-1e18f, 1e18f);
  const bxb_ray ray = {{-1, 1, 1}, {1, 0, 0}, INFINITY};
  bxb_tree_options options = options_for(layout, simd);
  options.allocator.allocate = allocate, options.allocator.deallocate = deallocate;
  options.job_system.parallel_for = parallel_for;
  bxb_tree *tree = NULL;
  bxb_id id;
  uint64_t seed = 1;
  TRAPPED(bxb_tree_create(&options, &tree));
  for (int at = 0; at < BODIES; ++at) boxes[at] = random_box(&seed, 60);
  TRAPPED(bxb_tree_build(tree, boxes, BODIES, 0, NULL, NULL, NULL, ids));
  for (int at = 0; at < BODIES; ++at) boxes[at].max[0] += 0.1f;
  TRAPPED(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0));
  TRAPPED(bxb_tree_insert(tree, &world, 0, &id));
  for (int at = 0; at < 300; ++at) TRAPPED(bxb_tree_move(tree, ids[at], &boxes[at + 1], NULL));
  TRAPPED(bxb_tree_find_pairs_each(tree, BXB_PAIRS_MOVED, 0, 1, on_pair, NULL, NULL));
  TRAPPED(bxb_tree_update_pairs(tree, NULL, NULL));
  TRAPPED(bxb_tree_query_box_each(tree, &boxes[0], NULL, on_hit, NULL, NULL));
  TRAPPED(bxb_tree_cast_ray_each(tree, &ray, NULL, on_cast, tree, NULL));
  TRAPPED(bxb_tree_walk_each(tree, on_node, NULL));
  const saved snapshot = save(tree);
  TRAPPED(bxb_tree_destroy(tree));
  return snapshot;
}

static void compress_clip(bxb_simd simd, uint64_t usual) {
  rig *source = mixed_rig(24);
  bxb_clip *clip = NULL;
  source->options.simd = simd, source->options.progress = on_progress;
  TRAPPED(bxb_clip_compress(&source->raw, &source->options, &clip, NULL, NULL));
  TRAPPED(bxb_clip_destroy(clip));
  free_rig(source);
}

int main(void) {
  const uint64_t usual = WITHOUT_TRAPS(float_mode());
  set_float_mode(WITH_TRAPS(usual));
  const uint64_t with_traps = float_mode();
  set_float_mode(usual);
  CHECK(with_traps != usual); /* Most ARM processors, and valgrind, cannot run this. */
  FOR_EACH_TREE(layout, simd) {
    trapping = usual;
    const saved plain = play_tree(layout, simd, usual);
    trapping = with_traps;
    memset(calls, 0, sizeof calls);
    const saved trapped = play_tree(layout, simd, usual);
    CHECK(plain.size == trapped.size && memcmp(plain.bytes, trapped.bytes, plain.size) == 0);
    free(plain.bytes), free(trapped.bytes);
    compress_clip(simd, usual);
    for (int kind = 0; kind < KINDS; ++kind) CHECK(calls[kind] > 0);
  }
  return 0;
}
