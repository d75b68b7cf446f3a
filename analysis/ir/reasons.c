#include "analysis/ir/reasons.h"

#include <string.h>

static const struct {
  const char *claim, *failure;
} texts[REASON_COUNT] = {
    [REASON_UNKNOWN] = {"a run-time test passes", "a run-time test failed"},
    [REASON_DIVISOR_POSITIVE] = {"the divisor is positive", "the divisor is not positive"},
    [REASON_DIVISOR_NONZERO] = {"the divisor is not zero", "the divisor is zero"},
    [REASON_DIVISOR_NOT_MINUS_ONE] = {"the divisor is not -1", "the divisor is -1"},
    [REASON_DIVISOR_EXCEEDS_OFFSETS] = {"the divisor exceeds the offsets",
                                        "the divisor does not exceed the offsets"},
    [REASON_DIVIDEND_NONNEGATIVE] = {"no dividend is negative", "a dividend may be negative"},
    [REASON_LOW_MASK] = {"the mask is one less than a power of two",
                         "the mask is not one less than a power of two"},
    [REASON_NO_WRAP] = {"no index wraps around", "an index may wrap around"},
    [REASON_COUNTER_IN_RANGE] = {"a wrapping counter starts within its range",
                                 "the counter starts outside its range"},
    [REASON_STEP_DIVIDES] = {"the step divides the range", "the step does not divide the range"},
    [REASON_STEP_APPROACHES] = {"the step moves towards the bound",
                                "the step does not move towards the bound"},
    [REASON_MODERATE_SIZES] = {"sizes are below 2^61", "a size is 2^61 or more"},
    [REASON_WORD_SIZES] = {"sizes are below 2^63", "a size is 2^63 or more"},
    [REASON_TESTABLE_SIZES] = {"sizes are small enough to test", "a size is too large to test"},
    [REASON_APART] = {"the arrays do not overlap", "the arrays may overlap"},
    [REASON_ENTERED] = {"no inner loop is empty", "an inner loop is empty"},
    [REASON_NOT_EMPTY] = {"the loop is not empty", ""},
    [REASON_PRODUCER_RUNS] = {"the producer runs", "the producer does not run"},
    [REASON_PRODUCED_RANGE] = {"reads stay in the produced range",
                               "a read may lie outside the produced range"},
    [REASON_UNCHANGED] = {"memory is as it was before the loop", "memory is not as it was before the loop"},
    [REASON_CHECKS_PASS] = {"no check ends the loop", "a check may end the loop"},
    [REASON_PLACES_RISE] = {"a packet's places rise", "a packet's places may not rise"},
    [REASON_ENOUGH_TRIPS] = {"there are enough iterations", "there are too few iterations"},
    [REASON_OBSERVED] = {"the divisor is as in the profile", "the divisor is not as in the profile"},
    [REASON_EXPECTED] = {"the divisor is an expected one", "the divisor is not an expected one"},
    [REASON_MEASURED] = {"the call is like a measured one", "the measured run had no such call"},
    [REASON_LONG_GROUPS] = {"the groups are long enough", "the groups are too short"},
    [REASON_FAR_STORES] = {"no load follows closely on its store",
                           "the distance from a store to its load is too short"},
    [REASON_SCALAR_SOURCE] = {"GCC leaves the loop scalar", "GCC already vectorizes the loop"},
    [REASON_NO_RECURRENCE] = {"no dividend waits for the last result",
                              "each dividend waits for the last result, which the divider gives soonest"},
    [REASON_COSTLY] = {"the division is costly", "it needs no divider, and a split would gain no SIMD"},
    [REASON_EXPOSED] = {"the divider holds the loop back", "the loop's other work hides the divider"},
    [REASON_SHORT_CALLS] = {"the calls are short",
                            "one division is little beside a call, which may take long"},
    [REASON_USUAL_PATH] = {"the division is on the usual path", "only a rare path reaches it"},
};

const char *reason_claim(Reason reason) { return texts[reason].claim; }
const char *reason_failure(Reason reason) { return texts[reason].failure; }

Reason reason_of(const char *claim) {
  for (Reason reason = REASON_UNKNOWN; reason < REASON_COUNT; reason++)
    if (!strcmp(claim, texts[reason].claim)) return reason;
  return REASON_UNKNOWN;
}
