/* Jumps that only the chosen rank would make.  On threads they are harmless.  */
/* { dg-options "--ncx-target=mpi -Wno-switch-unreachable" } */

int
f (int n, void *place)
{
  if (n)
    goto inside;
#pragma ncx once /* { dg-error "cannot be jumped into" } */
  {
    n++;
  inside: /* { dg-note "could not follow" } */
    n++;
  }
  switch (n)
#pragma ncx once /* { dg-error "cannot be jumped into" } */
    {
    case 1: /* { dg-note "could not follow" } */
      n++;
    }
#pragma ncx once /* { dg-error "cannot be left by a computed jump" } */
  goto *place;
}
