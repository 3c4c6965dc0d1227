/* What the compiler would make of a loop on line 10 that copies an array,
   called three times safely and once with an overlap.  */

#include "ncx-abi-launch.h"
#include "sketch.h"

enum
{
  N = 100000
};

static long array[2 * N];

static void
kernel (const int64_t *args, const struct ncx_piece *piece)
{
  for (int64_t i = piece->box.first[0]; i < piece->box.end[0]; i++)
    array[i + args[0]] = array[i];
}

static bool
copy (int64_t shift)
{
  static struct ncx_launch_state state;
  return ncx_nest_run (&state.site, &sketch.nest, kernel, &shift, NULL, N);
}

/* The argument, if any, is the name of the source file.  */

int
main (int argc, char **argv)
{
  begin_sketch (1, 0);
  if (argc > 1)
    snprintf (sketch.file, sizeof sketch.file, "%s", argv[1]);
  sketch.nest.key_count = sketch.nest.arg_count = 1;
  int i = add_loop (NCX_NONE, N);
  int read = add_access (i, line ((intptr_t)array, 8, i), 8, 0);
  struct ncx_form to = plus_arg (line ((intptr_t)array, 8, i), 8, 0, NCX_NONE);
  add_pair (read, add_write (i, to, 8), 1);
  CHECK (copy (N) && copy (0) && copy (N) && !copy (1));
  return 0;
}
