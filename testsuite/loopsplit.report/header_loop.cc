// The first lines in its line table are a header's.
#include "header_loop.h"

int results[256];
volatile int divisor = 7;

int main() { fill(results, 100000000, divisor); }
