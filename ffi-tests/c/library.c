/* The version, SIMD levels and status texts. */
#include "check.h"

int main(void) {
  char version[32];
  sprintf(version, "%d.%d.%d", BXB_VERSION_MAJOR, BXB_VERSION_MINOR, BXB_VERSION_PATCH);
  CHECK(strcmp(bxb_version(), version) == 0);
  const unsigned number = bxb_version_number();
  sprintf(version, "%u.%u.%u", number / 1000000, number / 1000 % 1000, number % 1000);
  CHECK(strcmp(bxb_version(), version) == 0);

  CHECK(bxb_simd_available(BXB_SIMD_SCALAR) && bxb_simd_available(bxb_simd_best()));
  CHECK(!(bxb_simd_available(BXB_SIMD_NEON) && bxb_simd_available(BXB_SIMD_SSE41)));
  CHECK(!bxb_simd_available(99));
  CHECK(strcmp(bxb_simd_name(BXB_SIMD_SSE41), "sse4.1") == 0);

  for (bxb_status status = BXB_OK; status <= BXB_ERROR_NOT_FOUND; ++status) {
    CHECK(strcmp(bxb_status_text(status), bxb_status_text(-1)) != 0);
    CHECK(strcmp(bxb_status_text(status), bxb_status_text(status + 1)) != 0);
  }
  return 0;
}
