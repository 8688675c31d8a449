#include <malloc.h>

#include "harness/cli/command.hpp"

int main(int argc, char** argv) {
  // Checking a large grid allocates and frees gigabytes over and over. Kept by the allocator, they are not paged in
  // afresh each time, which would take longer than the checks themselves.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  return static_cast<int>(plumebench::harness::run_program(argc, argv));
}
