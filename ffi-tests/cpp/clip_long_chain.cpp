// A long chain, whose root can be accurate enough for its own shell and not for its fingertip.
#include <boxbone.hpp>
#include <memory>

#include "../c/clip_support.h"

namespace {

boxbone::CompressReport compress_with(const rig &chain, bxb_estimate estimate) {
  boxbone::CompressOptions options;
  options.estimate = estimate;
  boxbone::CompressReport report;
  const boxbone::Clip clip = boxbone::Clip::compress(chain.raw, options, &report).value();
  const double ratio = worst_ratio(clip.get(), &chain);
  CHECK(ratio <= 1);
  CHECK_NEAR(report.max_ratio, ratio, 1e-6);
  return report;
}

}  // namespace

int main() {
  const std::unique_ptr<rig, void (*)(rig *)> chain(swaying_chain(32, 64, 0), free_rig);
  const auto own = compress_with(*chain, BXB_ESTIMATE_OWN_SHELL);
  const auto furthest = compress_with(*chain, BXB_ESTIMATE_FURTHEST_DESCENDANT);
  compress_with(*chain, BXB_ESTIMATE_ALL_DESCENDANTS);
  CHECK(own.starting_ratio > 1);
  CHECK(fabs(log(furthest.starting_ratio)) < log(own.starting_ratio));
  CHECK(furthest.evaluations < own.evaluations);
}
