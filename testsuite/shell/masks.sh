#!/bin/bash
# A conditional stencil's kernel is vectorised under a mask, without gathers.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

is_masked() {
  cat >smooth.c <<'END'
void smooth (int n, double (*u)[n], double (*v)[n]) {
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      if (u[i][j] > 0.5)
        v[i][j] = (u[i][j - 1] + u[i][j + 1] + u[i - 1][j]) / 3;
}
END
  ncxcc -O3 -march=skylake-avx512 --ncx-strict -S smooth.c
  sed -n '/^smooth\.ncx\.[0-9]*:/,/\.size/p' smooth.s >kernel.s
  grep 'vdivpd.*{%k' kernel.s
  (($(grep -c vgather kernel.s) == 0))
}

if [[ $(uname -m) == x86_64 ]]; then
  check "under AVX-512" is_masked
fi
