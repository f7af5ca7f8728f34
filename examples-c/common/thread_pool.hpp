// The smallest job system that a tree can use. An engine would pass its own.
#ifndef EXAMPLES_THREAD_POOL_HPP
#define EXAMPLES_THREAD_POOL_HPP

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

class ThreadPool {
 public:
  // The thread that calls the pool is one of `threads`.
  explicit ThreadPool(uint32_t threads) {
    for (uint32_t number = 1; number < threads; ++number) {
      Worker &worker = workers_.emplace_back();
      worker.thread = std::thread([this, &worker, number] {
        for (worker.start.receive(); !is_closing_; worker.start.receive()) {
          take_jobs(number);
          worker.done.send();
        }
      });
    }
  }

  ~ThreadPool() {
    is_closing_ = true;
    for (Worker &worker : workers_) {
      worker.start.send();
      worker.thread.join();
    }
  }

  // Calls `job(index)` for each index below `count`, and returns when all have returned.
  void operator()(uint32_t count, std::function<void(uint32_t)> job) {
    job_ = std::move(job);
    count_ = count;
    next_ = uint32_t(workers_.size()) + 1;
    for (Worker &worker : workers_) worker.start.send();
    take_jobs(0);
    for (Worker &worker : workers_) worker.done.receive();
  }

 private:
  class Signal {
   public:
    void send() {
      std::lock_guard<std::mutex> lock(mutex_);
      is_sent_ = true;
      changed_.notify_one();
    }
    void receive() {
      std::unique_lock<std::mutex> lock(mutex_);
      changed_.wait(lock, [&] { return is_sent_; });
      is_sent_ = false;
    }

   private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_sent_ = false;
  };

  // No two signals share a lock. That would order one worker's jobs before another's, and so hide a
  // race between them from a race detector.
  struct Worker {
    Signal start, done;
    std::thread thread;
  };

  // Each thread starts with the job of its own number, and then takes whichever is next.
  void take_jobs(uint32_t index) {
    for (; index < count_; index = next_.fetch_add(1, std::memory_order_relaxed)) job_(index);
  }

  std::function<void(uint32_t)> job_;
  uint32_t count_ = 0;
  bool is_closing_ = false;
  std::atomic<uint32_t> next_{0};
  std::deque<Worker> workers_;
};

#endif
