# NCX_MISSING(WHAT, DEBIAN-PACKAGE, [ALTERNATIVE])
AC_DEFUN([NCX_MISSING],
[AC_MSG_ERROR([cannot find $1: install the Debian package $2$3])])

# The GCC that loads the plugin, and its plugin headers.
AC_DEFUN([NCX_CHECK_GCC],
[AC_ARG_WITH([gcc],
  [AS_HELP_STRING([--with-gcc=PROGRAM],
    [the GCC that ncxcc runs @<:@default: $CC@:>@])],
  [], [with_gcc=$CC])
AC_MSG_CHECKING([for the GCC that loads the plugin])
NCX_GCC=`command -v "$with_gcc"` ||
  NCX_MISSING([$with_gcc], [gcc], [, or name one program in --with-gcc])
AC_MSG_RESULT([$NCX_GCC])
gcc_major=`"$NCX_GCC" -dumpversion | cut -d. -f1`

AC_MSG_CHECKING([for its plugin headers])
GCC_PLUGIN_DIR=`"$NCX_GCC" -print-file-name=plugin`
AS_IF([test ! -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
  [NCX_MISSING([gcc-plugin.h], [gcc-$gcc_major-plugin-dev])])
AC_MSG_RESULT([$GCC_PLUGIN_DIR/include])

AC_LANG_PUSH([C++])
AC_CHECK_HEADER([new], [], [NCX_MISSING([a C++ compiler], [g++])], [ ])
AC_LANG_POP([C++])
AC_SUBST([NCX_GCC])
AC_SUBST([GCC_PLUGIN_DIR])])

# Debian's cc1 shares the system's isl.  One that exports its own needs
# ISL_LIBS to name a position-independent libisl.a, which the plugin hides.
AC_DEFUN([NCX_CHECK_ISL],
[AC_ARG_VAR([ISL_LIBS], [how to link isl @<:@default: -lisl -lgmp@:>@])
AC_CHECK_HEADER([isl/ctx.h], [], [NCX_MISSING([isl], [libisl-dev])])
: "${ISL_LIBS=-lisl -lgmp}"])

# MPI is optional unless it is asked for.
AC_DEFUN([NCX_CHECK_MPI],
[AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--with-mpi=NAME],
    [the pkg-config name of the MPI library @<:@default: mpich@:>@;
     --without-mpi builds for threads alone])])
AC_ARG_VAR([MPIEXEC], [the MPI launcher that the tests use])
AS_CASE([$with_mpi], [yes|""], [mpi_module=mpich], [mpi_module=$with_mpi])
have_mpi=no
AS_IF([test "$with_mpi" != no],
  [PKG_CHECK_MODULES([MPI], [$mpi_module], [have_mpi=yes],
    [AS_IF([test -n "$with_mpi"],
      [NCX_MISSING([MPI ($mpi_module.pc)], [libmpich-dev])],
      [AC_MSG_WARN([building for threads alone: for MPI, install the Debian
packages libmpich-dev and mpich])])])])
AS_IF([test $have_mpi = yes],
  [AC_PATH_PROGS([MPIEXEC], [mpiexec.$mpi_module mpiexec], [mpiexec])],
  [MPIEXEC=])
AM_CONDITIONAL([HAVE_MPI], [test $have_mpi = yes])])

# So is METIS, which only the runtime for MPI uses.
AC_DEFUN([NCX_CHECK_METIS],
[AC_ARG_WITH([metis],
  [AS_HELP_STRING([--without-metis],
    [divide graphs among ranks in contiguous parts only])])
AS_IF([test "$with_metis" != no && test $have_mpi = yes],
  [AC_CHECK_HEADER([metis.h],
    [AC_CHECK_LIB([metis], [METIS_PartGraphRecursive],
      [METIS_CPPFLAGS=-DHAVE_METIS METIS_LIBS=-lmetis])])
  AS_IF([test -n "$METIS_LIBS"], [],
    [test "$with_metis" = yes], [NCX_MISSING([METIS], [libmetis-dev])],
    [AC_MSG_WARN([graphs will be divided among ranks in contiguous parts: for
better ones, install the Debian package libmetis-dev])])])
AC_SUBST([METIS_CPPFLAGS])
AC_SUBST([METIS_LIBS])])
