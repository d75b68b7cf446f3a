void endless(int *o) {
#pragma loopsplit require tile(4)
  // error: 'tile' needs a loop whose trip count is known
  while (*o) *o++ = 1;
}
