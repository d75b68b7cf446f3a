#include "analysis/ir/clause_reader.h"

#include <ctype.h>
#include <string.h>

void reject(Reader *reader, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  reader->error = arena_vformat(reader->arena, format, arguments);
  va_end(arguments);
  longjmp(reader->failed, 1);
}

char peek(Reader *reader) {
  while (isspace((unsigned char)*reader->at)) reader->at++;
  return *reader->at;
}

bool accept_token(Reader *reader, const char *token) {
  peek(reader);
  if (strncmp(reader->at, token, strlen(token)) != 0) return false;
  reader->at += strlen(token);
  return true;
}

bool accept_word(Reader *reader, const char *word) {
  return !strcmp(peek_word(reader), word) && accept_token(reader, word);
}

bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80); }

const char *peek_word(Reader *reader) {
  peek(reader);
  int length = 0;
  while (in_word(reader->at[length])) length++;
  return arena_format(reader->arena, "%.*s", length, reader->at);
}

const char *read_word(Reader *reader) {
  const char *word = peek_word(reader);
  reader->at += strlen(word);
  return word;
}

bool is_among(const char *word, const char *const *words) {
  while (*words && strcmp(word, *words) != 0) words++;
  return *words;
}

void expect_closing(Reader *reader, const char *bracket) {
  if (accept_token(reader, bracket)) return;
  if (!peek(reader)) reject(reader, "expected '%s' to close '%s'", bracket, reader->clause);
  reject(reader, "expected '%s' to close '%s', before '%.20s'", bracket, reader->clause,
         spelled(reader, reader->at, strchr(reader->at, 0)));
}

const char *spelled(Reader *reader, const char *start, const char *end) {
  char *text = arena_take(reader->arena, (size_t)(end - start) + 1);
  char *next = text;
  for (; start < end; start++)
    if (!isspace((unsigned char)*start))
      *next++ = *start;
    else if (next > text && start + 1 < end && in_word(start[1]) &&
             (in_word(next[-1]) || strchr(",)", next[-1])))
      *next++ = ' ';
  return text;
}
