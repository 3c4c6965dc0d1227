#!/bin/bash
# Installs what the tarball holds, and uses it with the build tree gone.
# shellcheck source=testsuite/shell/support/squares.sh
. "$NCX_SRCDIR/testsuite/shell/support/squares.sh"

top=$PWD
prefix=$top/prefix
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig

# As the tree under test was configured, but quick to compile.
configure() {
  eval "local given=($("$NCX_BUILDDIR/config.status" --config))"
  # shellcheck disable=SC2154
  PKG_CONFIG_PATH='' "$top/source/configure" "${given[@]}" \
    --srcdir="$top/source" --prefix="$prefix" CFLAGS=-O0 CXXFLAGS=-O0 "$@"
}

build_and_install() {
  make -C "$NCX_BUILDDIR" distdir distdir="$top/source"
  mkdir build
  cd build
  configure
  make -j2 install
}

staged_install() {
  cd build
  make install DESTDIR="$top/stage"
  diff <(cd "$top/stage$prefix" && find . | sort) <(cd "$prefix" && find . | sort)
  { grep -rl "$top/stage" "$top/stage" || true; } | lacks .
  find "$top/stage" -name '*.la' | lacks .
  make uninstall DESTDIR="$top/stage"
  [[ -z $(find "$top/stage" ! -type d) ]]
}

link_for_gcc() {
  make -C build install-gcc-link DESTDIR="$top/gcc"
  [[ $(readlink "$top/gcc$("$NCX_GCC" -print-file-name=plugin)/ncx.so") == \
    "$prefix/lib/ncx.so" ]]
}

without_mpi() {
  cd build
  configure --without-mpi
  make -j2 install DESTDIR="$top/threads"
  find "$top/threads" -name '*mpi*' | lacks .
  refuses 'built without MPI' ./ncxcc --ncx-target=mpi main.c
  local driver=$PWD/ncxcc
  new_project
  "$driver" main.c squares.c -o main
  runs_on_threads ./main
}

names_missing_packages() {
  mkdir -p bare
  cd bare
  PKG_CONFIG_LIBDIR=/nowhere refuses libjansson-dev configure
  refuses libmpich-dev configure --with-mpi=no-such-mpi
  refuses 'gcc-.*-plugin-dev' configure --with-gcc="$(type -P true)"
}

installed_demo() {
  [[ $(command -v ncxcc) == "$prefix/bin/ncxcc" ]]
  "$NCX_SRCDIR/examples/compare" jacobi 200 10 | grep 'outputs agree'
}

# plain_gcc MODULE CHECK FLAG...
plain_gcc() {
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs "$1")"
  new_project
  "$NCX_GCC" "${@:3}" -O2 main.c squares.c "${flags[@]}" -o main
  "$2" ./main
}

by_loader_path() {
  LD_LIBRARY_PATH=$prefix/lib plain_gcc ncx runs_on_threads -fplugin=ncx.so
}

# cmake_package TARGET CHECK
cmake_package() {
  new_project
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.13)
project(squares C)
find_package(NCX 0.1 REQUIRED)
add_library(squares STATIC squares.c)
target_link_libraries(squares PUBLIC $1)
add_executable(main main.c)
target_link_libraries(main squares)
END
  cmake -B out -DCMAKE_C_COMPILER="$NCX_GCC" -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build out
  "$2" out/main
}

# cmake_module MODULE CHECK
cmake_module() {
  new_project
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.13)
project(squares C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(NCX REQUIRED IMPORTED_TARGET $1)
pkg_get_variable(PLUGIN $1 plugin)
add_executable(main main.c squares.c)
target_compile_options(main PRIVATE -fplugin=\${PLUGIN})
target_link_libraries(main PkgConfig::NCX)
END
  cmake -B out -DCMAKE_C_COMPILER="$NCX_GCC"
  cmake --build out
  "$2" out/main
}

# meson_dependency MODULE CHECK
meson_dependency() {
  new_project
  cat >meson.build <<END
project('squares', 'c')
ncx = dependency('$1')
add_project_arguments('-fplugin=' + ncx.get_variable('plugin'), language: 'c')
executable('main', 'main.c', 'squares.c', dependencies: ncx)
END
  CC=$NCX_GCC meson setup out
  meson compile -C out
  "$2" out/main
}

# The names that the libraries export, without their versions.
exported() {
  nm -Dg --defined-only "$@" | sed -nE 's/^\S+ [^A] ([^@]+).*/\1/p' | sort -u
}

# Beside its own names, a runtime may only stand in front of system functions:
# on threads those that allocate, map, jump, assert or move a character, and on
# ranks any.
exports() {
  exported "$prefix/lib/libncx.so" |
    sed -E '/^(ncx|__wrap)_/d; /^(free|(c|m|re|aligned_)alloc|f?(get|put)c)$/d
      /^(malloc_usable_size|(posix_)?memalign|mmap(64)?|shmat)$/d
      /^((_|sig)?longjmp|__longjmp_chk|sigaction|(__sysv_)?signal|__assert_fail)$/d' | lacks .
  exported "$("$NCX_GCC" -print-file-name=libc.so.6)" \
    "$("$NCX_GCC" -print-file-name=libstdc++.so.6)" >system
  exported "$prefix"/lib/libncx*.so | comm -23 - system |
    sed -E '/^(ncx|__wrap)_/d' | lacks .
  nm -D --defined-only "$prefix/lib/ncx.so" | sed '/ plugin_/d' | lacks .
}

check 'the tarball builds and installs' build_and_install
check 'DESTDIR and uninstall' staged_install
check 'install-gcc-link' link_for_gcc
check 'threads alone' without_mpi
check 'configure names missing packages' names_missing_packages
rm -rf build source
check 'the demo' installed_demo
check 'only the interface is exported' exports
plugin=$(pkg-config --variable=plugin ncx)
check '-fplugin=PATH' plain_gcc ncx runs_on_threads -fplugin="$plugin"
check '-fplugin=ncx.so' by_loader_path
check '-fplugin=ncx' plain_gcc ncx runs_on_threads -iplugindir="$prefix/lib" \
  -fplugin=ncx
check 'find_package(NCX)' cmake_package NCX::ncx runs_on_threads
check 'pkg_check_modules(ncx)' cmake_module ncx runs_on_threads
check "dependency('ncx')" meson_dependency ncx runs_on_threads
if have_mpi; then
  check 'pkg_check_modules(ncx-mpi)' cmake_module ncx-mpi runs_on_ranks
  check "dependency('ncx-mpi')" meson_dependency ncx-mpi runs_on_ranks
  check 'pkg-config ncx-mpi' plain_gcc ncx-mpi runs_on_ranks -fplugin="$plugin"
  check 'find_package(NCX) for ranks' cmake_package NCX::ncx-mpi runs_on_ranks
fi
