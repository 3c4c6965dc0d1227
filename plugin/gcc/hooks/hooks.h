/* What the parts of the hook pass share.  */

#ifndef NCX_GCC_HOOKS_HOOKS_H
#define NCX_GCC_HOOKS_HOOKS_H

#include "gcc/runtime-decls.h"

/* An access of constant size that needs a window test.  */
struct ncx_hooked_access
{
  gimple *statement; /* The test goes before it.  */
  tree address, size;
  tree window; /* NULL_TREE on threads, where the test is for waiting nests. */
  bool write;
  tree guard; /* If not NULL_TREE, the access happens only if it is true.  */
  bool is_tested = true; /* Otherwise the runtime makes the test.  */
};

/* CALL is to be made before STATEMENT if CONDITION holds.  */
struct ncx_guarded_call
{
  gimple *statement;
  tree condition;
  gcall *call;
};

/* The hooks of one function that branch.  They are inserted last, so that
   loops can be analysed and copied without them.  */
struct ncx_hooks
{
  std::vector<ncx_hooked_access> accesses;
  std::vector<ncx_guarded_call> calls;
  bool are_for_layout = false; /* Rather than for ranks or waiting nests.  */
};

/* hooks/emit.cc.  */

/* The value of EXPRESSION, computed just before STATEMENT.  */
tree ncx_hook_value (gimple *statement, tree expression);
void ncx_hook_insert (gimple *statement, gimple *added);
/* A new statement that does nothing, where STATEMENT completes normally; or
   NULL if it never does.  */
gimple *ncx_hook_point_after (gimple *statement);
/* Likewise, at the end of LOOP's preheader.  */
gimple *ncx_hook_point_before (class loop *loop, location_t location);
/* Give new and moved statements their virtual operands.  */
void ncx_hook_repair_ssa ();
/* Define the variable DECL, with static storage.  */
tree ncx_hook_define (tree decl);
/* A new zeroed variable of TYPE, private to the file.  */
tree ncx_hook_static (const char *prefix, tree type);
/* An expression for whether ADDRESS lies outside WINDOW.  */
tree ncx_hook_misses (tree window, tree address);
/* An expression for whether nests may be waiting in the queue.  */
tree ncx_hook_is_waiting ();
/* The calling thread's ncx_hook_credit.  */
tree ncx_hook_credit_decl ();
/* The function SYMBOL, with a "fn spec" SPEC which says that it does not keep
   or follow the address that it is given.  */
tree ncx_hook_unescaping (ncx_runtime_symbol symbol, const char *spec);
void ncx_hooks_emit (ncx_hooks &hooks);

/* hooks/accesses.cc.  */

/* Might a kernel reach the object BASE, a declaration, constant or MEM_REF?
   And might it be spread?  */
bool ncx_hook_is_shared (tree base);
bool ncx_hook_may_be_spread (tree base);
void ncx_hook_bytes (ncx_hooks &hooks, gimple *statement, tree address,
                     tree size, bool write);
void ncx_hook_operand (ncx_hooks &hooks, gimple *statement, tree operand,
                       bool write);
/* Hook the operands of STATEMENT that are in memory.  */
void ncx_hook_operands (ncx_hooks &hooks, gimple *statement);

/* hooks/calls.cc.  */

/* A call of SYMBOL with ARGUMENTS, and then the file and line of AT.  */
gcall *ncx_hook_located_call (gimple *at, ncx_runtime_symbol symbol,
                              std::initializer_list<tree> arguments);
/* Announce what the callee will reach.  */
void ncx_hook_call (ncx_hooks &hooks, gcall *call);
/* Say where CALL is, if ranks may communicate in it.  Ranks compare that, so
   code without hooks must say it too.  */
void ncx_hook_note_call (gcall *call);
/* Are the effects of the function DECL known without its body?  */
bool ncx_hook_is_library (tree decl);
/* Is it known to leave the program's memory and every window alone?  */
bool ncx_hook_is_inert (tree decl);

/* hooks/polls.cc.  */

/* Add the places at which ranks may run a signal's handler.  */
void ncx_hook_add_polls ();

/* hooks/dead.cc.  */

/* Addresses with their sizes, or with zero for heap blocks.  */
using ncx_dead_storage = std::vector<std::pair<tree, tree>>;

/* What nothing reads from STATEMENT on.  Needs dominators.  */
ncx_dead_storage ncx_hook_find_dead (gimple *statement);

/* hooks/entries.cc.  */

/* Let the function, which makes CALLS, and its callees tell whether they will
   return to code without hooks.  Both versions of it need that.  */
void ncx_hook_entry (ncx_hooks &hooks, const std::vector<gcall *> &calls);
/* Likewise for wherever CALL leads, if it does not return.  */
void ncx_hook_note_departure (gcall *call);

/* hooks/marks.cc.  */

/* Will a call of DECL certainly run code that was hooked in this file?  */
bool ncx_hook_is_local (tree decl);
/* An address that is null unless some file hooked the function DECL.  */
tree ncx_hook_mark (tree decl);
/* Tell other files, and the runtime, which functions this one hooked.  */
void ncx_hook_publish ();

/* hooks/invariants.cc.  */

/* BODY is LOOP's statements, definitions first.  None may shut a window.  */
void ncx_hook_hoist_invariants (class loop *loop,
                                const std::vector<gimple *> &body);

/* hooks/loops.cc.  */

/* Might STATEMENT reach the runtime, or hooks of its own?  */
bool ncx_hook_may_shut_windows (gimple *statement);
/* The loops that hooks slow down little, or not for long.  It hoists the
   invariants that would hide them.  */
std::set<class loop *> ncx_hook_find_brief_loops (const ncx_hooks &hooks);
/* Give innermost loops a copy that needs none of HOOKS.  */
void ncx_hook_version_loops (ncx_hooks &hooks);

/* CALLS tell the queue, on entry, all that a loop with one EXIT touches.  */
struct ncx_announcement
{
  edge exit;
  std::vector<ncx_guarded_call> calls;
};

/* Those of LOOPS, which are innermost and call nothing, whose accesses all
   advance by fixed steps.  */
std::map<class loop *, ncx_announcement>
ncx_hook_announce_loops (const std::vector<class loop *> &loops);

/* hooks/merging.cc.  */

/* Let accesses with no window test in line share their calls.  */
void ncx_hooks_merge (ncx_hooks &hooks);

/* hooks/pass.cc.  */

/* Is FUNCTION of a kind that gets hooks?  */
bool ncx_hook_is_wanted (tree function);

/* hooks/survey.cc.  */

/* Study all functions of the file, for those below, and make plain clones.  */
void ncx_hook_survey (const std::vector<cgraph_node *> &nodes);
bool ncx_hook_function_has_hooks (tree function);
bool ncx_hook_has_plain_clone (tree function);
/* Might CALL reach the runtime, and so shut windows?  */
bool ncx_hook_call_has_hooks (const gcall *call);
/* Might it turn hooks on, and return?  */
bool ncx_hook_call_may_spread (const gcall *call);
/* Have CALL go to its callee's plain clone, if there is one.  */
void ncx_hook_call_plain_clone (gcall *call);
/* Decide which accesses of HOOKS get their window test in line.  */
void ncx_hook_choose_window_tests (ncx_hooks &hooks);

/* hooks/versions.cc.  */

/* BULK are the loops of bulk.h.  */
bool ncx_hook_wants_plain_version (const std::set<class loop *> &bulk);
/* Copy the function's body.  The original statements are the ones to hook.
   Control does not cross between versions within BRIEF loops, and BULK loops
   are not copied.  */
void ncx_hook_add_plain_version (const std::set<class loop *> &brief,
                                 const std::set<class loop *> &bulk);

#endif
