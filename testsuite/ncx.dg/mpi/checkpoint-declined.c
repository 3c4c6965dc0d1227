/* Where the homes must not open a file, a field still gets there through rank
   0: the file has no name, its path leads elsewhere, it is locked, or it may
   not grow so far.  Only that last one can be read by the homes.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1" } */
/* { dg-profile { [.lines[].file_bytes_written] | add == 0 } } */
/* { dg-profile { [.lines[].file_bytes_read] | add == 3 * 524288 - 8 - 4096 } } */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum
{
  N = 1 << 18
};

static long field[N];
#pragma ncx field(field[:N])

static void
save_and_load (const char *what, FILE *file)
{
  unsigned long hash = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    field[i] += i;
  errno = 0;
  size_t saved = fwrite (field, sizeof *field, N, file);
  printf ("%s: %zu %d %ld", what, saved, errno, ftell (file));
  fseek (file, sizeof *field, SEEK_SET);
  printf (" %zu", fread (field, sizeof *field, N, file));
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    hash += field[i] * (i + 1UL);
  printf (" %lu\n", hash);
  fclose (file);
}

int
main (void)
{
  save_and_load ("nameless", tmpfile ());

  /* Linux names a descriptor so once its path has gone.  */
  FILE *file = fopen ("moved", "w+");
  fclose (fopen ("moved (deleted)", "w"));
  if (link ("moved", "kept") != 0 || unlink ("moved") != 0)
    return 1;
  save_and_load ("another file", file);

  file = fopen ("locked", "w+");
  fcntl (fileno (file), F_SETLK, &(struct flock){ .l_type = F_WRLCK });
  save_and_load ("locked", file);

  signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 3 << 19, RLIM_INFINITY });
  save_and_load ("limited", fopen ("limited", "w+"));
  return 0;
}
