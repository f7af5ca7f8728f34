/* Markers, and layers that keep step by them, through the C ABI. The clip in `compat/v1.2/stored`
   still has its markers and its switch. With a path as its argument, this program writes that clip.
 */
#include "counting_allocator.h"

static const char *const FEET[2] = {"right", "left"};
static const float SWITCH[4] = {1, 0, 0, 1};

/* A loop of so many seconds, at most four, with a switch and a marker for each foot. */
static bxb_status gait(uint32_t seconds, double right, double left, const bxb_allocator *allocator,
                       bxb_clip **clip) {
  const double times[2] = {right, left};
  const uint8_t stepped = 1;
  bxb_raw_clip raw;
  bxb_compress_options options;
  CHECK_OK(bxb_raw_clip_init(&raw, sizeof raw));
  raw.sample_count = seconds, raw.sample_rate = 1;
  raw.scalar_count = 1, raw.scalars = SWITCH, raw.stepped_scalars = &stepped;
  raw.marker_names = FEET, raw.marker_times = times, raw.marker_count = 2;
  CHECK_OK(bxb_compress_options_init(&options, sizeof options));
  options.looping = BXB_LOOP_WRAP;
  if (allocator) options.allocator = *allocator;
  return bxb_clip_compress(&raw, &options, clip, NULL, NULL);
}

static void check_walk(const bxb_clip *walk) {
  struct {
    bxb_marker marker;
    int own;
  } met[3] = {{{0, NULL, 0}, 7}, {{0, NULL, 0}, 7}, {{0, NULL, 0}, 7}};
  float values[4];
  size_t count = 0;
  CHECK_STATUS(bxb_clip_markers_between(walk, 9, 2, 0, NULL, 0, 0, &count),
               BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(count == 4);
  CHECK_OK(bxb_clip_markers_between(walk, 9, 3, 0, &met[0].marker, 3, sizeof met[0], &count));
  CHECK(count == 3 && met[0].own == 7 && met[1].own == 7);
  CHECK(met[0].marker.time == 9 && !strcmp(met[0].marker.name, "left"));
  CHECK(met[1].marker.time == 7 && met[1].marker.name_length == 5 && met[2].marker.time == 5);
  CHECK_STATUS(bxb_clip_markers_between(walk, 0, NAN, 0, NULL, 0, 0, &count), BXB_ERROR_NOT_FINITE);
  CHECK_STATUS(bxb_clip_markers_between(walk, 0, 1, 2, NULL, 0, 0, &count),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_clip_markers_between(walk, 0, 1, 0, NULL, 0, 1, &count),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_clip_markers_between(walk, 0, 1, 0, NULL, 1, 0, &count), BXB_ERROR_NULL_POINTER);
  CHECK_OK(bxb_clip_decode_scalar_samples(walk, 0, 4, values, 4));
  CHECK(!memcmp(values, SWITCH, sizeof values));
}

static void keep_step(const bxb_clip *walk) {
  bxb_clip *run;
  bxb_diagnostic diagnostic = {.size = sizeof diagnostic};
  CHECK_OK(gait(2, 0.5, 1.5, NULL, &run));
  bxb_layer layers[] = {{.clip = walk, .time = 1, .weight = 1},
                        {.clip = run, .time = 1, .weight = 1}};
  /* From one foot to the other takes (2 + 1) / 2 seconds. */
  CHECK_OK(bxb_layers_advance(layers, 2, 0.75, NULL));
  CHECK(layers[0].previous_time == 1 && layers[0].time == 2);
  CHECK(layers[1].previous_time == 0.5 + 1 && layers[1].time == 2);
  layers[1].weight = NAN;
  CHECK_STATUS(bxb_layers_advance(layers, 2, 1, &diagnostic), BXB_ERROR_NOT_FINITE);
  CHECK(layers[0].time == 2 && strstr(diagnostic.message, "layer 1"));
  CHECK_OK(bxb_layers_advance(NULL, 0, 1, NULL));
  CHECK_OK(bxb_clip_destroy(run));
}

static void any_allocation_may_fail(void) {
  bxb_status status = BXB_ERROR_OUT_OF_MEMORY;
  for (size_t fail_at = 1; status != BXB_OK; ++fail_at) {
    counter counts;
    const bxb_allocator allocator = counting_allocator(&counts);
    bxb_clip *clip = NULL;
    counts.fail_at = fail_at;
    status = gait(4, 3, 1, &allocator, &clip);
    CHECK(status == BXB_OK || status == BXB_ERROR_OUT_OF_MEMORY);
    CHECK_OK(bxb_clip_destroy(clip));
    CHECK(counts.live_bytes == 0);
  }
}

int main(int argc, char **argv) {
  static unsigned char bytes[1024];
  bxb_clip *walk, *stored;
  CHECK_STATUS(gait(4, 4.5, 1, NULL, &walk), BXB_ERROR_OUT_OF_RANGE);
  CHECK_OK(gait(4, 3, 1, NULL, &walk));
  FILE *file = argc == 2 ? fopen(argv[1], "wb") : fopen("compat/v1.2/stored/markers.bxb", "rb");
  CHECK(file);
  if (argc == 2) {
    const void *start;
    size_t size;
    CHECK_OK(bxb_clip_get_bytes(walk, &start, &size));
    CHECK(fwrite(start, 1, size, file) == size && !fclose(file));
    return bxb_clip_destroy(walk);
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  CHECK(feof(file) && !fclose(file));
  CHECK_OK(bxb_clip_open(bytes, size, NULL, &stored, NULL));
  check_walk(walk);
  check_walk(stored);
  keep_step(stored);
  any_allocation_may_fail();
  CHECK_OK(bxb_clip_destroy(walk) | bxb_clip_destroy(stored));
  return 0;
}
