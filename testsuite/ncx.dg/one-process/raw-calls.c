/* A raw system call that changes a file happens once.  One that concerns only
   the process leaves the ranks together.  */
/* { dg-runs "ranks=3" } */
/* { dg-output "^made 0, size 5\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone [^\n]*raw system call\n$} } */

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int a[10000];

int
main (void)
{
  struct stat status;

  syscall (SYS_gettid);
#pragma ncx parallel
  for (int i = 0; i < 10000; i++) /* { dg-profile { here | .spread == 1 } } */
    a[i] = i;

  long fd = syscall (SYS_openat, AT_FDCWD, "log",
                     O_WRONLY | O_CREAT | O_APPEND, 0644);
  syscall (SYS_write, fd, "mark\n", a[5]);
  long made = syscall (SYS_mkdirat, AT_FDCWD, "folder", 0755);
  stat ("log", &status);
  printf ("made %ld, size %ld\n", made, status.st_size);
}
