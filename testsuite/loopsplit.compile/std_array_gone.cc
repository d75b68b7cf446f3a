// No std::array is left in memory, and one that must stay draws a warning.
// final-lacks: array \w*_gone;
// final-has: array t_kept;
#include <array>

float flat(const float *x, int n) {
  std::array<float, 4> flat_gone{};
#pragma loopsplit registers(flat_gone)
  // optimized: made every subscript of 'flat_gone' constant
  for (int i = 0; i < n; i++) flat_gone[i % 4] += x[i];
  return flat_gone[0] + flat_gone[1] + flat_gone[2] + flat_gone[3];
}

float nested(const float *x, int n) {
  std::array<std::array<float, 3>, 2> nested_gone{};
#pragma loopsplit registers(nested_gone)
  // optimized: made every subscript of 'nested_gone' constant
  for (int i = 0; i < n; i++) nested_gone[0][i % 3] += x[i], nested_gone[1][i % 3] += x[i] * x[i];
  return nested_gone[0][0] + nested_gone[0][1] + nested_gone[1][2];
}

void inlined(float *__restrict y, const float *x) {
  std::array<float, 64> t_gone;
  for (int i = 0; i < 64; i++) t_gone[i] = x[i] * 2;
#pragma loopsplit inline(t_gone)
  // optimized: inlined 't_gone'
  for (int i = 0; i < 63; i++) y[i] = t_gone[i] + t_gone[i + 1];
}

void change(float *);

void escapes(float *__restrict y, const float *x) {
  std::array<float, 64> t_kept;
  for (int i = 0; i < 64; i++) t_kept[i] = x[i] * 2;
  change(t_kept.data());
#pragma loopsplit inline(t_kept)
  // warning: other than element by element
  for (int i = 0; i < 63; i++) y[i] = t_kept[i] + t_kept[i + 1];
}

void not_local(std::array<float, 4> &acc, const float *x, int n) {
// warning: not a local array
#pragma loopsplit registers(acc)
  for (int i = 0; i < n; i++) acc[i % 4] += x[i];
}

struct Counted {
  float copies;
  Counted() = default;
  Counted(const Counted &) = default;
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it is meant to hide the move.
  template <class T> Counted(T &&other) : copies(other.copies + 1) {}
};

std::array<Counted, 16> moved_by_code(const float *x, int n) {
  std::array<Counted, 16> acc{};
// warning: the function builds its result there
#pragma loopsplit registers(acc)
  for (int i = 0; i < n; i++) acc[i % 4].copies += x[i];
  return acc;
}
