#include <boxbone.h>
#include <stdio.h>

int main(void) { /* Every call returns a status, and 0 is success. */
  bxb_tree *tree;
  bxb_id crate;
  bxb_box box = {{4, -1, -1}, {6, 1, 1}};
  bxb_ray ray = {.origin = {0, 0, 0}, .direction = {1, 0, 0}, .max_t = 100};
  bxb_cast_hit hit;
  size_t hits;
  if (bxb_tree_create(NULL, &tree) || bxb_tree_insert(tree, &box, 0, &crate)) return 1;
  if (bxb_tree_cast_ray(tree, &ray, BXB_CAST_NEAREST, NULL, &hit, 1, &hits, NULL)) return 1;

  bxb_clip *clip; /* One joint that rises 2 m in a second. */
  bxb_transform pose, poses[] = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}},
                                 {{0, 0, 0, 1}, {0, 2, 0}, {1, 1, 1}}};
  bxb_raw_clip raw = {.size = sizeof raw, .joint_count = 1, .sample_count = 2,
                      .sample_rate = 1, .poses = poses, .parents = (int32_t[]){-1}};
  if (bxb_clip_compress(&raw, NULL, &clip, NULL, NULL)) return 1;
  if (bxb_clip_decode(clip, 0.5, BXB_ROUND_INTERPOLATE, &pose, 1)) return 1;

  float height = pose.translation[1];
  printf("%zu hit; the joint is %.2f m up\n", hits, height);
  bxb_clip_destroy(clip);
  bxb_tree_destroy(tree);
  return !(hits == 1 && hit.id == crate && height > 0.999f && height < 1.001f);
}
