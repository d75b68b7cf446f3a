/* Judges the divisions of a loop by what is quick to see of them. */
#include "transforms/policy/policy.h"

/* A remainder of an invariant may still be that of a counter in memory. */
static bool divides_index(const DivisionSurvey *division) {
  return division->divisor_is_fixed && division->dividend_is_regular &&
         (division->is_remainder || !division->dividend_is_fixed);
}

void sum_up_divisions(Arena *arena, LoopSurvey *survey, bool is_innermost) {
  EACH_ITEM (DivisionSurvey, division, survey->divisions) {
    survey->takes_digits |= division->dividend_is_carried;
    survey->keeps_divider |= division->uses_divider;
    survey->uses_divider |= division->uses_divider && division->divisor_is_fixed;
    survey->repeats_one |=
        division->uses_divider && division->divisor_is_fixed && division->dividend_is_fixed;
    survey->promises |= division->uses_divider || (is_innermost && divides_index(division));
  }
  EACH_ITEM (DivisionSurvey, division, survey->divisions)
    if (survey->keeps_divider ? division->uses_divider : is_innermost && divides_index(division))
      list_add(arena, &survey->notable, division);
}

bool needs_its_loop(const DivisionSurvey *division) {
  return division->divisor_is_fixed && !division->divisor_is_fixed_outside && !division->dividend_is_fixed;
}
