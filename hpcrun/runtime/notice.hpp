// The few things that the sampler has to say. All are usable in a signal handler.
#pragma once

#include <atomic>
#include <string_view>

#include "hpcrun/sources/source.hpp"
#include "hpcrun/store/frame.hpp"

namespace plumbline::run::notice {

// Notes what standard error is now. If the program puts another file there, we write nothing to it.
void remember_standard_error();

// Adds a sentence to the summary.
void note(std::string_view text);

// These print a line once for the whole job, however many processes meet the trouble.
void no_file(int error);
void no_room();
void source_failed(std::string_view event);

// These add a sentence to the summary, once.
void note_once(std::atomic_flag& is_noted, std::string_view text);
void source_fell_short(MetricId metric, Weight::Loss loss);
void region_left_open(std::string_view name);

// In a forked child, which may be all that is left of the run.
void forget_notes();

// Counts a sample that is lost for want of room.
void drop_sample();

}  // namespace plumbline::run::notice
