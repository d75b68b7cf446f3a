/* runtime.c as assembly, which `embed` makes when the plugin is built. */
#ifndef LOOPSPLIT_TEXTS_H
#define LOOPSPLIT_TEXTS_H

typedef struct {
  const char *options;  /* Those that select the ABI, with a space before and after each. */
  const char *assembly; /* Empty if the C library for it was missing. */
} RuntimeText;

/* Up to one without options. */
extern const RuntimeText runtime_texts[];

#endif
