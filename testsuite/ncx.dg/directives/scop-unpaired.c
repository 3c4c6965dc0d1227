/* { dg-options "--ncx-scop" } */

#pragma scop /* { dg-error "among the statements of a function" } */

void
f (int n)
{
  {
#pragma scop /* { dg-error "followed by '#pragma endscop' in the same block" } */
    n++;
  }
#pragma endscop /* { dg-error "has no '#pragma scop'" } */
#pragma scop now /* { dg-error "expected the end of the directive" } */
}
