/* Every input and output touches a page that cannot be read, so one byte too far is a crash.
 * Inputs are read-only too. Each test runs with the page after the data, and then before it. */
#include "system_pages.h"

#include "clip_digest.h"

static int guard_comes_first;
static struct {
  char *start;
  size_t size;
} mappings[64];
static size_t mapping_count;

static void *guarded(const void *contents, size_t size) {
  const size_t page = page_size(), room = (size / page + 1) * page;
  char *start = map_pages(room + 2 * page);
  CHECK(mapping_count < COUNT(mappings));
  mappings[mapping_count].start = start;
  mappings[mapping_count++].size = room + 2 * page;
  char *data = start + page + (guard_comes_first ? 0 : room - size);
  set_access(start + page, room, READ_AND_WRITE);
  if (contents) {
    memcpy(data, contents, size);
    set_access(start + page, room, READ_ONLY);
  }
  return data;
}

#define INPUT(type, array, count) ((const type *)guarded((array), (count) * sizeof(type)))
#define OUTPUT(type, count) ((type *)guarded(NULL, (count) * sizeof(type)))

static void unmap_all(void) {
  for (; mapping_count > 0; --mapping_count)
    unmap_pages(mappings[mapping_count - 1].start, mappings[mapping_count - 1].size);
}

static void decode_into_tight_buffers(const bxb_clip *clip, const rig *source) {
  const size_t joints = source->raw.joint_count, scalars = source->raw.scalar_count;
  const size_t samples = source->raw.sample_count, pose_size = joints * sizeof(bxb_transform);
  bxb_transform *all = OUTPUT(bxb_transform, samples * joints), *one = OUTPUT(bxb_transform, 1);
  bxb_transform *pose = OUTPUT(bxb_transform, joints);
  float *all_values = OUTPUT(float, samples *scalars), *values = OUTPUT(float, scalars);
  float *positions = OUTPUT(float, 3 * joints), *value = OUTPUT(float, 1);
  bxb_pose_layout layout;
  CHECK_OK(bxb_pose_layout_init(&layout, sizeof layout));
  layout.stride = 12;
  layout.translation_offset = 0;
  layout.rotation_offset = layout.scale_offset = BXB_SKIP;
  CHECK_OK(bxb_clip_decode_samples(clip, 0, samples, all, samples * joints));
  CHECK_OK(bxb_clip_decode_scalar_samples(clip, 0, samples, all_values, samples * scalars));
  for (size_t half = 0; half < 2 * samples; ++half) {
    const double time = (double)half / 60;
    CHECK_OK(bxb_clip_decode(clip, time, 0, pose, joints));
    CHECK_OK(bxb_clip_decode_into(clip, time, 0, &layout, positions, 12 * joints));
    CHECK_OK(bxb_clip_decode_scalars(clip, time, 0, values, scalars));
    CHECK(half % 2 || !memcmp(pose, all + half / 2 * joints, pose_size));
    CHECK(half % 2 || !memcmp(values, all_values + half / 2 * scalars, scalars * sizeof *value));
    for (size_t joint = 0; joint < joints; ++joint) {
      CHECK_OK(bxb_clip_decode_joint(clip, time, 0, joint, one));
      CHECK_SAME(*one, pose[joint]);
      CHECK(!memcmp(positions + 3 * joint, one->translation, 12));
    }
    for (size_t scalar = 0; scalar < scalars; ++scalar) {
      CHECK_OK(bxb_clip_decode_scalar(clip, time, 0, scalar, value));
      CHECK_SAME(*value, values[scalar]);
    }
  }

  const bxb_transform *other = INPUT(bxb_transform, source->poses, joints);
  const int32_t *parents = INPUT(int32_t, source->parents, joints);
  CHECK_OK(bxb_pose_blend(pose, other, joints, 0.5f));
  CHECK_OK(bxb_pose_apply_additive(pose, other, joints, BXB_ADDITIVE_RELATIVE));
  CHECK_OK(bxb_pose_make_additive(pose, other, joints, BXB_ADDITIVE_RELATIVE));
  CHECK_OK(bxb_pose_to_object_matrices(other, parents, joints, OUTPUT(bxb_matrix, joints)));
  CHECK_OK(bxb_pose_to_object_transforms(pose, parents, joints));
  CHECK_OK(bxb_clip_get_joint_infos(clip, OUTPUT(bxb_joint_info, joints), joints));
  CHECK_OK(bxb_clip_get_scalar_infos(clip, OUTPUT(bxb_scalar_info, scalars), scalars));
}

static void check_clip(rig *source, bxb_simd simd) {
  const size_t joints = source->raw.joint_count, scalars = source->raw.scalar_count;
  const size_t samples = source->raw.sample_count;
  bxb_raw_clip raw = source->raw;
  bxb_compress_options options = source->options;
  bxb_open_options opening = open_defaults();
  bxb_clip *made = NULL;
  raw.poses = INPUT(bxb_transform, raw.poses, samples * joints);
  raw.parents = INPUT(int32_t, raw.parents, joints);
  raw.stepped = INPUT(uint8_t, raw.stepped, joints);
  raw.scalars = INPUT(float, raw.scalars, samples *scalars);
  raw.stepped_scalars = INPUT(uint8_t, raw.stepped_scalars, scalars);
  if (options.joint_precisions) {
    options.joint_precisions = INPUT(float, options.joint_precisions, joints);
    options.scalar_precisions = INPUT(float, options.scalar_precisions, scalars);
  }
  if (options.rest_pose) {
    opening.rest_pose = options.rest_pose = INPUT(bxb_transform, options.rest_pose, joints);
    opening.rest_pose_joint_count = raw.joint_count;
  }
  opening.simd = options.simd = simd;
  options.looping = BXB_LOOP_WRAP;
  CHECK_OK(bxb_clip_compress(INPUT(bxb_raw_clip, &raw, 1), INPUT(bxb_compress_options, &options, 1),
                             &made, NULL, NULL));
  blob stored = blob_of(made);
  stored.bytes = INPUT(char, stored.bytes, stored.size);
  CHECK_OK(bxb_clip_destroy(made));

  bxb_clip *clip = open_blob(stored, &opening);
  bxb_clip_bounds *bounds = NULL;
  const float radii[MAX_JOINTS] = {0.1f};
  CHECK(worst_ratio(clip, source) <= 1);
  decode_into_tight_buffers(clip, source);
  CHECK_OK(bxb_clip_measure_error(clip, &raw, OUTPUT(float, samples *joints), samples * joints,
                                  NULL, NULL));
  CHECK_OK(bxb_clip_bounds_create(clip, raw.parents, INPUT(float, radii, joints), joints, NULL,
                                  &bounds, NULL));
  CHECK_OK(bxb_clip_bounds_over(bounds, 0, 1, OUTPUT(bxb_box, 1)));
  CHECK_OK(bxb_clip_bounds_destroy(bounds));
  CHECK_OK(bxb_clip_destroy(clip));
  unmap_all();
  free_rig(source);
}

static void check_clips(bxb_simd simd) {
  rig *stripped = swaying_chain(9, 17, 0), *unsplined = swaying_chain(3, 16, 0);
  rig *constant = swaying_chain(5, 1, 1);
  /* With their constants stripped, nothing but padding follows these clips' last rows. */
  stripped->options.rest_pose = stripped->poses;
  unsplined->options.rest_pose = unsplined->poses;
  unsplined->options.fast_decode = 1;
  check_clip(stripped, simd);
  check_clip(unsplined, simd);
  check_clip(constant, simd);
  check_clip(swaying_chain(1, 33, 0), simd);
  check_clip(swaying_chain(0, 19, 7), simd);
  check_clip(mixed_rig(21), simd);
}

/* A row of unit boxes, each of which overlaps its two neighbours. */
static void check_tree(bxb_tree_layout layout, bxb_simd simd) {
  enum { BODIES = 37 };
  const float nudges[3 * BODIES] = {0};
  const uint8_t is_static[BODIES] = {0};
  const bxb_ray along = {{-1, 0.5f, 0.5f}, {1, 0, 0}, 100};
  const bxb_box everything = {{0, 0, 0}, {100, 1, 1}};
  bxb_box row[BODIES];
  uint64_t user_data[BODIES];
  bxb_filter filters[BODIES];
  for (int at = 0; at < BODIES; ++at) {
    const bxb_box box = {{0.75f * (float)at, 0, 0}, {0.75f * (float)at + 1, 1, 1}};
    row[at] = box;
    user_data[at] = filters[at].category = filters[at].mask = 2 * (uint64_t)at + 1;
  }
  const bxb_box *boxes = INPUT(bxb_box, row, BODIES);
  bxb_id *ids = OUTPUT(bxb_id, BODIES);
  bxb_tree_options options;
  bxb_tree *tree = NULL, *loaded = NULL;
  size_t count = 0, size = 0;
  CHECK_OK(bxb_tree_options_init(&options, sizeof options));
  options.layout = layout;
  options.simd = simd;
  CHECK_OK(bxb_tree_create(&options, &tree));
  CHECK_OK(bxb_tree_insert_batch(tree, boxes, BODIES, 0, INPUT(uint64_t, user_data, BODIES),
                                 INPUT(bxb_filter, filters, BODIES),
                                 INPUT(uint8_t, is_static, BODIES), ids));
  CHECK_OK(bxb_tree_move_batch(tree, ids, BODIES, boxes, 0, INPUT(float, nudges, 3 * BODIES), 0));
  CHECK_OK(bxb_tree_move(tree, ids[BODIES - 1], &boxes[BODIES - 1], INPUT(float, nudges, 3)));
  CHECK_OK(bxb_tree_update_pairs(tree, NULL, NULL));
  CHECK_OK(bxb_tree_get_snapshot_size(tree, &size));
  char *snapshot = OUTPUT(char, size);
  CHECK_OK(bxb_tree_snapshot(tree, snapshot, size, &size));
  CHECK_OK(bxb_tree_load(INPUT(char, snapshot, size), size, &options, &loaded));
  CHECK_OK(bxb_tree_restore(tree, INPUT(char, snapshot, size), size));
  CHECK_STATUS(bxb_tree_restore(tree, INPUT(char, snapshot, size - 1), size - 1),
               BXB_ERROR_CORRUPT);

  /* Each buffer is first one element short, and then exactly large enough. */
  for (size_t lacking = 2; lacking-- > 0;) {
    const bxb_status status = lacking ? BXB_ERROR_BUFFER_TOO_SMALL : BXB_OK;
    const size_t hits = BODIES - lacking, pairs = hits - 1, batch = 3 * BODIES - 2 - lacking;
    CHECK_STATUS(bxb_tree_query_box(loaded, INPUT(bxb_box, &everything, 1), NULL,
                                    OUTPUT(bxb_hit, hits), hits, &count, NULL),
                 status);
    CHECK(count == BODIES);
    CHECK_STATUS(bxb_tree_cast_ray(loaded, INPUT(bxb_ray, &along, 1), BXB_CAST_ALL, NULL,
                                   OUTPUT(bxb_cast_hit, hits), hits, &count, NULL),
                 status);
    CHECK(count == BODIES);
    CHECK_STATUS(bxb_tree_query_box_batch(loaded, boxes, BODIES, 0, NULL, OUTPUT(bxb_hit, batch),
                                          batch, OUTPUT(size_t, BODIES + 1), &count, NULL),
                 status);
    CHECK(count == 3 * BODIES - 2);
    CHECK_STATUS(bxb_tree_find_pairs(loaded, BXB_PAIRS_ALL, 0, 1, OUTPUT(bxb_pair, pairs), pairs,
                                     &count, NULL),
                 status);
    CHECK(count == BODIES - 1);
    CHECK_STATUS(bxb_tree_get_began_pairs(loaded, OUTPUT(bxb_pair, pairs), pairs, &count), status);
    CHECK(count == BODIES - 1);
    CHECK_STATUS(bxb_tree_get_bodies(loaded, OUTPUT(bxb_body, hits), hits, &count), status);
    CHECK(count == BODIES);
  }
  const float *origin = INPUT(float, nudges, 3);
  CHECK_OK(bxb_tree_query_point(tree, origin, NULL, OUTPUT(bxb_hit, 1), 1, &count, NULL));
  CHECK(count == 1);
  CHECK_OK(bxb_tree_query_sphere(tree, origin, 1, NULL, OUTPUT(bxb_hit, 2), 2, &count, NULL));
  CHECK(count == 2);
  CHECK_OK(
      bxb_tree_query_nearest(tree, origin, 100, NULL, OUTPUT(bxb_neighbor, 5), 5, &count, NULL));
  CHECK(count == 5);
  CHECK_OK(bxb_tree_destroy(tree));
  CHECK_OK(bxb_tree_destroy(loaded));
  unmap_all();
}

int main(void) {
  for (guard_comes_first = 0; guard_comes_first <= 1; ++guard_comes_first) {
    FOR_EACH_SIMD(simd) {
      check_clips(simd);
      for (bxb_tree_layout layout = 0; layout <= BXB_LAYOUT_BINARY_HEIGHT; ++layout)
        check_tree(layout, simd);
    }
  }
  return 0;
}
