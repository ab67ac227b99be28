#include <cstdlib>

#include <malloc.h>
#include <sys/mman.h>

#include "cli/run.hpp"

namespace {

/// Has the kernel supply at once the heap that a small command needs, and not a page at each fault.
void prefaultHeap() {
  constexpr int kLargestOnHeap = 32 << 20;
  // Setting either stops glibc from adapting them, so they start where it would end.
  mallopt(M_MMAP_THRESHOLD, kLargestOnHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestOnHeap);
#ifdef MADV_POPULATE_WRITE
  constexpr int kUsualHeap = 192 << 10;
  if (void* block = valloc(kUsualHeap)) {
    madvise(block, kUsualHeap, MADV_POPULATE_WRITE);
    std::free(block);
  }
#endif
}

}  // namespace

int main(int argc, char** argv) {
  prefaultHeap();
  return idemcat::app::run({argv + 1, argv + argc});
}
