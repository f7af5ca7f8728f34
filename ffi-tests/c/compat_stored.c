/* Clips and snapshots that version 1 wrote still open, and give what they gave then. */
#include <inttypes.h>

#include "../compat/v1/hashes.h"

static uint64_t get(const unsigned char *at, int size) {
  uint64_t value = 0;
  while (size > 0) value = value << 8 | at[--size];
  return value;
}

static void put(unsigned char *at, uint64_t value, int size) {
  for (; size > 0; --size, value >>= 8) *at++ = (unsigned char)value;
}

static uint32_t crc32(const unsigned char *bytes, size_t size) {
  uint32_t crc = 0xffffffff;
  for (; size > 0; --size) {
    crc ^= *bytes++;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

static unsigned char *read_named(const char *name, const char *ending, size_t *size) {
  char path[96];
  snprintf(path, sizeof path, "stored/%s.%s", name, ending);
  return read_stored(path, size);
}

enum { CLIP_VERSION = 4, CLIP_FLAGS = 6, CLIP_LENGTH = 8, CLIP_KINDS = 42, NEEDS_REST_POSE = 16 };
static uint64_t flags_seen, kinds_seen, layouts_seen, sections_added;

static void seal_clip(unsigned char *bytes, size_t size) {
  put(bytes + CLIP_LENGTH, size, 4);
  put(bytes + size - 4, crc32(bytes, size - 4), 4);
}

static uint64_t hash_of_clip(const void *bytes, size_t size, const bxb_open_options *options) {
  bxb_clip *clip = NULL;
  SUCCEEDS(bxb_clip_open(bytes, size, options, &clip, NULL));
  const uint64_t hash = hash_clip(clip);
  SUCCEEDS(bxb_clip_destroy(clip));
  return hash;
}

/* Sets the top bit of a 16-bit field, which stands for a version or a feature far in the future. */
static void refuse_newer_clip(unsigned char *bytes, size_t size, size_t field) {
  bxb_clip *clip = NULL;
  bxb_diagnostic said = {0};
  said.size = sizeof said;
  bytes[field + 1] ^= 0x80;
  seal_clip(bytes, size);
  REQUIRE(bxb_clip_open(bytes, size, NULL, &clip, &said) == BXB_ERROR_NEWER_FORMAT);
  REQUIRE(!clip && said.message[0]);
  bytes[field + 1] ^= 0x80;
}

static void check_clip(const char *name, uint64_t expected) {
  size_t size = 0, rest_size = 0;
  unsigned char *bytes = read_named(name, "bxb", &size), *rest = NULL;
  bxb_open_options options;
  SUCCEEDS(bxb_open_options_init(&options, sizeof options));
  if (bytes[CLIP_FLAGS] & NEEDS_REST_POSE) rest = read_named(name, "rest", &rest_size);
  options.rest_pose = (const bxb_transform *)(const void *)rest;
  options.rest_pose_joint_count = (uint32_t)(rest_size / sizeof(bxb_transform));
  for (options.simd = BXB_SIMD_SCALAR; options.simd <= BXB_SIMD_NEON; ++options.simd)
    if (bxb_simd_available(options.simd)) REQUIRE(hash_of_clip(bytes, size, &options) == expected);
  options.simd = BXB_SIMD_AUTO;
  flags_seen |= get(bytes + CLIP_FLAGS, 2);
  kinds_seen |= get(bytes + CLIP_KINDS, 2);

  refuse_newer_clip(bytes, size, CLIP_VERSION);
  refuse_newer_clip(bytes, size, CLIP_FLAGS);
  refuse_newer_clip(bytes, size, CLIP_KINDS);

  /* An unknown section goes in front of the parents, which the known ones start with. */
  static const unsigned char parents_head[] = {1, 0, 20, 0, 0, 0, 0xff, 0xff, 0, 0};
  static const unsigned char unknown[] = {0xfe, 0xff, 5, 0, 0, 0, 'l', 'a', 't', 'e', 'r'};
  for (size_t at = 0; at + sizeof parents_head <= size; ++at) {
    if (memcmp(bytes + at, parents_head, sizeof parents_head)) continue;
    memmove(bytes + at + sizeof unknown, bytes + at, size - at);
    memcpy(bytes + at, unknown, sizeof unknown);
    seal_clip(bytes, size + sizeof unknown);
    REQUIRE(hash_of_clip(bytes, size + sizeof unknown, &options) == expected);
    ++sections_added;
    break;
  }
  free(bytes);
  free(rest);
}

enum { TREE_VERSION = 8, TREE_CHECKSUM = 12, TREE_LENGTH = 16, TREE_SECTIONS = 24, HEAD = 16 };

static void seal_tree(unsigned char *bytes, size_t size) {
  put(bytes + TREE_LENGTH, size, 8);
  put(bytes + TREE_CHECKSUM, crc32(bytes + TREE_LENGTH, size - TREE_LENGTH), 4);
}

static uint64_t hash_of_tree(const void *bytes, size_t size, const bxb_tree_options *options) {
  bxb_tree *tree = NULL;
  SUCCEEDS(bxb_tree_load(bytes, size, options, &tree));
  const uint64_t hash = hash_tree(tree);
  SUCCEEDS(bxb_tree_destroy(tree));
  return hash;
}

static unsigned char *section(unsigned char *bytes, size_t size, const char *tag) {
  size_t at = TREE_SECTIONS;
  while (at < size && memcmp(bytes + at, tag, 4)) at += HEAD + get(bytes + at + 8, 8);
  REQUIRE(at < size);
  return bytes + at;
}

static void check_tree(const char *name, uint64_t expected) {
  size_t size = 0;
  unsigned char *bytes = read_named(name, "tree", &size);
  bxb_tree_options options;
  bxb_tree *tree = NULL;
  SUCCEEDS(bxb_tree_options_init(&options, sizeof options));
  for (options.simd = BXB_SIMD_SCALAR; options.simd <= BXB_SIMD_NEON; ++options.simd)
    if (bxb_simd_available(options.simd)) REQUIRE(hash_of_tree(bytes, size, &options) == expected);
  layouts_seen |= 1u << get(section(bytes, size, "SETS") + HEAD, 4);

  bytes[TREE_VERSION + 3] ^= 0x80;
  REQUIRE(bxb_tree_load(bytes, size, NULL, &tree) == BXB_ERROR_NEWER_FORMAT && !tree);
  bytes[TREE_VERSION + 3] ^= 0x80;

  /* Nodes of another revision are rebuilt. */
  put(section(bytes, size, "NODE") + HEAD, 0xffffffff, 4);
  seal_tree(bytes, size);
  REQUIRE(hash_of_tree(bytes, size, NULL) == expected);

  /* An unknown section is skipped, unless it is marked as required. */
  unsigned char *added = bytes + size;
  memcpy(added, "????", 4);
  put(added + 8, 5, 8);
  memcpy(added + HEAD, "later", 5);
  size += HEAD + 5;
  seal_tree(bytes, size);
  REQUIRE(hash_of_tree(bytes, size, NULL) == expected);
  put(added + 4, 1, 4);
  seal_tree(bytes, size);
  REQUIRE(bxb_tree_load(bytes, size, NULL, &tree) == BXB_ERROR_NEWER_FORMAT && !tree);
  free(bytes);
}

int main(void) {
  FILE *list = fopen("compat/v1/hashes.txt", "r");
  char kind[8], name[64];
  uint64_t hash = 0;
  REQUIRE(list);
  while (fscanf(list, "%7s %63s %" SCNx64, kind, name, &hash) == 3) {
    printf("%s %s\n", kind, name);
    (strcmp(kind, "clip") ? check_tree : check_clip)(name, hash);
  }
  REQUIRE(feof(list) && fclose(list) == 0);
  /* Between them, the files have every flag, kind of track and layout of version 1. */
  REQUIRE(flags_seen == 0x1ff && kinds_seen == 0x3fff && layouts_seen == 7 && sections_added > 0);
  return 0;
}
