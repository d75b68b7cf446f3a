/* The syntax of a factor such as `64 / sizeof(T)`. The core does the arithmetic, and asks the compiler for
   each constant that has a name, and for each size. */
#ifndef LOOPSPLIT_PHRASES_H
#define LOOPSPLIT_PHRASES_H

#include "analysis/base/arena.h"

typedef enum {
  PHRASE_NUMBER,
  PHRASE_OPERATION,   /* `word` on one to three `arguments` */
  PHRASE_NAME,        /* `word`, or `of::word`. Types such as `long int` have GCC's names. */
  PHRASE_GLOBAL,      /* What stands before the `::` of `::word` */
  PHRASE_TAG,         /* `word of`, where the word is `struct`, `union`, `enum` or `class` */
  PHRASE_TYPENAME,    /* `typename of` */
  PHRASE_DECLTYPE,    /* `decltype(of)` */
  PHRASE_CONST,       /* `const of` */
  PHRASE_POINTER,     /* `of *` */
  PHRASE_SUBSCRIPT,   /* `of[argument]`, which is an element or a type */
  PHRASE_DEREFERENCE, /* `*of` */
  PHRASE_DOT,         /* `of.word` */
  PHRASE_ARROW,       /* `of->word` */
  PHRASE_SIZEOF       /* `sizeof(of)` */
} PhraseKind;

typedef struct Phrase {
  PhraseKind kind;
  const struct Phrase *of;
  const char *word;
  long long number;
  List arguments;
  bool has_template_arguments; /* Even `<>`. */
  const char *start, *end;     /* Its place in the text. */
} Phrase;

typedef enum {
  MEANS_NUMBER,
  MEANS_DEPENDENT, /* Each instance of the template has its own. */
  MEANS_NOTHING,
  MEANS_AMBIGUOUS,
  MEANS_VARIABLE,
  MEANS_NO_INTEGER,
  MEANS_TYPE,
  MEANS_NO_TYPE,
  MEANS_NO_SCOPE,
  MEANS_FUNCTION,
  MEANS_TEMPLATE,
  MEANS_NO_TEMPLATE,
  MEANS_PACK,
  MEANS_NO_SIZE,
  MEANS_INVALID,
  MEANS_TOO_COMPLEX
} MeaningKind;

typedef struct {
  MeaningKind kind;
  long long number;
  const Phrase *culprit; /* The part at fault, or null for the whole. */
} Meaning;

/* It is asked about each operand of the arithmetic that is no number, in the order of the text. */
typedef struct {
  Meaning (*resolve)(void *context, const Phrase *phrase);
  void *context;
} Resolver;

#endif
