/* Running a call with each of its allocations failing in turn. */
#ifndef FAILING_ALLOCATIONS_H
#define FAILING_ALLOCATIONS_H

#include "clip_support.h"
#include "counting_allocator.h"

/* Repeats `call` with its first allocation failing, then its second, until it needs no more. */
#define FAIL_EACH_ALLOCATION(counts, call, output)                             \
  do {                                                                         \
    const size_t held = counts.live_bytes;                                     \
    for (counts.fail_at = 1;; ++counts.fail_at) {                              \
      counts.calls = 0;                                                        \
      POISON(output);                                                          \
      const bxb_status status = (call);                                        \
      if (counts.calls < counts.fail_at) {                                     \
        CHECK(status == BXB_OK && counts.calls > 0);                           \
        break;                                                                 \
      }                                                                        \
      CHECK_STATUS(status, BXB_ERROR_OUT_OF_MEMORY);                           \
      CHECK(counts.live_bytes == held);                                        \
      CHECK_UNTOUCHED(output);                                                 \
    }                                                                          \
    printf("%4lu allocations in %.24s\n", (unsigned long)counts.calls, #call); \
    counts.fail_at = 0;                                                        \
  } while (0)

#endif
