/* Opens the clip on its standard input, and decodes a pose. */
#include <boxbone.h>
#include <stdio.h>

int main(void) {
  static char bytes[1 << 20];
  static bxb_transform pose[256];
  bxb_clip *clip;
  return bxb_clip_open(bytes, fread(bytes, 1, sizeof bytes, stdin), NULL, &clip, NULL) ||
         bxb_clip_decode(clip, 0, BXB_ROUND_INTERPOLATE, pose, 256) || bxb_clip_destroy(clip);
}
