/* `run_on_stack(work, size)` ends the program if `work` needs more than `size` bytes of stack.
 * Include this first. */
#ifndef SYSTEM_STACK_H
#define SYSTEM_STACK_H

#if defined(__wasm__)
#include "check.h"

/* No page can be protected here, so the memory below the limit is painted, and checked after. */
static inline void run_on_stack(void (*work)(void), size_t size) {
  enum { PAINTED = 64 * 1024, PAINT = 0xa5 };
  void (*volatile never_inlined)(void) = work;
  volatile unsigned char *below = (unsigned char *)__builtin_frame_address(0) - size - PAINTED;
  for (size_t at = 0; at < PAINTED; ++at) below[at] = PAINT;
  never_inlined();
  for (size_t at = 0; at < PAINTED; ++at) CHECK(below[at] == PAINT);
}
#elif defined(_WIN32)
#include "system_pages.h"

typedef struct errand {
  void (*work)(void);
  size_t size;
  void *host;
} errand;

/* Windows rounds a stack's size up, so the page that cannot be touched is put inside the stack. */
static inline void WINAPI run_errand(void *context) {
  const errand *given = (const errand *)context;
  const size_t page = page_size();
  char *guard = (char *)(((uintptr_t)&given - given->size) / page * page - page);
  set_access(guard, page, NO_ACCESS);
  given->work();
  set_access(guard, page, READ_AND_WRITE);
  SwitchToFiber(given->host);
}

static inline void run_on_stack(void (*work)(void), size_t size) {
  errand given = {work, size, ConvertThreadToFiber(NULL)};
  void *fiber = CreateFiberEx(4 * size, 32 * size, 0, run_errand, &given);
  CHECK(given.host && fiber);
  SwitchToFiber(fiber);
  DeleteFiber(fiber);
  CHECK(ConvertFiberToThread());
}
#else
#include "system_pages.h"

#include <ucontext.h>

/* A page that cannot be touched lies below the fiber's stack. */
static inline void run_on_stack(void (*work)(void), size_t size) {
  static ucontext_t host, fiber;
  const size_t page = page_size();
  char *volatile start = map_pages(page + size);
  set_access(start + page, size, READ_AND_WRITE);
  CHECK(getcontext(&fiber) == 0);
  fiber.uc_stack.ss_sp = start + page;
  fiber.uc_stack.ss_size = size;
  fiber.uc_link = &host;
  makecontext(&fiber, work, 0);
  CHECK(swapcontext(&host, &fiber) == 0);
  unmap_pages(start, page + size);
}
#endif

#endif
