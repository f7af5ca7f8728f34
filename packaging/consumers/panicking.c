/* Calls panicking.rs. */
#include <boxbone.h>

int main(void) { return bxb_version_number() == 1 ? 0 : 1; }
