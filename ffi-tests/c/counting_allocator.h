/* An allocator that counts its calls, checks each free, and can fail the Nth allocation. */
#ifndef COUNTING_ALLOCATOR_H
#define COUNTING_ALLOCATOR_H

#include "check.h"

typedef struct counter {
  size_t calls;
  size_t live_bytes;
  size_t peak_bytes;
  size_t fail_at; /* The call that fails, counted from 1; 0 for none. */
} counter;

typedef struct block_label {
  void *start;
  size_t size;
  size_t alignment;
} block_label;

static inline void *counting_allocate(void *context, size_t size, size_t alignment) {
  counter *counts = (counter *)context;
  block_label label;
  char *block;
  CHECK(size > 0 && alignment <= 64 && (alignment & (alignment - 1)) == 0);
  if (++counts->calls == counts->fail_at) return NULL;
  label.start = malloc(sizeof label + alignment + size);
  label.size = size;
  label.alignment = alignment;
  CHECK(label.start);
  block = (char *)label.start + sizeof label;
  block += (alignment - (uintptr_t)block % alignment) % alignment;
  memcpy(block - sizeof label, &label, sizeof label);
  counts->live_bytes += size;
  if (counts->live_bytes > counts->peak_bytes) counts->peak_bytes = counts->live_bytes;
  return block;
}

static inline void counting_deallocate(void *context, void *block, size_t size, size_t alignment) {
  block_label label;
  memcpy(&label, (char *)block - sizeof label, sizeof label);
  CHECK(label.size == size && label.alignment == alignment);
  ((counter *)context)->live_bytes -= size;
  free(label.start);
}

/* Resets `counts` and returns an allocator that updates it. */
static inline bxb_allocator counting_allocator(counter *counts) {
  bxb_allocator allocator;
  memset(counts, 0, sizeof *counts);
  allocator.context = counts;
  allocator.allocate = counting_allocate;
  allocator.deallocate = counting_deallocate;
  return allocator;
}

#endif
