/* The program that was written against version 1 also compiles and runs with the current header. */
#include <boxbone.h>

#include "compat_calls.c"
