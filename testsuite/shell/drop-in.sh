#!/bin/bash
# CC=ncxcc in the build systems that people use.
# shellcheck source=testsuite/shell/support/squares.sh
. "$NCX_SRCDIR/testsuite/shell/support/squares.sh"

write_makefile() {
  printf 'CFLAGS = -O2 -MMD\nmain: main.o squares.o\n-include *.d\n' >Makefile
}

with_make() {
  new_project
  write_makefile
  make -j2 CC=ncxcc
  runs_on_threads ./main
  grep '^squares.o: squares.c$' squares.d
  ldd main | lacks 'libmpi|libncx-mpi'
}

with_make_for_ranks() {
  new_project
  write_makefile
  make -j2 CC='ncxcc --ncx-target=mpi'
  runs_on_ranks ./main
}

with_autotools() {
  new_project
  cat >configure.ac <<'END'
AC_INIT([squares], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AC_CHECK_FUNC([malloc], [], [AC_MSG_ERROR([malloc is missing])])
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([found a missing function])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
  cat >Makefile.am <<'END'
lib_LTLIBRARIES = libsquares.la
libsquares_la_SOURCES = squares.c
bin_PROGRAMS = main
main_LDADD = libsquares.la
END
  autoreconf -i
  ./configure CC=ncxcc
  make
  runs_on_threads ./main
}

with_cmake() {
  new_project
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(squares C)
add_executable(main main.c squares.c)
END
  cmake -B out -DCMAKE_C_COMPILER=ncxcc | grep 'identification is GNU'
  cmake --build out
  runs_on_threads out/main
}

with_ccache() {
  new_project
  unset CCACHE_DISABLE # runtest sets it.
  export CCACHE_DIR=$PWD/cache
  ccache ncxcc -O2 -c squares.c
  rm squares.o
  ccache ncxcc -O2 -c squares.c
  ccache ncxcc -O2 main.c squares.o -o main
  runs_on_threads ./main
  ccache ncxcc -O2 --ncx-target=serial -c squares.c -o serial.o
  ccache --print-stats >stats
  grep -P '^direct_cache_hit\t1$' stats
  grep -P '^cache_miss\t2$' stats
}

static_library() {
  new_project
  ncxcc -O2 -c squares.c
  ar rcs libsquares.a squares.o
  ncxcc main.c -L. -lsquares -o main
  runs_on_threads ./main
}

shared_library() {
  new_project
  ncxcc -O2 -fPIC -shared -Wl,--no-undefined squares.c -o libsquares.so
  "$NCX_GCC" main.c -L. -lsquares -Wl,-rpath,"$PWD" -o main
  runs_on_threads ./main
}

other_languages() {
  new_project
  cat >main.cc <<'END'
#include <iostream>
extern "C" long through_fortran (int n);
int main () { std::cout << through_fortran (10007) << '\n'; }
END
  cat >through.f90 <<'END'
function through_fortran(n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  integer(c_long) :: through_fortran
  interface
    function sum_of_squares(n) bind(c)
      import
      integer(c_int), value :: n
      integer(c_long) :: sum_of_squares
    end function
  end interface
  through_fortran = sum_of_squares(n)
end function
END
  ncxcc -O2 -flto --ncx-strict main.cc through.f90 squares.c -lstdc++ \
    -lgfortran -o main
  runs_on_threads ./main
}

# edited SED-SCRIPT
edited() {
  new_project
  mkdir 'my code'
  sed "$1" squares.c >'my code/the "squares".c'
  ncxcc -O2 -Wall -Werror main.c 'my code/the "squares".c' -o 'my code/a b'
  runs_on_threads 'my code/a b'
  jq -e 'any(.lines[]; .file == "my code/the \"squares\".c")' profile.json
}

targets_do_not_mix() {
  new_project
  ncxcc -O2 -c squares.c -o threads.o
  ncxcc --ncx-target=mpi -O2 -c squares.c -o ranks.o
  refuses ncx_target_mpi_abi ncxcc main.c ranks.o
  refuses ncx_target_threads_abi ncxcc --ncx-target=mpi main.c threads.o
  refuses ncx_target_mpi_abi ncxcc -Wl,--gc-sections main.c ranks.o
}

check 'make -j' with_make
check 'Autoconf, Automake and libtool' with_autotools
check 'CMake' with_cmake
check 'ccache' with_ccache
check 'a static library' static_library
check 'a shared library' shared_library
check 'C++ and Fortran in the program' other_languages
check 'spaces and quotes in paths' edited ''
check 'CRLF' edited 's/$/\r/'
check 'a byte order mark' edited '1s/^/\xef\xbb\xbf/'
check 'a continued directive' edited 's/ncx parallel/ncx \\\n  para\\\r\nllel/'
if have_mpi; then
  check 'make -j for ranks' with_make_for_ranks
  check 'objects of two targets do not link' targets_do_not_mix
fi
