/* Find the regions of the current function, by flooding the flow graph from
   each begin marker up to its end markers, and remove the markers
   afterwards.  */

#include "gcc/regions.h"

#include "options.h"
#include "gcc/runtime-decls.h"

/* Add the statements from AT on to REGION.  True if it goes on past the
   block.  */

static bool
scan (ncx_region &region, gimple_stmt_iterator at)
{
  for (; !gsi_end_p (at); gsi_next (&at))
    {
      if (region.directive
          && ncx_directive_ended_by (gsi_stmt (at)) == region.directive)
        {
          region.ends.push_back (as_a<gcall *> (gsi_stmt (at)));
          return false;
        }
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (at)))
        region.calls.push_back (call);
    }
  return true;
}

static ncx_region
flood (const ncx_directive *directive, gcall *begin, basic_block first)
{
  ncx_region region = { directive, begin, {}, {}, {} };
  std::vector<basic_block> open;
  if (!begin || scan (region, gsi_for_stmt (begin)))
    open.push_back (first);
  while (!open.empty ())
    {
      basic_block block = open.back ();
      open.pop_back ();
      for (edge e : block->succs)
        if (e->dest->index != EXIT_BLOCK
            && region.blocks.insert (e->dest).second
            && scan (region, gsi_start_bb (e->dest)))
          open.push_back (e->dest);
    }
  return region;
}

std::vector<ncx_region>
ncx_regions_find ()
{
  std::vector<ncx_region> regions;
  if (ncx_options.automatic)
    regions.push_back (
        flood (nullptr, nullptr, ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      if (const ncx_directive *directive
          = ncx_directive_begun_by (gsi_stmt (at)))
        regions.push_back (
            flood (directive, as_a<gcall *> (gsi_stmt (at)), block));
  return regions;
}

ncx_summand *
ncx_region::summand (ncx_reader &reader,
                     const ncx_clause_variable &variable) const
{
  ncx_summand *item = NCX_NEW (ncx_summand);
  item->is_section = variable.is_section;
  item->is_compound = variable.is_compound;
  if (variable.has_rows)
    item->rows
        = reader.value_aside (gimple_call_arg (begin, variable.argument + 2));
  if (variable.argument < 0)
    item->variable = variable.uid;
  else
    {
      item->address
          = reader.value_aside (gimple_call_arg (begin, variable.argument));
      item->size = reader.value_aside (
          gimple_call_arg (begin, variable.argument + 1));
    }
  return item;
}

bool
ncx_region::is_jumped_into () const
{
  for (basic_block block : blocks)
    if (begin && !dominated_by_p (CDI_DOMINATORS, block, gimple_bb (begin)))
      return true;
  return false;
}

bool
ncx_is_probe (const gimple *stmt)
{
  return is_gimple_call (stmt)
         && ncx_is_runtime_decl (gimple_call_fndecl (stmt))
         && gimple_call_fndecl (stmt)
                == ncx_runtime_decl (NCX_RT_ADDRESS_PROBE);
}

/* Remove what computed the OPERAND of a removed call, if nothing else needs
 * it.  */

static void
remove_operand (tree operand)
{
  if (TREE_CODE (operand) != SSA_NAME || SSA_NAME_IN_FREE_LIST (operand)
      || SSA_NAME_VAR (operand) || !has_zero_uses (operand))
    return;
  gimple *stmt = SSA_NAME_DEF_STMT (operand);
  if (is_gimple_assign (stmt)
          ? !gimple_has_volatile_ops (stmt)
          : ncx_is_probe (stmt)
                || gimple_call_builtin_p (stmt, BUILT_IN_OBJECT_SIZE))
    ncx_remove_with_operands (stmt);
}

void
ncx_remove_with_operands (gimple *stmt)
{
  std::vector<tree> operands;
  tree operand;
  ssa_op_iter each;
  FOR_EACH_SSA_TREE_OPERAND (operand, stmt, each, SSA_OP_USE)
    operands.push_back (operand);
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  unlink_stmt_vdef (stmt);
  gsi_remove (&at, true);
  release_defs (stmt);
  for (tree used : operands)
    remove_operand (used);
}

void
ncx_regions_close ()
{
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);)
      {
        gimple *stmt = gsi_stmt (at);
        gsi_next (&at);
        if (ncx_directive_begun_by (stmt) || ncx_directive_ended_by (stmt))
          ncx_remove_with_operands (stmt);
      }
}
