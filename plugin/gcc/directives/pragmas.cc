/* The handlers of the pragmas.  `ncx' is one pragma, not a namespace, because
   GCC passes over an unknown name in a namespace without a word.  */

#include "gcc/directives/pragmas.h"

#include "options.h"
#include "gcc/c-front.h"
#include "gcc/directives/field.h"
#include "gcc/directives/markers.h"
#include "gcc/directives/placement.h"
#include "gcc/notes.h"
#include "gcc/directives/openmp/openmp.h"

/* The directives that leave no markers, beside enum ncx_directive_kind.  */
enum
{
  DIRECTIVE_FIELD = -1,
  DIRECTIVE_ONCE = -2
};

static const ncx_word directive_names[] = {
  { "parallel", NCX_DIRECTIVE_PARALLEL },
  { "serial", NCX_DIRECTIVE_SERIAL },
  { "lockstep", NCX_DIRECTIVE_LOCKSTEP },
  { "graph", NCX_DIRECTIVE_GRAPH },
  { "speculate", NCX_DIRECTIVE_SPECULATE },
  { "tasks", NCX_DIRECTIVE_TASKS },
  { "field", DIRECTIVE_FIELD },
  { "once", DIRECTIVE_ONCE },
  {},
};

static unsigned
clauses_of (int directive)
{
  switch (directive)
    {
    case NCX_DIRECTIVE_PARALLEL:
      return NCX_CLAUSE_REDUCTION | NCX_CLAUSE_PRIVATE
             | NCX_CLAUSE_INDEPENDENT;
    case NCX_DIRECTIVE_LOCKSTEP:
      return NCX_CLAUSE_DEPTH | NCX_CLAUSE_REDUCTION;
    case NCX_DIRECTIVE_GRAPH:
      return NCX_CLAUSE_REDUCTION | NCX_CLAUSE_PRIVATE | NCX_CLAUSE_UNORDERED
             | NCX_CLAUSE_STATE;
    case DIRECTIVE_ONCE:
      return NCX_CLAUSE_OUT;
    default:
      return 0;
    }
}

static void
mark_statement (ncx_tokens &tokens, const ncx_word &word, location_t where)
{
  ncx_request request;
  if (!ncx_request_start (&request, std::string ("ncx ") + word.spelling,
                          where))
    return;
  /* For placement, `once' is like `serial': it takes any statement.  */
  request.is_once = word.value == DIRECTIVE_ONCE;
  request.directive->kind = request.is_once
                                ? NCX_DIRECTIVE_SERIAL
                                : static_cast<ncx_directive_kind> (word.value);
  if (ncx_clauses_parse (tokens, clauses_of (word.value), &request))
    ncx_placement_mark_next (std::move (request));
}

static void
handle_ncx (cpp_reader *)
{
  ncx_tokens tokens;
  location_t where = tokens.peek ().where;
  const ncx_word *word = tokens.expect_word (directive_names, "directive");
  if (!word)
    return;
  if (word->value != DIRECTIVE_FIELD)
    mark_statement (tokens, *word, where);
  else if (ncx_placement_check ("ncx field", where, !current_function_decl))
    ncx_field_directive (tokens, where);
}

/* The place of the pragma NAME, which takes no clauses; UNKNOWN_LOCATION after
   an error.  */

static location_t
parse_bare_pragma (const char *name)
{
  ncx_tokens tokens;
  location_t where = tokens.peek ().where;
  if (tokens.expect (CPP_EOF, "the end of the directive")
      && ncx_placement_check (name, where, false))
    return where;
  return UNKNOWN_LOCATION;
}

static void
handle_scop (cpp_reader *)
{
  ncx_request request;
  if (location_t where = parse_bare_pragma ("scop"))
    if (ncx_request_start (&request, "scop", where))
      ncx_placement_begin_range (std::move (request));
}

static void
handle_endscop (cpp_reader *)
{
  if (location_t where = parse_bare_pragma ("endscop"))
    ncx_placement_end_range (where);
}

static void
register_handlers (void *, void *)
{
  c_register_pragma_with_expansion (NULL, "ncx", handle_ncx);
  if (ncx_options.openmp)
    ncx_openmp_register_pragma ();
  if (ncx_options.scop)
    {
      c_register_pragma (NULL, "scop", handle_scop);
      c_register_pragma (NULL, "endscop", handle_endscop);
    }
}

static void
handle_in_cxx (cpp_reader *)
{
  tree word;
  location_t where;
  pragma_lex (&word, &where);
  ncx_complain (where, "the marked code",
                "'#pragma ncx' works only in C, and this file is C++");
}

static void
register_cxx_handler (void *, void *)
{
  c_register_pragma (NULL, "ncx", handle_in_cxx);
}

void
ncx_pragmas_register_in_cxx (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_PRAGMAS, register_cxx_handler, NULL);
}

void
ncx_pragmas_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_PRAGMAS, register_handlers, NULL);
  ncx_markers_register (plugin_name);
  ncx_placement_register (plugin_name);
}
