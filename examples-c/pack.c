#include <boxbone.h>
#include <stdio.h>
int main(int argc, char **argv) { /* Blends the clips "walk" and "run" of the pack that is named. */
  static char bytes[1 << 22], scratch[1 << 18];
  bxb_pack *pack; bxb_skeleton *skeleton; bxb_clip *walk, *run; bxb_matrix joints[256];
  FILE *file = fopen(argc > 1 ? argv[1] : "hero.bxp", "rb");
  size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  if (!file || fclose(file) || bxb_pack_open(bytes, size, NULL, &pack, NULL)) return 1;
  if (bxb_pack_create_skeleton(pack, &skeleton) || bxb_pack_open_clip(pack, "walk", &walk, NULL) ||
      bxb_pack_open_clip(pack, "run", &run, NULL)) return 1;
  bxb_layer layers[] = {{.clip = walk, .weight = 0.75f}, {.clip = run, .weight = 0.25f}};
  if (bxb_layers_advance(layers, 2, 0.5, NULL)) return 1;
  bxb_character hero = {.layers = layers, .layer_count = 2,
                        .object_matrices = joints, .object_matrix_capacity = 256};
  if (bxb_skeleton_evaluate(skeleton, &hero, 1, scratch, sizeof scratch, NULL)) return 1;
  printf("the root is at x = %.3f\n", joints[0].translation[0]);
  bxb_clip_destroy(walk); bxb_clip_destroy(run); bxb_skeleton_destroy(skeleton);
  return bxb_pack_destroy(pack);
}
