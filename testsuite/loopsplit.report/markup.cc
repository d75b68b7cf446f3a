// page.exp compiles this under a path that is markup too.
struct Ring {
  int *cells, size;
  int operator<(int count) const;
};

int Ring::operator<(int count) const {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    /* </script><!-- <img src=x onerror=alert(1)> &amp; <b> */
    sum += cells[i % size];
  }
  return sum;
}
