/* Queries a tree, then compresses a clip and plays it. Exits with 0 when the answers are right. */
#include <boxbone.h>

static int tree_works(void) {
  const bxb_box crate = {{0, 0, 0}, {1, 1, 1}}, barrel = {{5, 5, 5}, {6, 6, 6}};
  bxb_tree *tree = NULL;
  bxb_id id;
  bxb_hit hits[2];
  size_t count;
  int works = bxb_tree_create(NULL, &tree) == BXB_OK &&
              bxb_tree_insert(tree, &crate, 1, &id) == BXB_OK &&
              bxb_tree_insert(tree, &barrel, 2, &id) == BXB_OK &&
              bxb_tree_query_box(tree, &barrel, NULL, hits, 2, &count, NULL) == BXB_OK &&
              count == 1 && hits[0].user_data == 2;
  return bxb_tree_destroy(tree) == BXB_OK && works;
}

static int clip_works(void) {
  const bxb_transform poses[] = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}},
                                 {{0, 0, 0, 1}, {4, 0, 0}, {1, 1, 1}}};
  const int32_t parents[] = {-1};
  bxb_raw_clip raw;
  bxb_clip *clip = NULL;
  bxb_transform pose;
  bxb_raw_clip_init(&raw, sizeof raw);
  raw.joint_count = 1;
  raw.sample_count = 2;
  raw.sample_rate = 1;
  raw.poses = poses;
  raw.parents = parents;
  int works = bxb_clip_compress(&raw, NULL, &clip, NULL, NULL) == BXB_OK &&
              bxb_clip_decode(clip, 0.25, BXB_ROUND_INTERPOLATE, &pose, 1) == BXB_OK &&
              pose.translation[0] > 0.999f && pose.translation[0] < 1.001f;
  return bxb_clip_destroy(clip) == BXB_OK && works;
}

int main(void) { return tree_works() && clip_works() ? 0 : 1; }
