#!/bin/bash
# ncxcc's own options, and that it leaves the rest of a command line alone.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >hello.c <<'END'
#include <stdio.h>
int main (void) { return puts (__NCX__ ? TEXT : "") < 0; }
END

help_and_version() {
  ncxcc --help >help
  grep -- '--ncx-target=' help
  ncxcc --version >version
  head -n 1 version | grep '^ncxcc (NCX) [0-9]'
  diff <(tail -n +2 version) <("$NCX_GCC" --version)
}

queries() {
  for query in -dumpversion -dumpmachine -print-file-name=libc.so; do
    [[ $(ncxcc "$query") == $("$NCX_GCC" "$query") ]]
  done
  ncxcc -v
  refuses 'no input files' ncxcc -O2 -I dir -o out
  refuses 'unrecognized command-line option' ncxcc --showme:link
}

show() {
  ncxcc -show | grep -- '-fplugin=.*-lncx'
  ncxcc -show --ncx-strict hello.c | grep -- 'ncx.so -fplugin-arg-ncx-strict '
  ncxcc -show hello.c | lacks 'fopenmp|-lncx-mpi'
  [[ ! -e a.out ]]
  eval "$(ncxcc -show "-DTEXT=\"it's \$a \\\\ b\"" hello.c -o shown)"
  [[ $(./shown) == "it's \$a \\ b" ]]
}

no_link_flags() {
  for stop in -c -S -E -M -MM -fsyntax-only -r; do
    ncxcc -show "$stop" hello.c | lacks '-lncx'
  done
  ncxcc -show -MD -MF -c hello.c | grep -- -lncx
  echo 'int f (void);' >header.h
  ncxcc header.h
  cp header.h header.txt
  ncxcc -x c-header header.txt -o text.gch
  [[ -s header.h.gch && -s text.gch ]]
}

from_standard_input() {
  ncxcc -DTEXT='"piped"' -x c - -o piped <hello.c
  [[ $(./piped) == piped ]]
}

response_files() {
  mkdir 'a b'
  cp hello.c 'a b/c d.c'
  printf '%s\r\n' "'a b/c d.c' @inner" '-o a\ b/out' >outer
  cat >inner <<'END'
--ncx-target=serial "-DTEXT=\"it's\""
END
  : >empty
  ncxcc @outer @empty
  [[ $('a b/out') == "it's" ]]
  echo -c >stop
  ncxcc -show @stop hello.c | lacks '-lncx'
  echo @loop >loop
  refuses 'includes itself' ncxcc @loop
  refuses '@absent' ncxcc @absent
}

mistakes() {
  refuses "did you mean '--ncx-target=mpi'" ncxcc --ncx-taget=mpi hello.o
  refuses "did you mean 'openmp'" ncxcc --ncx-target=opnemp hello.o
  refuses "the targets are" ncxcc --ncx-target=cuda hello.o
  refuses 'needs a value' ncxcc --ncx-target mpi hello.o
  refuses "see 'ncxcc --help'" ncxcc --ncx-frobnicate hello.o
  refuses "missing argument to '-o'" ncxcc hello.c -o
  refuses 'shared library' ncxcc -static hello.c
}

plugin_knows_every_key() {
  for key in $(ncxcc --help | grep -oP '^  \K--ncx-[a-z-]+(?![a-z=-])'); do
    ncxcc "$key" -DTEXT='""' -c hello.c
  done
}

check '--help and --version' help_and_version
check "gcc's queries" queries
check '-show' show
check 'link flags only when linking' no_link_flags
check 'source on standard input' from_standard_input
check 'response files' response_files
check 'mistakes' mistakes
check 'the plugin takes the options in --help' plugin_knows_every_key
