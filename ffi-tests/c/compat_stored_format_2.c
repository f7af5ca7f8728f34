/* A clip of format 2, with cuts, a mesh, named shells and a distance between samples, still opens
 * and decodes to the same bits. With a path as its argument, this program writes it instead.
 * axes.bxb is a clip of one still joint, whose z is up and which faces left-handed along x. */
#include "clip_digest.h"

enum { SAMPLES = 33, CUT = 20 };
static const uint64_t HASH = 0xa5302ce635b2e8d6ull;

static uint64_t hash_of(const bxb_clip *clip, const rig *source) {
  bxb_clip_bounds *bounds;
  CHECK_OK(make_bounds(clip, source, NULL, &bounds));
  const uint64_t hash = digest(clip, bounds);
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  return hash;
}

static void store(const char *path, rig *source) {
  static uint8_t cuts[SAMPLES * MIXED_JOINTS], scalar_cuts[SAMPLES * MIXED_SCALARS];
  static const bxb_box boxes[MIXED_JOINTS] = {{{-1, 0, 0}, {1, 0.5f, 0.25f}}};
  static const float shells[MIXED_JOINTS] = {0, 0.125f};
  cuts[CUT * MIXED_JOINTS] = BXB_STEP_ROTATION | BXB_STEP_TRANSLATION;
  scalar_cuts[3 * MIXED_SCALARS] = 1;
  source->raw.cuts = cuts;
  source->raw.scalar_cuts = scalar_cuts;
  source->raw.mesh_boxes = boxes;
  source->raw.object_shell = 0.0625f;
  source->raw.promise = BXB_PROMISE_ANY_TIME;
  source->raw.between = 0.5f;
  source->options.joint_shell_distances = shells;
  bxb_clip *clip = compress(source);
  const void *bytes;
  size_t size;
  CHECK_OK(bxb_clip_get_bytes(clip, &bytes, &size));
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
  printf("0x%llxull\n", (unsigned long long)hash_of(clip, source));
  CHECK_OK(bxb_clip_destroy(clip));
}

static void check(const bxb_clip *clip, const rig *source) {
  const bxb_clip_info info = info_of(clip);
  bxb_transform at_cut, after;
  CHECK(info.format_version == 2 && info.promise == BXB_PROMISE_ANY_TIME);
  CHECK(info.between == 0.5f && info.covers_mesh);
  CHECK_OK(bxb_clip_decode_joint(clip, CUT / 30.0, BXB_ROUND_INTERPOLATE, 0, &at_cut));
  CHECK_OK(bxb_clip_decode_joint(clip, (CUT + 0.9) / 30, BXB_ROUND_INTERPOLATE, 0, &after));
  CHECK_SAME(at_cut.rotation, after.rotation);
  CHECK(hash_of(clip, source) == HASH);
}

static void check_axes(void) {
  unsigned char bytes[256];
  const size_t size = read_file("compat/v1.2/stored/axes.bxb", bytes, sizeof bytes);
  bxb_clip *clip;
  CHECK_OK(bxb_clip_open(bytes, size, NULL, &clip, NULL));
  const bxb_axes axes = info_of(clip).axes;
  CHECK(axes.up == BXB_AXIS_Z && axes.forward == BXB_AXIS_X && axes.left_handed);
  CHECK_OK(bxb_clip_destroy(clip));
}

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 14];
  rig *source = mixed_rig(SAMPLES);
  if (argc == 2) return store(argv[1], source), 0;
  const size_t size = read_file("compat/v1.2/stored/cuts.bxb", bytes, sizeof bytes);
  FOR_EACH_SIMD(simd) {
    bxb_open_options options = open_defaults();
    bxb_clip *clip;
    options.simd = simd;
    CHECK_OK(bxb_clip_open(bytes, size, &options, &clip, NULL));
    check(clip, source);
    CHECK_OK(bxb_clip_destroy(clip));
  }
  check_axes();
  free_rig(source);
  return 0;
}
