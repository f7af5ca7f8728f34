/* A long chain, whose root can be accurate enough for its own shell and not for its fingertip. */
#include "clip_support.h"

enum { JOINTS = 24, SAMPLES = 96 };

static bxb_compress_report compress_with(rig *chain, bxb_estimate estimate, const char *name) {
  bxb_clip *clip = NULL;
  REPORT(bxb_compress_report, report);
  chain->options.estimate = estimate;
  CHECK_OK(bxb_clip_compress(&chain->raw, &chain->options, &clip, &report, NULL));
  double ratio = worst_ratio(clip, chain);
  printf("%-19s starts at %7.2f precisions, ends at %.3f: %5lu evaluations, %lu bytes\n", name,
         report.starting_ratio, ratio, (unsigned long)report.evaluations,
         (unsigned long)report.bytes);
  CHECK(ratio <= 1);
  CHECK_NEAR(report.max_ratio, ratio, 1e-6);
  CHECK_OK(bxb_clip_destroy(clip));
  return report;
}

/* The premise: a turn of the root that its own shell allows is far too much for the tip. */
static void the_roots_own_shell_does_not_protect_the_tip(const rig *chain) {
  const double precision = chain->options.precision, shell = chain->options.shell_distance;
  exact_transform pose[JOINTS], nudged[JOINTS];
  as_played(chain, pose_at(chain, 0), 0, pose);
  memcpy(nudged, pose, sizeof pose);
  nudged[0].rotation = product(pose[0].rotation, turn(1, 0, 0, 0.9 * precision / shell));
  CHECK(shell_error(pose, nudged, chain->parents, BXB_SCALE_MATRIX, 0, shell) < precision);
  CHECK(shell_error(pose, nudged, chain->parents, BXB_SCALE_MATRIX, JOINTS - 1, shell) >
        50 * precision);
}

int main(void) {
  rig *chain = swaying_chain(JOINTS, SAMPLES, 0);
  the_roots_own_shell_does_not_protect_the_tip(chain);
  bxb_compress_report own = compress_with(chain, BXB_ESTIMATE_OWN_SHELL, "own shell");
  bxb_compress_report furthest =
      compress_with(chain, BXB_ESTIMATE_FURTHEST_DESCENDANT, "furthest descendant");
  compress_with(chain, BXB_ESTIMATE_ALL_DESCENDANTS, "all descendants");
  CHECK(own.starting_ratio > 1);
  CHECK(fabs(log(furthest.starting_ratio)) < log(own.starting_ratio));
  CHECK(furthest.evaluations < own.evaluations);
  free_rig(chain);
  return 0;
}
