/* Tells a record what the program's figures stand for. docs/records.md has the format. */
#include "plugin/measure/measure.h"
#include "plugin/report/json.h"

namespace {

std::vector<const MeasuredNest *> nests;
std::map<uint64_t, Verdict> left_loops;

json::value *digits(uint64_t hash) {
  ScopedArena arena;
  return text(arena_format(&arena, "%016" PRIx64, hash));
}

json::value *loop_value(const MeasuredLoop &loop) {
  auto *versions = new json::array;
  EACH_ITEM (CountedLoop, counted, loop.counted) {
    auto *version = new json::object;
    version->set("slot", whole(counted->slot));
    version->set("pace", whole(counted->pace));
    version->set("name", text(counted->version));
    version->set("simd", new json::literal(part_is_simd(counted->part)));
    versions->append(version);
  }
  json::object *object = object_at(loop.place);
  object->set("versions", versions);
  return object;
}

json::object *named(const char *key, long number, const char *name) {
  auto *object = new json::object;
  object->set(key, whole(number));
  object->set("name", text(name));
  return object;
}

json::value *nest_value(const MeasuredNest &nest) {
  auto *loops = new json::array;
  EACH_ITEM (MeasuredLoop, loop, nest.loops) loops->append(loop_value(*loop));
  auto *divisions = new json::array;
  EACH_ITEM (WatchedDivision, division, nest.divisions)
    divisions->append(named("slot", division->slot, division->text));
  auto *reasons = new json::array;
  for (int reason = 0; reason < REASON_COUNT; reason++)
    if (nest.reasons >> reason & 1)
      reasons->append(named("number", reason, reason_failure(static_cast<Reason>(reason))));
  auto *object = new json::object;
  object->set("id", digits(nest.id));
  object->set("key", digits(nest.key));
  object->set("layout", digits(nest.layout));
  object->set("room", whole(nest.room));
  object->set("growth", whole(nest.growth));
  object->set("switchable", new json::literal(nest.can_switch));
  object->set("required", new json::literal(nest.is_required));
  object->set("counters", whole(nest.counters));
  object->set("loops", loops);
  object->set("divisions", divisions);
  object->set("reasons", reasons);
  return object;
}

} // namespace

void hold_measured(const SourceFunction &function) {
  EACH_ITEM (Attempt, attempt, function.attempts)
    if (attempt->measured) nests.push_back(attempt->measured);
  EACH_ITEM (Choice, choice, function.left_loops) left_loops[choice->key] = choice->verdict;
}

bool has_measured_nests() { return !nests.empty(); }

void add_measured_nests(json::object &record) {
  auto *listed = new json::array;
  for (const MeasuredNest *nest : nests) listed->append(nest_value(*nest));
  record.set("nests", listed);
  auto *left = new json::array;
  for (const auto &loop : left_loops) {
    auto *object = new json::object;
    object->set("key", digits(loop.first));
    object->set("verdict", text(verdict_word(loop.second)));
    left->append(object);
  }
  record.set("left", left);
}
