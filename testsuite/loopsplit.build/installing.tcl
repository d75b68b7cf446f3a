# What the tests of installed copies share. Each sets `folder` and `prefix`.

# Runs a tool as a user would: outside our make, with our GCC and no flags of the environment.
proc run_tool {args} {
    return [execute env -u MAKEFLAGS -u MFLAGS -u CFLAGS -u LDFLAGS CCACHE_DISABLE=1 CC=$::TARGET_GCC \
                CXX=[sibling_driver g++] FC=[sibling_driver gfortran] CMAKE_PREFIX_PATH=$::prefix \
                PKG_CONFIG_PATH=$::prefix/lib/pkgconfig {*}$args]
}

proc has_tools {name args} {
    foreach program $args {
        if {![has_program $program]} {
            unsupported "$name needs $program"
            return 0
        }
    }
    return 1
}

proc expect_success {name result} { judge $name [expr {[lindex $result 0] ? $result : ""}] }

proc make_in {build args} { return [run_tool make -s -C $build DESTDIR= {*}$args] }
proc files_in {folder} { return [lsort [split [lindex [execute find $folder ! -type d -printf {%P\n}] 1] \n]] }
proc builds_in {prefix} { return [glob -nocomplain $prefix/lib/loopsplit/gcc-*/loopsplit.so] }

# The status and the output in one line, since CMake folds its messages.
proc configure_cmake {project build args} {
    return [regsub -all {\s+} [join [run_tool cmake -S $project -B $build {*}$args]] " "]
}

# The status and the messages of a compile of kernel.c.
proc compile_kernel {args} {
    return [join [execute {*}$args -O2 -fopt-info -I$::SOURCE/include -c $::srcdir/$::subdir/kernel.c -o $::folder/kernel.o]]
}

proc expect_rewrite {name args} { expect_match $name {^0 .*loopsplit: split} [compile_kernel {*}$args] }
