/* Read just enough of gcc's command line to know whether it will link.  */

#include "request.h"

#include "keys.h"
#include "phml.h"

#include <string.h>

/* Each list starts and ends with a space.  */

static const char stop_options[]
    = " -c -S -E -M -MM -r -fsyntax-only --compile --assemble --preprocess"
      " --dependencies --user-dependencies ";

static const char options_with_value[]
    = " -o -x -A -B -D -I -J -L -T -U -e -l -u -z -MF -MQ -MT -Xassembler"
      " -Xlinker -Xpreprocessor -aux-info -dumpbase -dumpbase-ext -dumpdir"
      " -idirafter -imacros -imultilib -include -iprefix -iquote -isysroot"
      " -isystem -iwithprefix -iwithprefixbefore -specs -wrapper --include"
      " --output --param --sysroot ";

static const char header_suffixes[] = " .h .hh .H .hp .hxx .hpp .h++ .tcc ";

static bool
listed (const char *list, const char *word)
{
  size_t length = strlen (word);

  for (const char *at = list; at[1]; at = strchr (at + 1, ' '))
    if (strcspn (at + 1, " ") == length && !strncmp (at + 1, word, length))
      return true;
  return false;
}

/* What follows PREFIX in WORD, or NULL if WORD starts otherwise.  */

static const char *
after (const char *prefix, const char *word)
{
  size_t length = strlen (prefix);
  return strncmp (word, prefix, length) == 0 ? word + length : NULL;
}

/* Will gcc precompile FILE, and so not link it?  LANGUAGE is that of -x.  */

static bool
is_header (const char *file, const char *language)
{
  if (strcmp (language, "none") != 0)
    return strstr (language, "-header") != NULL;
  const char *suffix = strrchr (file, '.');
  return suffix && listed (header_suffixes, suffix);
}

/* Take WORD if it is for the driver or the plugin.  */

static bool
take_own_option (struct ncx_request *request, const char *word)
{
  const char *option = after ("--ncx-", word);
  if (option)
    ncx_key_check (option);
  else
    option = after ("-fplugin-arg-ncx-", word);

  if (option)
    {
      const char *target = ncx_key_target (option);
      if (target)
        request->mpi = strcmp (target, "mpi") == 0;
      request->openmp |= strcmp (option, "openmp") == 0;
      ncx_words_add (&request->gcc_arguments, "-fplugin-arg-ncx-%s", option);
    }
  else if (strcmp (word, "-show") == 0)
    request->show = true;
  else if (strcmp (word, "--help") == 0)
    request->help = true;
  else
    return false;
  return true;
}

/* Note what gcc will do with WORD, which is not an option's value.  */

static void
observe (struct ncx_request *request, const char *word, const char *language)
{
  bool is_file = word[0] != '-' || word[1] == '\0';

  if (is_file ? !is_header (word, language) : after ("-l", word) != NULL)
    request->has_linker_input = true;
  if (after ("-Wl,", word) || strcmp (word, "-Xlinker") == 0)
    request->has_linker_input = true;
  request->stops_before_link |= listed (stop_options, word);
  request->links_statically |= listed (" -static -static-pie ", word);
  request->links_library |= strcmp (word, "-shared") == 0;
  request->names_output |= after ("-o", word) || after ("--output", word);
  if (listed (" -c -S ", word))
    request->output_suffix = word[1] == 'c' ? ".o" : ".s";
  request->version |= strcmp (word, "--version") == 0;
}

bool
ncx_request_names_system (const char *word)
{
  return listed (" -lc -lpthread -lrt -lutil -lstdc++ ", word);
}

/* Under --ncx-openmp, keep of -fopenmp only that it links with threads.  */

static void
drop_fopenmp (struct ncx_words *arguments)
{
  for (size_t i = 0; i < arguments->count; i++)
    if (strcmp (arguments->word[i], "-fopenmp") == 0)
      arguments->word[i] = "-pthread";
}

struct ncx_request
ncx_request_parse (int argc, char **argv)
{
  struct ncx_request request = { 0 };
  struct ncx_words given = { 0 };
  const char *language = "none";

  for (int i = 1; i < argc; i++)
    request.from_response_file |= ncx_words_expand (&given, argv[i]);
  for (size_t i = 0; i < given.count; i++)
    {
      const char *word = given.word[i];
      if (take_own_option (&request, word))
        continue;
      observe (&request, word, language);
      if (ncx_phml_is_model (word) && strcmp (language, "none") == 0)
        {
          request.model = word;
          ncx_phml_add_source (&request.gcc_arguments, word);
          continue;
        }
      ncx_words_add (&request.gcc_arguments, "%s", word);
      if (listed (options_with_value, word))
        {
          /* Or else it would swallow the first flag that we append.  */
          if (++i == given.count)
            ncx_driver_fail ("missing argument to '%s'", word);
          ncx_words_add (&request.gcc_arguments, "%s", given.word[i]);
        }
      if (after ("-x", word))
        language = word[2] ? word + 2 : given.word[i];
    }
  if (request.openmp)
    drop_fopenmp (&request.gcc_arguments);
  return request;
}
