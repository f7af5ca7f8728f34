// The C header is valid C++11, and its functions have C linkage.
#include "../c/check.h"

int main() {
  CHECK(strcmp(bxb_status_text(BXB_OK), "success") == 0);
  return 0;
}
