// A loop that repeats only through an exception is still the pragma's.
void attempt(int);

void retry(int d) {
  int i = 0;
#pragma loopsplit require
  // optimized: 'i / d'
  for (;;) try {
      attempt(i / d);
      return;
    } catch (int) {
      i++;
    }
}
