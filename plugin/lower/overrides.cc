/* Changes GCC's options for the rest of one function. */
#include "plugin/lower/lower.h"

namespace {

std::map<int *, int> saved_flags;
std::map<HOST_WIDE_INT *, HOST_WIDE_INT> saved_sizes;

} // namespace

void override_option(int &option, int value) { saved_flags.emplace(&option, std::exchange(option, value)); }

void override_option(HOST_WIDE_INT &option, HOST_WIDE_INT value) {
  saved_sizes.emplace(&option, std::exchange(option, value));
}

void restore_options() {
  for (auto &saved : std::exchange(saved_flags, {})) *saved.first = saved.second;
  for (auto &saved : std::exchange(saved_sizes, {})) *saved.first = saved.second;
}
