/* Between two tasks, errno is what the first left.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */
/* { dg-additional-options "-lm" } */

#include <math.h>
#include <stdio.h>

int
main (int argc, char **argv)
{
  double s = 0, t = 0;
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 } } */
  {
    for (int i = 0; i < 20000; i++)
      s = s * 0.5 + log (i - 5.0 * argc);
    printf ("%m\n");
    for (int i = 0; i < 20000; i++)
      t = t * 0.5 + exp (i + argc);
  }
  printf ("%m %d %d\n", isnan (s) != 0, isinf (t) != 0);
}
