/* What the IR's sites and data tags stand for in GIMPLE. Lift fills it in, and lower reads it. */
#ifndef LOOPSPLIT_ORIGIN_H
#define LOOPSPLIT_ORIGIN_H

#include "plugin/outline.h"
#include "plugin/queries.h"

/* By the IR's Merge. */
constexpr tree_code MERGE_CODES[] = {ERROR_MARK, PLUS_EXPR,    MINUS_EXPR,   MIN_EXPR,
                                     MAX_EXPR,   BIT_AND_EXPR, BIT_IOR_EXPR, BIT_XOR_EXPR};

struct Site {
  gimple *stmt;
  tree value; /* A param's value, an access's reference, or the name that a note describes. */
  class loop *loop;
  location_t location; /* Of the loop. */
  edge exit;
  std::vector<tree> names; /* The SSA names that the operands replace. */
  bool may_be_unset;       /* A param that has no value on some paths. */
};

/* An addition that GCC does in one step with a product. */
struct Fusion {
  tree operands[3]; /* The factors, and the addend. */
  bool negates_product, negates_addend;
};

struct Origin {
  class loop *root; /* The function's root stands for its whole body. */
  edge entry;
  std::vector<basic_block> blocks; /* In reverse postorder. */
  std::map<basic_block, int> order;
  std::vector<Site> sites;
  std::vector<tree> data_types;
  std::vector<tree> alias_types; /* Pointer types, by an access's number less one. */
  std::vector<tree> live_out;
  std::map<gimple *, Fusion> fusions; /* By the addition. */
  std::set<gimple *> sinking;         /* Floating-point work that GCC may move into a branch. */
  std::set<gimple *> converted;       /* Products and fusions that plain GCC may take out of their branch. */
  std::set<gimple *> free_products;   /* GCC may fuse these as it likes. All others stay apart. */
  std::map<const class loop *, location_t> traced_at; /* Where `trace` says that each loop is. */
  bool function_has_calls;                            /* With side effects, in the nest or outside it. */

  bool contains(basic_block block) const { return order.count(block) != 0; }
  bool defines(tree value) const {
    return TREE_CODE(value) == SSA_NAME && contains(gimple_bb(SSA_NAME_DEF_STMT(value)));
  }
  bool pins(gimple *stmt) const {
    return fusions.count(stmt) || (is_product(stmt) && products_get_brackets() && !free_products.count(stmt));
  }
  /* A restrict promise from a function inlined into the nest holds for one call only. */
  bool trusts_clique(unsigned clique) const { return clique <= 1 || clique == root->owned_clique; }
};

#endif
