"""Shows that the tests bite: breaks one guard or bound at a time, and expects the suite to fail.

Run it in a build folder; arguments pick mutations by number. It works on a copy of the source, and tries
the quick parts of the suite first.
"""
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE_PARTS = ["core.exp", "ir.exp", "exhaustive.exp"]
PLUGIN_PARTS = ["run.exp", "compile.exp"]
MUTATIONS = [
    ("transforms/edit/guards.c", "at, expr_plus(divisor, -1),", "at, divisor,"),
    ("transforms/edit/guards.c", "(!division_truncates(division) ||", "(true ||"),
    ("transforms/edit/guards.c", "expr_plus(offset, access_bytes(access))", "offset"),
    ("transforms/edit/guards.c", "ends_before(nest, b, a)", "ends_before(nest, a, b)"),
    ("transforms/edit/guards.c", "expr_sub(expr_number(pool, range.high), e)", "expr_long(pool, 0)"),
    ("transforms/strategies/split/groups.c", "expr_add(split->first, expr_plus(split->period, -1))", "split->first"),
    ("transforms/strategies/split/groups.c", "at_least(rest, 1)", "at_least(rest, 2)"),
    ("transforms/strategies/split/groups.c", "expr_binary(OP_LE, first_full, last)", "expr_long(&nest->pool, 1)"),
    ("transforms/strategies/split/groups.c", "first, expr_plus(last, 1), ROLE_GROUPS", "first, last, ROLE_GROUPS"),
    ("transforms/strategies/split/choice.c", "expr_long(by->divisor->pool, split_step(by))", "expr_long(by->divisor->pool, 1)"),
    ("transforms/strategies/split/choice.c", "by->op != OP_AND ||", "true ||"),
    ("transforms/prepare/separate.c", "if (!need_apart(guards, loop, stores, others, same)) return false;", ""),
    ("transforms/prepare/pin.c", "!guard_location(guards, fixed, scope, &pins->forwarded)", "!guard_location"),
    ("transforms/prepare/hoist.c", "certain && enters && i == 0", "certain || enters"),
    ("transforms/prepare/hoist.c", "ensure_entered(nest, hoister->loop);", ""),
    ("transforms/prepare/hoist.c", "provisional || !errno_is_unseen(", "provisional && !errno_is_unseen("),
    ("transforms/prepare/trips.c", "!guards->provisional &&", ""),
    ("transforms/edit/spans.c", "? end : keep_clamped(nest, loop, turn.past)", "? end : turn.past"),
    ("transforms/prepare/promote.c", "&& runs_every_iteration(load, loop)", ""),
    ("transforms/prepare/promote.c", "if (conditional) wrap_in_if", "if (!first) wrap_in_if"),
    ("transforms/strategies/count.c", "at_least(excess, 0)", "at_least(excess, 1)"),
    ("transforms/strategies/count.c", "expr_plus(d, -1));", "expr_long(d->pool, 0));"),
    ("transforms/strategies/count.c", "expr_mul(trips, d), expr_pow2", "trips, expr_pow2"),
    ("transforms/strategies/reciprocal/multipliers.c", "each(site, expr_plus(x, 1))", "each(site, x)"),
    ("transforms/strategies/cut.c", "expr_plus(expr_times(d, q + 2), -1)", "expr_times(d, q + 2)"),
    ("transforms/conditions/turns.c", "expr_binary(OP_MAX, steady, end), loop_high", "end, loop_high"),
    ("transforms/edit/spans.c", "expr_sub(loop_high(loop), length), length",
     "expr_plus(expr_sub(loop_high(loop), length), -1), length"),
    ("transforms/clauses/tile.c", "at_least(loop_trips(loop), size)", "at_least(loop_trips(loop), size - 1)"),
    ("transforms/clauses/unroll.c", "end * (factor - 1)", "end * (factor - 2)"),
    ("transforms/clauses/rotate.c", "expr_binary(OP_LT, next, loop_high(loop))", "expr_binary(OP_LE, next, loop_high(loop))"),
    ("transforms/clauses/producers.c", "expr_sub(index, loop_low(loop))", "expr_plus(expr_sub(index, loop_low(loop)), 1)"),
    ("transforms/prepare/floor.c", "for (int i = 0; i < 4; i++)", "for (int i = 0; i < 4; i += 2)"),
    ("analysis/loops/accesses.c", "if (meeting == MEET_IN_PLACE && other->kind == STMT_LOAD) result->repeatable = NULL;", ""),
    ("transforms/edit/guards.c", "at, expr_plus(divisor, -1),", "at, expr_plus(divisor, -1000000),"),
    ("transforms/prepare/promote.c", "->alignment < least", "->alignment > least"),
    ("analysis/loops/accesses.c", " && as_access(a)->alias_type == as_access(b)->alias_type", ""),
    ("transforms/prepare/hoist.c", "stmt_effects(part) & OPAQUE_FENV && hoister->effects & OPAQUE_LEAVES", "false"),
    ("transforms/finish/order.c", "distance > 0 &&", "distance > 1 &&"),
    ("transforms/finish/fence.c", "if (at->region != branch->regions) test", "if (at->region == branch->regions) test"),
    ("plugin/lift/accesses.cc", "bytes | at | POINTER_SIZE_UNITS", "bytes | at | 2 * POINTER_SIZE_UNITS"),
    ("plugin/lift/floats.cc", "as_opaque(rounding)->flags = OPAQUE_FENCED | OPAQUE_SCALAR;", "return computed;"),
    ("analysis/proof/prove.c", "if (!search(facts, expr_plus(scale, -1), effort)) return false;", ""),
    ("plugin/lift/values.cc", "expr_sub(as_number(a), as_number(b))", "expr_sub(a, b)"),
    ("plugin/lift/values.cc", "    as_number(a), as_number(b));", "    a, b);"),
    ("transforms/finish/shapes.c", "if (listing_admits(listing, loop)) return false;", "if (listing) return false;"),
    ("plugin/lift/params.cc", "bool unset = may_be_unset(value);", "bool unset = false;"),
    ("plugin/lift/params.cc", "&& stays_in_place(lifter, gimple_bb(definition))", ""),
    ("plugin/lift/lift.cc", "lifter.escaping[left]", "lifter.escaping[way->src->loop_father]"),
    ("plugin/lower/values.cc", "&& !is_index_type(type)", ""),
    ("transforms/plan/warm_up.c", "stmt_set_operand(loop, 0, end);", "stmt_set_operand(loop, 0, expr_plus(end, 1));"),
    ("transforms/prepare/observe.c", "division->divisor, value}", "division->divisor, value + 1}"),
    ("transforms/plan/describe.c", ".most_trips = small_bound(loop)", ".most_trips = small_bound(loop) * 0"),
    ("transforms/strategies/table/trees.c", "need_unchanged_in(search->guards, scope, part, true)", "true"),
    ("transforms/strategies/table/fill.c", "expr_binary(OP_MIN, size, count)", "size"),
    ("transforms/strategies/table/layout.c", "layout.capacity - layout.strip * layout.rolls", "4 * layout.capacity"),
    ("transforms/strategies/table/strips.c", "known, expr_plus(place, 1)", "known, expr_plus(place, 2)"),
    ("transforms/strategies/count.c", "rounds = at_least(floor.remainder, 1)", "rounds = at_least(floor.remainder, 0)"),
    ("transforms/prepare/moves.c", "|| !can_gather(word, &ends)", "|| (can_gather(word, &ends) && false)"),
    ("transforms/prepare/promote.c", "make_if(nest, expr_not(expr_not(part)))", "make_if(nest, expr_long(&nest->pool, 1))"),
    ("transforms/conditions/recheck.c", "OP_NE, again", "OP_LT, again"),
    ("transforms/prepare/doubts.c", "&& is_overtaken(doubts, stmt)", "&& is_overtaken(doubts, stmt) && false"),
    ("transforms/finish/lanes.c", "if (width > narrowest)", "if (width > 2 * narrowest)"),
    ("transforms/strategies/interchange/segments.c", "sets_what_it_reads(stmt, segment))", "sets_what_it_reads(stmt, stmt))"),
    ("transforms/strategies/interchange/memory.c", "expr_binary(OP_LE, strip, size_of(pitch))", "fits"),
    ("transforms/strategies/interchange/blocks.c", "if (!may_repeat(nest, source))", "if (!may_repeat(nest, source) && false)"),
    ("transforms/nesting/roll.c", "piece->inner != last->inner", "true"),
    ("transforms/nesting/packets.c", "|| !is_always_refilled(nest, load)", "|| (!is_always_refilled(nest, load) && false)"),
    ("transforms/strategies/subtract.c", "return expr_binary(OP_MAX, e, expr_long(e->pool, 0));", "return e;"),
    ("transforms/strategies/remember.c", "is_positive, 90", "expr_binary(OP_OR, is_positive, at_least(d, 1)), 90"),
    ("transforms/strategies/floats.c", "has_own_floats ? expr_and(is_quiet, is_raised) : is_quiet", "is_quiet"),
    ("transforms/strategies/floats.c", "!prove_positive(facts, above_least)", "false"),
    ("transforms/strategies/residues.c", "OP_LE, d, expr_pow2(d->pool, bits - 1)", "OP_LT, d, expr_pow2(d->pool, bits)"),
    ("transforms/strategies/residues.c", "running_total(sources.items[i]) ?", "true ?"),
    ("transforms/strategies/screen/scan.c", "return load_sees_old_memory(screen->nest, stmt, screen->loop);", "return true;"),
    ("analysis/loops/accesses.c", "expr_sub(gap, expr_times(loop_trips(loop), step))", "gap"),
]


def succeeds(folder: Path, *command: str) -> bool:
    return not subprocess.run(command, cwd=folder, capture_output=True).returncode


def verdict(folder: Path, parts: list[str]) -> str:
    if not succeeds(folder, "make", "all", "loopsplit-properties"):
        return "DOES NOT BUILD"
    for part in parts:
        if not succeeds(folder, "env", "STOP_AT_FAILURE=1", "make", "check-all", f"RUNTESTFLAGS={part}"):
            first = re.search(r"FAIL: (.*)", (folder / "loopsplit.sum").read_text())
            return f"caught by {first[1] if first else part}"
    return "SURVIVES"


def main() -> int:
    folder = Path("test-output/mutants").resolve()
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns("build", "build-[!a]*", "build-aarch64-*", ".git", "test-output"))
    subprocess.run(["./configure", "--quiet"], cwd=folder, check=True)
    if (baseline := verdict(folder, CORE_PARTS + PLUGIN_PARTS)) != "SURVIVES":
        sys.exit(f"the suite fails without any mutation: {baseline}")
    chosen = [int(number) for number in sys.argv[1:]] or range(len(MUTATIONS))
    missed = 0
    for number in chosen:
        name, old, new = MUTATIONS[number]
        original = (folder / name).read_text()
        broken, found = re.subn(r"\s*".join(map(re.escape, re.findall(r"\w+|\S", old))), new, original, count=1)
        (folder / name).write_text(broken)
        parts = PLUGIN_PARTS if name.startswith("plugin") else CORE_PARTS + PLUGIN_PARTS
        result = verdict(folder, parts) if found else "DOES NOT APPLY"
        (folder / name).write_text(original)
        missed += not result.startswith("caught")
        print(f"{number} {name}: {old}: {result}", flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} caught")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
