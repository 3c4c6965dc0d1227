/* Parameters, progress lines and the checkpoint.  */

#include <string.h>
#include "heat3d.h"

/* Keys: nx ny nz steps r checkpoint. '#' starts a comment. Empty input keeps
 * the defaults. */
int
read_params (FILE *in, Params *p)
{
  char line[512], key[32];
  int lineno = 0, used, ok;

  while (fgets (line, sizeof line, in))
    {
      lineno++;
      line[strcspn (line, "#\n")] = '\0';
      if (sscanf (line, "%31s%n", key, &used) != 1)
        continue;
      if (!strcmp (key, "nx"))
        ok = sscanf (line + used, "%d", &p->nx);
      else if (!strcmp (key, "ny"))
        ok = sscanf (line + used, "%d", &p->ny);
      else if (!strcmp (key, "nz"))
        ok = sscanf (line + used, "%d", &p->nz);
      else if (!strcmp (key, "steps"))
        ok = sscanf (line + used, "%d", &p->steps);
      else if (!strcmp (key, "r"))
        ok = sscanf (line + used, "%lf", &p->r);
      else if (!strcmp (key, "checkpoint"))
        ok = sscanf (line + used, "%255s", p->checkpoint);
      else
        ok = 0;
      if (ok != 1)
        {
          fprintf (stderr, "heat3d: input line %d: cannot read \"%s\"\n",
                   lineno, line);
          return -1;
        }
    }
  return 0;
}

void
report (const Grid *g, double change)
{
  size_t at;
  double top = hottest (g, &at);

  printf ("step %4d  change %.10e  hottest %.12f at (%zu,%zu,%zu)\n", g->step,
          change, top, at / g->nz / g->ny, at / g->nz % g->ny, at % g->nz);
  fflush (stdout);
}

/* Four ints (nx ny nz step), then the temperatures. Written under another name
   and renamed, so that a job killed half way leaves the last checkpoint whole.
 */
int
write_checkpoint (const Grid *g, const char *path)
{
  int head[4] = { g->nx, g->ny, g->nz, g->step };
  size_t points = (size_t)g->nx * g->ny * g->nz;
  char tmp[300];

  snprintf (tmp, sizeof tmp, "%s.tmp", path);
  FILE *f = fopen (tmp, "wb");
  if (!f)
    {
      perror (tmp);
      return -1;
    }
  int ok = fwrite (head, sizeof head, 1, f) == 1
           && fwrite (g->t, sizeof *g->t, points, f) == points;
  long bytes = ftell (f);
  if (fclose (f) != 0 || !ok || rename (tmp, path) != 0)
    {
      perror (path);
      return -1;
    }
  printf ("checkpoint: %ld bytes\n", bytes);
  return 0;
}
