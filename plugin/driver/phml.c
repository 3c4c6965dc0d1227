/* ncx-phml stands beside the driver.  Its C goes into a file with no name,
   which gcc inherits, and which so goes away with gcc.  */

#include "phml.h"

#include <ctype.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

bool
ncx_phml_is_model (const char *file)
{
  const char *suffix = strrchr (file, '.');
  return file[0] != '-' && suffix
         && (!strcasecmp (suffix, ".phml") || !strcasecmp (suffix, ".isml"));
}

char *
ncx_phml_rename (const char *file, const char *suffix)
{
  const char *slash = strrchr (file, '/'), *name = slash ? slash + 1 : file;
  struct ncx_words result = { 0 };

  ncx_words_add (&result, "%.*s%s", (int)(strrchr (name, '.') - name), name,
                 suffix);
  return result.word[0];
}

/* Make messages and profiles speak of MODEL.c, with the lines that it has when
   ncx-phml is run by hand.  */

static void
name_source (int descriptor, const char *model)
{
  dprintf (descriptor, "#line 1 \"");
  for (const char *c = ncx_phml_rename (model, ".c"); *c; c++)
    dprintf (descriptor, isalnum ((unsigned char)*c) ? "%c" : "\\%03o",
             (unsigned char)*c);
  dprintf (descriptor, "\"\n");
}

static void
translate (const char *model, int descriptor)
{
  char *driver = realpath ("/proc/self/exe", NULL);
  if (!driver)
    ncx_driver_fail ("cannot find my own folder: %m");
  struct ncx_words command = { 0 };
  ncx_words_add (&command, "%s/ncx-phml", dirname (driver));
  ncx_words_add (&command, "%s", model);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, descriptor, STDOUT_FILENO);
  pid_t child;
  int status;
  if (posix_spawn (&child, command.word[0], &actions, NULL, command.word,
                   environ))
    ncx_driver_fail ("cannot run '%s'; for PHML models, install libxml2-dev, "
                     "then configure and build NCX again",
                     command.word[0]);
  if (waitpid (child, &status, 0) < 0)
    ncx_driver_fail ("cannot wait for ncx-phml: %m");
  if (WIFSIGNALED (status))
    ncx_driver_fail ("ncx-phml ended: %s", strsignal (WTERMSIG (status)));
  if (status != 0)
    exit (EXIT_FAILURE);
}

void
ncx_phml_add_source (struct ncx_words *arguments, const char *file)
{
  int descriptor = memfd_create ("ncxcc-model", 0);

  if (descriptor < 0)
    ncx_driver_fail ("cannot create a file for the model's C: %m");
  name_source (descriptor, file);
  translate (file, descriptor);
  ncx_words_add (arguments, "-xc");
  ncx_words_add (arguments, "/proc/self/fd/%d", descriptor);
  ncx_words_add (arguments, "-xnone");
}
