/* New basic blocks in the current function, written in order.  The caller
   updates SSA form and the loop tree afterwards.  */

#ifndef NCX_GCC_EMITTING_BLOCK_WRITER_H
#define NCX_GCC_EMITTING_BLOCK_WRITER_H

#include "gcc/emitting/inserter.h"

class ncx_block_writer : public ncx_inserter
{
public:
  /* Go on from the end of BLOCK, which has no successor.  */
  explicit ncx_block_writer (basic_block block);

  /* Statements from now on are at LOCATION.  */
  void move_to (location_t location);

  void run (tree statement);
  /* The same for a call that does not return.  */
  void run_last (tree call);

  /* A register that may be assigned any number of times.  */
  static tree variable (tree type);
  void assign (tree place, tree value);
  tree read (tree variable);

  basic_block label ();
  void jump (basic_block to);
  /* Go on at BLOCK, which the code so far falls into.  */
  void land (basic_block block);
  /* Go on if CONDITION, a comparison, holds; else at OTHERWISE.  */
  void require (tree condition, basic_block otherwise);
  /* The same, with a new block for that.  */
  basic_block skip_unless (tree condition);
  /* Go to CASES[K] if INDEX matches label K of MODEL.  */
  void jump_by_case (const gswitch *model, tree index,
                     const std::vector<basic_block> &cases);

  /* Run BODY for each long from 0 below COUNT.  */
  void repeat (location_t location, tree count,
               const std::function<void (tree)> &body);

private:
  basic_block m_last;
};

/* LEFT CODE RIGHT in long.  */
tree ncx_long_tree (tree_code code, tree left, tree right);
tree ncx_long_tree (long constant);
tree ncx_test_tree (tree_code code, tree left, tree right);

#endif
