/* Gives copies the ranges by which the vectorizer narrows bytes and shorts that C has promoted. Those of the
   source hold only where it ran, so they are worked out anew, from types and from the bits that constant
   propagation has found to be clear. */
#include "plugin/lower/lower.h"

namespace {

/* A bilinear blend of four bytes has two weights, and is nine operations deep with its conversions. */
enum { MOST_WEIGHTS = 3, DEEPEST_BLEND = 9 };

struct Bounds {
  widest_int low, high;
};

/* Of the copies that have been seen. */
using KnownBounds = std::map<tree, Bounds>;

Bounds bounds_of_type(tree type) {
  signop sign = TYPE_SIGN(type);
  return {widest_int::from(wi::min_value(type), sign), widest_int::from(wi::max_value(type), sign)};
}

bool holds(const Bounds &outer, const Bounds &inner) {
  return wi::les_p(outer.low, inner.low) && wi::les_p(inner.high, outer.high);
}

Bounds hull(std::initializer_list<widest_int> values) {
  Bounds all = {*values.begin(), *values.begin()};
  for (const widest_int &value : values) all = {wi::smin(all.low, value), wi::smax(all.high, value)};
  return all;
}

Bounds bounds_of(const KnownBounds &known, tree value) {
  if (TREE_CODE(value) == INTEGER_CST) return {wi::to_widest(value), wi::to_widest(value)};
  return known.count(value) ? known.at(value) : bounds_of_type(TREE_TYPE(value));
}

/* Of the true result, which may not fit. */
Bounds operation_bounds(const KnownBounds &known, const gassign *stmt, const Bounds &any) {
  tree_code code = gimple_assign_rhs_code(stmt);
  tree first = gimple_assign_rhs1(stmt);
  tree second = gimple_assign_rhs2(stmt);
  bool is_arithmetic =
      get_gimple_rhs_class(code) == GIMPLE_UNARY_RHS || get_gimple_rhs_class(code) == GIMPLE_BINARY_RHS;
  if (!is_arithmetic || !INTEGRAL_TYPE_P(TREE_TYPE(first)) || TYPE_PRECISION(TREE_TYPE(first)) > 64 ||
      (second && !INTEGRAL_TYPE_P(TREE_TYPE(second))))
    return any;
  Bounds a = bounds_of(known, first);
  Bounds b = second ? bounds_of(known, second) : a;
  switch (code) {
  CASE_CONVERT:
    return a;
  case PLUS_EXPR: return {a.low + b.low, a.high + b.high};
  case MINUS_EXPR: return {a.low - b.high, a.high - b.low};
  case NEGATE_EXPR: return {-a.high, -a.low};
  case MULT_EXPR: return hull({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  case ABS_EXPR:
  case ABSU_EXPR: return {0, wi::smax(-a.low, a.high)};
  case MIN_EXPR: return {wi::smin(a.low, b.low), wi::smin(a.high, b.high)};
  case MAX_EXPR: return {wi::smax(a.low, b.low), wi::smax(a.high, b.high)};
  case TRUNC_DIV_EXPR:
    if (b.low != b.high || wi::les_p(b.low, 0)) return any;
    return {wi::sdiv_trunc(a.low, b.low), wi::sdiv_trunc(a.high, b.low)};
  case RSHIFT_EXPR:
    if (b.low != b.high || !holds({0, TYPE_PRECISION(TREE_TYPE(first)) - 1}, b)) return any;
    return {wi::arshift(a.low, b.low), wi::arshift(a.high, b.low)};
  default: return any;
  }
}

/* The sums and products behind a value, down to the names that it is a polynomial of. */
struct Polynomial {
  std::vector<const gassign *> steps; /* Each after those that it uses. */
  std::map<tree, int> uses;           /* Of each of those names. */
};

/* The statement, if the name's value is the true sum or product of its operands. */
const gassign *exact_step(const KnownBounds &known, tree name) {
  const gassign *stmt = known.count(name) ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(name)) : nullptr;
  tree_code code = stmt ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
  if (code != PLUS_EXPR && code != MINUS_EXPR && code != MULT_EXPR && !CONVERT_EXPR_CODE_P(code))
    return nullptr;
  Bounds any = bounds_of_type(TREE_TYPE(name));
  return holds(any, operation_bounds(known, stmt, {any.low - 1, any.high})) ? stmt : nullptr;
}

void expand(const KnownBounds &known, tree value, int depth, Polynomial *whole) {
  if (TREE_CODE(value) != SSA_NAME) return;
  const gassign *step = depth ? exact_step(known, value) : nullptr;
  if (!step) return void(whole->uses[value]++);
  for (unsigned i = 1; i < gimple_num_ops(step); i++) expand(known, gimple_op(step, i), depth - 1, whole);
  whole->steps.push_back(step);
}

bool is_linear_in(const Polynomial &whole, tree name) {
  std::set<tree> users = {name};
  for (const gassign *step : whole.steps) {
    size_t count = users.count(gimple_assign_rhs1(step)) + users.count(gimple_assign_rhs2(step));
    if (count > 1 && gimple_assign_rhs_code(step) == MULT_EXPR) return false;
    if (count) users.insert(gimple_assign_lhs(step));
  }
  return true;
}

/* `a * w + b * (255 - w)` fits 16 bits, though its two terms together might not. It is linear in `w`, so it
   has its extremes where `w` does. */
Bounds blend_bounds(const KnownBounds &known, tree name) {
  Polynomial whole;
  expand(known, name, DEEPEST_BLEND, &whole);
  std::vector<tree> weights;
  KnownBounds at;
  for (auto &use : whole.uses) {
    at[use.first] = bounds_of(known, use.first);
    if (use.second > 1 && is_linear_in(whole, use.first)) weights.push_back(use.first);
  }
  Bounds all = known.at(name);
  for (const gassign *step : whole.steps)
    if (whole.uses.count(gimple_assign_lhs(step))) return all;
  if (weights.empty() || weights.size() > MOST_WEIGHTS) return all;
  for (unsigned corner = 0; corner < 1U << weights.size(); corner++) {
    for (size_t i = 0; i < weights.size(); i++) {
      Bounds ends = bounds_of(known, weights[i]);
      at[weights[i]] = hull({corner >> i & 1 ? ends.high : ends.low});
    }
    for (const gassign *step : whole.steps) at[gimple_assign_lhs(step)] = operation_bounds(at, step, all);
    all = corner ? hull({all.low, all.high, at[name].low, at[name].high}) : at[name];
  }
  return all;
}

Bounds find_bounds(KnownBounds &known, const gassign *stmt) {
  tree name = gimple_assign_lhs(stmt);
  Bounds any = bounds_of_type(TREE_TYPE(name));
  Bounds found = operation_bounds(known, stmt, any);
  known[name] = found = holds(any, found) ? found : any;
  if (gimple_assign_rhs_code(stmt) == PLUS_EXPR || gimple_assign_rhs_code(stmt) == MINUS_EXPR) {
    Bounds blend = blend_bounds(known, name);
    found = {wi::smax(found.low, blend.low), wi::smin(found.high, blend.high)};
  }
  wide_int bits = get_nonzero_bits(name);
  if (wi::neg_p(bits)) return found;
  Bounds both = {wi::smax(found.low, 0), wi::smin(found.high, widest_int::from(bits, UNSIGNED))};
  return wi::les_p(both.low, both.high) ? both : found;
}

} // namespace

unsigned restore_ranges() {
  KnownBounds known;
  std::vector<int> order(n_basic_blocks_for_fn(cfun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
  for (int block : order)
    for (gimple_stmt_iterator at = gsi_start_bb(BASIC_BLOCK_FOR_FN(cfun, block)); !gsi_end_p(at);
         gsi_next(&at)) {
      gassign *stmt = dyn_cast<gassign *>(gsi_stmt(at));
      tree name = stmt && is_copy(stmt) ? gimple_assign_lhs(stmt) : NULL_TREE;
      if (!name || TREE_CODE(name) != SSA_NAME || TREE_CODE(TREE_TYPE(name)) != INTEGER_TYPE ||
          TYPE_PRECISION(TREE_TYPE(name)) > 64)
        continue;
      Bounds found = find_bounds(known, stmt);
      known[name] = found;
      unsigned precision = TYPE_PRECISION(TREE_TYPE(name));
      wide_int low;
      wide_int high;
      bool spares_byte =
          wi::min_precision(wi::smax(-found.low, found.high), UNSIGNED) + BITS_PER_UNIT <= precision;
      if (spares_byte && !recorded_bounds(name, &low, &high))
        record_bounds(name, wide_int::from(found.low, precision, SIGNED),
                      wide_int::from(found.high, precision, SIGNED));
    }
  return 0;
}

/* To convert to a narrower float, GCC 14 and later first drop the upper bits of an integer whose bounds fit.
   They read the bounds as signed, so one that is just short of the largest unsigned value seems to fit. */
unsigned hide_misread_ranges() {
  for (gimple *stmt : copied_statements()) {
    if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != FLOAT_EXPR) continue;
    tree name = gimple_assign_rhs1(stmt);
    wide_int low;
    wide_int high;
    if (TREE_CODE(name) == SSA_NAME && TYPE_UNSIGNED(TREE_TYPE(name)) && recorded_bounds(name, &low, &high) &&
        wi::neg_p(high))
      reset_flow_sensitive_info(name);
  }
  return 0;
}
