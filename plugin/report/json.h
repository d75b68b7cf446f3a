/* The values that records are made of. */
#ifndef LOOPSPLIT_JSON_H
#define LOOPSPLIT_JSON_H

#include "plugin/glue.h"

inline json::value *null() { return new json::literal(json::JSON_NULL); }
inline json::value *text(const char *value) { return new JsonString(value); }
inline json::value *whole(long value) { return new json::integer_number(value); }

inline std::string absolute(const char *path) {
  char *resolved = lrealpath(path);
  std::string result = resolved;
  free(resolved);
  return IS_ABSOLUTE_PATH(result) ? result : std::string(getpwd()) + "/" + result;
}

inline json::object *object_at(const Place &place) {
  auto *object = new json::object;
  object->set("file", text(absolute(place.file).c_str()));
  object->set("line", whole(place.line));
  object->set("column", whole(place.column));
  return object;
}

#endif
