/* What the version 1 tests share. They use nothing from the other suites, which are free to change.
 * The header is the copy beside this file, unless the current one was included first. */
#ifndef COMPAT_V1_SUPPORT_H
#define COMPAT_V1_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boxbone.h"

#define REQUIRE(condition) require((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
#define SUCCEEDS(call) REQUIRE((call) == BXB_OK)

static inline void require(int holds, const char *text, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  exit(1);
}

/* Reads a file of this folder, with zeros after it, into memory that the caller frees. */
static inline unsigned char *read_stored(const char *name, size_t *size) {
  enum { ROOM = 1 << 18 };
  char path[128];
  unsigned char *bytes = (unsigned char *)calloc(ROOM + 64, 1);
  snprintf(path, sizeof path, "compat/v1/%s", name);
  FILE *file = fopen(path, "rb");
  REQUIRE(file && bytes);
  *size = fread(bytes, 1, ROOM, file);
  REQUIRE(feof(file) && fclose(file) == 0);
  return bytes;
}

#endif
