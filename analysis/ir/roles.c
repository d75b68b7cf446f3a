#include "analysis/ir/roles.h"

bool role_has(Role role, Trait trait) {
  static const unsigned traits[ROLE_COUNT] = {
      [ROLE_SOURCE] = TRAIT_WHOLE | TRAIT_MAIN | TRAIT_STEPWISE | TRAIT_CLAUSES,
      [ROLE_SHORT] = TRAIT_BRIEF,
      [ROLE_GROUPS] = TRAIT_MAIN | TRAIT_OUTER,
      [ROLE_RUN] = TRAIT_MAIN | TRAIT_STEPWISE | TRAIT_PART | TRAIT_CLAUSES,
      [ROLE_EDGE] = 0,
      [ROLE_PERIODS] = TRAIT_MAIN | TRAIT_PART,
      [ROLE_TILES] = TRAIT_MAIN | TRAIT_OUTER | TRAIT_SCHEDULED,
      [ROLE_TILE] = TRAIT_MAIN | TRAIT_CLAUSES | TRAIT_SCHEDULED,
      [ROLE_STRIPS] = TRAIT_MAIN | TRAIT_OUTER,
      [ROLE_STRIP] = TRAIT_MAIN | TRAIT_CLAUSES};
  return traits[role] & trait;
}
