/* Fields go to files and come back at their homes, with the positions, counts
   and bytes of one process.  Of the 20 MiB that pass, only a few pages are
   sent between ranks.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=4 threads=1" } */
/* { dg-profile { [.lines[].bytes] | add < 100000 } } */
/* { dg-profile { [.lines[].file_bytes_written] | add == 5 * (8 * 512 * 513 - 4096) } } */
/* { dg-profile { [.lines[].file_bytes_read] | add == 5 * (8 * 512 * 513 - 4096) - 1000 } } */

#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

enum
{
  N = 512,
  M = 513
};

static long rows[N][M], squares[N][M], dealt[N][M];
#pragma ncx field(rows[:N][:M])
#pragma ncx field(squares[:N][:M]) distribute(block, block)
#pragma ncx field(dealt[:N][:M]) distribute(cyclic, *)

static void
show (const char *what, long result, long position)
{
  unsigned long hash = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      hash += (unsigned long)rows[i][j] * (i + 3 * j + 1);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      hash += (unsigned long)squares[i][j] * (2 * i + j + 1);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      hash += (unsigned long)dealt[i][j] * (i + j + 1);
  printf ("%s: %ld at %ld, %lu\n", what, result, position, hash);
}

#define FILL(array, value)                                                         \
  _Pragma ("ncx parallel") for (int i = 0; i < N; i++) for (int j = 0; j < M; j++) \
      array[i][j]                                                                  \
      = (value)

int
main (void)
{
  FILL (rows, i * 1000 + j);
  FILL (squares, i * j);
  FILL (dealt, i - 7 * j);

  FILE *file = fopen ("at 12:00", "w");
  fputs ("header\n", file);
  long count = fwrite (rows, sizeof (long), N * M, file);
  show ("fwrite", count, ftell (file));
  fflush (file);
  show ("fread of a stream for writing", fread (rows, sizeof rows, 1, file),
        ferror (file));
  fclose (file);
  file = fopen ("at 12:00", "a");
  count = fwrite (squares, sizeof squares, 1, file);
  show ("append", count, ftell (file));
  fclose (file);

  int fd = open ("at 12:00", O_RDWR);
  count = pwrite (fd, dealt, sizeof dealt, 7 + 2 * sizeof rows);
  show ("pwrite", count, lseek (fd, 0, SEEK_CUR));
  lseek (fd, 0, SEEK_END);
  count = write (fd, rows, sizeof rows);
  show ("write", count, lseek (fd, 0, SEEK_CUR));
  count = pread (fd, squares, sizeof squares, 7);
  show ("pread", count, rows[N - 1][5] + squares[N - 1][5]);
  lseek (fd, 7 + sizeof rows, SEEK_SET);
  count = read (fd, dealt, sizeof dealt);
  show ("read", count, lseek (fd, 0, SEEK_CUR));
  struct iovec parts[] = { { &count, sizeof count }, { dealt, sizeof dealt } };
  count = pwritev (fd, parts, 2, 7);
  parts[1].iov_base = rows;
  lseek (fd, 7, SEEK_SET);
  long more = readv (fd, parts, 2);
  show ("vectors", count + more, lseek (fd, 0, SEEK_CUR));
  close (fd);

  file = fopen ("at 12:00", "r");
  fseek (file, 7 + 2 * sizeof rows, SEEK_SET);
  ungetc (getc (file) + 1, file);
  count = fread (rows, sizeof (long), N * M, file);
  show ("fread", count, ftell (file));
  fseek (file, 1000, SEEK_CUR);
  count = fread (squares, 3, sizeof squares / 3, file);
  show ("fread to the end", count, ftell (file) + feof (file));
  return fclose (file);
}
