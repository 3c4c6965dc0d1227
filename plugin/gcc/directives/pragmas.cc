/* The handlers of the pragmas.  `ncx' is one pragma, not a namespace, because
   GCC passes over an unknown name in a namespace without a word.  */

#include "gcc/directives/pragmas.h"

#include "options.h"
#include "gcc/c-front.h"
#include "gcc/directives/field.h"
#include "gcc/directives/markers.h"
#include "gcc/directives/placement.h"
#include "gcc/notes.h"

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
      return NCX_CLAUSE_REDUCTION | NCX_CLAUSE_INDEPENDENT;
    case NCX_DIRECTIVE_LOCKSTEP:
      return NCX_CLAUSE_DEPTH | NCX_CLAUSE_REDUCTION;
    case NCX_DIRECTIVE_GRAPH:
      return NCX_CLAUSE_UNORDERED | NCX_CLAUSE_STATE;
    case DIRECTIVE_ONCE:
      return NCX_CLAUSE_OUT;
    default:
      return 0;
    }
}

/* A precompiled header cannot keep the plugin's tables.  */

static bool
check_not_precompiled (location_t where)
{
  if (pch_file)
    error_at (where, "a precompiled header cannot hold an NCX directive");
  return !pch_file;
}

static bool
check_in_function (const std::string &name, location_t where)
{
  if (current_function_decl && building_stmt_list_p ())
    return true;
  error_at (where, "%<#pragma %s%> must be among the statements of a function",
            name.c_str ());
  return false;
}

/* For placement, `once' is like `serial': it takes any statement.  */

static ncx_request
make_request (const std::string &name, int directive, location_t where)
{
  ncx_request request = {};
  request.name = name;
  request.is_once = directive == DIRECTIVE_ONCE;
  request.directive = std::make_unique<ncx_directive> ();
  request.directive->kind = request.is_once
                                ? NCX_DIRECTIVE_SERIAL
                                : static_cast<ncx_directive_kind> (directive);
  request.directive->location = where;
  return request;
}

static void
mark_statement (ncx_tokens &tokens, const ncx_word &word, location_t where)
{
  ncx_request request
      = make_request (std::string ("ncx ") + word.spelling, word.value, where);
  if (check_in_function (request.name, where)
      && ncx_clauses_parse (tokens, clauses_of (word.value), &request))
    ncx_placement_mark_next (std::move (request));
}

static void
handle_ncx (cpp_reader *)
{
  ncx_tokens tokens;
  location_t where = tokens.peek ().where;
  const ncx_word *word = tokens.expect_word (directive_names, "directive");
  if (!word || !check_not_precompiled (where))
    return;
  if (word->value != DIRECTIVE_FIELD)
    mark_statement (tokens, *word, where);
  else if (!current_function_decl || check_in_function ("ncx field", where))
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
      && check_not_precompiled (where) && check_in_function (name, where))
    return where;
  return UNKNOWN_LOCATION;
}

static void
handle_scop (cpp_reader *)
{
  if (location_t where = parse_bare_pragma ("scop"))
    ncx_placement_begin_range (
        make_request ("scop", NCX_DIRECTIVE_PARALLEL, where));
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
