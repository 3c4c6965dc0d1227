#!/bin/bash
# Under -Ofast a loop's vectors and its last iterations round differently, so
# results repeat only if the loop is cut alike in every run.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >curl.c <<'END'
#include <stdio.h>
enum { N = 131 };
static struct { float a, b, c; } p[N * N];
static float g = .03f;
int main (int argc, char **argv)
{
  unsigned hash = 0;
  for (int i = 0; i < N * N; i++)
    p[i].c = i * 37 % 101 / 101.f;
  for (int t = 0; t < 100; t++, g = -g)
#pragma ncx parallel
    for (int i = argc; i < N * N; i++)
      {
        p[i].a += g * (p[i].c - p[i].b) / (3 + p[i].c * p[i].c) - g * p[i].a;
        p[i].b += g * p[i].a - .01f * p[i].b + .02f * p[i].c;
      }
  for (size_t i = 0; i < sizeof p; i++)
    hash = hash * 31 + ((unsigned char *) p)[i];
  printf ("%x\n", hash);
}
END

repeats() {
  ncxcc -Ofast curl.c -o curl
  nm -D curl | grep ncx_fast_math
  for _ in {1..10}; do
    NCX_MIN_WORK=1000 NCX_PROFILE=profile.json ./curl
  done | sort -u >answers
  (($(wc -l <answers) == 1))
  jq -e 'any(.lines[]; .parallel > 0)' profile.json
}
check 'runs on threads repeat' repeats

is_unmarked() {
  ncxcc -O3 curl.c -o curl
  nm -D curl | lacks ncx_fast_math
}
check 'other programs are governed by the clock' is_unmarked

# Sequential code reads a part of the array in every step.
cat >gathered.c <<'END'
#include <stdio.h>
enum { N = 1 << 16 };
static float a[N];
int main (void)
{
  for (int t = 0; t < 1500; t++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        a[i] = a[i] * .3f + t;
      for (int i = t % 64; i < N; i += 64)
        a[t] = a[t] * .5f + a[i];
    }
  printf ("%a\n", a[5] + a[N - 5]);
}
END

rests_alike() {
  ncxcc --ncx-target=mpi -Ofast gathered.c -o gathered
  for _ in 1 2 3; do
    NCX_MIN_WORK='' NCX_PROFILE=profile.json on_ranks 2 ./gathered
    jq -c '[.lines[] | .spread, .unspread_losing]' profile.json
  done | sort -u >answers
  (($(wc -l <answers) == 2))
  jq -e 'any(.lines[]; .unspread_losing > 750)' profile.json
}
if have_mpi; then
  check 'ranks stop spreading at the same calls in every run' rests_alike
fi
