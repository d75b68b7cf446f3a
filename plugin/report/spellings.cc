/* Tells the core how the source has each site of a nest, for the text of its rewrite. */
#include "plugin/report/spellings.h"
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

enum { MOST_LABELS = 16, MOST_CHECKED_STORES = 200 };

bool has_size(tree type) { return COMPLETE_TYPE_P(type) && int_size_in_bytes(type) > 0; }

/* The rows of an array whose size only the run knows are flattened, as the IR has them. */
Element element_of(Arena *arena, tree type) {
  while (TREE_CODE(type) == ARRAY_TYPE && !has_size(type)) type = TREE_TYPE(type);
  return has_size(type) ? Element{type_in_c(arena, type), static_cast<long>(int_size_in_bytes(type))}
                        : Element{};
}

/* An array stands for the pointer to its first element. */
tree decayed(tree object_type) {
  return TREE_CODE(object_type) == ARRAY_TYPE ? TREE_TYPE(object_type) : object_type;
}

void describe_value(Arena *arena, tree value, Spelling *spelling) {
  tree type = TREE_TYPE(value);
  if (is_gimple_reg_type(type)) spelling->type = type_in_c(arena, type);
  if (POINTER_TYPE_P(type)) spelling->target = element_of(arena, TREE_TYPE(type));
}

void add_member(Arena *arena, tree field, Spelling *spelling) {
  Selector member = {is_shown_member(field) ? written_name(arena, field) : "",
                     static_cast<long>(int_byte_position(field))};
  LIST_ADD_COPY(arena, &spelling->selectors, member);
}

/* False for a reference that picks more than members and elements. */
bool add_selectors(Arena *arena, tree reference, Spelling *spelling) {
  tree_code code = TREE_CODE(reference);
  tree type = TREE_TYPE(reference);
  if (!handled_component_p(reference)) {
    std::vector<tree> fields;
    if (code == MEM_REF && find_members(reference, &fields) && !fields.empty()) {
      type = TREE_TYPE(TREE_TYPE(TREE_OPERAND(reference, 0)));
      for (tree field : fields) add_member(arena, field, spelling);
    }
    bool is_named = code != MEM_REF || TREE_CODE(TREE_OPERAND(reference, 0)) == ADDR_EXPR;
    if (has_size(type) && !(is_named && TREE_CODE(type) == ARRAY_TYPE))
      spelling->element = element_of(arena, type);
    return true;
  }
  if ((code != ARRAY_REF && code != COMPONENT_REF) ||
      !add_selectors(arena, TREE_OPERAND(reference, 0), spelling))
    return false;
  if (!spelling->element.type) {
    if (code == ARRAY_REF && has_size(type)) spelling->element = element_of(arena, type);
    return code == ARRAY_REF;
  }
  if (code == COMPONENT_REF) return add_member(arena, TREE_OPERAND(reference, 1), spelling), true;
  Selector subscript = {nullptr, static_cast<long>(int_size_in_bytes(type))};
  tree place = fold_build2(MINUS_EXPR, ssizetype, fold_convert(ssizetype, TREE_OPERAND(reference, 1)),
                           fold_convert(ssizetype, array_ref_low_bound(reference)));
  if (subscript.bytes > 0 && tree_fits_shwi_p(place))
    subscript = {arena_format(arena, "[%ld]", static_cast<long>(tree_to_shwi(place))),
                 subscript.bytes * static_cast<long>(tree_to_shwi(place))};
  LIST_ADD_COPY(arena, &spelling->selectors, subscript);
  return subscript.member || subscript.bytes > 0;
}

/* True if the function may change what was loaded, before the nest or in it. */
bool may_go_stale(const std::vector<tree> &references) {
  if (references.empty()) return false;
  std::vector<gimple *> stores =
      statements_where([](const gimple *stmt) { return gimple_vdef(stmt) && !gimple_clobber_p(stmt); });
  if (stores.size() > MOST_CHECKED_STORES) return true;
  for (tree reference : references)
    for (gimple *store : stores)
      if (stmt_may_clobber_ref_p(store, reference)) return true;
  return false;
}

void describe_param(Arena *arena, tree value, Spelling *spelling) {
  bool is_object = DECL_P(value) || TREE_CODE(value) == STRING_CST;
  CWriter writer(arena, {});
  Code code = writer.value(value);
  if (is_object) {
    spelling->target = element_of(arena, decayed(TREE_TYPE(value)));
    if (TREE_CODE(TREE_TYPE(value)) != ARRAY_TYPE) code = code_prefix(arena, "&", code);
  } else {
    describe_value(arena, value, spelling);
  }
  if (writer.is_complete) spelling->code = code;
  spelling->may_go_stale = may_go_stale(writer.loaded);
  if (TREE_CODE(value) == SSA_NAME) spelling->line = line_in_function(SSA_NAME_DEF_STMT(value));
}

const char *test_of_cases(Arena *arena, gswitch *choice, basic_block arm, CWriter &writer) {
  if (gimple_switch_default_bb(cfun, choice) == arm) return "";
  Code index = writer.value(gimple_switch_index(choice));
  Code all = {};
  for (unsigned i = 1, labels = 0; i < gimple_switch_num_labels(choice); i++) {
    tree label = gimple_switch_label(choice, i);
    if (gimple_switch_label_bb(cfun, choice, i) != arm) continue;
    if (labels++ == MOST_LABELS) return code_binary(arena, all, "||", {"...", BINDS_SUFFIX}).text;
    Code test = code_binary(arena, index, CASE_HIGH(label) ? ">=" : "==", writer.value(CASE_LOW(label)));
    if (CASE_HIGH(label))
      test = code_binary(arena, test, "&&", code_binary(arena, index, "<=", writer.value(CASE_HIGH(label))));
    all = all.text ? code_binary(arena, all, "||", test) : test;
  }
  return all.text;
}

void describe_opaque(Arena *arena, const Origin &origin, const Site &site, Spelling *spelling) {
  CWriter writer(arena, site.names);
  basic_block block = gimple_bb(site.stmt);
  if (auto *choice = dyn_cast<gswitch *>(site.stmt)) {
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
      list_add(arena, &spelling->arms, test_of_cases(arena, choice, EDGE_SUCC(block, i)->dest, writer));
    return;
  }
  auto fused = origin.fusions.find(site.stmt);
  spelling->code = fused == origin.fusions.end() ? writer.statement(site.stmt) : writer.fusion(fused->second);
  spelling->arms = list_of(arena, "that_throws");
  if (tree result = SINGLE_SSA_TREE_OPERAND(site.stmt, SSA_OP_DEF)) describe_value(arena, result, spelling);
}

} // namespace

Spelling spell_site(SourceFunction *function, const Attempt *attempt, const Stmt *stmt) {
  Arena *arena = function->arena;
  const Origin &origin = *static_cast<const Origin *>(attempt->origin);
  const Site &site = origin.sites[stmt->site];
  Spelling spelling = {};
  if (stmt->kind == STMT_PARAM) describe_param(arena, site.value, &spelling);
  if (stmt->kind == STMT_EXIT) describe_exit(arena, origin, site, &spelling);
  if (stmt->kind == STMT_NOTE) spelling.code = {written_name(arena, SSA_NAME_VAR(site.value)), BINDS_SUFFIX};
  if (stmt->kind == STMT_OPAQUE && site.stmt) describe_opaque(arena, origin, site, &spelling);
  if (stmt->kind == STMT_OPAQUE && !site.stmt) spelling.code = code_operand(arena, 0);
  if (stmt_is_access(stmt)) {
    describe_value(arena, site.value, &spelling);
    if (!add_selectors(arena, site.value, &spelling)) spelling.element = {};
  }
  return spelling;
}

const char *data_type_of(SourceFunction *function, const Attempt *attempt, int tag) {
  return type_in_c(function->arena, static_cast<const Origin *>(attempt->origin)->data_types[tag]);
}
