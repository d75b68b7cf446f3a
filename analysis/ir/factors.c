/* Computes a factor. The arithmetic is exact, whatever types the operands have. */
#include "analysis/ir/clause_reader.h"

#include <limits.h>
#include <string.h>

typedef struct {
  bool known;
  long long number;
} Value;

static const char *const faults[] = {[MEANS_NOTHING] = "is not declared",
                                     [MEANS_AMBIGUOUS] = "is ambiguous",
                                     [MEANS_VARIABLE] = "is known only at run time",
                                     [MEANS_NO_INTEGER] = "is not an integer",
                                     [MEANS_TYPE] = "is a type",
                                     [MEANS_NO_TYPE] = "is not a type",
                                     [MEANS_NO_SCOPE] = "is not a class, an enumeration or a namespace",
                                     [MEANS_FUNCTION] = "is a function",
                                     [MEANS_TEMPLATE] = "lacks its template arguments",
                                     [MEANS_NO_TEMPLATE] = "gives arguments to what is no template",
                                     [MEANS_PACK] = "is a parameter pack",
                                     [MEANS_NO_SIZE] = "has no constant size",
                                     [MEANS_INVALID] = "is not valid here",
                                     [MEANS_TOO_COMPLEX] = "is too complex for a pragma; give it a name"};

static Value resolve(Reader *reader, const Phrase *phrase) {
  const Resolver *resolver = reader->line->resolver;
  Meaning meaning =
      resolver ? resolver->resolve(resolver->context, phrase) : (Meaning){.kind = MEANS_NOTHING};
  if (meaning.kind == MEANS_NUMBER || meaning.kind == MEANS_DEPENDENT)
    return (Value){meaning.kind == MEANS_NUMBER, meaning.number};
  const Phrase *culprit = meaning.culprit ? meaning.culprit : phrase;
  reject(reader, "'%s' needs an integer constant, but '%s' %s", reader->clause,
         spelled(reader, culprit->start, culprit->end), faults[meaning.kind]);
}

static bool is(const Phrase *operation, const char *token) { return !strcmp(operation->word, token); }

static long long apply_unary(const Phrase *operation, long long a) {
  return is(operation, "-") ? -a : is(operation, "~") ? ~a : is(operation, "!") ? !a : a;
}

static long long apply_binary(Reader *reader, const Phrase *operation, long long a, long long b) {
  if ((is(operation, "/") || is(operation, "%")) && !b)
    reject(reader, "division by zero in '%s'", reader->clause);
  if ((is(operation, "<<") || is(operation, ">>")) && (b < 0 || b > 31))
    reject(reader, "the shift count in '%s' is out of range", reader->clause);
  bool or_equal = operation->word[1] == '=';
  switch (*operation->word) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return a / b;
  case '%': return a % b;
  case '&': return a & b;
  case '|': return a | b;
  case '^': return a ^ b;
  case '=': return a == b;
  case '!': return a != b;
  case '<': return is(operation, "<<") ? a * (1LL << b) : a < b + or_equal;
  default: return is(operation, ">>") ? a >> b : a > b - or_equal;
  }
}

static Value evaluate(Reader *reader, const Phrase *phrase, bool needed);

/* For `?:`, `&&` and `||`, whose first operand says which others count. */
static Value choose(Reader *reader, const Phrase *operation, Value test, bool needed) {
  bool takes_second = is(operation, "||") ? !test.number : test.number;
  needed &= test.known;
  Value second = evaluate(reader, operation->arguments.items[1], needed && takes_second);
  Value other =
      is(operation, "?") ? evaluate(reader, operation->arguments.items[2], needed && !takes_second) : test;
  Value chosen = takes_second ? second : other;
  return (Value){test.known && chosen.known, is(operation, "?") ? chosen.number : chosen.number != 0};
}

static Value operate(Reader *reader, const Phrase *operation, bool needed) {
  Value first = evaluate(reader, operation->arguments.items[0], needed);
  if (operation->arguments.count == 1) return (Value){first.known, apply_unary(operation, first.number)};
  if (is(operation, "?") || is(operation, "&&") || is(operation, "||"))
    return choose(reader, operation, first, needed);
  Value second = evaluate(reader, operation->arguments.items[1], needed);
  if (!first.known || !second.known) return (Value){0};
  return (Value){true, apply_binary(reader, operation, first.number, second.number)};
}

/* What is not needed has its names looked up, but no value. */
static Value evaluate(Reader *reader, const Phrase *phrase, bool needed) {
  Value value = phrase->kind == PHRASE_NUMBER      ? (Value){true, phrase->number}
                : phrase->kind == PHRASE_OPERATION ? operate(reader, phrase, needed)
                                                   : resolve(reader, phrase);
  if (!needed || !value.known) return (Value){0};
  if (value.number > INT_MAX || value.number < -INT_MAX)
    reject(reader, "the number in '%s' is too large", reader->clause);
  return value;
}

bool evaluate_phrase(Reader *reader, const Phrase *phrase, long long *value) {
  Value result = evaluate(reader, phrase, true);
  *value = result.number;
  return result.known;
}
