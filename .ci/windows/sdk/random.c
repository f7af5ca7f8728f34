/* bcryptprimitives.dll, which every Rust program loads and Wine 8 lacks. */
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(void *bytes, ULONG size); /* RtlGenRandom */

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T size) {
  return SystemFunction036(bytes, (ULONG)size);
}
