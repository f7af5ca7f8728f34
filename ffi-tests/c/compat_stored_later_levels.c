/* compat_stored.c stops at version 1's last SIMD level. Here it goes on to those added since. */
#include <boxbone.h>

#undef BXB_SIMD_NEON
#define BXB_SIMD_NEON BXB_SIMD_SIMD128
#include "compat_stored.c"
