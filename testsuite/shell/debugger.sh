#!/bin/bash
# gdb stops on a line of a parallel body, in the kernel, at any -O level.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >body.c <<'END'
static double a[100000];
int main (int argc, char **argv)
{
#pragma ncx parallel
  for (int i = 0; i < 100000; i++)
    {
      a[i] = i * 0.5 + argc;
    }
  return a[argc] < 0 || !argv;
}
END

stops() {
  ncxcc "$1" -g body.c -o body
  gdb -nx -batch -ex 'break body.c:7' -ex run -ex 'print i' ./body >gdb.log 2>&1
  grep -E 'Breakpoint 1.*main.ncx.* at body.c:7' gdb.log
}

shows_counter() {
  stops -O0
  grep -E '^[$]1 = [0-9]+$' gdb.log
}

check 'stops at -O0 and shows the counter' shows_counter
check 'stops at -O3' stops -O3
