/* { dg-options "-Wall -Wextra -Werror --ncx-quiet" } */

void
histogram (int *bin, const short *key, int n)
{
#pragma ncx lockstep /* { dg-optimized "2 emulation loops" } */
  for (int i = 0; i < n; i++)
    bin[key[i]] += 1;
}
