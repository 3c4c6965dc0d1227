/* { dg-do run } */
/* { dg-status 1 } */
/* { dg-stderr {endless.c:10: ncx: error: the step of this lockstep loop} } */

int
main (int argc, char **)
{
  static int a[9];
#pragma ncx lockstep
  for (int i = 0; i < 9; i += argc - 1)
    a[i] = 1;
  return a[0];
}
