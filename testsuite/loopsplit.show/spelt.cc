/* Each `shows:` comment is a pattern that the unfolded text of the loop before it must match. */
#include <vector>

struct Grid {
  std::vector<float> cells, scales;
  int width, count;
  void apply();
};

void Grid::apply() {
#pragma loopsplit require
  for (int i = 0; i < count; i++) cells[i] *= scales[i / width];
}
// shows: this->cells\._M_start\[this->width \* g \+ r\]

void risky(unsigned &to, unsigned value);

int guarded(const unsigned *x, unsigned &to, unsigned d, int n) {
  int failures = 0;
#pragma loopsplit require
  for (int i = 0; i < n; i++) try {
      risky(to, x[i] / d);
    } catch (...) {
      failures++;
    }
  return failures;
}
// shows: risky\(&to, .*\);\s+if \(that_throws\) \{
