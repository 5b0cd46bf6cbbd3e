// Descriptors of ours that the program does not notice.
#pragma once

#include <cstdint>

namespace plumbline::run {

// Whether we can do without a descriptor, and so should rather than leave the program short of them.
enum class Need : uint8_t { kEssential, kOptional };

// False where `ulimit -n` is low and cannot be raised, so that none is to be had for Need::kOptional.
bool may_spare_descriptors();

// Moves `descriptor` to a number that the program is not going to be given, and closes the old one.
// Returns the new number, or minus the error. The program can still close it.
int move_out_of_the_way(int descriptor, Need need = Need::kEssential);

// Another thread of the parent may have been within `move_out_of_the_way`.
void mend_descriptor_limit_in_child();

}  // namespace plumbline::run
