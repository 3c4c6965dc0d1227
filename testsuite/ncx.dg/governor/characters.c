/* putc and getc leave out their lock only while the program has one thread. */
/* { dg-same-as gcc } */
/* { dg-additional-options "-pthread" } */
/* { dg-runs "threads=2" "ranks=2 threads=2" } */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 300000
};

static char text[N];

static void *
put_all (void *stream)
{
  for (int i = 0; i < N; i++)
    putc (text[i], stream);
  return NULL;
}

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel > 0 } } */
    text[i] = 'a' + i % 26;

  char *bytes;
  size_t size;
  pthread_t other;
  FILE *stream = open_memstream (&bytes, &size);
  put_all (stream);
  pthread_create (&other, NULL, put_all, stream);
  put_all (stream);
  pthread_join (other, NULL);
  fclose (stream);

  long sum = 0;
  stream = fmemopen (bytes, size, "r");
  for (int byte; (byte = getc (stream)) != EOF;)
    sum += byte;
  printf ("%zu %ld\n", size, sum);
  return 0;
}
