// GCC moves a coroutine's constants into its frame before the pragma is bound.
// flags: -std=gnu++20 -fcoroutines
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

template <int N> Task fill(float *o, long n) {
  constexpr int width = 2 * N;
  co_await std::suspend_never();
#pragma loopsplit tile(width + N)
  // optimized: tiled by 9
  for (long i = 0; i < n; i++) o[i] += 1;
}
template Task fill<3>(float *, long);
