// The body of a coroutine moves into a function of the compiler's own.
// flags: -std=gnu++20
// rewrites: 2
#include "harness.h"
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

NOIPA Task fill(short *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = i / d;
  co_await std::suspend_always{};
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] += i % d;
}

int main() {
  for (int d = 1; d < 40; d += 6) {
    short values[200];
    Task task = fill(values, 200, d);
    task.handle.resume();
    for (short value : values) put(value);
    task.handle.destroy();
    report("d", d);
  }
  return 0;
}
