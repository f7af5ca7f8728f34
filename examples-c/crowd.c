/* Tests shots against a crowd, and decodes only the characters that a shot comes near.
 *
 * Each character is in the tree with a box that holds it for the next quarter second. Beside that
 * runs the usual way, which decodes everyone in every frame and moves their exact boxes in a tree.
 * The two must find the same hits. At the end, a snapshot rewinds the crowd for late shots.
 *
 *   cargo example crowd [FRAMES]
 */
#include "common/ray_tests.h"
#include "common/walker.h"

enum {
  CHARACTERS = 2000,
  SHOTS = 100,
  GAITS = 4,
  FRAME_RATE = 60,
  SPAN_FRAMES = FRAME_RATE / 4,
  KEPT_SPANS = 4,      /* A second of history. */
  LATENCY_FRAMES = 18, /* Longer than a span, so that the live tree cannot answer. */
  DEFAULT_FRAMES = 2 * SPAN_FRAMES,
  MAX_FRAMES = 60 * FRAME_RATE,
  NODES = 1 + WALKER_JOINTS, /* A character's place in the world, and then its joints. */
  NOBODY = -1
};

static const float FIELD_SIZE = 200, SHOT_RANGE = 100, BONE_RADIUS = 0.08f;
/* The extra millimetre covers this program's own rounding in world space. */
static const float BOX_RADIUS = 0.081f;

typedef struct gait {
  bxb_clip *clip;
  bxb_clip_bounds *bounds;
  float speed;
} gait;

typedef struct character {
  const gait *gait;
  bxb_transform start;
  float velocity[3];
  double clip_offset;
} character;

typedef struct crowd {
  gait gaits[GAITS];
  character characters[CHARACTERS];
  int32_t parents[NODES];
} crowd;

typedef struct shot_result {
  int character, joint;
  double distance;
} shot_result;

/* One way of judging shots: a tree, and the skeletons that it has decoded. */
typedef struct judge {
  const crowd *crowd;
  bxb_tree *tree;
  bxb_id ids[CHARACTERS];
  bxb_box boxes[CHARACTERS];
  double time;
  /* Skeletons are packed in the order of their decoding, so that a few stay in the cache. */
  bxb_matrix skeletons[CHARACTERS][NODES];
  size_t skeleton_count;
  const bxb_matrix *skeleton_of[CHARACTERS];
  shot_result results[SHOTS];
  size_t decodes;
} judge;

typedef struct snapshot {
  void *bytes;
  size_t size, capacity;
} snapshot;

static double time_of(int frame) { return (double)frame / FRAME_RATE; }

static gait gait_create(double effort) {
  gait made = {.speed = (float)(1.4 * effort)};
  float radii[WALKER_JOINTS];
  bxb_compress_options options;
  walk *source = walk_create(1, effort);
  for (int joint = 0; joint < WALKER_JOINTS; ++joint) radii[joint] = BOX_RADIUS;
  TRY(bxb_compress_options_init(&options, sizeof options));
  options.looping = BXB_LOOP_WRAP;
  TRY(bxb_clip_compress(&source->raw, &options, &made.clip, NULL, NULL));
  TRY(bxb_clip_bounds_create(made.clip, source->parents, radii, WALKER_JOINTS, NULL, &made.bounds,
                             NULL));
  walk_destroy(source);
  return made;
}

static crowd *crowd_create(uint64_t *seed) {
  crowd *made = allocate_zeroed(1, sizeof *made);
  made->parents[0] = -1;
  for (int joint = 0; joint < WALKER_JOINTS; ++joint)
    made->parents[1 + joint] = 1 + WALKER[joint].parent;
  for (int index = 0; index < GAITS; ++index) made->gaits[index] = gait_create(0.7 + 0.3 * index);
  for (int index = 0; index < CHARACTERS; ++index) {
    const gait *its_gait = &made->gaits[index % GAITS];
    float x = random_between(seed, 0, FIELD_SIZE), z = random_between(seed, 0, FIELD_SIZE);
    float heading = random_between(seed, 0, (float)FULL_TURN);
    made->characters[index] = (character){
        .gait = its_gait,
        .start = {{0, sinf(heading / 2), 0, cosf(heading / 2)}, {x, 0, z}, {1, 1, 1}},
        .velocity = {its_gait->speed * sinf(heading), 0, its_gait->speed * cosf(heading)},
        .clip_offset = random_between(seed, 0, 1)};
  }
  return made;
}

static void crowd_destroy(crowd *everyone) {
  for (int index = 0; index < GAITS; ++index) {
    TRY(bxb_clip_bounds_destroy(everyone->gaits[index].bounds));
    TRY(bxb_clip_destroy(everyone->gaits[index].clip));
  }
  free(everyone);
}

static bxb_transform place_at(const character *who, double time) {
  bxb_transform place = who->start;
  for (int axis = 0; axis < 3; ++axis)
    place.translation[axis] += (float)(who->velocity[axis] * time);
  return place;
}

/* A character moves in a straight line without turning, so its two ends bound the path. */
static bxb_box box_over(const character *who, double start, double end) {
  bxb_box local, first, last;
  bxb_transform from = place_at(who, start), to = place_at(who, end);
  TRY(bxb_clip_bounds_over(who->gait->bounds, who->clip_offset + start, who->clip_offset + end,
                           &local));
  TRY(bxb_box_transform(&local, &from, &first));
  TRY(bxb_box_transform(&local, &to, &last));
  enclose(&first, &last);
  return first;
}

static judge *judge_create(const crowd *everyone) {
  judge *made = allocate_zeroed(1, sizeof *made);
  uint64_t indices[CHARACTERS];
  made->crowd = everyone;
  for (int index = 0; index < CHARACTERS; ++index) {
    indices[index] = (uint64_t)index;
    made->boxes[index] = box_over(&everyone->characters[index], 0, 0);
  }
  TRY(bxb_tree_create(NULL, &made->tree));
  TRY(bxb_tree_build(made->tree, made->boxes, CHARACTERS, 0, indices, NULL, NULL, made->ids));
  return made;
}

static void judge_destroy(judge *self) {
  TRY(bxb_tree_destroy(self->tree));
  free(self);
}

static void set_time(judge *self, double time) {
  self->time = time;
  self->skeleton_count = 0;
  for (int index = 0; index < CHARACTERS; ++index) self->skeleton_of[index] = NULL;
}

/* A character's joints in world space, decoded at most once for each time. */
static const bxb_matrix *joints_of(judge *self, int index) {
  if (!self->skeleton_of[index]) {
    const character *who = &self->crowd->characters[index];
    bxb_matrix *nodes = self->skeletons[self->skeleton_count++];
    bxb_transform pose[NODES];
    pose[0] = place_at(who, self->time);
    TRY(bxb_clip_decode(who->gait->clip, who->clip_offset + self->time, BXB_ROUND_INTERPOLATE,
                        pose + 1, WALKER_JOINTS));
    TRY(bxb_pose_to_object_matrices(pose, self->crowd->parents, NODES, nodes));
    self->skeleton_of[index] = nodes;
    ++self->decodes;
  }
  return self->skeleton_of[index] + 1;
}

static void bound_next_span(judge *self, int frame) {
  for (int index = 0; index < CHARACTERS; ++index)
    self->boxes[index] =
        box_over(&self->crowd->characters[index], time_of(frame), time_of(frame + SPAN_FRAMES));
  TRY(bxb_tree_move_batch(self->tree, self->ids, CHARACTERS, self->boxes, 0, NULL, 0));
}

static void decode_everyone(judge *self, double time) {
  set_time(self, time);
  for (int index = 0; index < CHARACTERS; ++index)
    self->boxes[index] = joints_box(joints_of(self, index), WALKER_JOINTS, BOX_RADIUS);
  TRY(bxb_tree_move_batch(self->tree, self->ids, CHARACTERS, self->boxes, 0, NULL, 0));
}

typedef struct shot_in_flight {
  judge *judge;
  const bxb_ray *ray;
  shot_result nearest;
} shot_in_flight;

/* A box in the tree is aligned with the world and covers a whole span. This one turns with the
 * character and covers one instant, so it is far tighter, and it still needs no decoding. */
static int may_hit(const character *who, const bxb_ray *ray, double time, float max_t) {
  bxb_box box;
  bxb_transform place = place_at(who, time);
  double clip_time = who->clip_offset + time;
  TRY(bxb_clip_bounds_over(who->gait->bounds, clip_time, clip_time, &box));
  return meets_box(turn_back(between(place.translation, ray->origin), place.rotation),
                   turn_back(direction_of(ray), place.rotation), max_t, &box);
}

/* Tests a capsule along each bone, and clips the ray at the nearest hit so far. */
static float test_candidate(void *context, const bxb_cast_hit *candidate, float max_t) {
  shot_in_flight *shot = context;
  int index = (int)candidate->user_data;
  if (!shot->judge->skeleton_of[index] &&
      !may_hit(&shot->judge->crowd->characters[index], shot->ray, shot->judge->time, max_t))
    return max_t;

  const bxb_matrix *joints = joints_of(shot->judge, index);
  unsigned sides[WALKER_JOINTS];
  for (int joint = 0; joint < WALKER_JOINTS; ++joint)
    sides[joint] = sides_cleared(shot->ray, joints[joint].translation, BONE_RADIUS);
  for (int joint = 0; joint < WALKER_JOINTS; ++joint) {
    int parent = WALKER[joint].parent < 0 ? joint : WALKER[joint].parent;
    if (sides[parent] & sides[joint]) continue;
    double distance =
        enter_bone(shot->ray, joints[parent].translation, joints[joint].translation, BONE_RADIUS);
    if (distance < shot->nearest.distance) shot->nearest = (shot_result){index, joint, distance};
  }
  return fminf(max_t, (float)shot->nearest.distance);
}

static void fire(judge *self, const bxb_ray *rays) {
  for (int index = 0; index < SHOTS; ++index) {
    shot_in_flight shot = {self, &rays[index], {NOBODY, 0, SHOT_RANGE}};
    TRY(bxb_tree_cast_ray_each(self->tree, shot.ray, NULL, test_candidate, &shot, NULL));
    self->results[index] = shot.nearest;
  }
}

/* Each shot is aimed roughly at someone, from 10 to 40 m away. */
static void aim(const crowd *everyone, double time, uint64_t *seed, bxb_ray *rays) {
  for (int index = 0; index < SHOTS; ++index) {
    int target = (int)random_between(seed, 0, CHARACTERS - 1);
    bxb_transform place = place_at(&everyone->characters[target], time);
    float bearing = random_between(seed, 0, (float)FULL_TURN);
    float distance = random_between(seed, 10, 40), height = random_between(seed, 0.2f, 1.8f);
    float stray = random_between(seed, -0.3f, 0.3f) / distance;
    rays[index] = (bxb_ray){{place.translation[0] - distance * sinf(bearing), height,
                             place.translation[2] - distance * cosf(bearing)},
                            {sinf(bearing + stray), 0, cosf(bearing + stray)},
                            SHOT_RANGE};
  }
}

static int count_equal_hits(const judge *a, const judge *b) {
  int hits = 0;
  for (int index = 0; index < SHOTS; ++index) {
    const shot_result *first = &a->results[index], *second = &b->results[index];
    EXPECT(first->character == second->character && first->joint == second->joint);
    EXPECT(first->distance == second->distance);
    hits += first->character != NOBODY;
  }
  EXPECT(hits > 0);
  return hits;
}

static snapshot *span_of(snapshot *history, int frame) {
  return &history[frame / SPAN_FRAMES % KEPT_SPANS];
}

static void save(const bxb_tree *tree, snapshot *saved) {
  TRY(bxb_tree_get_snapshot_size(tree, &saved->size));
  if (saved->size > saved->capacity) {
    free(saved->bytes);
    saved->capacity = 2 * saved->size;
    saved->bytes = allocate_zeroed(saved->capacity, 1);
  }
  TRY(bxb_tree_snapshot(tree, saved->bytes, saved->capacity, &saved->size));
}

static void play(judge *lazy, judge *eager, snapshot *history, int frames, uint64_t *seed) {
  double lazy_seconds = 0, eager_seconds = 0, renewing_seconds = 0;
  int hits = 0, spans = 0;
  for (int frame = 0; frame < frames; ++frame) {
    bxb_ray rays[SHOTS];
    aim(lazy->crowd, time_of(frame), seed, rays);

    double start = processor_seconds();
    if (frame % SPAN_FRAMES == 0) {
      bound_next_span(lazy, frame);
      save(lazy->tree, span_of(history, frame));
      renewing_seconds += processor_seconds() - start;
      ++spans;
    }
    set_time(lazy, time_of(frame));
    fire(lazy, rays);
    double middle = processor_seconds();
    decode_everyone(eager, time_of(frame));
    fire(eager, rays);
    eager_seconds += processor_seconds() - middle;
    lazy_seconds += middle - start;

    hits += count_equal_hits(lazy, eager);
  }
  printf("%d characters, %d frames of %d shots: the same %d hits both ways\n", CHARACTERS, frames,
         SHOTS, hits);
  printf("  decoding everyone  %6.3f ms and %4zu poses a frame\n", eager_seconds * 1e3 / frames,
         eager->decodes / (size_t)frames);
  printf("  with clip bounds   %6.3f ms and %4zu poses a frame, %.1f times as fast\n",
         lazy_seconds * 1e3 / frames, lazy->decodes / (size_t)frames, eager_seconds / lazy_seconds);
  printf("  That includes new boxes and a snapshot, %.3f ms once in %d frames.\n",
         renewing_seconds * 1e3 / spans, SPAN_FRAMES);
}

/* Judges shots against the crowd as the shooters saw it. The live tree is left alone. */
static void rewind_to(int frame, judge *eager, snapshot *history, uint64_t *seed) {
  bxb_ray rays[SHOTS];
  const snapshot *saved = span_of(history, frame);
  judge *past = judge_create(eager->crowd);
  aim(eager->crowd, time_of(frame), seed, rays);
  TRY(bxb_tree_restore(past->tree, saved->bytes, saved->size));
  set_time(past, time_of(frame));
  fire(past, rays);

  decode_everyone(eager, time_of(frame));
  fire(eager, rays);
  printf("Rewound %.0f ms with a snapshot of %zu bytes: the same %d hits from %zu poses\n",
         time_of(LATENCY_FRAMES) * 1e3, saved->size, count_equal_hits(past, eager), past->decodes);
  judge_destroy(past);
}

int main(int argc, char **argv) {
  char *rest = NULL;
  long frames = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_FRAMES;
  if (argc > 2 || (rest && *rest) || frames <= LATENCY_FRAMES || frames > MAX_FRAMES) {
    fprintf(stderr, "usage: crowd [FRAMES], from %d to %d\n", LATENCY_FRAMES + 1, MAX_FRAMES);
    return 2;
  }
  uint64_t seed = 0xc20bd5eed;
  snapshot history[KEPT_SPANS] = {{0}};
  crowd *everyone = crowd_create(&seed);
  judge *lazy = judge_create(everyone), *eager = judge_create(everyone);

  play(lazy, eager, history, (int)frames, &seed);
  rewind_to((int)frames - 1 - LATENCY_FRAMES, eager, history, &seed);

  for (int span = 0; span < KEPT_SPANS; ++span) free(history[span].bytes);
  judge_destroy(lazy);
  judge_destroy(eager);
  crowd_destroy(everyone);
  return 0;
}
