/* The walk that moves work out of a loop, and its steps. */
#ifndef LOOPSPLIT_HOIST_H
#define LOOPSPLIT_HOIST_H

#include "transforms/edit/guards.h"

typedef struct {
  Guards *guards;
  Stmt *loop;
  List accesses, moved;
  unsigned effects; /* Of the loop's body. */
  void *context;    /* The step's own. */
} Hoister;

typedef enum { HOIST_STAYS, HOIST_MOVED, HOIST_TEST_PASSES } Hoisted;
/* `certain` says that the first iteration runs the statement. */
typedef Hoisted HoistStep(Hoister *hoister, Stmt *stmt, bool certain);

/* Offers the step each statement of the loop, but for those of inner loops. True if any has moved. */
bool hoist_each(Guards *guards, Stmt *loop, HoistStep *step, void *context);
/* The step that moves all that is proved invariant. */
Hoisted hoist_proved(Hoister *hoister, Stmt *stmt, bool certain);
/* Moves an invariant statement that the first iteration runs, with all in it. */
bool hoist_certain(Hoister *hoister, Stmt *tree);
void move_out(Hoister *hoister, Stmt *stmt);
bool calls_spare_load(const Hoister *hoister, const Stmt *load);
List stores_that_may_reach(const Hoister *hoister, const Stmt *load);

#endif
