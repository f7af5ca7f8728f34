// Part of boxbone.hpp: lends your threads to a tree.
#ifndef BOXBONE_JOBS_HPP
#define BOXBONE_JOBS_HPP

#include <memory>

#include "status.hpp"

namespace boxbone {

/// The jobs of one parallel loop: `jobs(index)` runs one. It is cheap to copy, and is valid until
/// the loop returns.
class Jobs {
 public:
  Jobs(bxb_job job, void *jobs) noexcept : job_(job), jobs_(jobs) {}
  void operator()(uint32_t index) const noexcept { job_(jobs_, index); }

 private:
  bxb_job job_;
  void *jobs_;
};

/// A value for `TreeOptions::job_system`. `parallel_for(uint32_t count, Jobs jobs)` runs the jobs
/// below `count`, and waits for those that it started.
///
/// It is not copied, so it must outlive the tree and its clones. If it throws, the program ends. To
/// cancel, return instead: the tree runs the jobs that were skipped.
template <class Function>
bxb_job_system job_system(Function &parallel_for) noexcept {
  auto relay = [](void *context, uint32_t count, bxb_job job, void *jobs) noexcept {
    (*static_cast<Function *>(context))(count, Jobs(job, jobs));
  };
  return {const_cast<void *>(static_cast<const void *>(std::addressof(parallel_for))), relay};
}
template <class Function>
void job_system(const Function &&temporary) = delete;

}  // namespace boxbone

#endif
