/* Loops as programs have them: a block compressor, a search over printed
   candidates, annealing, greedy colouring and a work queue that grows.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" "ranks=2 threads=2" } */
/* { dg-additional-options "-lm" } */

#include "support/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
  BLOCK = 20000,
  BLOCKS = 20,
  N = 400
};

/* The table is outside of the loop, and flags are set in earlier output.  */

static uint16_t latest[1024];

static int
pack (const uint8_t *in, uint8_t *out)
{
  uint8_t *flags = out, *next = out;
  memset (latest, 0, sizeof latest);
  for (int i = 0, tokens = 0; i < BLOCK - 1; tokens++)
    {
      int key = (in[i] * 33 + in[i + 1]) % 1024, from = latest[key], length = 0;
      latest[key] = (uint16_t)i;
      if (tokens % 8 == 0)
        *(flags = next++) = 0;
      while (from < i && i + length < BLOCK && length < 255
             && in[from + length] == in[i + length])
        length++;
      if (length > 3)
        *flags |= 1 << tokens % 8;
      *next++ = length > 3 ? length : in[i];
      i += length > 3 ? length : 1;
    }
  return (int)(next - out);
}

static void
compress (void)
{
  uint8_t *in = malloc ((size_t)BLOCKS * BLOCK);
  uint8_t *out = calloc (BLOCKS, (size_t)2 * BLOCK);
  u64 total = 0;
  for (int i = 0; i < BLOCKS * BLOCK; i++)
    in[i] = (uint8_t)(stretch (i % (900 + i / 999), 2) >> 58);
#pragma ncx speculate
  for (long b = 0; b < BLOCKS; b++) /* { dg-profile { here | .guesses_kept == 19 and .logged_accesses < 19 * 2000 } { target threads } } */
    total = total * 31 + pack (in + b * BLOCK, out + 2 * b * BLOCK);
  show (&total, 1);
  show ((u64 *)out, BLOCKS * BLOCK / 4);
  free (in);
  free (out);
}

static __attribute__ ((noipa)) void
mine (const char *prefix, size_t room)
{
  char text[40];
  long nonce = -300;
#pragma ncx speculate
  for (; nonce < 900; nonce++) /* { dg-profile { here | .guesses_kept > 100 and .guesses_dropped == 0 } } */
    {
      u64 hash = snprintf (text, room, "%-5s%%%c%03ld:%hhx", prefix, 'a', nonce,
                           (unsigned char)nonce);
      for (const char *c = text; *c; c++)
        hash = stretch (hash + *c, 9);
      if (hash % 900 == 0)
        break;
    }
  printf ("%ld %s\n", nonce, text);
}

static double
draw (u64 *state)
{
  *state = *state * 6364136223846793005u + 1;
  return (double)(*state >> 11) * 0x1p-53;
}

/* X is read without a log, since a move that is accepted closes the window.  */

static void
anneal (double *x, double *best)
{
  u64 state = 1;
  int accepted = 0;
#pragma ncx speculate
  for (int step = 0; step < 2000; step++) /* { dg-profile { here | .guesses_kept > 1000 and (.logged_accesses // 0) == 0 } { target threads } } */
    {
      int i = (int)(N * draw (&state));
      double moved = x[i] + 40 * draw (&state) - 20, change = 0;
      for (int j = 0; j < N; j++)
        if (j != i)
          change += 1 / fabs (moved - x[j]) - 1 / fabs (x[i] - x[j]);
      if (draw (&state) < exp (-(change + 2) * 3))
        {
          x[i] = moved;
          if (++accepted % 4 == 0)
            for (int j = 0; j < N; j++)
              best[j] = x[j];
        }
    }
  printf ("%d %a %a\n", accepted, x[7], best[9]);
}

/* Every move is made, and most are undone, so the tour is logged in one piece.
 */

static void
swap_cities (void)
{
  static int tour[N];
  u64 state = 2, least = -1;
  for (int i = 0; i < N; i++)
    tour[i] = i;
#pragma ncx speculate
  for (int step = 0; step < 1000; step++) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses <= .guesses_kept } { target threads } } */
    {
      int i = (int)(N * draw (&state)), j = (int)(N * draw (&state));
      int first = tour[i], second = tour[j];
      u64 length = 0;
      tour[i] = second;
      tour[j] = first;
      for (int k = 1; k < N; k++)
        length += abs (tour[k] - tour[k - 1]) + abs (tour[k] - tour[k / 2]) / 64;
      if (length < least)
        least = length;
      else
        {
          tour[j] = second;
          tour[i] = first;
        }
    }
  show ((u64 *)tour, N / 2);
}

/* IS_USED is scratch, and a vertex seldom has a neighbour in its window.  */

static void
colour (int *colours, char *is_used)
{
#pragma ncx speculate
  for (int v = 0; v < 50 * N; v++) /* { dg-profile { here | .guesses_kept > 3 * .guesses_dropped } } */
    {
      int least = 1;
      for (int c = 0; c < 10; c++)
        is_used[c] = 0;
      for (int k = 0; k < 8; k++)
        is_used[colours[stretch (v * 8 + k, 20) % (50 * (u64)N)]] = 1;
      while (is_used[least])
        least++;
      colours[v] = least;
    }
  show ((u64 *)colours, 25 * N);
}

static void
work_off (u64 *queue)
{
  int head = 0, tail = 1;
#pragma ncx speculate
  while (head < tail) /* { dg-profile { here | .guesses_kept > 1500 } { target threads } } */
    {
      u64 result = stretch (queue[head++], 200);
      for (u64 child = 0; child < 1 + result % 2 && tail < 5 * N; child++)
        queue[tail++] = result + child;
    }
  show (queue, tail);
}

int
main (void)
{
  compress ();
  mine ("abc", 40);
  mine ("truncated", 14);
  double *x = calloc (N, 2 * sizeof *x);
  for (int i = 0; i < N; i++)
    x[i] = i;
  anneal (x, x + N);
  swap_cities ();
  int *colours = calloc (N, 50 * sizeof *colours);
  char *is_used = malloc (10);
  u64 *queue = calloc (N, 5 * sizeof *queue);
  colour (colours, is_used);
  work_off (queue);
  free (x);
  free (colours);
  free (is_used);
  free (queue);
}
