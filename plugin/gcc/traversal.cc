/* Collect a function's blocks, statements or calls into vectors.  */

#include "gcc/traversal.h"

std::vector<basic_block>
ncx_ordered_blocks ()
{
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
  order.resize (
      pre_and_rev_post_order_compute (nullptr, order.data (), false));
  std::vector<basic_block> blocks;
  blocks.reserve (order.size ());
  for (int index : order)
    blocks.push_back (BASIC_BLOCK_FOR_FN (cfun, index));
  return blocks;
}

std::vector<basic_block>
ncx_loop_blocks (const class loop *loop)
{
  basic_block *body = get_loop_body (loop);
  std::vector<basic_block> blocks (body, body + loop->num_nodes);
  free (body);
  return blocks;
}

std::vector<gimple *>
ncx_function_statements (function *body)
{
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, body)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (!is_gimple_debug (gsi_stmt (at)))
        statements.push_back (gsi_stmt (at));
  return statements;
}

std::vector<gcall *>
ncx_function_calls (function *body)
{
  std::vector<gcall *> calls;
  for (gimple *statement : ncx_function_statements (body))
    if (gcall *call = dyn_cast<gcall *> (statement))
      calls.push_back (call);
  return calls;
}

std::vector<gimple *>
ncx_loop_statements (const class loop *loop)
{
  std::vector<gimple *> statements;
  for (basic_block block : ncx_loop_blocks (loop))
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      statements.push_back (gsi_stmt (at));
  return statements;
}
