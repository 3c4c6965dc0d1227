/* #pragma omp.  A directive is a few names and then clauses:

       for, loop, distribute, taskloop   =>  ncx parallel, keeping `reduction'
       parallel alone                    =>  the same, but with no warnings:
                                             its own loops are not shared
       sections                          =>  ncx tasks
       task                              =>  ncx tasks, to the end of its block

   Any other directive has no effect on one thread.  Clauses are taken apart
   only as far as `reduction' and the search for races need, so those of later
   versions of OpenMP pass too.  */

#include "gcc/directives/openmp/openmp.h"

#include "gcc/c-front.h"
#include "gcc/directives/placement.h"

namespace
{

/* What a name in a directive stands for.  */
enum trait
{
  IGNORED = 0,
  COMBINES = 1, /* Other names may follow.  */
  TEAM = 2,
  FOR = 4,
  LOOP = 8,
  SECTIONS = 16,
  TASK = 32,
  PROTECTS = 64,
  THREADPRIVATE = 128,
  ERROR = 256
};

const ncx_word names[] = {
  { "parallel", COMBINES | TEAM },
  { "for", COMBINES | LOOP | FOR },
  { "loop", COMBINES | LOOP },
  { "distribute", COMBINES | LOOP },
  { "taskloop", COMBINES | LOOP },
  { "sections", COMBINES | SECTIONS },
  { "task", TASK },
  { "simd", COMBINES },
  { "target", COMBINES },
  { "teams", COMBINES },
  { "master", COMBINES },
  { "masked", COMBINES },
  { "critical", PROTECTS },
  { "atomic", PROTECTS },
  { "ordered", PROTECTS },
  { "threadprivate", THREADPRIVATE },
  { "error", ERROR },
  { "allocate", IGNORED },
  { "allocators", IGNORED },
  { "assume", IGNORED },
  { "assumes", IGNORED },
  { "barrier", IGNORED },
  { "begin", IGNORED },
  { "cancel", IGNORED },
  { "cancellation", IGNORED },
  { "declare", IGNORED },
  { "depobj", IGNORED },
  { "dispatch", IGNORED },
  { "end", IGNORED },
  { "flush", IGNORED },
  { "interop", IGNORED },
  { "metadirective", IGNORED },
  { "nothing", IGNORED },
  { "requires", IGNORED },
  { "scan", IGNORED },
  { "scope", IGNORED },
  { "section", IGNORED },
  { "single", IGNORED },
  { "taskgroup", IGNORED },
  { "taskwait", IGNORED },
  { "taskyield", IGNORED },
  { "tile", IGNORED },
  { "unroll", IGNORED },
  {},
};

/* A clause, and the tokens between its parentheses.  */
struct clause
{
  ncx_token name;
  std::vector<ncx_token> arguments;

  bool
  is (const char *word) const
  {
    return id_equal (name.value, word);
  }

  bool
  mentions (const char *word) const
  {
    return std::any_of (
        arguments.begin (), arguments.end (), [=] (const ncx_token &token) {
          return token.type == CPP_NAME && id_equal (token.value, word);
        });
  }
};

/* The traits of the word that TOKENS are at, or -1.  */

int
traits_at (const ncx_tokens &tokens)
{
  for (const ncx_word *word = names; word->spelling; word++)
    if (tokens.at_word (word->spelling))
      return word->value;
  return -1;
}

bool
parse_arguments (ncx_tokens &tokens, std::vector<ncx_token> *arguments)
{
  location_t opened = tokens.peek ().where;
  if (!tokens.accept (CPP_OPEN_PAREN))
    return true;
  for (int depth = 0;
       !tokens.at (CPP_EOF) && (depth || !tokens.at (CPP_CLOSE_PAREN));)
    {
      depth += tokens.at (CPP_OPEN_PAREN) - tokens.at (CPP_CLOSE_PAREN);
      arguments->push_back (tokens.next ());
    }
  return tokens.expect_closing (CPP_CLOSE_PAREN, opened);
}

/* The first clause is the directive's last NAME, which may have arguments too,
   as in critical (name).  */

bool
parse_clauses (ncx_tokens &tokens, ncx_token name,
               std::vector<clause> *clauses)
{
  for (;;)
    {
      clauses->push_back ({ name, {} });
      if (!parse_arguments (tokens, &clauses->back ().arguments))
        return false;
      tokens.accept (CPP_COMMA);
      if (tokens.at (CPP_EOF))
        return true;
      name = tokens.peek ();
      if (!tokens.expect (CPP_NAME, "a clause"))
        return false;
    }
}

/* The variables that LIST mentions.  */

std::vector<tree>
variables_in (const std::vector<ncx_token> &list)
{
  std::vector<tree> variables;
  for (const ncx_token &token : list)
    if (tree decl = token.type == CPP_NAME ? lookup_name (token.value) : NULL)
      if (VAR_P (decl) || TREE_CODE (decl) == PARM_DECL)
        variables.push_back (decl);
  return variables;
}

/* A variable that only a clause mentions is not unused, as under -fopenmp.  */

void
mark_used (const clause &clause)
{
  for (tree variable : variables_in (clause.arguments))
    TREE_USED (variable) = DECL_READ_P (variable) = true;
}

void
note_clause (const clause &clause, ncx_openmp_construct *construct)
{
  for (const char *word : { "private", "firstprivate", "lastprivate", "linear",
                            "reduction", "in_reduction" })
    if (clause.is (word))
      for (tree variable : variables_in (clause.arguments))
        construct->privates.insert (variable);

  tree number
      = clause.arguments.size () == 1 && clause.arguments[0].type == CPP_NUMBER
            ? clause.arguments[0].value
            : NULL_TREE;
  if (clause.is ("collapse"))
    construct->loop_depth = number && tree_fits_shwi_p (number)
                                ? tree_to_shwi (number)
                                : INT_MAX;
  construct->is_undecidable
      |= clause.is ("if")
         || (clause.is ("num_threads") && number && integer_onep (number))
         || (clause.is ("ordered") && !clause.arguments.empty ())
         || (clause.is ("default")
             && (clause.mentions ("private")
                 || clause.mentions ("firstprivate")));
}

/* Is the reduction of VARIABLE one of the user's, from `declare reduction'? */

bool
has_structures (tree variable)
{
  tree type = TREE_TYPE (variable);
  while (POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE)
    type = TREE_TYPE (type);
  return RECORD_OR_UNION_TYPE_P (type);
}

/* Add CLAUSE to REQUEST, if it is a reduction with an operator of C's.  A scan
   or a user's reduction needs no clause to keep its sequential meaning.  */

bool
add_reduction (const clause &clause, ncx_request *request)
{
  std::vector<ncx_token> list = clause.arguments;
  if (!clause.is ("reduction") || list.size () < 2
      || clause.mentions ("inscan"))
    return true;
  if (list[1].type == CPP_COMMA) /* After the modifier `default' or `task'.  */
    list.erase (list.begin (), list.begin () + 2);
  if (!list.empty () && list[0].type == CPP_NAME
      && !id_equal (list[0].value, "min") && !id_equal (list[0].value, "max"))
    return true;
  std::vector<tree> variables = variables_in (list);
  if (!variables.empty () && has_structures (variables[0]))
    return true;

  location_t where = clause.name.where;
  list.insert (list.begin (),
               { clause.name, { CPP_OPEN_PAREN, NULL, where } });
  list.push_back ({ CPP_CLOSE_PAREN, NULL, where });
  ncx_tokens tokens (list);
  return ncx_clauses_parse (tokens, NCX_CLAUSE_REDUCTION, request);
}

/* Add to REQUEST the arrays of CLAUSE, if it is a loop's `private'.  Their
   contents are undefined when a thread starts, and which iterations it runs is
   not the program's choice.  The scalars need no clause.  */

bool
add_private (const clause &clause, ncx_request *request)
{
  location_t where = clause.name.where;
  for (const ncx_token &token : clause.arguments)
    for (tree variable : variables_in ({ token }))
      {
        if (!clause.is ("private")
            || TREE_CODE (TREE_TYPE (variable)) != ARRAY_TYPE
            || !COMPLETE_TYPE_P (TREE_TYPE (variable)))
          continue;
        ncx_tokens tokens ({ clause.name,
                             { CPP_OPEN_PAREN, NULL, where },
                             token,
                             { CPP_CLOSE_PAREN, NULL, where } });
        if (!ncx_clauses_parse (tokens, NCX_CLAUSE_PRIVATE, request))
          return false;
      }
  return true;
}

/* `error' speaks at compile time unless it says otherwise.  */

void
report_error (const std::vector<clause> &clauses)
{
  location_t where = clauses[0].name.where;
  const char *message = "";
  bool is_fatal = true;
  for (const clause &clause : clauses)
    if (clause.is ("at") && clause.mentions ("execution"))
      return error_at (where, "%<--ncx-openmp%> does not support %<error "
                              "at(execution)%>; print the message yourself");
    else if (clause.is ("severity"))
      is_fatal = !clause.mentions ("warning");
    else if (clause.is ("message") && !clause.arguments.empty ()
             && clause.arguments[0].type == CPP_STRING)
      message = TREE_STRING_POINTER (clause.arguments[0].value);
  emit_diagnostic (is_fatal ? DK_ERROR : DK_WARNING, where, 0,
                   "%<#pragma omp error%> reached: %s", message);
}

/* A detached task ends only when other code says so, which a program that runs
   its tasks in order may never reach.  */

bool
has_one_thread_meaning (const std::vector<clause> &clauses)
{
  for (const clause &clause : clauses)
    if (clause.is ("detach"))
      {
        error_at (clause.name.where,
                  "%<detach%> has no meaning on one thread, so "
                  "%<--ncx-openmp%> cannot take this task");
        return false;
      }
  return true;
}

void
mark_construct (int traits, const std::string &name,
                const std::vector<clause> &clauses)
{
  bool is_loop_or_team = !(traits & SECTIONS) && traits & (LOOP | TEAM);
  ncx_request request;
  if (!ncx_request_start (&request, name, clauses[0].name.where))
    return;
  request.directive->kind = is_loop_or_team     ? NCX_DIRECTIVE_PARALLEL
                            : traits & PROTECTS ? NCX_DIRECTIVE_SERIAL
                                                : NCX_DIRECTIVE_TASKS;
  request.directive->is_optional = is_loop_or_team && !(traits & LOOP);
  request.is_inert = traits & PROTECTS;

  ncx_openmp_construct construct = {};
  construct.starts_team = traits & TEAM;
  construct.shares_loop = traits & FOR;
  construct.is_protected = !is_loop_or_team;
  construct.loop_depth = 1;
  for (const clause &clause : clauses)
    {
      note_clause (clause, &construct);
      if ((is_loop_or_team && !add_reduction (clause, &request))
          || (is_loop_or_team && traits & FOR
              && !add_private (clause, &request)))
        return;
    }
  request.on_placement = [construct] (tree statement) {
    ncx_openmp_note_construct (construct, statement);
  };
  if (traits & TASK)
    ncx_placement_mark_rest (std::move (request));
  else
    ncx_placement_mark_next (std::move (request));
}

/* `ordered' with one of these marks no statement.  */

bool
is_doacross (const clause &clause)
{
  return clause.is ("depend") || clause.is ("doacross");
}

void
handle_omp (cpp_reader *)
{
  ncx_tokens tokens;
  int traits = traits_at (tokens);
  if (traits < 0)
    {
      warning_at (tokens.peek ().where, 0, "unknown OpenMP directive ignored");
      return;
    }
  ncx_token last = tokens.next ();
  std::string name = std::string ("omp ") + IDENTIFIER_POINTER (last.value);
  while (traits & COMBINES && traits_at (tokens) > 0
         && traits_at (tokens) & COMBINES)
    {
      traits |= traits_at (tokens);
      last = tokens.next ();
      name = name + " " + IDENTIFIER_POINTER (last.value);
    }

  std::vector<clause> clauses;
  if (!parse_clauses (tokens, last, &clauses)
      || !has_one_thread_meaning (clauses))
    return;
  std::for_each (clauses.begin (), clauses.end (), mark_used);
  if (traits & THREADPRIVATE)
    for (tree variable : variables_in (clauses[0].arguments))
      ncx_openmp_note_threadprivate (variable);
  else if (traits & ERROR)
    report_error (clauses);
  else if (traits & (TEAM | LOOP | SECTIONS | TASK)
           || (traits & PROTECTS
               && std::none_of (clauses.begin (), clauses.end (),
                                is_doacross)))
    mark_construct (traits, name, clauses);
}

} // namespace

void
ncx_openmp_register_pragma ()
{
  c_register_pragma_with_expansion (NULL, "omp", handle_omp);
}
