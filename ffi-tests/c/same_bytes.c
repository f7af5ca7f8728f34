/* Compresses clips and builds trees at every SIMD level, which must all give the same bytes. Given
 * a folder, it writes them there, so that they can be compared with another platform's. */
#include "clip_digest.h"

static const char *folder;

static void write_file(const char *name, const void *bytes, size_t size) {
  char path[1024];
  if (!folder) return;
  CHECK(snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* Curves made by arithmetic alone, since `sin` may differ between C libraries. */
static rig *wandering_rig(uint32_t joints, uint32_t samples) {
  rig *made = still_rig(joints, samples, 2);
  uint64_t seed = joints;
  for (uint32_t joint = 0; joint < joints; ++joint) {
    float place[6] = {0}, speed[6] = {0};
    for (uint32_t sample = 0; sample < samples; ++sample) {
      bxb_transform *pose = &pose_at(made, sample)[joint];
      for (int at = 0; at < 6; ++at) {
        speed[at] += (random_unit(&seed) - 0.5f) * 0.002f * (float)(joint % 4) - 0.02f * place[at];
        place[at] += speed[at];
      }
      const float length = sqrtf(1 + place[0] * place[0] + place[1] * place[1]);
      pose->rotation[0] = place[0] / length;
      pose->rotation[2] = place[1] / length;
      pose->rotation[3] = 1 / length;
      pose->translation[1] = 0.2f + (joint % 3 == 1 ? place[2] : 0);
      pose->scale[0] = 1 + (joint % 7 == 2 ? place[3] : 0);
      memcpy(made->scalars + 2 * sample, place + 4, 2 * sizeof *place);
    }
  }
  return made;
}

static void check_clip(const char *name, uint32_t joints, uint32_t samples, uint32_t fast_decode) {
  rig *source = wandering_rig(joints, samples);
  uint64_t hashes[2] = {0, 0};
  char played[64];
  source->options.fast_decode = fast_decode;
  FOR_EACH_SIMD(simd) {
    bxb_clip_bounds *bounds = NULL;
    source->options.simd = simd;
    bxb_clip *clip = compress(source);
    const blob stored = blob_of(clip);
    CHECK_OK(make_bounds(clip, source, NULL, &bounds));
    const uint64_t found[2] = {hashed(0, stored.bytes, stored.size), digest(clip, bounds)};
    if (simd == BXB_SIMD_SCALAR) memcpy(hashes, found, sizeof found);
    CHECK_SAME(found, hashes);
    write_file(name, stored.bytes, stored.size);
    CHECK_OK(bxb_clip_bounds_destroy(bounds));
    CHECK_OK(bxb_clip_destroy(clip));
  }
  snprintf(played, sizeof played, "%s.played", name);
  write_file(played, &hashes[1], sizeof hashes[1]);
  free_rig(source);
}

static void check_tree(void) {
  static unsigned char snapshot[1 << 19];
  uint64_t expected = 0;
  size_t size = 0;
  FOR_EACH_SIMD(simd) {
    bxb_tree_options options;
    bxb_tree *tree = NULL;
    uint64_t seed = 3;
    CHECK_OK(bxb_tree_options_init(&options, sizeof options));
    options.simd = simd;
    CHECK_OK(bxb_tree_create(&options, &tree));
    for (uint64_t body = 0; body < 500; ++body) {
      bxb_box box;
      bxb_id id;
      for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = 20 * random_unit(&seed);
        box.max[axis] = box.min[axis] + 1;
      }
      CHECK_OK(bxb_tree_insert(tree, &box, body, &id));
    }
    CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
    CHECK_OK(bxb_tree_snapshot(tree, snapshot, sizeof snapshot, &size));
    if (simd == BXB_SIMD_SCALAR) expected = hashed(0, snapshot, size);
    CHECK(hashed(0, snapshot, size) == expected);
    CHECK_OK(bxb_tree_destroy(tree));
  }
  write_file("scene.tree", snapshot, size);
}

int main(int argc, char **argv) {
  folder = argc > 1 ? argv[1] : NULL;
  check_clip("wide.bxb", 21, 40, 0);
  check_clip("long.bxb", 4, 150, 0);
  check_clip("fast.bxb", 9, 40, 1);
  check_tree();
  return 0;
}
