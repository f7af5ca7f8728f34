/* A pack that version 1.1 wrote still opens, with the same skeleton, and its clips decode to the
 * same bits. With a path as its argument, this program writes that pack instead. */
#include "clip_digest.h"
#include "pack_support.h"

static const uint64_t HASH = 0xfca4e0961f186925ull;

/* Of every sample of every clip. */
static uint64_t hash_of(const bxb_pack *pack) {
  uint64_t hash = 0;
  for (size_t at = 0; at < HERO_CLIPS; ++at) {
    struct {
      bxb_transform poses[31 * HERO_JOINTS];
      float scalars[31];
    } all;
    bxb_clip *clip;
    memset(&all, 0, sizeof all);
    CHECK_OK(bxb_pack_open_clip_at(pack, at, &clip, NULL));
    const size_t samples = info_of(clip).sample_count;
    CHECK_OK(bxb_clip_decode_samples(clip, 0, samples, all.poses, COUNT(all.poses)));
    CHECK_OK(bxb_clip_decode_scalar_samples(clip, 0, samples, all.scalars, COUNT(all.scalars)));
    hash = hashed(hash, &all, sizeof all);
    CHECK_OK(bxb_clip_destroy(clip));
  }
  return hash;
}

static void store(const char *path) {
  bxb_pack *pack = hero_pack();
  const bxb_pack_info info = pack_info_of(pack);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(info.bytes, 1, info.byte_count, file) == info.byte_count && !fclose(file));
  printf("0x%llxull\n", (unsigned long long)hash_of(pack));
  CHECK_OK(bxb_pack_destroy(pack));
}

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 14];
  if (argc == 2) return store(argv[1]), 0;
  FILE *file = fopen("compat/v1.1/stored/hero.bxp", "rb");
  CHECK(file);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  CHECK(feof(file) && fclose(file) == 0);
  FOR_EACH_SIMD(simd) {
    bxb_open_options options = open_defaults();
    bxb_pack *pack;
    options.simd = simd;
    CHECK_OK(bxb_pack_open(bytes, size, &options, &pack, NULL));
    check_hero_pack(pack);
    CHECK(hash_of(pack) == HASH);
    CHECK_OK(bxb_pack_destroy(pack));
  }
  return 0;
}
