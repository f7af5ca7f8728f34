/* A pack with axes, scalar tracks, two skins and a loop that travels still opens with them all.
 * With a path as its argument, this program writes that pack instead. */
#include "check.h"

static const int32_t PARENTS[] = {-1, 0};
static const char *const TRACKS[] = {"face/smile", "lamp/Intensity"};

static void store(const char *path) {
  static const uint32_t body[] = {1, 0}, hat[] = {1};
  static const bxb_matrix lowered = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, -7}};
  static const float rest[] = {0.25f, 1}, values[] = {0.5f, 3, 0.5f, 3};
  static const int32_t owners[] = {1, -1};
  const bxb_skin skins[] = {{"body", body, NULL, 2}, {"hat", hat, &lowered, 1}};
  bxb_transform poses[6];
  for (int at = 0; at < 6; ++at) {
    const bxb_transform still = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    poses[at] = still;
  }
  poses[2].translation[1] = -1;
  poses[4].translation[1] = -5;

  bxb_raw_clip raw;
  bxb_compress_options how;
  bxb_clip *clip;
  CHECK_OK(bxb_raw_clip_init(&raw, sizeof raw) | bxb_compress_options_init(&how, sizeof how));
  raw.joint_count = raw.sample_count = raw.scalar_count = 2;
  raw.sample_rate = 2;
  raw.parents = PARENTS;
  raw.poses = poses;
  raw.loop_end = poses + 4;
  raw.scalars = values;
  raw.name = "walk";
  how.looping = BXB_LOOP_WRAP;
  CHECK_OK(bxb_clip_compress(&raw, &how, &clip, NULL, NULL));

  bxb_skeleton_options options;
  bxb_skeleton *skeleton;
  bxb_pack *pack;
  bxb_pack_info info = {0};
  CHECK_OK(bxb_skeleton_options_init(&options, sizeof options));
  options.skins = skins;
  options.skin_count = options.scalar_count = 2;
  options.scalar_names = TRACKS;
  options.rest_scalars = rest;
  options.scalar_joints = owners;
  options.axes.up = BXB_AXIS_Z;
  CHECK_OK(bxb_skeleton_create(PARENTS, 2, &options, &skeleton, NULL));
  CHECK_OK(bxb_pack_create(skeleton, (const bxb_clip *const *)&clip, NULL, 1, &pack, NULL));
  info.size = sizeof info;
  CHECK_OK(bxb_pack_get_info(pack, &info));
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(info.bytes, 1, info.byte_count, file) == info.byte_count && !fclose(file));
  CHECK_OK(bxb_pack_destroy(pack) | bxb_skeleton_destroy(skeleton) | bxb_clip_destroy(clip));
}

static void check_skeleton(const bxb_skeleton *skeleton) {
  const uint32_t both[] = {1, 0};
  const char *names[2];
  bxb_skeleton_info info = {0};
  bxb_skeleton *dressed;
  bxb_skin hat;
  info.size = sizeof info;
  CHECK_OK(bxb_skeleton_get_info(skeleton, &info));
  CHECK(info.axes.up == BXB_AXIS_Z && info.axes.forward == BXB_AXIS_NEGATIVE_Y);
  CHECK(info.scalar_count == 2 && info.rest_scalars[0] == 0.25f && info.scalar_joints[1] == -1);
  CHECK_STATUS(bxb_skeleton_get_scalar_names(skeleton, names, 1), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK_OK(bxb_skeleton_get_scalar_names(skeleton, names, 2));
  CHECK(!strcmp(names[0], TRACKS[0]) && !strcmp(names[1], TRACKS[1]));
  CHECK(info.skin_count == 2 && info.skin_joint_count == 2 && info.skin_joints[0] == 1);
  CHECK_STATUS(bxb_skeleton_get_skin(skeleton, 2, &hat), BXB_ERROR_OUT_OF_RANGE);
  CHECK_OK(bxb_skeleton_get_skin(skeleton, 1, &hat));
  CHECK(!strcmp(hat.name, "hat") && hat.joint_count == 1 && hat.joints[0] == 1);
  CHECK_OK(bxb_skeleton_create_for_skins(skeleton, both, 2, &dressed));
  CHECK_OK(bxb_skeleton_get_info(dressed, &info));
  CHECK(info.skin_joint_count == 3 && info.inverse_binds[0].translation[2] == -7);
  CHECK_OK(bxb_skeleton_destroy(dressed));
}

static void check_clip(const bxb_skeleton *skeleton, const bxb_clip *clip) {
  static const float root_only[] = {1, 0};
  static char scratch[1 << 15];
  bxb_root_motion *motion;
  bxb_transform moved;
  CHECK_OK(bxb_root_motion_create(skeleton, clip, 0, NULL, &motion, NULL));
  CHECK_OK(bxb_root_motion_between(motion, 0, 10, &moved));
  CHECK_NEAR(moved.translation[1], -50, 1e-4);
  CHECK_OK(bxb_root_motion_destroy(motion));

  float values[2];
  bxb_layer layer = {0};
  bxb_character character = {0};
  layer.clip = clip;
  layer.weight = 1;
  layer.mask = root_only;
  layer.mask_count = 2;
  character.layers = &layer;
  character.layer_count = 1;
  character.scalars = values;
  character.scalar_count = 2;
  CHECK_OK(bxb_skeleton_evaluate(skeleton, &character, 1, scratch + 1, sizeof scratch - 1, NULL));
  CHECK(values[0] == 0.25f && values[1] == 3);
}

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 12];
  bxb_pack *pack;
  bxb_skeleton *skeleton;
  bxb_clip *clip;
  if (argc == 2) return store(argv[1]), 0;
  const size_t size = read_file("compat/v1.2/stored/rig.bxp", bytes, sizeof bytes);
  CHECK_OK(bxb_pack_open(bytes, size, NULL, &pack, NULL));
  CHECK_OK(bxb_pack_create_skeleton(pack, &skeleton));
  CHECK_OK(bxb_pack_open_clip(pack, "walk", &clip, NULL));
  check_skeleton(skeleton);
  check_clip(skeleton, clip);
  CHECK_OK(bxb_clip_destroy(clip) | bxb_skeleton_destroy(skeleton) | bxb_pack_destroy(pack));
  return 0;
}
