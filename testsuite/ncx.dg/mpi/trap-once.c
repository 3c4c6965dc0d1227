/* A raw system call that only once keeps from repeating, with a field as its data; standard error appears once. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
enum
{
  N = 50000
};
static int a[N];
#pragma ncx field(a[:N])
int
main (void)
{
  long written = -1;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
    a[i] = i * 31 % 1009;
#pragma ncx once out(written) /* { dg-profile { here | .gathers == 1 } { target mpi } } */
  {
    long fd = syscall (SYS_openat, AT_FDCWD, "once.bin", O_WRONLY | O_CREAT | O_APPEND, 0644);
    written = syscall (SYS_write, fd, a, sizeof a);
    syscall (SYS_close, fd);
  }
  long sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
    sum += a[i] * written;
  fprintf (stderr, "wrote %ld bytes\n", written);
  printf ("%ld\n", sum);
  return 0;
}
