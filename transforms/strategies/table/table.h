/* What a loop could read from a table in place of computing it. */
#ifndef LOOPSPLIT_TABLES_H
#define LOOPSPLIT_TABLES_H

#include "transforms/edit/edit.h"

/* A value for each iteration of a strip. */
typedef struct {
  const Expr *value; /* In terms of the loop's body. For a total, its address. */
  Type type;
  const Expr *period; /* It repeats after so many iterations. Or null. */
  bool by_group;      /* It follows from the table's quotient alone. */
  Update total;       /* Where the iterations merge a value into the column. */
} Column;

typedef struct {
  Nest *nest;
  Stmt *loop;
  Stmt *scope;        /* The outermost loop that leaves the columns alone, or else the loop itself. */
  const Division *by; /* Gives the groups. Or null. */
  Evolution evolution;
  List trees;    /* The statements of the body that a fill can run. */
  List replaced; /* Those of them that follow from a division. */
  List columns;
  const Expr *may_reorder; /* Where this holds, the scope may run once for each strip. Or null. */
  bool learns; /* The loop may end early, so nothing is filled ahead: it stores what it has computed. */
} Table;

static inline bool table_is_shared(const Table *table) { return table->scope != table->loop; }
static inline bool is_tabulated(Course course) { return course.divides && !course.is_unknown; }
/* True if it follows from the table's quotient alone. */
static inline bool is_by_group(Course course) { return !course.slope && !(course.breaks & ~BREAKS_AT_CARRY); }

/* trees.c: finds the evolution, and the trees. */
void find_trees(Guards *guards, Table *table);
static inline Course course_for(const Table *table, const Expr *e) { return course_of(&table->evolution, e); }

/* choice.c */
/* How many loops, from this one outward, had best share a table. Zero if there is nothing to tabulate. */
long pick_table_levels(Nest *nest, Stmt *loop);
/* Null if they can share none. */
Table *find_table(Guards *guards, Stmt *loop, long levels);
/* The part of an address that one column holds, or zero. `*scale` gets the column's factor. */
const Expr *tabulated_offset(const Table *table, const Expr *address, const Expr **scale);

/* The bit that the statement tests a word for, if one column holds that. Or null. */
const Atom *tabulated_power(const Table *table, const Stmt *user);

/* layout.c */
/* A periodic column's entry costs about as much as a split's run, beside a set-up of MANY_PERIODS. */
enum { MANY_ROWS = 8, MANY_PERIODS = 32 };

typedef struct {
  long strip;    /* The iterations that one fill serves. */
  long capacity; /* The entries of a column. */
  long margin;   /* More on either side, for the stores that overshoot. */
  bool rolls;    /* Periodic columns are filled once, and each strip starts elsewhere in them. */
} Layout;

Layout table_layout(const Table *table);
/* Where a column's first entry lies. Past the last column, that is the table's size. */
long column_offset(const Table *table, Layout layout, int column);
/* True if the column is computed for each entry, so that only many rows or a large body repay it. */
static inline bool column_is_plain(const Column *column) { return !column->period && !column->by_group; }
/* True if a column's period depends on more than the divisor of `by`. */
bool table_has_other_period(const Table *table, const Division *by);
/* The condition under which at least `work` iterations share the table, and repay its fill. */
const Expr *table_pays(const Table *table, long work);
/* The condition under which one fill of a strip serves every row, and each row does not fill it again. */
const Expr *table_serves_all_rows(const Table *table);
/* The condition under which MANY_ROWS share it or, if all its columns repeat, enough periods do. */
const Expr *table_has_many_rows(const Table *table);
/* The condition under which its columns are long enough. */
const Expr *table_holds(const Table *table);

/* strips.c */
void build_table(const Table *table);

/* fill.c: these append to `into`, for `count` iterations from `start`. */
typedef struct {
  const Table *table;
  Layout layout;
  const Symbol *memory;
  long first_class;
} Storage;

Entries entries_of(const Storage *storage, int column);
/* True if groups that fit one vector are filled without a loop of their own. */
bool fill_has_short_forms(const Table *table);
void append_periodic_fills(const Storage *storage, Region *into, const Expr *start, const Expr *count);
void append_other_fills(const Storage *storage, Region *into, const Expr *start, const Expr *count);
void append_merges(const Storage *storage, Region *into, const Expr *start, const Expr *count);

#endif
