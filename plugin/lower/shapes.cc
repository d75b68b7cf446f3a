/* Looks at the shape of each copy again, just before the vectorizer.

   GCC may have changed it. A loop that is split or unswitched loses the loads that only its other form needs,
   and so has holes. GCC also groups accesses by stricter rules than the IR's types can tell. */
#include "plugin/lower/lower.h"
#include "plugin/report/report.h"

namespace {

/* The permits lie in unused bits of a loop's `constraints`, which GCC hands on to each copy that it makes. */
enum { FIRST_PERMIT_BIT = 8 };

using Accesses = std::vector<data_reference *>;

std::map<int, const char *> refusals; /* By the number of the loop. */

tree type_of(const data_reference *access) { return TREE_TYPE(DR_REF(access)); }

long bytes_of(const data_reference *access) { return int_size_in_bytes(type_of(access)); }

long stride_of(const data_reference *access) { return int_cst_value(DR_STEP(access)); }

long place_of(const data_reference *access) { return int_cst_value(DR_INIT(access)); }

/* Only such an access has neighbours to lose. */
bool skips_elements(const data_reference *access) {
  return DR_STEP(access) && cst_and_fits_in_hwi(DR_STEP(access)) && cst_and_fits_in_hwi(DR_INIT(access)) &&
         bytes_of(access) > 0 && absu_hwi(stride_of(access)) > absu_hwi(bytes_of(access));
}

bool walk_together(data_reference *a, data_reference *b) {
  return DR_IS_READ(a) == DR_IS_READ(b) && bytes_of(a) == bytes_of(b) && stride_of(a) == stride_of(b) &&
         !data_ref_compare_tree(DR_BASE_ADDRESS(a), DR_BASE_ADDRESS(b)) &&
         !data_ref_compare_tree(DR_OFFSET(a), DR_OFFSET(b));
}

bool joins_group(const data_reference *lowest, const data_reference *access) {
  long gap = place_of(access) - place_of(lowest);
  return types_compatible_p(type_of(lowest), type_of(access)) && gap % bytes_of(lowest) == 0 &&
         absu_hwi(gap) < absu_hwi(stride_of(lowest)) &&
         DR_IS_CONDITIONAL_IN_STMT(lowest) == DR_IS_CONDITIONAL_IN_STMT(access);
}

/* From the lowest access up, a group ends at the first one that does not fit. */
std::map<data_reference *, data_reference *> lowest_of_groups(Accesses accesses) {
  std::stable_sort(accesses.begin(), accesses.end(),
                   [](data_reference *a, data_reference *b) { return place_of(a) < place_of(b); });
  std::map<data_reference *, data_reference *> lowest;
  for (auto at = accesses.begin(); at != accesses.end(); ++at) {
    auto below = std::find_if(std::make_reverse_iterator(at), accesses.rend(),
                              [&](data_reference *other) { return walk_together(other, *at); });
    lowest[*at] = below != accesses.rend() && joins_group(lowest[*below], *at) ? lowest[*below] : *at;
  }
  return lowest;
}

/* In the order of the statements, an element that comes again starts another group. */
std::vector<Accesses> find_groups(const Accesses &accesses) {
  std::map<data_reference *, data_reference *> lowest = lowest_of_groups(accesses);
  std::vector<Accesses> groups;
  for (data_reference *access : accesses) {
    auto open = std::find_if(groups.rbegin(), groups.rend(),
                             [&](const Accesses &group) { return lowest[group[0]] == lowest[access]; });
    auto is_same = [&](data_reference *other) { return place_of(other) == place_of(access); };
    if (open == groups.rend() || std::any_of(open->begin(), open->end(), is_same))
      groups.push_back({access});
    else
      open->push_back(access);
  }
  return groups;
}

const char *feature_of(const Accesses &members) {
  const data_reference *first = members[0];
  std::vector<long> gaps;
  for (data_reference *member : members) gaps.push_back(place_of(member) - place_of(first));
  AccessGroup group = {gaps.data(),        static_cast<int>(gaps.size()),   bytes_of(first), stride_of(first),
                       DR_IS_WRITE(first), DR_IS_CONDITIONAL_IN_STMT(first)};
  return group_feature(lasting_arena(), &group);
}

std::vector<const char *> features_of(class loop *loop) {
  vec<data_reference_p> all = data_references_in(loop);
  Accesses skipping;
  std::copy_if(all.begin(), all.end(), std::back_inserter(skipping), skips_elements);
  std::vector<const char *> features;
  for (const Accesses &group : find_groups(skipping)) features.push_back(feature_of(group));
  free_data_refs(all);
  return features;
}

void refuse(class loop *loop, const char *feature) {
  loop->dont_vectorize = true;
  refusals[loop->num] = feature;
}

void check_shape(class loop *loop) {
  unsigned permits = loop->constraints >> FIRST_PERMIT_BIT;
  if (permits < PERMIT_FIRST_LISTING) return refuse(loop, "one that GCC has made anew");
  for (const char *feature : features_of(loop)) {
    permits &= permits_of_feature(feature);
    if (permits < PERMIT_FIRST_LISTING) return refuse(loop, feature);
  }
  if (CAN_MASK_WIDE_TAILS && !(permits & PERMIT_MASKS)) forbid_masked_tails();
}

/* The masks that a copy has asked for would reach the originals too. */
void check_masks(class loop *loop) {
  std::vector<gimple *> statements = statements_in(loop);
  if (VECTORS_LACK_DIVISION && std::any_of(statements.begin(), statements.end(), stmt_uses_divider)) return;
  for (const char *feature : features_of(loop))
    if (!(permits_of_feature(feature) & PERMIT_MASKS)) forbid_masked_tails();
}

/* A loop that GCC has found again in changed control flow has lost its fields, but not its test. */
bool is_copy(class loop *loop) {
  for (edge way : get_loop_exit_edges(loop)) {
    gimple *test = last_real_stmt(way->src);
    if (test && gimple_has_location(test) && ::is_copy(test)) return true;
  }
  return loop->constraints >> FIRST_PERMIT_BIT;
}

void check_shapes_in(class loop *outer) {
  for (class loop *loop = outer->inner; loop; loop = loop->next) {
    if (loop->inner)
      check_shapes_in(loop);
    else if (!loop->dont_vectorize && is_copy(loop))
      check_shape(loop);
    else if (!loop->dont_vectorize && CAN_MASK_WIDE_TAILS)
      check_masks(loop);
  }
}

} // namespace

void grant_permits(class loop *loop, unsigned permits) {
  loop_constraint_set(loop, permits << FIRST_PERMIT_BIT);
}

unsigned check_shapes() {
  refusals.clear();
  check_shapes_in(current_loops->tree_root);
  return 0;
}

const char *refused_feature(const class loop *loop) {
  auto found = function_has_copies() ? refusals.find(loop->num) : refusals.end();
  return found == refusals.end() ? nullptr : found->second;
}
