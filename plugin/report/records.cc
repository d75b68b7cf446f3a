/* The `record` argument: the rows of a compilation as a JSON file. docs/records.md has the format. */
#include "plugin/report/report.h"

namespace {

enum { RECORD_VERSION = 1 };

json::value *null() { return new json::literal(json::JSON_NULL); }
json::value *text(const char *value) { return new JsonString(value); }
json::value *whole(long value) { return new json::integer_number(value); }

std::string absolute(const char *path) {
  char *resolved = lrealpath(path);
  std::string result = resolved;
  free(resolved);
  return IS_ABSOLUTE_PATH(result) ? result : std::string(getpwd()) + "/" + result;
}

json::value *row_value(const Row &row) {
  static const char *const statuses[] = {"rewritten", "would-pay", "stays"};
  const Place &place = row.place;
  auto *divisions = new json::array;
  EACH_ITEM (const char, quoted, place.divisions) {
    std::string division = quoted;
    divisions->append(text(division.substr(0, division.find(QUOTE_AND_USE)).c_str()));
  }
  auto *lines = new json::array;
  EACH_ITEM (const char, line, place.lines) lines->append(whole(reinterpret_cast<intptr_t>(line)));
  auto *object = new json::object;
  object->set("file", text(absolute(place.file).c_str()));
  object->set("line", whole(place.line));
  object->set("column", whole(place.column));
  object->set("depth", whole(row.depth));
  object->set("function", text(static_cast<const FunctionName *>(place.functions.items[0])->name));
  object->set("symbol", text(place.symbol));
  object->set("divisions", divisions);
  object->set("status", text(statuses[row.status]));
  object->set("automatic", new json::literal(row.automatic));
  object->set("action", text(row.action));
  object->set("note", text(row.note));
  object->set("simd", row.simd == SIMD_UNKNOWN ? null() : new json::literal(row.simd == SIMD_YES));
  object->set("gain", row.gain > 0 ? new json::float_number(row.gain) : null());
  object->set("bytes", row.bytes > 0 ? whole(row.bytes) : null());
  object->set("cycles", place.cycles >= 0 ? new json::float_number(place.cycles) : null());
  object->set("lines", lines);
  return object;
}

/* A second build of the same output replaces its record. At a link, the input is a temporary file. */
std::string record_path() {
  std::string identity = absolute(dump_base_name) + (in_lto_p ? "" : absolute(main_input_filename));
  size_t hash = 0;
  for (char c : identity) hash = hash_mix(hash, static_cast<unsigned char>(c));
  return arena_format(lasting_arena(), "%s/%.100s-%016zx.json", options.record_folder,
                      lbasename(dump_base_name), hash);
}

} // namespace

/* A reader never sees half a file. */
void write_record(void *, void *) {
  if (flag_compare_debug) return; /* This is its second compilation. */
  json::object record;
  record.set("format", text("loopsplit-record"));
  record.set("version", whole(RECORD_VERSION));
  record.set("source", text(absolute(in_lto_p ? dump_base_name : main_input_filename).c_str()));
  auto *loops = new json::array;
  EACH_ITEM (Row, row, concluded_rows()) loops->append(row_value(*row));
  record.set("loops", loops);
  std::string path = record_path();
  std::string draft = path + "." + std::to_string(getpid()) + ".tmp";
  make_folders(options.record_folder);
  FILE *file = fopen(draft.c_str(), "w");
  if (file) write_json(record, file);
  bool written = file && fputc('\n', file) != EOF && !ferror(file);
  if (file && fclose(file) != 0) written = false;
  if (written && rename(draft.c_str(), path.c_str()) == 0) return;
  error_at(UNKNOWN_LOCATION, "loopsplit: cannot write the record %qs: %m", path.c_str());
  unlink(draft.c_str());
}
