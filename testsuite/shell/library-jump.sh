#!/bin/bash
# A shared library's handler jumps out of a loop of a program that has no
# longjmp of its own.  The iterations that have run must be the first ones,
# wherever the handler, the longjmp and the loop are.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >guard.c <<'END'
#include <setjmp.h>
#include <signal.h>
static sigjmp_buf top;
void leave (int number) { siglongjmp (top, number); }
void handle (int);
void guard (int number, void (*work) (void))
{
  signal (number, handle);
  if (!sigsetjmp (top, 1))
    work ();
  signal (number, SIG_DFL);
}
END
cat >handler.c <<'END'
void leave (int);
void handle (int number) { leave (number); }
END
cat >loader.c <<'END'
#include <dlfcn.h>
int main (void)
{
  void *library = dlopen ("./libmain.so", RTLD_NOW);
  return ((int (*) (void)) dlsym (library, "main")) ();
}
END
cat >main.c <<'END'
#include <signal.h>
#include <string.h>
#include <unistd.h>
enum { N = 1 << 20 };
static long marks[N], trips, faulty;
void guard (int, void (*) (void));
static __attribute__ ((noipa)) void mark (void)
{
#pragma ncx parallel
  for (long i = 0; i < N; i++)
    {
      unsigned long x = 1000 / (i - faulty);
      for (long k = 0; k < trips; k++)
        x = x * x + k;
      marks[i] = x | 1;
    }
}
static void mark_briefly (void) { ualarm (50000, 0); mark (); }
static int gaps (void)
{
  int count = 0;
  for (int i = 1; i < N; i++)
    count += marks[i] && !marks[i - 1];
  memset (marks, 0, sizeof marks);
  return count;
}
int main (void)
{
  trips = 50000, faulty = -1;
  guard (SIGALRM, mark_briefly);
  int count = gaps ();
  trips = 20, faulty = N / 2 - 9;
  guard (SIGFPE, mark);
  count += gaps ();
  faulty = -1;
  mark ();
  return count != 0;
}
END

"$NCX_GCC" -shared -fPIC guard.c -o libguard.so
"$NCX_GCC" -shared -fPIC handler.c -o libhandler.so
libraries=(-L. '-Wl,--no-as-needed' -lguard -lhandler "-Wl,-rpath=$PWD")

leaves_no_gaps() {
  OMP_NUM_THREADS=3 NCX_PROFILE=profile.json "$@"
  grep -q '"reason": *"handler"' profile.json
  grep -q '"parallel": *[12]' profile.json
}

linked() {
  ncxcc -O1 "$@" main.c "${libraries[@]}" -o main
  leaves_no_gaps ./main
}

loaded() {
  ncxcc -O1 -shared -fPIC main.c "${libraries[@]}" -o libmain.so
  "$NCX_GCC" loader.c -ldl -o loader
  leaves_no_gaps ./loader
}

check 'a handler in a library leaves no gaps' linked
check 'nor if the loop is loaded by dlopen' loaded
[[ -z $MPIEXEC ]] || check 'nor on a lone rank' linked --ncx-target=mpi
