AC_INIT([NCX], [0.5.0], [], [ncx])
AC_CONFIG_SRCDIR([runtime/include/ncx-abi.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_MAINTAINER_MODE
AM_SILENT_RULES([yes])

AC_PROG_CC([gcc])
AC_PROG_CXX([g++])
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static pic-only])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [NCX_MISSING([pkg-config], [pkgconf])])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--disable-werror], [do not stop at a compiler warning])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" != no], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

NCX_CHECK_GCC
NCX_CHECK_ISL
PKG_CHECK_MODULES([JANSSON], [jansson], [],
  [NCX_MISSING([Jansson], [libjansson-dev])])
NCX_CHECK_MPI
NCX_CHECK_METIS
PKG_CHECK_MODULES([LIBXML2], [libxml-2.0], [have_libxml2=yes],
  [AC_MSG_WARN([ncx-phml will not be built: for PHML models, install the Debian
package libxml2-dev])])
AM_CONDITIONAL([HAVE_LIBXML2], [test "$have_libxml2" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
