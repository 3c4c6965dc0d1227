/* Addresses differ between ranks, also when they are copied as integers.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum
{
  N = 600
};
static int cells[N], *from[N], *to[N], *again[N];
static uintptr_t words[N], reversed[N];
static unsigned char image[N];
static short samples[N], echo[N];

static __attribute__ ((noipa)) void
copy (unsigned char *d, const unsigned char *s, int n)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    d[i] = s[i];
}

static __attribute__ ((noipa)) void
copy_items (uint8_t *d, const uint8_t *s, int size)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    memcpy (d + i * size, s + i * size, size);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    cells[i] = i, from[i] = &cells[i], words[i] = (uintptr_t)&cells[i];
  copy ((unsigned char *)to, (unsigned char *)from, sizeof from);
  copy_items ((uint8_t *)again, (uint8_t *)to, sizeof *to);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    reversed[i] = words[N - 1 - i];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    image[i] = i, echo[i] = samples[i];
  long total = 0;
  for (int i = 0; i < N; i++)
    total += *again[i] + *(int *)reversed[i] + image[i] + echo[i];
  printf ("%ld\n", total);
  return 0;
}
