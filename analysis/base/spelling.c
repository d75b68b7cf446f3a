#include "analysis/base/spelling.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static int smaller(int a, int b) { return a < b ? a : b; }

/* Counts insertions, deletions, replacements and swaps, and ignores case. */
static int edit_distance(const char *a, const char *b) {
  int rows = (int)strlen(a);
  int columns = (int)strlen(b);
  if (rows > LONGEST_WORD || columns > LONGEST_WORD) return LONGEST_WORD;
  int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (!i || !j) continue;
      int replaced = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
      cost[i][j] = smaller(replaced, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

const char *did_you_mean(Arena *arena, const char *word, const char *const *choices) {
  const char *nearest = NULL;
  int best = LONGEST_WORD;
  for (; *choices; choices++) {
    int distance = edit_distance(word, *choices);
    if (distance < best && distance <= ((int)strlen(*choices) + 2) / 3) {
      best = distance;
      nearest = *choices;
    }
  }
  return nearest ? arena_format(arena, "; did you mean '%s'?", nearest) : "";
}
