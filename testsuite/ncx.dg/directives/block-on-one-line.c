/* A block is one however it is laid out, and other statements are not.  */
/* { dg-additional-options "-w" } */

unsigned long f (int);

/* clang-format off */
unsigned long
blocks (int c)
{
  unsigned long a = 0, b = 1;
#pragma ncx tasks
  { b = f (1); a += f (c); }
#pragma ncx tasks
  { a *= f (c); }
#pragma ncx tasks /* { dg-error "a block in braces" } */
  if (c) { b = f (1); a += f (c); }
#pragma ncx tasks /* { dg-error "a block in braces" } */
  switch (c) { case 1: a += f (c); }
#pragma ncx tasks /* { dg-error "a block in braces" } */
  while (c--) { a += f (c); }
  return a + b;
}
/* clang-format on */
