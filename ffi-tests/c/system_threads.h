/* Threads, and a barrier that lets them start together, on Unix and Windows. Include this first. */
#ifndef SYSTEM_THREADS_H
#define SYSTEM_THREADS_H

#ifdef _WIN32
#include "system_windows.h"
typedef HANDLE thread_handle;
#else
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sched.h>
typedef pthread_t thread_handle;
#endif

#include "check.h"

typedef struct thread {
  thread_handle handle;
  void (*work)(void *);
  void *context;
} thread;

/* Set `missing` to the number of threads. A barrier serves once. */
typedef struct barrier {
  volatile long missing;
} barrier;

#ifdef _WIN32
static inline DWORD WINAPI run_thread(void *running) {
  ((thread *)running)->work(((thread *)running)->context);
  return 0;
}

static inline void join_thread(thread *running) {
  CHECK(WaitForSingleObject(running->handle, INFINITE) == WAIT_OBJECT_0);
  CHECK(CloseHandle(running->handle));
}

static inline void wait_at_barrier(barrier *start) {
  InterlockedDecrement(&start->missing);
  while (InterlockedCompareExchange(&start->missing, 0, 0) > 0) SwitchToThread();
}
#else
static inline void *run_thread(void *running) {
  ((thread *)running)->work(((thread *)running)->context);
  return NULL;
}

static inline void join_thread(thread *running) { CHECK(pthread_join(running->handle, NULL) == 0); }

static inline void wait_at_barrier(barrier *start) {
  __atomic_sub_fetch(&start->missing, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(&start->missing, __ATOMIC_SEQ_CST) > 0) sched_yield();
}
#endif

static inline void start_thread(thread *made, void (*work)(void *), void *context) {
  made->work = work;
  made->context = context;
#ifdef _WIN32
  made->handle = CreateThread(NULL, 0, run_thread, made, 0, NULL);
  CHECK(made->handle);
#else
  CHECK(pthread_create(&made->handle, NULL, run_thread, made) == 0);
#endif
}

#endif
