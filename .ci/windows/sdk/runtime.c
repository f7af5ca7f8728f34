/* What compilers expect of Microsoft's msvcrt.lib, besides the functions of the C library. */
int _fltused;
void *type_info_vftable[1] __asm__("??_7type_info@@6B@");

/* Thread-local storage, and its callbacks. The linker sorts sections by the part after the $. */
unsigned long _tls_index;
__attribute__((section(".tls"))) char _tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char _tls_end = 0;
__attribute__((section(".CRT$XLA"))) void *const __xl_a = 0;
__attribute__((section(".CRT$XLZ"))) void *const __xl_z = 0;
const struct {
  const void *start, *end, *index, *callbacks;
  unsigned zero_fill, flags;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, &__xl_a + 1, 0, 0};

int _DllMainCRTStartup(void) { return 1; }
