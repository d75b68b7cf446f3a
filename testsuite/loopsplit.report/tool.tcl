# What the tests of loopsplit-report share. They set `folder` first.
set fixtures [file normalize $srcdir/$subdir]
set argument -fplugin-arg-loopsplit
# Not a launcher such as pyenv's, which is slow and needs the PATH.
set python [lindex [execute python3 -c {import sys; print(sys.executable)}] 1]

# Runs in the scratch folder, with `settings` in the environment. Returns the status, the output and the messages.
proc report {arguments {settings {}}} {
    lassign [execute env -C $::folder sh -c {exec "$@" >out 2>err </dev/null} - env {*}$settings $::python \
                 $::BUILD/loopsplit-report {*}$arguments] status
    return [list $status {*}[lmap name {out err} { string trimright [read_file $::folder/$name] }]]
}

# Prints a Python expression over the last output, which is JSON. Its keys are the variables, and `of` has the rows by function.
proc answer {expression} {
    set script {import json, sys; keys = json.load(open(sys.argv[1], encoding="ascii"))
print(eval(sys.argv[2], {**keys, "of": {row["function"]: row for row in keys["rows"]}}))}
    return [lindex [execute $::python -c $script $::folder/out $expression] 1]
}

proc query {arguments expression {settings {}}} {
    report [list --json {*}$arguments] $settings
    return [answer $expression]
}

# Builds in the scratch folder. Returns the status and the messages as one text.
proc build_with {driver args} {
    return [join [execute env -C $::folder [sibling_driver $driver] {*}[target_flags] -O2 -pthread -fno-diagnostics-show-caret \
                      -fplugin=$::PLUGIN -fchecking=2 {*}$args]]
}

proc run_here {args} { return [execute env -C $::folder {*}$args] }

# The arguments that measure a command in one round.
proc once {figures args} { return [list $figures --run --seconds=0 -- {*}$args] }
