/* What the meshopt crate's C++ expects. Its clusterlod.cpp needs the C++ standard library, which
 * this SDK lacks. Boxbone calls nothing in that file, so ./clang-cl leaves it out. */
void *malloc(__SIZE_TYPE__ size);
void free(void *block);
void abort(void);

void *operator_new(__SIZE_TYPE__ size) __asm__("??2@YAPEAX_K@Z");
void *operator_new(__SIZE_TYPE__ size) { return malloc(size); }
void operator_delete(void *block) __asm__("??3@YAXPEAX@Z");
void operator_delete(void *block) { free(block); }

void clodBuild(void) { abort(); }
void clodBuildHierarchy(void) { abort(); }
void clodBuildHierarchyBound(void) { abort(); }
void clodDefaultConfig(void) { abort(); }
void clodDefaultConfigRT(void) { abort(); }
void clodLocalIndices(void) { abort(); }

/* Microsoft's header defines this function, while Wine's expects it in the C library. */
double frexp(double value, int *exponent);
static float frexp_of_float(float value, int *exponent) { return (float)frexp(value, exponent); }
float (*const __imp_frexpf)(float, int *) = frexp_of_float;
