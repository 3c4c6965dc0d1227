# One Makefile builds everything.  Each directory lists its files in local.am.

ACLOCAL_AMFLAGS = -I m4
AM_CFLAGS = -std=gnu11 $(WARNINGS)

bin_PROGRAMS =
noinst_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy COPYING.RUNTIME README.md docs \
  examples scripts
man_MANS = docs/ncxcc.1 docs/ncx-phml.1 docs/ncx-profile.1

# Headers and lists of names need no mention: the tarball takes them all.
dist-hook:
	cd $(srcdir) && find phml plugin runtime \
	  \( -name '*.h' -o -name '*.txt' \) \
	  -exec cp --parents -u -t '$(abspath $(distdir))' {} +

include plugin/local.am
include plugin/driver/local.am
include runtime/local.am
include phml/local.am
include testsuite/local.am
include bench/local.am

# Nothing reads libtool's .la files, so they are not left installed.  Its
# uninstall would find the libraries through them.
install-exec-hook:
	cd '$(DESTDIR)$(libdir)' && rm -f $(notdir $(lib_LTLIBRARIES))
install-data-hook:
	cd '$(DESTDIR)$(plugindir)' && rm -f $(notdir $(plugin_LTLIBRARIES))
uninstall-local:
	for name in $(basename $(notdir $(lib_LTLIBRARIES) $(plugin_LTLIBRARIES))); \
	  do rm -f '$(DESTDIR)$(libdir)'/$$name.so*; done
