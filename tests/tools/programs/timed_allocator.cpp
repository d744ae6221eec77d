// An allocator that reads a clock while it holds its lock, as jemalloc and AddressSanitizer's do.
#include <pthread.h>

#include <cstddef>
#include <ctime>

extern "C" void* __libc_malloc(std::size_t size);

extern "C" void* malloc(std::size_t size) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  void* memory = __libc_malloc(size);
  pthread_mutex_unlock(&lock);
  return memory;
}
