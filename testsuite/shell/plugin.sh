#!/bin/bash
# What the plugin does to any file: its arguments, its macro, contraction, and
# the mark that ties an object to a target.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

plugin=-fplugin=$NCX_BUILDDIR/plugin/.libs/ncx.so

cat >plain.c <<'END'
double fused (double a, double b, double c) { return a * b + c; }
int main (void) { for (int i = 0; i < 300; i++) { fused (i, i, i); } }
END
cat >field.c <<'END'
int a[9];
#pragma ncx field(a[:9])
END

with() {
  "$NCX_GCC" "$plugin" "-fplugin-arg-ncx-$1" -fsyntax-only plain.c
}

arguments() {
  with disable=fuse,tile
  refuses "did you mean '--ncx-strict'" with strikt
  refuses "did you mean 'serial'" with target=seriel
  refuses "did you mean 'tile'" with disable=fuse,tiles
  refuses "unknown NCX feature ''" with disable=fuse,
  refuses 'needs a value' with target
  refuses 'needs a value' with report=
  refuses 'takes no value' with quiet=yes
  refuses "did you mean 'steps'" with dump=step
  ncxcc --ncx-auto --ncx-dump=steps -S plain.c 2>dump
  grep 'plain.c:.*: after hoisting' dump
}

# Apart from the notes that hold its functions' summaries.
same_assembly() {
  for flags in -O0 -O2 -O3; do
    diff <(ncxcc "$flags" -S -o - plain.c | sed '/\.Lncx_summarised.*,/,/popsection/d') \
      <("$NCX_GCC" "$flags" -ffp-contract=off -S -o - plain.c)
  done
}

contraction() {
  ncxcc -O2 -mfma -S -o - plain.c | lacks vfmadd
  ncxcc -O2 -mfma -flto -shared -fPIC plain.c -o plain.so
  objdump -d plain.so | lacks vfmadd
  ncxcc -O2 -mfma -ffp-contract=fast -S -o - plain.c | grep vfmadd
  ncxcc -O2 -mfma -ffast-math -S -o - plain.c | grep vfmadd
}

preprocessing() {
  printf '#define N 9\n__NCX__\n#pragma ncx field(a[:N])\n' >macro.c
  ncxcc -E -P macro.c >macro.i
  grep -x 1 macro.i
  grep -xF '#pragma ncx field(a[:9])' macro.i
}

other_languages() {
  printf '#ifdef __NCX__\n#error\n#endif\n#pragma ncx nonsense\n' >other.cc
  "$NCX_GCC" "$plugin" -c other.cc 2>warnings
  grep 'other.cc:4:.*warning:.*works only in C' warnings
  "$NCX_GCC" "$plugin" -flto plain.c
}

# The version in a copy of the plugin is changed, as if GCC had been upgraded.
other_version() {
  local version
  version=$("$NCX_GCC" -dumpfullversion)
  sed "s/${version//./\\.}/9${version:1}/g" "${plugin#*=}" >ncx.so
  refuses "built for GCC 9${version:1}.*, but this is GCC $version" \
    "$NCX_GCC" -fplugin=./ncx.so -c plain.c
  nm -DCu ncx.so | grep ' U ' | lacks '^[^@]*$'
  cp "${plugin#*=}" ncx.so
  refuses 'ncx-passes.so: cannot open' "$NCX_GCC" -fplugin=./ncx.so -c plain.c
}

precompiled_header() {
  cp field.c header.h
  refuses 'precompiled header cannot hold' ncxcc header.h
}

link_mark() {
  local flags=(-O2 -fdata-sections "$@" '-Wl,--gc-sections')
  ncxcc "${flags[@]}" -c field.c -o threads.o
  ncxcc "${flags[@]}" --ncx-target=mpi -c plain.c -o ranks.o
  ncxcc "${flags[@]}" plain.c threads.o
  ncxcc "${flags[@]}" --ncx-target=mpi ranks.o
  refuses ncx_target_mpi_abi ncxcc "${flags[@]}" ranks.o
  refuses ncx_target_threads_abi \
    ncxcc "${flags[@]}" --ncx-target=mpi ranks.o threads.o
}

check 'checks its arguments' arguments
check 'leaves a file without directives alone' same_assembly
check 'expands macros in directives' preprocessing
check 'is idle in other compilers' other_languages
check 'says when it was built for another GCC' other_version
check 'refuses directives in a precompiled header' precompiled_header
if [[ $(uname -m) == x86_64 ]]; then
  check 'turns contraction off unless asked' contraction
fi
if have_mpi; then
  check 'keeps targets apart' link_mark
  check 'keeps targets apart under LTO' link_mark -flto
fi
