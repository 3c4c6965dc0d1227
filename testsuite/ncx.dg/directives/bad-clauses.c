/* Malformed directives.  Each gives one error, on its own line.  */

#define WRONG reduction(+ : 3)

struct grid { int n, bits : 3; double *a; };
int size (void);

void
f (double s, double *p, double **rows, const int fixed, volatile int shaky,
   struct grid *g, void *any, int n)
{
  int table[4][8]; /* { dg-note "declared here" } */
#pragma ncx /* { dg-error "expected a directive" } */
#pragma ncx 3 /* { dg-error "expected a directive" } */
#pragma ncx paralel /* { dg-error "did you mean 'parallel'" } */
#pragma ncx parallel reductoin(+ : s) /* { dg-error "did you mean 'reduction'" } */
#pragma ncx parallel unordered /* { dg-error "unknown clause 'unordered'" } */
#pragma ncx parallel independent independent /* { dg-error "given twice" } */
#pragma ncx parallel independent, /* { dg-error "expected a clause" } */
#pragma ncx parallel _Pragma ("ncx serial") /* { dg-error "unknown clause '_Pragma'" } */
#pragma ncx serial independent /* { dg-error "takes no clauses" } */
#pragma ncx parallel reduction /* { dg-error {expected '\('} } */
#pragma ncx parallel reduction(s) /* { dg-error "an operator and a colon" } */
#pragma ncx parallel reduction(/ : s) /* { dg-error "expected a reduction operator" } */
#pragma ncx parallel reduction(mux : s) /* { dg-error "did you mean 'max'" } */
#pragma ncx parallel reduction(+ s) /* { dg-error "expected ':'" } */
#pragma ncx parallel reduction(+ :) /* { dg-error "expected an expression" } */
#pragma ncx parallel reduction(+ : s /* { dg-error {expected '\)'} } */
#pragma ncx parallel reduction(+ : total) /* { dg-error "undeclared" } */
#pragma ncx parallel reduction(+ : s) reduction(* : s) /* { dg-error "named twice" } */
#pragma ncx parallel reduction(^ : s) /* { dg-error "does not apply to 'double'" } */
#pragma ncx parallel reduction(+ : rows[1:n][:n]) /* { dg-error "must start at 0" } */
#pragma ncx parallel reduction(+ : p) /* { dg-error {as in 'p\[:n\]'} } */
#pragma ncx parallel reduction(+ : fixed) /* { dg-error "read-only" } */
#pragma ncx parallel reduction(+ : g->bits) /* { dg-error "bit-field" } */
#pragma ncx parallel reduction(+ : g->m) /* { dg-error "no member named" } */
#pragma ncx parallel WRONG /* { dg-error "not a variable" } */
#pragma ncx parallel reduction(+ : p[:n++]) /* { dg-error {expected '\]' before '\+\+'} } */
#pragma ncx parallel reduction(+ : p[:size ()]) /* { dg-error "cannot call a function" } */
#pragma ncx parallel reduction(+ : p[:shaky]) /* { dg-error "volatile" } */
#pragma ncx parallel reduction(+ : table[2:3]) /* { dg-error "larger than the array" } */
#pragma ncx lockstep(0) /* { dg-error "positive constant" } */
#pragma ncx lockstep(n) /* { dg-error "positive constant" } */
#pragma ncx graph state(s) /* { dg-error "'state' needs 'unordered'" } */
#pragma ncx once out(size) /* { dg-error "not a variable" } */
#pragma ncx field /* { dg-error {expected '\('} } */
#pragma ncx field(p) /* { dg-error "needs extents" } */
#pragma ncx field(s[:n]) /* { dg-error "neither an array nor a pointer" } */
#pragma ncx field(p[:]) /* { dg-error "expected an expression" } */
#pragma ncx field(p[:s]) /* { dg-error "must be an integer" } */
#pragma ncx field(p[:-1]) /* { dg-error "cannot be negative" } */
#pragma ncx field(p[1:n]) /* { dg-error "must start at 0" } */
#pragma ncx field(p[:n][1:n]) /* { dg-error "must start at 0" } */
#pragma ncx field(any[:n]) /* { dg-error "is not known" } */
#pragma ncx field(rows[:n][:n]) /* { dg-error "not contiguous" } */
#pragma ncx field(table[:4][:7]) /* { dg-error "the length that its type gives" } */
#pragma ncx field(table[:2][:2][:7]) /* { dg-error "the length that its type gives" } */
#pragma ncx field(table[:2][:][:8]) /* { dg-error "cannot be left out" } */
#pragma ncx field(table[:2][:3][:]) /* { dg-error "larger than the array" } */
#pragma ncx field(table[:5][:8]) /* { dg-error "larger than the array" } */
#pragma ncx field(p[:1][:1][:1][:1][:1][:1][:1][:1][:1]) /* { dg-error "at most 8" } */
#pragma ncx field(p[:n]) distribut(block) /* { dg-error "did you mean 'distribute'" } */
#pragma ncx field(p[:n]) distribute(blok) /* { dg-error "did you mean 'block'" } */
#pragma ncx field(p[:n]) distribute(block(2)) /* { dg-error {expected '\)'} } */
#pragma ncx field(p[:n]) distribute(block, *) /* { dg-error "more kinds than" } */
#pragma ncx field(p[:n]) distribute(cyclic(0)) /* { dg-error "must be positive" } */
#pragma ncx field(p[:n]) distribute(block) again /* { dg-error "expected the end" } */
  n++;
}

int *heap, length, array[9];
_Thread_local int mine[9];
#pragma ncx field(heap[:9]) /* { dg-error "must be a static array" } */
#pragma ncx field(mine[:9]) /* { dg-error "must be a static array" } */
#pragma ncx field(array[:length]) /* { dg-error "must be constants" } */
#pragma ncx field(array[:size ()]) /* { dg-error "cannot call a function" } */
#pragma ncx field(array[:9]) distribute(cyclic(length)) /* { dg-error "must be a constant" } */
