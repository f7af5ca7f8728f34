/* windows.h, without the macros that take common words. */
#ifndef SYSTEM_WINDOWS_H
#define SYSTEM_WINDOWS_H

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOMINMAX
#include <windows.h>
#undef near
#undef far
#undef NEAR
#undef FAR

#endif
