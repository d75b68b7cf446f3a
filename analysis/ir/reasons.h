/* What run-time guards test. The IR's text gives a reason by its claim. */
#ifndef LOOPSPLIT_REASONS_H
#define LOOPSPLIT_REASONS_H

typedef enum {
  REASON_UNKNOWN,
  REASON_DIVISOR_POSITIVE,
  REASON_DIVISOR_NONZERO,
  REASON_DIVISOR_NOT_MINUS_ONE,
  REASON_DIVISOR_EXCEEDS_OFFSETS,
  REASON_DIVIDEND_NONNEGATIVE,
  REASON_LOW_MASK,
  REASON_NO_WRAP,
  REASON_COUNTER_IN_RANGE,
  REASON_STEP_DIVIDES,
  REASON_STEP_APPROACHES,
  REASON_MODERATE_SIZES,
  REASON_WORD_SIZES,
  REASON_TESTABLE_SIZES,
  REASON_APART,
  REASON_ENTERED,
  REASON_NOT_EMPTY, /* Its failure costs nothing, and has no text. */
  REASON_PRODUCER_RUNS,
  REASON_PRODUCED_RANGE,
  REASON_OBSERVED,
  REASON_EXPECTED,
  REASON_UNCHANGED,
  REASON_CHECKS_PASS,
  REASON_PLACES_RISE,
  REASON_ENOUGH_TRIPS, /* From here on, reasons of profit. */
  REASON_LONG_GROUPS,
  REASON_SCALAR_SOURCE,
  REASON_NO_RECURRENCE,
  REASON_COSTLY,
  REASON_EXPOSED,
  REASON_USUAL_PATH,
  REASON_COUNT
} Reason;

/* What holds on the fast path. */
const char *reason_claim(Reason reason);
/* Why the original loop ran. */
const char *reason_failure(Reason reason);
Reason reason_of(const char *claim);

#endif
