/* A broad phase whose memory comes from your own allocator, here one with a budget. */
#include "common/support.h"

enum { BODIES = 500, STEPS = 5, BUDGET_BYTES = 1 << 20 };

typedef struct budget {
  size_t limit, used;
} budget;

/* C99 has no aligned allocation, so this takes extra and keeps the gap in the byte before. */
static void *budget_allocate(void *context, size_t size, size_t alignment) {
  budget *memory = context;
  unsigned char *start = size <= memory->limit - memory->used ? malloc(size + alignment) : NULL;
  if (!start) return NULL;
  size_t gap = alignment - (uintptr_t)start % alignment;
  start[gap - 1] = (unsigned char)gap;
  memory->used += size;
  return start + gap;
}

static void budget_deallocate(void *context, void *block, size_t size, size_t alignment) {
  unsigned char *aligned = block;
  (void)alignment;
  ((budget *)context)->used -= size;
  free(aligned - aligned[-1]);
}

int main(void) {
  static bxb_box boxes[BODIES];
  static bxb_id ids[BODIES];
  budget memory = {BUDGET_BYTES, 0};
  uint64_t seed = 0xa110ca7e;
  size_t pairs = 0, began, ended, bodies;

  bxb_tree *tree;
  bxb_tree_options options;
  TRY(bxb_tree_options_init(&options, sizeof options));
  options.allocator = (bxb_allocator){&memory, budget_allocate, budget_deallocate};
  TRY(bxb_tree_create(&options, &tree));
  for (int body = 0; body < BODIES; ++body) {
    boxes[body] = random_cube(&seed, 15);
    TRY(bxb_tree_insert(tree, &boxes[body], (uint64_t)body, &ids[body]));
  }

  for (int step = 0; step < STEPS; ++step) {
    for (int body = step; body < BODIES; body += STEPS) boxes[body] = random_cube(&seed, 15);
    TRY(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, NULL, 0));
    TRY(bxb_tree_update_pairs(tree, &began, &ended));
    pairs = pairs + began - ended;
    EXPECT(pairs == count_pairs_by_brute_force(boxes, BODIES));
    printf("%zu pairs began and %zu ended, in %zu bytes\n", began, ended, memory.used);
  }

  /* Running out is a status, and the tree is as it was. */
  EXPECT(bxb_tree_reserve(tree, 1000 * BODIES) == BXB_ERROR_OUT_OF_MEMORY);
  TRY(bxb_tree_get_count(tree, &bodies));
  TRY(bxb_tree_destroy(tree));
  EXPECT(bodies == BODIES && memory.used == 0);
  return 0;
}
