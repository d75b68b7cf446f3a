/* The `record` argument: the rows of a compilation as a JSON file. docs/records.md has the format. */
#include "plugin/measure/measure.h"
#include "plugin/report/json.h"
#include "plugin/report/report.h"

#include <dirent.h>

namespace {

enum { RECORD_VERSION = 1, MOST_SOURCE_LINES = 80, LONGEST_SOURCE_LINE = 1000 };

/* Those of one record. The loops of a nest share one. */
struct Rewrites {
  json::array *values = new json::array;
  std::map<const Rewrite *, long> numbers;
};

json::value *line_value(const ShownLine &line) {
  ScopedArena arena;
  auto *object = new json::object;
  object->set("depth", whole(line.depth));
  object->set("code", text(line.code));
  const char *note = note_of_line(&arena, &line);
  if (*note) object->set("note", text(note));
  if (line.version) object->set("version", text(line.version));
  if (line.loop_line) object->set("loop", whole(line.loop_line));
  if (line.part) object->set("simd", new json::literal(part_is_simd(line.part)));
  if (line.hides) object->set("hides", whole(line.hides));
  return object;
}

json::value *rewrite_number(Rewrites &rewrites, const Rewrite *shown) {
  if (!shown) return null();
  if (rewrites.numbers.emplace(shown, rewrites.numbers.size()).second) {
    auto *lines = new json::array;
    EACH_ITEM (ShownLine, line, shown->lines) lines->append(line_value(*line));
    auto *rewrite = new json::object;
    rewrite->set("line", whole(shown->line));
    rewrite->set("lines", lines);
    rewrites.values->append(rewrite);
  }
  return whole(rewrites.numbers[shown]);
}

/* From the loop's first line to that of its last statement, and on to the end of its braces. */
json::value *source_lines(const Place &place) {
  std::vector<std::string> lines;
  long open = 0;
  for (int number = place.line;
       number && lines.size() < MOST_SOURCE_LINES && (number <= place.last_line || open > 0); number++) {
    lines.push_back(source_line(place.file, number).substr(0, LONGEST_SOURCE_LINE));
    open += std::count(lines.back().begin(), lines.back().end(), '{') -
            std::count(lines.back().begin(), lines.back().end(), '}');
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  auto *values = new json::array;
  for (const std::string &line : lines) values->append(text(line.c_str()));
  return values;
}

json::value *row_value(const Row &row, Rewrites &rewrites) {
  static const char *const statuses[] = {"rewritten", "would-pay", "stays"};
  const Place &place = row.place;
  auto *divisions = new json::array;
  EACH_ITEM (const char, quoted, place.divisions) {
    std::string division = quoted;
    divisions->append(text(division.substr(0, division.find(QUOTE_AND_USE)).c_str()));
  }
  auto *lines = new json::array;
  EACH_ITEM (const char, line, place.lines) lines->append(whole(reinterpret_cast<intptr_t>(line)));
  json::object *object = object_at(place);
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
  object->set("source_lines", source_lines(place));
  object->set("rewrite", rewrite_number(rewrites, row.shown));
  return object;
}

json::value *patterns_value() {
  auto *patterns = new json::array;
  EACH_ITEM (const char, pattern, options.functions) {
    auto *object = new json::object;
    object->set("pattern", text(pattern));
    object->set("matched", new json::literal(list_has(&matched_patterns(), pattern)));
    patterns->append(object);
  }
  return patterns;
}

/* GCC names the stages of a link OUTPUT.wpa and OUTPUT.ltransN.ltrans, or the only one OUTPUT.lto.o. */
std::pair<std::string, std::string> output_and_stage() {
  std::string name = dump_base_name;
  size_t stage = in_lto_p ? name.rfind('.') : std::string::npos;
  if (stage != std::string::npos && !flag_wpa) stage = name.rfind('.', stage - 1);
  return {name.substr(0, stage), stage == std::string::npos ? "" : name.substr(stage)};
}

/* A second build of the same output replaces its record. At a link, the input is a temporary file. */
std::string record_stem() {
  std::string output = output_and_stage().first;
  std::string source = in_lto_p ? "" : absolute(main_input_filename);
  const char *name = lbasename(output.c_str());
  /* The output itself may or may not be there yet, so only its folder is resolved. */
  std::string folder = absolute((std::string(output.c_str(), name) + ".").c_str());
  return arena_format(lasting_arena(), "%.100s-%016" PRIx64, name,
                      hash_text(0, (folder + "/" + name + source).c_str()));
}

/* A reader never sees half a file. */
void write_into(const char *folder, const json::object &record) {
  std::string path = folder + ("/" + record_stem()) + output_and_stage().second + ".json";
  std::string draft = path + "." + std::to_string(getpid()) + ".tmp";
  make_folders(folder);
  FILE *file = fopen(draft.c_str(), "w");
  if (file) write_json(record, file);
  bool written = file && fputc('\n', file) != EOF && !ferror(file);
  if (file && fclose(file) != 0) written = false;
  if (written && rename(draft.c_str(), path.c_str()) == 0) return;
  error_at(UNKNOWN_LOCATION, "loopsplit: cannot write the record %qs: %m", path.c_str());
  unlink(draft.c_str());
}

} // namespace

void write_record(void *, void *) {
  if (flag_compare_debug) return; /* This is its second compilation. */
  json::object record;
  record.set("format", text("loopsplit-record"));
  record.set("version", whole(RECORD_VERSION));
  record.set("source", text(absolute(in_lto_p ? dump_base_name : main_input_filename).c_str()));
  auto *loops = new json::array;
  Rewrites rewrites;
  EACH_ITEM (Row, row, concluded_rows()) loops->append(row_value(*row, rewrites));
  record.set("loops", loops);
  record.set("rewrites", rewrites.values);
  if (options.functions.count) record.set("patterns", patterns_value());
  if (options.measure_folder) add_measured_nests(record);
  for (const char *folder : {options.record_folder, options.measure_folder})
    if (folder) write_into(folder, record);
}

void remove_records_of_link(void *, void *) {
  if (!in_lto_p || flag_ltrans) return;
  std::string start = record_stem() + ".";
  for (const char *folder : {options.record_folder, options.measure_folder}) {
    DIR *files = folder ? opendir(folder) : nullptr;
    while (const dirent *file = files ? readdir(files) : nullptr)
      if (!strncmp(file->d_name, start.c_str(), start.size())) unlinkat(dirfd(files), file->d_name, 0);
    if (files) closedir(files);
  }
}
