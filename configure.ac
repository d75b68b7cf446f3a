AC_INIT([loopsplit], [1.1.0])
AC_CONFIG_SRCDIR([plugin/plugin.cc])
AC_CONFIG_AUX_DIR([build-aux])
dnl packaging/install.am overrides `uninstall`.
AM_INIT_AUTOMAKE([foreign subdir-objects dejagnu tar-ustar -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

dnl GCC's headers are large, and the glue is not where time goes.
: ${CXXFLAGS=-O1}
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_CHECK_TOOL([OBJCOPY], [objcopy])

AC_ARG_WITH([gcc], [AS_HELP_STRING([--with-gcc=PATH], [the GCC to build the plugin for @<:@gcc@:>@])],
            [TARGET_GCC=$withval], [TARGET_GCC=gcc])
AC_MSG_CHECKING([which GCC the plugin is for])
gcc_path=$(command -v "$TARGET_GCC") || AC_MSG_ERROR([cannot find '$TARGET_GCC'; name a GCC with --with-gcc=PATH])
TARGET_GCC=$(cd "$(dirname "$gcc_path")" && pwd)/$(basename "$gcc_path")
gcc_version=$("$TARGET_GCC" -dumpfullversion 2>/dev/null)
GCC_MAJOR=${gcc_version%%.*}
AC_MSG_RESULT([$TARGET_GCC $gcc_version])
AS_IF([test "${GCC_MAJOR:-0}" -lt 11], [AC_MSG_ERROR([loopsplit needs GCC 11 or later; name one with --with-gcc=PATH])])

GCC_PLUGIN_DIR=$("$TARGET_GCC" -print-file-name=plugin)
GCC_MACHINE=$("$TARGET_GCC" -dumpmachine)
plugin_package=gcc-$GCC_MAJOR-plugin-dev
AS_IF([test "${GCC_MACHINE%%-*}" != "$(uname -m)"], [plugin_package=$plugin_package-$GCC_MACHINE])
AS_IF([test ! -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
      [AC_MSG_ERROR([gcc-plugin.h is missing; install $plugin_package (Debian, Ubuntu) or gcc-plugin-devel (Fedora)])])
GCC_PLUGIN_DIR=$(cd "$GCC_PLUGIN_DIR" && pwd -P)
dnl The sum tells apart two compilers of one version and target, and stays when one is upgraded in place.
GCC_NAME=gcc-$GCC_MAJOR-$GCC_MACHINE-$(echo "$GCC_PLUGIN_DIR" | cksum | cut -d' ' -f1)
AC_CHECK_HEADER([gmp.h], [], [AC_MSG_ERROR([gmp.h is missing; install libgmp-dev (Debian, Ubuntu) or gmp-devel (Fedora)])])
AC_SEARCH_LIBS([log], [m])
AC_SEARCH_LIBS([dladdr], [dl])
AC_SEARCH_LIBS([__gmpz_roinit_n], [gmp], [], [AC_MSG_ERROR([GMP 6 or later is missing; install libgmp-dev])])

AC_LANG_PUSH([C++])
AC_MSG_CHECKING([whether $CXX compiles GCC's plugin headers])
saved_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -std=gnu++14 -I$srcdir -isystem $GCC_PLUGIN_DIR/include"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "plugin/gcc-compat.h"]])], [AC_MSG_RESULT([yes])],
                  [AC_MSG_ERROR([it does not; install g++ and libmpc-dev, or see config.log])])
CPPFLAGS=$saved_cppflags
AC_LANG_POP([C++])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_ARG_VAR([EMULATOR], [the command that runs a cross compiler's test programs, such as 'qemu-aarch64 -L /usr/aarch64-linux-gnu'])

AC_SUBST([TARGET_GCC])
AC_SUBST([GCC_MAJOR])
AC_SUBST([GCC_MACHINE])
AC_SUBST([GCC_NAME])
AC_SUBST([GCC_PLUGIN_DIR])
AC_SUBST([WARNINGS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
