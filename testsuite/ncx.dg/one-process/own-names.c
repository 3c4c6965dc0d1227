/* A program's own symbols are not wrapped, whatever they are called.  */
/* { dg-same-as gcc } */
/* { dg-additional-sources "support/own-names.c" } */
/* { dg-runs "ranks=2" "ranks=2 -O0" "ranks=2 -flto" } */
/* { dg-prune-output "type of symbol .times. changed" } */

#include "support/agree.h"

extern double times[3];
double link (double first, double second);

int
main (void)
{
  SHOW (link (times[1], times[2]));
  return 0;
}
