/* Whole pages of memory, and who may touch them, on Unix and Windows. Include this first. */
#ifndef SYSTEM_PAGES_H
#define SYSTEM_PAGES_H

#ifdef _WIN32
#include "system_windows.h"

#include "check.h"

enum { NO_ACCESS = PAGE_NOACCESS, READ_ONLY = PAGE_READONLY, READ_AND_WRITE = PAGE_READWRITE };

static inline size_t page_size(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

/* The pages start with no access. */
static inline char *map_pages(size_t size) {
  char *start = (char *)VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, NO_ACCESS);
  CHECK(start);
  return start;
}

static inline void set_access(char *start, size_t size, int access) {
  DWORD before;
  CHECK(VirtualProtect(start, size, (DWORD)access, &before));
}

static inline void unmap_pages(char *start, size_t size) {
  (void)size;
  CHECK(VirtualFree(start, 0, MEM_RELEASE));
}
#else
#define _DEFAULT_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

enum { NO_ACCESS = PROT_NONE, READ_ONLY = PROT_READ, READ_AND_WRITE = PROT_READ | PROT_WRITE };

static inline size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static inline char *map_pages(size_t size) {
  char *start = (char *)mmap(NULL, size, NO_ACCESS, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(start != MAP_FAILED);
  return start;
}

static inline void set_access(char *start, size_t size, int access) {
  CHECK(mprotect(start, size, access) == 0);
}

static inline void unmap_pages(char *start, size_t size) { CHECK(munmap(start, size) == 0); }
#endif

#endif
