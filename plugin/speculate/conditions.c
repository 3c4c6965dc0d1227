/* Find the branch outcomes under which a block is reached, as a decision
   diagram without the tests that make no difference, and put that into
   words.  */

#include "speculate/conditions.h"

#include "model/body.h"

enum
{
  MAX_TERMS = 8
};

static const struct ncx_condition never = { .truth = false };
static const struct ncx_condition always = { .truth = true };

/* A loop is taken to end, by the first of its exits that leads anywhere.  */

static const struct ncx_condition *
after_loop (const struct ncx_guesses *guesses, const struct ncx_loop *loop,
            const struct ncx_condition **known)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    if (ncx_loop_contains (loop, block->loop))
      NCX_FOR_EACH (to, block->successors)
        if (!ncx_loop_contains (loop, to->loop) && known[to->order] != &never)
          return known[to->order];
  return &never;
}

static const struct ncx_condition *
after_block (const struct ncx_block *block, const struct ncx_condition **known)
{
  struct ncx_condition *node = NCX_NEW (struct ncx_condition);
  bool matters = false;
  NCX_FOR_EACH (to, block->successors)
    {
      NCX_PUSH (node->ways, known[to->order]);
      matters |= known[to->order] != node->ways.at[0];
    }
  if (!matters || !block->ops.count)
    return node->ways.count ? node->ways.at[0] : &never;
  node->test = block->ops.at[block->ops.count - 1];
  return node;
}

static const struct ncx_condition **
all_never (const struct ncx_guesses *guesses)
{
  int count = guesses->function->blocks.count;
  const struct ncx_condition **known
      = ncx_arena_allocate ((size_t)count * sizeof (void *));
  for (int i = 0; i < count; i++)
    known[i] = &never;
  return known;
}

/* From FROM on, if THEN must hold once GOAL is reached.  */

static const struct ncx_condition *
condition_between (const struct ncx_guesses *guesses,
                   const struct ncx_block *from, const struct ncx_block *goal,
                   const struct ncx_condition *then)
{
  const struct ncx_condition **known = all_never (guesses);
  known[goal->order] = then;
  for (int i = goal->order - 1; i >= from->order; i--)
    {
      const struct ncx_block *block = guesses->function->blocks.at[i];
      if (guesses->covers[i] && block->loop == guesses->level)
        known[i] = after_block (block, known);
      else if (guesses->covers[i] && block == block->loop->header)
        known[i] = after_loop (guesses, block->loop, known);
    }
  return known[from->order];
}

const struct ncx_condition *
ncx_condition_find (const struct ncx_guesses *guesses,
                    const struct ncx_block *via, const struct ncx_block *join,
                    const struct ncx_block *goal)
{
  if (!via)
    return condition_between (guesses, guesses->entry, goal, &always);
  const struct ncx_condition **known = all_never (guesses);
  known[join->order] = condition_between (guesses, join, goal, &always);
  return condition_between (guesses, guesses->entry, via,
                            after_block (via, known));
}

const char *
ncx_text_join (const char *text, const char *word, const char *term)
{
  return text ? ncx_arena_format ("%s %s %s", text, word, term) : term;
}

static const char *
outcome_text (const struct ncx_op *test, int way)
{
  const struct ncx_place *at = &test->place;
  if (test->code == NCX_OP_SWITCH)
    return ncx_arena_format ("the switch at %d:%d takes arm %d", at->line,
                             at->column, way + 1);
  return ncx_arena_format ("the test at %d:%d is %s", at->line, at->column,
                           way ? "false" : "true");
}

struct terms
{
  bool truth;
  const char *text;
  int count;
};

static void
add_terms (struct terms *terms, const struct ncx_condition *condition,
           const char *path)
{
  NCX_FOR_EACH (way, condition->ways)
    if (terms->count <= MAX_TERMS)
      add_terms (terms, way,
                 ncx_text_join (path, "and",
                                outcome_text (condition->test, way_index)));
  if (!condition->test && condition->truth == terms->truth)
    terms->text = ncx_text_join (terms->text, "or",
                                 ++terms->count > MAX_TERMS ? "..."
                                 : path                     ? path
                                                            : "true");
}

const char *
ncx_condition_text (const struct ncx_condition *condition, bool truth)
{
  struct terms terms = { .truth = truth };
  add_terms (&terms, condition, NULL);
  return terms.text ? terms.text : "false";
}
