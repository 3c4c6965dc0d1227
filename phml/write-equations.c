/* Equations as C statements.  MathML mixes numbers and truth values freely;
   here each is converted where the other is wanted, so that C never divides
   integers.  */

#include <math.h>

#include "phml/write.h"

/* Of the forms that have no operator.  */
enum
{
  CHOICE_PRECEDENCE = 1,
  SIGN_PRECEDENCE = 6
};

struct context
{
  enum phml_phase phase;
  const char *otherwise;
};

static void write_operand (const struct context *context,
                           const struct phml_expression *expression,
                           bool as_truth, int above);

static int
precedence_of (const struct phml_expression *expression)
{
  if (expression->form == PHML_CHOICE)
    return CHOICE_PRECEDENCE;
  if (expression->form == PHML_NUMBER && signbit (expression->number))
    return SIGN_PRECEDENCE;
  return expression->op && expression->op->precedence
             ? expression->op->precedence
             : SIGN_PRECEDENCE + 1;
}

static void
write_operation (const struct context *context,
                 const struct phml_expression *expression)
{
  const struct phml_operator *op = expression->op;
  struct phml_expression *const *operands = expression->operands;
  /* C's arithmetic groups from the left.  */
  bool is_chained = operands[1] && op->precedence && !op->gives_truth;

  phml_put ("%s", op->before);
  write_operand (context, operands[0], op->takes_truth,
                 op->precedence - is_chained);
  if (operands[1])
    {
      if (op->precedence)
        phml_allow_break ();
      phml_put ("%s", op->between);
      write_operand (context, operands[1], op->takes_truth, op->precedence);
    }
  phml_put ("%s", op->after);
}

static void
write_choice (const struct context *context,
              const struct phml_expression *choice)
{
  write_operand (context, choice->operands[0], true, CHOICE_PRECEDENCE);
  phml_allow_break ();
  phml_put (" ? ");
  write_operand (context, choice->operands[1], false, CHOICE_PRECEDENCE);
  phml_allow_break ();
  phml_put (" : ");
  write_operand (context, choice->operands[2], false, 0);
}

static void
write_delay (const struct context *context,
             const struct phml_expression *delay)
{
  if (context->phase == PHML_START)
    {
      write_operand (context, delay->operands[0], false, 0);
      return;
    }
  phml_put ("delayed (&%s_history, i, ",
            delay->operands[0]->quantity->identifier);
  write_operand (context, delay->operands[1], false, 0);
  phml_put (", t, dt, step)");
}

static void
write_bare (const struct context *context,
            const struct phml_expression *expression)
{
  switch (expression->form)
    {
    case PHML_NUMBER:
      phml_put ("%s", phml_real (expression->number));
      break;
    case PHML_TIME:
      phml_put ("t");
      break;
    case PHML_TIME_STEP:
      phml_put ("dt");
      break;
    case PHML_NAME:
      phml_put ("m->%s", expression->quantity->holder->identifier);
      break;
    case PHML_OPERATION:
      write_operation (context, expression);
      break;
    case PHML_CHOICE:
      write_choice (context, expression);
      break;
    case PHML_DELAY:
      write_delay (context, expression);
      break;
    case PHML_NO_CASE:
      phml_put ("%s", context->otherwise);
      break;
    }
}

/* EXPRESSION as a number or AS_TRUTH; in parentheses unless its precedence is
   ABOVE that given.  */

static void
write_operand (const struct context *context,
               const struct phml_expression *expression, bool as_truth,
               int above)
{
  bool is_truth = expression->op && expression->op->gives_truth;

  if (is_truth != as_truth)
    {
      phml_put ("%s", as_truth ? "((" : "(double)(");
      write_bare (context, expression);
      phml_put ("%s", as_truth ? ") != 0)" : ")");
      return;
    }
  bool is_enclosed = precedence_of (expression) <= above;
  phml_put ("%s", is_enclosed ? "(" : "");
  write_bare (context, expression);
  phml_put ("%s", is_enclosed ? ")" : "");
}

void
phml_write_value (const struct phml_expression *expression,
                  enum phml_phase phase, const char *otherwise)
{
  write_operand (&(struct context){ phase, otherwise }, expression, false, 0);
}

/* Inputs.  */

/* The value that FEED brings along the edge numbered EDGE, in the input's
   unit.  */

static const char *
fed_value (const struct phml_feed *feed, const char *edge)
{
  const struct phml_quantity *source = feed->source->holder;
  const char *value
      = feed->first
            ? ncx_arena_format ("%s[%s.from[%s]].%s",
                                phml_instances (source->module->kind),
                                feed->identifier, edge, source->identifier)
            : ncx_arena_format ("m->%s", source->identifier);

  if (feed->conversion.scale != 1)
    value = ncx_arena_format ("%s * %s", value,
                              phml_real (feed->conversion.scale));
  if (feed->conversion.offset != 0)
    value = ncx_arena_format ("%s + %s", value,
                              phml_real (feed->conversion.offset));
  return value;
}

/* The number of INPUT's sources.  */

static const char *
degree (const struct phml_quantity *input)
{
  const char *sum = "0";

  NCX_FOR_EACH (feed, input->feeds)
    sum = feed->first
              ? ncx_arena_format ("%s + (%s.first[i + 1] - %s.first[i])", sum,
                                  feed->identifier, feed->identifier)
              : ncx_arena_format ("%s + 1", sum);
  return sum;
}

static bool
has_one_source (const struct phml_quantity *input)
{
  if (input->feeds.count != 1)
    return false;
  const int *first = input->feeds.at[0]->first;
  for (int i = 0; first && i <= input->module->kind->count; i++)
    if (first[i] != i)
      return false;
  return true;
}

static void
write_reduction (const struct phml_quantity *input, const char *indent)
{
  enum phml_reduction reduction = input->reduction;
  const char *start = "0", *before = "x += ", *after = "";
  if (reduction == PHML_MAX || reduction == PHML_MIN)
    {
      start = reduction == PHML_MAX ? "-HUGE_VAL" : "HUGE_VAL";
      before = reduction == PHML_MAX ? "x = larger (x, " : "x = smaller (x, ";
      after = ")";
    }

  phml_put ("%s{\n", indent);
  phml_put ("%s  double x = %s;\n", indent, start);
  NCX_FOR_EACH (feed, input->feeds)
    {
      if (feed->first)
        {
          phml_put ("%s  for (int k = %s.first[i];\n", indent,
                    feed->identifier);
          phml_put ("%s       k < %s.first[i + 1]; k++)\n  ", indent,
                    feed->identifier);
        }
      phml_put ("%s  %s%s%s;\n", indent, before, fed_value (feed, "k"), after);
    }
  phml_put ("%s  m->%s = x", indent, input->identifier);
  if (reduction == PHML_MEAN)
    phml_put (" / (%s)", degree (input));
  phml_put (";\n%s}\n", indent);
}

void
phml_write_assignment (const struct phml_quantity *quantity,
                       enum phml_phase phase, const char *indent)
{
  const char *place = ncx_arena_format ("m->%s", quantity->identifier);

  if (phase == PHML_START && quantity->role != PHML_VARIABLE)
    {
      phml_put ("%sif (is_nan (%s))\n", indent, place);
      indent = ncx_arena_format ("%s  ", indent);
    }
  if (quantity->port && quantity->reduction != PHML_DEGREE
      && !has_one_source (quantity))
    {
      write_reduction (quantity, indent);
      return;
    }

  phml_put ("%s%s = ", indent, place);
  if (!quantity->port)
    phml_write_value (quantity->value, phase,
                      phase == PHML_START ? "0" : place);
  else if (quantity->reduction == PHML_DEGREE)
    phml_put ("%s", degree (quantity));
  else
    phml_put ("%s", fed_value (quantity->feeds.at[0], "i"));
  phml_put (";\n");
}
