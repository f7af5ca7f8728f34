/* The current header keeps the constants, layouts and function types of versions 1.1 and 1.2, and
   the library has every one of their functions. */
#include <boxbone.h>

#include "../compat/v1/support.h"

static void (*volatile linked)(void);

#define CONSTANT(name, value) REQUIRE(name == value);
#define INTEGER(name, type) \
  REQUIRE(sizeof(name) == sizeof(type) && ((name)-1 > 0) == ((type)-1 > 0));
#define FIELD(type, field, offset, size) \
  REQUIRE(offsetof(type, field) == offset && sizeof(((type *)0)->field) == size);
#define FIXED(type, size) REQUIRE(sizeof(type) == size);
#define GROWABLE(type, size) REQUIRE(sizeof(type) >= size);
/* A second declaration with another type does not compile. */
#define FUNCTION(name, declaration) \
  linked = (void (*)(void))name;    \
  { declaration; }

int main(void) {
  REQUIRE(sizeof(void *) == 8);
#include "../compat/v1.1/layout.h"
#include "../compat/v1.2/layout.h"
  return 0;
}
