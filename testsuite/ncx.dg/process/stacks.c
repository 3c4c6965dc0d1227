/* Frames that fit the stack only once, and a thread with hardly any.  */
/* { dg-same-as gcc } */
/* { dg-runs threads "-g -fchecking=2 ranks=2" } */
/* { dg-additional-options "-pthread" } */

#include <pthread.h>
#include <stdio.h>

#define SMALL 32 /* KiB.  */

enum
{
  LARGE = 600000,
  N = 64
};
static long out[N], in[N];
static int pick[N];

static __attribute__ ((noinline)) long
large (long seed)
{
  long work[LARGE];
  for (long j = 0; j < LARGE; j += 500)
    work[j] = j * seed + pick[seed];
  return work[seed * 500];
}

static __attribute__ ((noipa)) void
in_callee (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    out[i] = large (i);
  out[0] = large (3);
}

static __attribute__ ((noipa)) void
in_body (long step)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      long work[LARGE];
      for (long j = 0; j < LARGE; j += step)
        work[j] = j + out[i];
      out[i] = work[i * step];
    }
}

static __attribute__ ((noinline)) long
buffered (long seed)
{
  long work[8192];
  for (long j = 0; j < 8192; j += 512)
    work[j] = j + seed + pick[1];
  return work[seed % 16 * 512];
}

static long
descend (int depth)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    in[i] = buffered (i + depth);
  return depth ? in[7] ^ descend (depth - 1) / 2 : 0;
}

static void *
gather (void *unused)
{
#pragma ncx parallel
  for (int t = 0; t < 2; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .fallbacks == 0 } { target threads } } */
        in[i] = out[pick[i]] + 1;
      for (int i = 0; i < N; i++)
        out[i] += in[i];
    }
  return unused;
}

int
main (void)
{
  in_callee ();
  in_body (500);
  printf ("%ld\n", descend (300));

  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, SMALL << 10);
  pthread_create (&thread, &attributes, gather, NULL);
  pthread_join (thread, NULL);
  printf ("%ld\n", out[N - 1]);
}
