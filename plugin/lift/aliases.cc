/* Sorts references into classes, and asks GCC's alias oracle which classes never meet. */
#include "plugin/lift/lifter.h"

namespace {

enum { MAX_DECLARED_CLASSES = 64 };

tree innermost_object(tree reference) {
  while (handled_component_p(reference)) reference = TREE_OPERAND(reference, 0);
  return reference;
}

std::pair<unsigned, unsigned> restrict_tag(const Lifter &lifter, tree reference) {
  tree object = innermost_object(reference);
  if (TREE_CODE(object) != MEM_REF || !lifter.origin.trusts_clique(MR_DEPENDENCE_CLIQUE(object)))
    return {0, 0};
  return {+MR_DEPENDENCE_CLIQUE(object), +MR_DEPENDENCE_BASE(object)};
}

/* The oracle's answers about offsets hold within one iteration only, so it gets no offsets. */
ao_ref whole_object(const Lifter &lifter, tree reference) {
  tree object = get_base_address(reference);
  if (TREE_CODE(object) == MEM_REF) {
    object = copy_node(object);
    MR_DEPENDENCE_CLIQUE(object) = restrict_tag(lifter, reference).first;
    MR_DEPENDENCE_BASE(object) = restrict_tag(lifter, reference).second;
    TREE_OPERAND(object, 1) = build_zero_cst(TREE_TYPE(TREE_OPERAND(object, 1)));
  }
  ao_ref whole;
  ao_ref_init(&whole, object);
  ao_ref_base(&whole);
  whole.offset = 0;
  whole.size = whole.max_size = -1;
  whole.base_alias_set = whole.ref_alias_set = 0;
  whole.ref = NULL_TREE;
  return whole;
}

} // namespace

tree root_of(tree reference) {
  tree root = get_base_address(reference);
  if (TREE_CODE(root) != MEM_REF) return root;
  root = TREE_OPERAND(root, 0);
  while (TREE_CODE(root) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(root)) &&
         gimple_assign_rhs_code(SSA_NAME_DEF_STMT(root)) == POINTER_PLUS_EXPR)
    root = gimple_assign_rhs1(SSA_NAME_DEF_STMT(root));
  return root;
}

long alias_type(Lifter &lifter, tree reference) {
  tree pointer = reference_alias_ptr_type(reference);
  alias_set_type set = get_deref_alias_set(pointer);
  if (!set) return 0;
  std::vector<tree> &known = lifter.origin.alias_types;
  size_t number = 0;
  while (number < known.size() && get_deref_alias_set(known[number]) != set) number++;
  if (number == known.size()) known.push_back(pointer);
  return static_cast<long>(number) + 1;
}

long alias_class(Lifter &lifter, tree reference, bool stored) {
  tree root = root_of(reference);
  for (AliasClass &known : lifter.classes)
    if (known.root == root && get_alias_set(known.reference) == get_alias_set(reference) &&
        restrict_tag(lifter, known.reference) == restrict_tag(lifter, reference)) {
      known.stored |= stored;
      return &known - lifter.classes.data();
    }
  lifter.classes.push_back({root, reference, stored});
  return static_cast<long>(lifter.classes.size()) - 1;
}

void declare_aliases(Lifter &lifter) {
  long count = std::min<long>(static_cast<long>(lifter.classes.size()), MAX_DECLARED_CLASSES);
  for (long i = 0; i < count; i++)
    for (long j = i + 1; j < count; j++) {
      const AliasClass &a = lifter.classes[i];
      const AliasClass &b = lifter.classes[j];
      if (!a.stored && !b.stored) continue;
      ao_ref objects[] = {whole_object(lifter, a.reference), whole_object(lifter, b.reference)};
      bool distinct = a.root != b.root && !refs_may_alias_p_1(&objects[0], &objects[1], false);
      if (!distinct && (!flag_strict_aliasing ||
                        alias_sets_conflict_p(get_alias_set(a.reference), get_alias_set(b.reference))))
        continue;
      Stmt *apart =
          insert_before(lifter.first_code, make_unary(lifter.nest, STMT_APART, expr_long(lifter.pool(), 1)));
      as_apart(apart)->classes[0] = i;
      as_apart(apart)->classes[1] = j;
      as_apart(apart)->typed = !distinct;
    }
}
