/* Members and global scalars that an inner loop keeps using are logged once,
   unless another pointer may reach them.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" } */

#include "support/work.h"

enum
{
  N = 300,
  STEPS = 200
};

struct pair
{
  u64 a, b;
};

static struct node
{
  struct pair now;
  u64 marks, *other;
  struct node *next;
} nodes[N];

u64 total, term, sum;

static struct pair
turn (struct pair p)
{
  return (struct pair){ p.b * 31 + 1, p.a ^ p.b >> 3 };
}

static void
own_members (void)
{
#pragma ncx speculate
  for (struct node *p = nodes; p; p = p->next) /* { dg-profile { here | .guesses_kept > 250 and .logged_accesses <= 6 * .guesses_kept } } */
    for (int k = 0; k < STEPS; k++)
      {
        p->now = turn (p->now);
        if (p->now.a % 400 == 0)
          p->marks += p->now.b;
      }
}

static void
shared_members (void)
{
#pragma ncx speculate
  for (struct node *p = nodes; p; p = p->next) /* { dg-profile { here | .guesses_kept > 0 and .logged_accesses <= 8 * .guesses_kept } } */
    for (int k = 0; k < STEPS; k++)
      {
        p->marks = p->marks * 31 + k;
        *p->other ^= p->marks >> 5;
      }
}

/* TERM is written before it is read, so its old value spoils no guess.  */

static void
globals (void)
{
#pragma ncx speculate
  for (int i = 0; total % 100003 != 7 && i < N; i++) /* { dg-profile { here | .guesses_kept > 250 and .logged_accesses <= 4 * .guesses_kept } } */
    {
      sum = i;
      for (int k = 0; k < STEPS; k++)
        {
          term = sum * 69069 + k;
          sum += term >> 7;
        }
      total = total * 31 + sum;
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    nodes[i] = (struct node){ { i, 1 },
                              0,
                              i % 2 ? &nodes[i].marks : &nodes[i].now.a,
                              i + 1 < N ? &nodes[i + 1] : 0 };
  own_members ();
  shared_members ();
  globals ();
  for (int i = 0; i < N; i++)
    total = total * 31 + nodes[i].now.a + nodes[i].now.b + nodes[i].marks;
  show ((u64[]){ total, term, sum }, 3);
}
