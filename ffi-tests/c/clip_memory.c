/* Every allocation can fail without a leak, and decoding makes none. */
#include "clip_digest.h"
#include "failing_allocations.h"

static counter counts;
static bxb_allocator allocator;

static void check_life_of(rig *source) {
  bxb_clip *expected = compress(source), *made, *opened;
  bxb_clip_bounds *bounds;
  const blob stored = blob_of(expected);
  source->options.allocator = allocator = counting_allocator(&counts);
  FAIL_EACH_ALLOCATION(counts, bxb_clip_compress(&source->raw, &source->options, &made, NULL, NULL),
                       made);
  CHECK(blob_of(made).size == stored.size && counts.live_bytes >= stored.size);
  CHECK(!memcmp(blob_of(made).bytes, stored.bytes, stored.size));
  CHECK_OK(bxb_clip_destroy(made));
  CHECK(counts.live_bytes == 0);

  bxb_clip_bounds_options bounding;
  CHECK_OK(bxb_clip_bounds_options_init(&bounding, sizeof bounding));
  bounding.allocator = allocator;
  bounding.additive_base = source->raw.additive_base;
  bounding.additive_base_pose_count = source->raw.additive_base_pose_count;
  bxb_open_options options = open_defaults();
  options.allocator = allocator;
  options.rest_pose = source->options.rest_pose;
  options.rest_pose_joint_count = options.rest_pose ? source->raw.joint_count : 0;
  for (options.copy = 0; options.copy <= 1; ++options.copy) {
    float errors[MIXED_JOINTS * 18];
    FAIL_EACH_ALLOCATION(counts, bxb_clip_open(stored.bytes, stored.size, &options, &opened, NULL),
                         opened);
    FAIL_EACH_ALLOCATION(
        counts, bxb_clip_measure_error(opened, &source->raw, errors, COUNT(errors), NULL, NULL),
        errors);
    FAIL_EACH_ALLOCATION(counts, make_bounds(opened, source, &bounding, &bounds), bounds);

    counts.calls = 0;
    CHECK(digest(opened, bounds) == digest(expected, bounds));
    CHECK(counts.calls == 0);
    CHECK_OK(bxb_clip_destroy(opened));
    CHECK_OK(bxb_clip_bounds_destroy(bounds));
    CHECK(counts.live_bytes == 0);
  }
  CHECK_OK(bxb_clip_destroy(expected));
  free_rig(source);
}

static uint32_t cancel_past_half(void *context, double done) {
  (void)context;
  return done < 0.5;
}

static void cancelling_frees_everything(void) {
  rig *source = mixed_rig(18);
  bxb_clip *clip = NULL;
  source->options.allocator = counting_allocator(&counts);
  source->options.progress = cancel_past_half;
  CHECK_STATUS(bxb_clip_compress(&source->raw, &source->options, &clip, NULL, NULL),
               BXB_ERROR_CANCELLED);
  CHECK(counts.peak_bytes > 0 && counts.live_bytes == 0);
  free_rig(source);
}

int main(void) {
  const char *const names[MIXED_JOINTS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
  rig *named = mixed_rig(18), *additive = swaying_chain(3, 18, 1);
  named->raw.name = "named";
  named->raw.joint_names = named->raw.scalar_names = names;
  named->options.store_parents = 1;
  named->options.rest_pose = named->poses;
  named->options.effort = BXB_EFFORT_HIGH;
  check_life_of(named);

  additive->raw.additive = BXB_ADDITIVE_RELATIVE;
  additive->raw.additive_base = additive->poses;
  additive->raw.additive_base_pose_count = 18;
  additive->options.mode = BXB_MODE_SMALLEST;
  check_life_of(additive);
  cancelling_frees_everything();
  return 0;
}
