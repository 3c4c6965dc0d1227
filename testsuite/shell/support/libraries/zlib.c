#include <zlib.h>

void
use_library (double *u, int n)
{
  gzFile file = gzopen ("data", "ab");

  gzwrite (file, u, n * sizeof *u);
  gzclose (file);
  file = gzopen ("data", "rb");
  gzread (file, u + 1, (n - 1) * sizeof *u);
  gzclose (file);
}
