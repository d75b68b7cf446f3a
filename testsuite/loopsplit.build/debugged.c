/* The call needs the index, so every GCC keeps it for the debugger. */
__attribute__((noipa)) void use(int value, int group) { (void)value, (void)group; }

__attribute__((noipa)) void visit(int n, int d) {
#pragma loopsplit require
  for (int index = 0; index < n; index++) {
    use(index, index / d);
  }
}

int main(void) { visit(1000, 30); }
