/* Finding quantities by their full names.  */

#include <fnmatch.h>

/* One quantity of one instance.  */
struct place
{
  const struct quantity *quantity;
  double *value;
  const char *name;
};

typedef void place_visitor (struct place place, void *data);

/* Can a name that starts with START match one of the COUNT GLOBS?  This saves
   spelling out each name of a large model.  */

static bool
may_match (const char *start, char *const *globs, int count)
{
  for (int i = 0; i < count; i++)
    {
      size_t plain = strcspn (globs[i], "*?[\\"), length = strlen (start);
      if (strncmp (globs[i], start, plain < length ? plain : length) == 0)
        return true;
    }
  return false;
}

/* A name with brackets in it also matches itself.  */

static bool
matches (const char *name, const char *glob)
{
  return strcmp (name, glob) == 0 || fnmatch (glob, name, 0) == 0;
}

static size_t
longest_name (const struct kind *kind)
{
  size_t longest = 0;

  for (int q = 0; q < kind->quantity_count; q++)
    if (strlen (kind->quantities[q].name) > longest)
      longest = strlen (kind->quantities[q].name);
  return longest;
}

/* The start of the names in instance I, with ROOM to spare.  LABEL is its own
   name, or empty.  The caller frees the result.  */

static char *
instance_path (const struct kind *kind, int i, const char *label, size_t room)
{
  const char *name = *label ? label : kind->name ? kind->name : "";
  size_t size = strlen (kind->prefix) + strlen (name) + sizeof "#2147483647/";
  char *path = reallocate (NULL, (double)(size + room), 1);

  if (!*label && kind->name)
    sprintf (path, "%s%s#%d/", kind->prefix, name, i + 1);
  else
    sprintf (path, "%s%s%s", kind->prefix, name, *name ? "/" : "");
  return path;
}

/* Call VISIT on the places whose names may match one of the COUNT GLOBS.  */

static void
visit_places (char *const *globs, int count, place_visitor *visit, void *data)
{
  for (struct kind *kind = model.kinds; kind < model.kinds + model.kind_count;
       kind++)
    {
      const char *label = kind->labels ? kind->labels : "";
      size_t room = longest_name (kind);
      for (int i = 0; i < kind->count; i++)
        {
          char *name = instance_path (kind, i, label, room);
          char *end = name + strlen (name);
          char *instance = kind->instances + i * kind->size;
          int wanted
              = may_match (name, globs, count) ? kind->quantity_count : 0;
          for (const struct quantity *q = kind->quantities;
               q < kind->quantities + wanted; q++)
            {
              memcpy (end, q->name, strlen (q->name) + 1);
              visit (
                  (struct place){ q, (double *)(instance + q->offset), name },
                  data);
            }
          free (name);
          if (kind->labels)
            label += strlen (label) + 1;
        }
    }
}

static void
visit_all_places (place_visitor *visit, void *data)
{
  visit_places ((char *[]){ "*" }, 1, visit, data);
}

static char *
copy_of (const char *text)
{
  size_t size = strlen (text) + 1;
  return memcpy (reallocate (NULL, (double)size, 1), text, size);
}
