/* The current header keeps version 1's constants, integer types, and 64-bit sizes and offsets. */
#include <boxbone.h>

#include "../compat/v1/support.h"

#define CONSTANT(name, value) REQUIRE(name == value);
#define INTEGER(name, type) \
  REQUIRE(sizeof(name) == sizeof(type) && ((name)-1 > 0) == ((type)-1 > 0));
#define FIELD(type, field, offset, size) \
  REQUIRE(offsetof(type, field) == offset && sizeof(((type *)0)->field) == size);
#define FIXED(type, size) REQUIRE(sizeof(type) == size);
#define GROWABLE(type, size) REQUIRE(sizeof(type) >= size);

int main(void) {
  REQUIRE(sizeof(void *) == 8);
#include "../compat/v1/layout.h"
  return 0;
}
