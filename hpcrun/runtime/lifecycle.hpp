// The life of a process image: its start, fork, exec and end.
#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

// With what the loader gives every constructor. `define_metrics` adds those that are counted at calls.
void start_process(int argc, char** argv, char** environment, void (*define_metrics)(DefineMetric));

// libc calls these around fork. Other ways to copy the process have to call them themselves.
void before_fork();
void after_fork_in_parent();
void after_fork_in_child();

// Records how the image ends, and saves it. Sampling goes on, since the mapped file needs no closing.
void end_process(measurement::Ending ending, int code, const Cursor& innermost);

// For when the image goes on after all.
void revoke_end();

// While it lives, no signal of ours can reach the new image. If exec fails, sampling resumes.
class Exec : Uncopyable {
 public:
  Exec();
  ~Exec();

 private:
  bool is_measured_ = false;
  Thread* thread_ = nullptr;
};

}  // namespace plumbline::run
