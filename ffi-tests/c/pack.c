/* Making and opening packs, with bad input and with every allocation failing. */
#include "failing_allocations.h"
#include "pack_support.h"

static void a_pack_opens_at_any_address_and_plays_a_blend(void) {
  static unsigned char scratch[1 << 14];
  bxb_pack *made = hero_pack(), *pack;
  const bxb_pack_info stored = pack_info_of(made);
  unsigned char *room = (unsigned char *)malloc(stored.byte_count + 1);
  bxb_skeleton *skeleton;
  bxb_clip *walk, *run;
  check_hero_pack(made);
  CHECK(room);
  memcpy(room + 1, stored.bytes, stored.byte_count);
  CHECK_OK(bxb_pack_open(room + 1, stored.byte_count, NULL, &pack, NULL));
  CHECK(pack_info_of(pack).bytes == room + 1);
  check_hero_pack(pack);

  CHECK_OK(bxb_pack_create_skeleton(pack, &skeleton));
  CHECK_OK(bxb_pack_open_clip(pack, "walk", &walk, NULL));
  CHECK_OK(bxb_pack_extract_clip(made, 1, &run, NULL));
  CHECK_OK(bxb_pack_destroy(made));
  bxb_transform pose[HERO_JOINTS];
  const bxb_layer layers[] = {{.clip = walk, .time = 0.5, .weight = 3},
                              {.clip = run, .time = 0.5, .weight = 1}};
  const bxb_character hero = {
      .layers = layers, .layer_count = 2, .local = pose, .local_capacity = HERO_JOINTS};
  CHECK_OK(bxb_skeleton_evaluate(skeleton, &hero, 1, scratch, sizeof scratch, NULL));
  CHECK_NEAR(pose[0].translation[0], 0.75, 1e-4);
  CHECK_NEAR(pose[3].scale[0], 2, 1e-6);
  CHECK_OK(bxb_pack_destroy(pack));
  CHECK_OK(bxb_clip_destroy(walk) | bxb_clip_destroy(run) | bxb_skeleton_destroy(skeleton));
  free(room);
}

static void errors_name_the_clip(void) {
  const char *const repeated[] = {"a", "b", "a"}, *const missing[] = {"a", NULL, "c"};
  bxb_skeleton *skeleton = hero_skeleton(skeleton_defaults());
  rig *stranger = swaying_chain(HERO_JOINTS, 3, 0);
  bxb_clip *clips[HERO_CLIPS], *clip;
  const bxb_clip *const *list = (const bxb_clip *const *)clips;
  bxb_pack *pack;
  const char *name;
  REPORT(bxb_diagnostic, why);
  POISON(pack), POISON(clip), POISON(name);
  hero_clips(clips);
  CHECK_STATUS(bxb_pack_create(skeleton, list, repeated, 3, &pack, &why),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK(!strcmp(why.message, "clip \"a\": an earlier clip has the same name"));
  CHECK_STATUS(bxb_pack_create(skeleton, list, missing, 3, &pack, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_pack_create(NULL, list, NULL, 3, &pack, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_pack_create(skeleton, NULL, NULL, 3, &pack, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_clip_destroy(clips[1]));
  stranger->raw.name = "crawl";
  stranger->options.store_parents = 1;
  clips[1] = compress(stranger);
  CHECK_STATUS(bxb_pack_create(skeleton, list, NULL, 3, &pack, &why), BXB_ERROR_INVALID_PARENTS);
  CHECK(strstr(why.message, "clip \"crawl\": ") == why.message);
  const blob alone = blob_of(clips[0]);
  CHECK_STATUS(bxb_pack_open(alone.bytes, alone.size, NULL, &pack, &why), BXB_ERROR_CORRUPT);
  CHECK(strstr(why.message, "not a Boxbone pack"));
  CHECK_UNTOUCHED(pack);

  pack = hero_pack();
  CHECK_STATUS(bxb_pack_open_clip(pack, "Walk", &clip, &why), BXB_ERROR_NOT_FOUND);
  CHECK(strstr(why.message, "\"Walk\""));
  CHECK_STATUS(bxb_pack_open_clip(pack, NULL, &clip, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_pack_open_clip(NULL, "walk", &clip, NULL), BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_pack_open_clip_at(pack, HERO_CLIPS, &clip, NULL), BXB_ERROR_OUT_OF_RANGE);
  CHECK_STATUS(bxb_pack_extract_clip(pack, SIZE_MAX, &clip, NULL), BXB_ERROR_OUT_OF_RANGE);
  CHECK_STATUS(bxb_pack_get_clip_name(pack, HERO_CLIPS, &name), BXB_ERROR_OUT_OF_RANGE);
  CHECK_UNTOUCHED(clip);
  CHECK_UNTOUCHED(name);
  CHECK_OK(bxb_pack_destroy(pack) | bxb_pack_destroy(NULL) | bxb_skeleton_destroy(skeleton));
  destroy_clips(clips);
  free_rig(stranger);
}

static void every_allocation_can_fail(void) {
  counter counts;
  bxb_skeleton_options building = skeleton_defaults();
  bxb_open_options options = open_defaults();
  building.allocator = options.allocator = counting_allocator(&counts);
  bxb_skeleton *skeleton = hero_skeleton(building), *copy;
  bxb_clip *clips[HERO_CLIPS];
  const bxb_clip *const *list = (const bxb_clip *const *)clips;
  bxb_pack *made, *pack;
  hero_clips(clips);
  FAIL_EACH_ALLOCATION(counts, bxb_pack_create(skeleton, list, HERO_CLIP_NAMES, 3, &made, NULL),
                       made);
  destroy_clips(clips);
  const bxb_pack_info stored = pack_info_of(made);
  for (options.copy = 0; options.copy <= 1; ++options.copy) {
    FAIL_EACH_ALLOCATION(
        counts, bxb_pack_open(stored.bytes, stored.byte_count, &options, &pack, NULL), pack);
    CHECK((pack_info_of(pack).bytes != stored.bytes) == options.copy);
    FAIL_EACH_ALLOCATION(counts, bxb_pack_create_skeleton(pack, &copy), copy);
    FAIL_EACH_ALLOCATION(counts, bxb_pack_open_clip(pack, "walk", &clips[0], NULL), clips[0]);
    CHECK(counts.calls == 1);
    FAIL_EACH_ALLOCATION(counts, bxb_pack_open_clip_at(pack, 1, &clips[1], NULL), clips[1]);
    FAIL_EACH_ALLOCATION(counts, bxb_pack_extract_clip(pack, 0, &clips[2], NULL), clips[2]);
    check_hero_pack(pack);
    destroy_clips(clips);
    CHECK_OK(bxb_pack_destroy(pack) | bxb_skeleton_destroy(copy));
  }
  CHECK_OK(bxb_pack_destroy(made) | bxb_skeleton_destroy(skeleton));
  CHECK(counts.live_bytes == 0);
}

int main(void) {
  a_pack_opens_at_any_address_and_plays_a_blend();
  errors_name_the_clip();
  every_allocation_can_fail();
  return 0;
}
