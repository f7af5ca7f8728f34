/* A program built against the version 1 header, which calls every function that it declares. */
#include <math.h>

#include "../compat/v1/support.h"

/* The text of every call so far, each after a newline. */
static char called[1 << 15];

static void record(const char *call) {
  const size_t used = strlen(called), length = strcspn(call, "(") + 1;
  REQUIRE(used + length + 2 < sizeof called);
  called[used] = '\n';
  memcpy(called + used + 1, call, length);
}

#define VALUE(call) (record(#call), (call))
#define CALL(call, outcome) (record(#call), SUCCEEDS(call), REQUIRE(outcome))
#define DO(call) (record(#call), SUCCEEDS(call))
#define NEAR(value, expected) (fabs((value) - (expected)) < 0.01)

static void every_declared_function_was_called(void) {
  size_t size = 0, declared = 0, missed = 0;
  char *header = (char *)read_stored("boxbone.h", &size);
  for (char *line = strtok(header, "\n"); line; line = strtok(NULL, "\n")) {
    char *bracket = strchr(line, '('), *name = bracket, wanted[96];
    if (!bracket || strchr(" /#", line[0]) || !strncmp(line, "typedef", 7)) continue;
    while (name > line && !strchr(" *", name[-1])) --name;
    snprintf(wanted, sizeof wanted, "\n%.*s(", (int)(bracket - name), name);
    ++declared;
    if (strstr(called, wanted)) continue;
    fprintf(stderr, "never called: %s)\n", wanted + 1);
    ++missed;
  }
  REQUIRE(declared > 0 && missed == 0);
  free(header);
}

static void library_calls(void) {
  REQUIRE(atoi(VALUE(bxb_version())) >= 1);
  REQUIRE(VALUE(bxb_version_number()) >= 1000000);
  REQUIRE(VALUE(bxb_simd_best()) != BXB_SIMD_AUTO);
  REQUIRE(VALUE(bxb_simd_available(BXB_SIMD_SCALAR)) == 1);
  REQUIRE(!strcmp(VALUE(bxb_simd_name(BXB_SIMD_SCALAR)), "scalar"));
  REQUIRE(strcmp(VALUE(bxb_status_text(BXB_ERROR_CORRUPT)), bxb_status_text(BXB_OK)));
}

/* The first two boxes overlap, and the third is apart. */
static const bxb_box BOXES[3] = {
    {{0, 0, 0}, {2, 1, 1}}, {{1, 0, 0}, {3, 1, 1}}, {{10, 0, 0}, {11, 1, 1}}};
static const uint64_t USER_DATA[3] = {100, 20, 3};

/* Each callback adds up user data, which tells which bodies it met. */
static uint32_t on_hit(void *sum, const bxb_hit *hit) {
  *(uint64_t *)sum += hit->user_data;
  return BXB_CONTINUE;
}

static float on_cast(void *sum, const bxb_cast_hit *hit, float max_t) {
  *(uint64_t *)sum += hit->user_data;
  return max_t;
}

static uint32_t on_pair(void *sum, const bxb_pair *pair) {
  *(uint64_t *)sum += pair->user_data[0] + pair->user_data[1];
  return BXB_CONTINUE;
}

static uint32_t on_node(void *sum, const bxb_node *node) {
  *(uint64_t *)sum += node->user_data;
  return BXB_CONTINUE;
}

static uint64_t met;
#define MET(expected) (met == (expected) && !(met = 0))

static void search_calls(const bxb_tree *tree) {
  const float point[3] = {10.5f, 0.5f, 0.5f};
  const bxb_plane left = {{-1, 0, 0}, 5};
  const bxb_ray ray = {{-1, 0.5f, 0.5f}, {1, 0, 0}, 5};
  const bxb_sweep sweep = {{{5, 0, 0}, {6, 1, 1}}, {1, 0, 0}, 20};
  bxb_hit hits[8];
  bxb_cast_hit casts[8];
  bxb_neighbor neighbor;
  bxb_visits visits = {0};
  size_t count = 0, offsets[4];
  visits.size = sizeof visits;
  CALL(bxb_tree_query_box(tree, BOXES, NULL, hits, 8, &count, &visits), count == 2 && visits.nodes);
  CALL(bxb_tree_query_box_each(tree, BOXES, NULL, on_hit, &met, NULL), MET(120));
  CALL(bxb_tree_query_point(tree, point, NULL, hits, 8, &count, NULL),
       count == 1 && hits[0].user_data == 3);
  CALL(bxb_tree_query_point_each(tree, point, NULL, on_hit, &met, NULL), MET(3));
  CALL(bxb_tree_query_sphere(tree, point, 8, NULL, hits, 8, &count, NULL), count == 2);
  CALL(bxb_tree_query_sphere_each(tree, point, 8, NULL, on_hit, &met, NULL), MET(23));
  CALL(bxb_tree_query_frustum(tree, &left, 1, NULL, hits, 8, &count, NULL), count == 2);
  CALL(bxb_tree_query_frustum_each(tree, &left, 1, NULL, on_hit, &met, NULL), MET(120));
  CALL(bxb_tree_query_box_batch(tree, BOXES, 3, 0, NULL, hits, 8, offsets, &count, NULL),
       count == 5 && offsets[2] == 4);
  CALL(bxb_tree_query_nearest(tree, ray.origin, 9, NULL, &neighbor, 1, &count, NULL),
       neighbor.user_data == 100 && NEAR(neighbor.distance, 1));
  CALL(bxb_tree_cast_ray(tree, &ray, BXB_CAST_ALL, NULL, casts, 8, &count, NULL),
       count == 2 && NEAR(casts[1].t, 2));
  CALL(bxb_tree_cast_ray_each(tree, &ray, NULL, on_cast, &met, NULL), MET(120));
  CALL(bxb_tree_cast_ray_batch(tree, &ray, 1, 0, BXB_CAST_ANY, NULL, casts, 8, offsets, &count,
                               NULL),
       count == 1 && offsets[1] == 1);
  CALL(bxb_tree_cast_box(tree, &sweep, BXB_CAST_NEAREST, NULL, casts, 8, &count, NULL),
       count == 1 && NEAR(casts[0].t, 4));
  CALL(bxb_tree_cast_box_each(tree, &sweep, NULL, on_cast, &met, NULL), MET(3));
  CALL(bxb_tree_cast_box_batch(tree, &sweep, 1, 0, BXB_CAST_ALL, NULL, casts, 8, offsets, &count,
                               NULL),
       count == 1 && casts[0].user_data == 3);
}

static void inspection_calls(const bxb_tree *tree, const bxb_id *ids) {
  bxb_body bodies[3];
  bxb_node nodes[8];
  bxb_box all;
  bxb_tree_stats stats = {0};
  size_t count = 0;
  stats.size = sizeof stats;
  CALL(bxb_tree_get_count(tree, &count), count == 3);
  CALL(bxb_tree_get_bounds(tree, &all), all.min[0] == 0 && all.max[0] == 11);
  CALL(bxb_tree_get_body(tree, ids[2], bodies), bodies[0].user_data == 3);
  CALL(bxb_tree_get_body_batch(tree, ids, 3, bodies), bodies[1].bounds.max[0] == 3);
  CALL(bxb_tree_get_bodies(tree, bodies, 3, &count), count == 3);
  CALL(bxb_tree_walk(tree, nodes, 8, &count), count > 3 && nodes[0].bounds.max[0] == 11);
  CALL(bxb_tree_walk_each(tree, on_node, &met), MET(123));
  CALL(bxb_tree_get_stats(tree, &stats), stats.bodies == 3 && stats.size == sizeof stats);
  DO(bxb_tree_validate(tree));
}

static void pair_calls(bxb_tree *tree, const bxb_id *ids) {
  bxb_tree *other = NULL;
  bxb_pair pairs[8];
  size_t count = 0, began = 0, ended = 0;
  CALL(bxb_tree_clone(tree, &other), other);
  CALL(bxb_tree_find_pairs(tree, BXB_PAIRS_ALL, 0, 1, pairs, 8, &count, NULL), count == 1);
  CALL(bxb_tree_find_pairs_each(tree, BXB_PAIRS_MOVED, 0, 1, on_pair, &met, NULL), MET(120));
  CALL(bxb_tree_find_pairs_with(tree, other, BXB_PAIRS_ALL, 0, 1, pairs, 8, &count, NULL),
       count == 5);
  CALL(bxb_tree_find_pairs_with_each(tree, other, BXB_PAIRS_ALL, 0, 1, on_pair, &met, NULL),
       MET(486));
  CALL(bxb_tree_update_pairs(other, &began, &ended), began == 1 && ended == 0);
  CALL(bxb_tree_get_began_pairs(other, pairs, 8, &count), count == 1);
  DO(bxb_tree_remove(other, ids[0]));
  CALL(bxb_tree_update_pairs(other, &began, &ended), began == 0 && ended == 1);
  CALL(bxb_tree_get_ended_pairs(other, pairs, 8, &count),
       count == 1 && pairs[0].user_data[0] + pairs[0].user_data[1] == 120);
  DO(bxb_tree_destroy(other));
}

static bxb_body body_of(const bxb_tree *tree, bxb_id id) {
  bxb_body body;
  SUCCEEDS(bxb_tree_get_body(tree, id, &body));
  return body;
}

static size_t count_of(const bxb_tree *tree) {
  size_t count = 0;
  SUCCEEDS(bxb_tree_get_count(tree, &count));
  return count;
}

static void edit_calls(bxb_tree *tree, const bxb_id *ids) {
  const bxb_filter filters[2] = {{2, 4}, {8, 16}};
  const uint8_t is_static[2] = {0, 1};
  const double origin[3] = {1, 0, 0};
  bxb_id added[3];
  CALL(bxb_tree_clear_moved(tree), !body_of(tree, ids[0]).moved);
  CALL(bxb_tree_touch(tree, ids[0]), body_of(tree, ids[0]).moved);
  CALL(bxb_tree_touch_batch(tree, ids, 2), body_of(tree, ids[1]).moved);
  CALL(bxb_tree_set_user_data(tree, ids[0], 7), body_of(tree, ids[0]).user_data == 7);
  CALL(bxb_tree_set_user_data_batch(tree, ids, 2, USER_DATA + 1),
       body_of(tree, ids[1]).user_data == 3);
  CALL(bxb_tree_set_filter(tree, ids[0], filters), body_of(tree, ids[0]).filter.mask == 4);
  CALL(bxb_tree_set_filter_batch(tree, ids, 2, filters), body_of(tree, ids[1]).filter.mask == 16);
  CALL(bxb_tree_set_static(tree, ids[0], 1), body_of(tree, ids[0]).is_static);
  CALL(bxb_tree_set_static_batch(tree, ids, 2, is_static), body_of(tree, ids[1]).is_static);
  CALL(bxb_tree_move(tree, ids[0], &BOXES[2], NULL), body_of(tree, ids[0]).bounds.min[0] == 10);
  CALL(bxb_tree_move_batch(tree, ids, 2, BOXES + 1, 0, NULL, 0),
       body_of(tree, ids[1]).bounds.min[0] == 10);
  CALL(bxb_tree_shift_origin(tree, origin), body_of(tree, ids[1]).bounds.min[0] == 9);
  CALL(bxb_tree_insert(tree, BOXES, 5, added), body_of(tree, *added).user_data == 5);
  CALL(bxb_tree_insert_with(tree, BOXES, 6, filters, 1, added), body_of(tree, *added).is_static);
  CALL(bxb_tree_insert_batch(tree, BOXES, 3, 0, NULL, NULL, NULL, added), count_of(tree) == 8);
  CALL(bxb_tree_remove_batch(tree, added, 3), count_of(tree) == 5);
  CALL(bxb_tree_optimize(tree), count_of(tree) == 5);
  CALL(bxb_tree_clear(tree), count_of(tree) == 0);
}

static void *allocate(void *live, size_t size, size_t alignment) {
  char *start = (char *)malloc(size + alignment + sizeof start);
  REQUIRE(start);
  char *block = start + sizeof start;
  block += alignment - (uintptr_t)block % alignment;
  memcpy(block - sizeof start, &start, sizeof start);
  *(size_t *)live += size;
  return block;
}

static void deallocate(void *live, void *block, size_t size, size_t alignment) {
  char *start;
  REQUIRE((uintptr_t)block % alignment == 0);
  memcpy(&start, (char *)block - sizeof start, sizeof start);
  *(size_t *)live -= size;
  free(start);
}

static size_t live_bytes;
static const bxb_allocator ALLOCATOR = {&live_bytes, allocate, deallocate};

static void tree_calls(void) {
  static char snapshot[1 << 14];
  bxb_tree_options options;
  bxb_tree *tree = NULL, *loaded = NULL;
  bxb_id ids[3];
  size_t needed = 0, size = 0;
  CALL(bxb_tree_options_init(&options, sizeof options), options.size == sizeof options);
  options.allocator = ALLOCATOR;
  CALL(bxb_tree_create(&options, &tree), live_bytes > 0);
  CALL(bxb_tree_reserve(tree, 100), count_of(tree) == 0);
  CALL(bxb_tree_build(tree, BOXES, 3, 0, USER_DATA, NULL, NULL, ids), count_of(tree) == 3);
  search_calls(tree);
  inspection_calls(tree, ids);
  pair_calls(tree, ids);
  CALL(bxb_tree_get_snapshot_size(tree, &needed), needed > 0);
  CALL(bxb_tree_snapshot(tree, snapshot, sizeof snapshot, &size), size == needed);
  edit_calls(tree, ids);
  CALL(bxb_tree_restore(tree, snapshot, size), body_of(tree, ids[0]).user_data == 100);
  CALL(bxb_tree_load(snapshot, size, NULL, &loaded), body_of(loaded, ids[1]).user_data == 20);
  DO(bxb_tree_destroy(loaded));
  CALL(bxb_tree_destroy(tree), live_bytes == 0);
}

static void pose_calls(void) {
  const bxb_transform step = {{0, 0, 0, 1}, {4, 0, 0}, {1, 1, 1}};
  const bxb_transform still = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
  const int32_t parents[2] = {-1, 0};
  bxb_transform pose[2] = {still, step};
  bxb_matrix matrices[2];
  bxb_box box;
  CALL(bxb_pose_blend(pose, &step, 1, 0.25f), pose[0].translation[0] == 1);
  CALL(bxb_pose_apply_additive(pose, &step, 1, BXB_ADDITIVE_RELATIVE), pose[0].translation[0] == 5);
  CALL(bxb_pose_make_additive(pose, &step, 1, BXB_ADDITIVE_RELATIVE), pose[0].translation[0] == 1);
  CALL(bxb_pose_to_object_matrices(pose, parents, 2, matrices), matrices[1].translation[0] == 5);
  CALL(bxb_pose_to_object_transforms(pose, parents, 2), pose[1].translation[0] == 5);
  CALL(bxb_box_transform(BOXES, &step, &box), NEAR(box.max[0], 6));
  CALL(bxb_box_transform_matrix(BOXES, &matrices[1], &box), NEAR(box.max[0], 7));
}

/* The clip's one joint moves from x = 0 to 4 in half a second, and its scalar from 1 to 3. */
static void playback_calls(const bxb_clip *clip, const bxb_raw_clip *raw) {
  const float radius = 0.5f;
  bxb_transform poses[2];
  bxb_pose_layout layout;
  bxb_joint_info joint;
  bxb_scalar_info scalar;
  bxb_clip_info info = {0};
  bxb_measure_report error = {0};
  bxb_clip_bounds_options options;
  bxb_clip_bounds *bounds = NULL;
  bxb_box box;
  float values[2];
  info.size = sizeof info;
  error.size = sizeof error;
  CALL(bxb_clip_get_info(clip, &info), info.duration == 0.5 && !strcmp(info.name, "slide"));
  CALL(bxb_clip_get_joint_infos(clip, &joint, 1), !strcmp(joint.name, "hips"));
  CALL(bxb_clip_get_scalar_infos(clip, &scalar, 1), scalar.precision == 0.001f);
  CALL(bxb_clip_decode(clip, 0.125, BXB_ROUND_INTERPOLATE, poses, 1),
       NEAR(poses[0].translation[0], 1));
  CALL(bxb_clip_decode_joint(clip, 0.125, BXB_ROUND_CEILING, 0, poses),
       NEAR(poses[0].translation[0], 4));
  CALL(bxb_clip_decode_samples(clip, 0, 2, poses, 2), NEAR(poses[1].translation[0], 4));
  CALL(bxb_pose_layout_init(&layout, sizeof layout), layout.stride == sizeof *poses);
  CALL(bxb_clip_decode_into(clip, 0.25, BXB_ROUND_INTERPOLATE, &layout, poses, sizeof poses),
       NEAR(poses[0].translation[0], 2));
  CALL(bxb_clip_decode_scalars(clip, 0.25, BXB_ROUND_INTERPOLATE, values, 1), NEAR(*values, 2));
  CALL(bxb_clip_decode_scalar(clip, 0.25, BXB_ROUND_FLOOR, 0, values), NEAR(*values, 1));
  CALL(bxb_clip_decode_scalar_samples(clip, 0, 2, values, 2), NEAR(values[1], 3));
  CALL(bxb_clip_measure_error(clip, raw, values, 2, &error, NULL),
       error.within_precision && NEAR(values[1], 0));
  CALL(bxb_clip_bounds_options_init(&options, sizeof options), options.size == sizeof options);
  CALL(bxb_clip_bounds_create(clip, raw->parents, &radius, 1, &options, &bounds, NULL), bounds);
  CALL(bxb_clip_bounds_over(bounds, 0, 0.5, &box), box.min[0] < -0.49 && box.max[0] > 4.49);
  DO(bxb_clip_bounds_destroy(bounds));
}

static uint32_t on_progress(void *last, double done) {
  *(double *)last = done;
  return 1;
}

static void import_and_clip_calls(void) {
  const float scalars[2] = {1, 3};
  size_t size = 0, count = 0;
  unsigned char *text = read_stored("slide.bvh", &size);
  const void *bytes = NULL;
  double done = 0;
  bxb_import_options importing;
  bxb_compress_options compressing;
  bxb_open_options opening;
  bxb_import *imported = NULL;
  bxb_clip *made = NULL, *opened = NULL;
  bxb_raw_clip raw;
  bxb_animation animation = {0};
  bxb_compress_report report = {0};
  bxb_diagnostic said = {0};
  animation.size = sizeof animation;
  report.size = sizeof report;
  said.size = sizeof said;
  CALL(bxb_import_options_init(&importing, sizeof importing), importing.length_scale == 1);
  CALL(bxb_import_memory(text, size, NULL, &importing, &imported, &said), said.status == BXB_OK);
  CALL(bxb_import_get_count(imported, &count), count == 1);
  DO(bxb_import_destroy(imported));
  CALL(bxb_import_file("compat/v1/slide.bvh", NULL, &imported, NULL), imported);
  CALL(bxb_import_get_animation(imported, 0, &animation), animation.sample_count == 2);
  CALL(bxb_raw_clip_init(&raw, sizeof raw), raw.size == sizeof raw && raw.joint_count == 0);
  CALL(bxb_raw_clip_from_animation(&animation, &raw, sizeof raw), raw.sample_rate == 2);
  raw.scalar_count = 1;
  raw.scalars = scalars;

  CALL(bxb_compress_options_init(&compressing, sizeof compressing), compressing.precision > 0);
  compressing.progress = on_progress;
  compressing.progress_context = &done;
  compressing.allocator = ALLOCATOR;
  CALL(bxb_clip_compress(&raw, &compressing, &made, &report, &said), done == 1 && live_bytes > 0);
  CALL(bxb_clip_get_bytes(made, &bytes, &size), size == report.bytes);
  CALL(bxb_open_options_init(&opening, sizeof opening), !opening.copy);
  opening.copy = 1;
  CALL(bxb_clip_open(bytes, size, &opening, &opened, &said), opened);
  CALL(bxb_clip_destroy(made), live_bytes == 0);
  playback_calls(opened, &raw);
  DO(bxb_clip_destroy(opened));
  DO(bxb_import_destroy(imported));
  free(text);
}

int main(void) {
  library_calls();
  tree_calls();
  pose_calls();
  import_and_clip_calls();
  every_declared_function_was_called();
  return 0;
}
