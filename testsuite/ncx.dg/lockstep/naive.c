/* Without scalarisation, the loops are the same and every value is a vector. */
/* { dg-additional-options "--ncx-disable=scalarise --ncx-report=report.json" } */
/* { dg-runs "threads=2" } */

int
main (void)
{
  static int a[999], b[999];
#pragma ncx lockstep /* { dg-optimized "1 emulation loop and 3 vectors" } */
  for (int i = 0; i < 999; i++)
    {
      int t = a[i] + 1; /* { dg-optimized "'t' is a vector" } */
      b[i] = t;
    }
  return b[998] != 1;
}

/* { dg-final { scan-file report.json {"kind": "variable",\s+"text": "'t' is a vector"} } } */
