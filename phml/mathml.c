/* Expressions have one or two operands each.  Longer sums and products group
   from the right, as Flint's do, so that both simulators round alike:

       <apply><plus/> a b c</apply>   =>   a + (b + c)
       <apply><lt/> a b c</apply>     =>   a < b && b < c  */

#include "phml/mathml.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#define COUNT(array) (sizeof (array) / sizeof *(array))
#define FUNCTION(name, before, after)                                         \
  {                                                                           \
    name, 1, 1, before, "", after, 0, false, false                            \
  }
#define RELATION(name, symbol)                                                \
  {                                                                           \
    name, 2, INT_MAX, "", symbol, "", 3, false, true                          \
  }

/* Functions that libm lacks are in program/model.h.  */
static const struct phml_operator operators[] = {
  { "or", 1, INT_MAX, "", " || ", "", 2, true, true },
  { "and", 1, INT_MAX, "", " && ", "", 2, true, true },
  { "xor", 1, INT_MAX, "differ (", ", ", ")", 0, true, true },
  { "implies", 2, 2, "implies (", ", ", ")", 0, true, true },
  { "not", 1, 1, "(!(", "", "))", 0, true, true },
  RELATION ("eq", " == "),
  RELATION ("neq", " != "),
  RELATION ("lt", " < "),
  RELATION ("leq", " <= "),
  RELATION ("gt", " > "),
  RELATION ("geq", " >= "),
  { "plus", 1, INT_MAX, "", " + ", "", 4, false, false },
  { "minus", 2, 2, "", " - ", "", 4, false, false },
  { "times", 1, INT_MAX, "", " * ", "", 5, false, false },
  { "divide", 2, 2, "", " / ", "", 5, false, false },
  { "minus", 1, 1, "-", "", "", 6, false, false },
  { "power", 2, 2, "pow (", ", ", ")", 0, false, false },
  { "rem", 2, 2, "fmod (", ", ", ")", 0, false, false },
  { "quotient", 2, 2, "quotient (", ", ", ")", 0, false, false },
  { "max", 1, INT_MAX, "larger (", ", ", ")", 0, false, false },
  { "min", 1, INT_MAX, "smaller (", ", ", ")", 0, false, false },
  FUNCTION ("abs", "fabs (", ")"),
  FUNCTION ("floor", "floor (", ")"),
  FUNCTION ("ceiling", "ceil (", ")"),
  FUNCTION ("factorial", "factorial (", ")"),
  FUNCTION ("root", "sqrt (", ")"),
  FUNCTION ("exp", "exp (", ")"),
  FUNCTION ("ln", "log (", ")"),
  FUNCTION ("log", "log10 (", ")"),
  FUNCTION ("sin", "sin (", ")"),
  FUNCTION ("cos", "cos (", ")"),
  FUNCTION ("tan", "tan (", ")"),
  FUNCTION ("sec", "(1 / cos (", "))"),
  FUNCTION ("csc", "(1 / sin (", "))"),
  FUNCTION ("cot", "(1 / tan (", "))"),
  FUNCTION ("sinh", "sinh (", ")"),
  FUNCTION ("cosh", "cosh (", ")"),
  FUNCTION ("tanh", "tanh (", ")"),
  FUNCTION ("sech", "(1 / cosh (", "))"),
  FUNCTION ("csch", "(1 / sinh (", "))"),
  FUNCTION ("coth", "(1 / tanh (", "))"),
  FUNCTION ("arcsin", "asin (", ")"),
  FUNCTION ("arccos", "acos (", ")"),
  FUNCTION ("arctan", "atan (", ")"),
  FUNCTION ("arcsec", "acos (1 / (", "))"),
  FUNCTION ("arccsc", "asin (1 / (", "))"),
  FUNCTION ("arccot", "atan (1 / (", "))"),
  FUNCTION ("arcsinh", "asinh (", ")"),
  FUNCTION ("arccosh", "acosh (", ")"),
  FUNCTION ("arctanh", "atanh (", ")"),
  FUNCTION ("arcsech", "acosh (1 / (", "))"),
  FUNCTION ("arccsch", "asinh (1 / (", "))"),
  FUNCTION ("arccoth", "atanh (1 / (", "))"),
};

static const struct
{
  const char *name;
  double value;
} constants[] = { { "pi", M_PI },
                  { "exponentiale", M_E },
                  { "eulergamma", 0.57721566490153286061 },
                  { "true", 1 },
                  { "false", 0 },
                  { "infinity", INFINITY },
                  { "notanumber", NAN } };

typedef NCX_VECTOR (struct phml_expression *) operand_list;

static struct phml_expression *read_expression (const xmlNode *element);

static struct phml_expression *
make (const xmlNode *at, enum phml_form form, struct phml_expression *first,
      struct phml_expression *second, struct phml_expression *third)
{
  struct phml_expression *fresh = NCX_NEW (struct phml_expression);
  *fresh = (struct phml_expression){ .form = form,
                                     .line = xmlGetLineNo (at),
                                     .operands = { first, second, third } };
  return fresh;
}

static struct phml_expression *
leaf (const xmlNode *at, enum phml_form form)
{
  return make (at, form, NULL, NULL, NULL);
}

static struct phml_expression *
number (const xmlNode *at, double value)
{
  struct phml_expression *fresh = leaf (at, PHML_NUMBER);
  fresh->number = value;
  return fresh;
}

/* The operator NAME that takes COUNT operands.  */

static const struct phml_operator *
find_operator (const xmlNode *at, const char *name, int count)
{
  bool is_known = false;

  for (size_t i = 0; i < COUNT (operators); i++)
    if (strcmp (operators[i].name, name) == 0)
      {
        if (operators[i].least <= count && count <= operators[i].most)
          return &operators[i];
        is_known = true;
      }
  if (is_known)
    phml_fail (phml_xml_where (at), "<%s> cannot have %d operands", name,
               count);
  phml_fail (phml_xml_where (at), "the operator <%s> is not supported", name);
}

/* NAME applied to FIRST, and to SECOND unless that is NULL.  */

static struct phml_expression *
operation (const xmlNode *at, const char *name, struct phml_expression *first,
           struct phml_expression *second)
{
  struct phml_expression *fresh
      = make (at, PHML_OPERATION, first, second, NULL);
  fresh->op = find_operator (at, name, second ? 2 : 1);
  return fresh;
}

/* NAME applied to any number of operands.  */

static struct phml_expression *
combine (const xmlNode *at, const char *name, operand_list operands)
{
  const struct phml_operator *op = find_operator (at, name, operands.count);
  bool is_relation = op->gives_truth && !op->takes_truth;
  int last = operands.count - 1;

  if (op->most == 1)
    return operation (at, name, operands.at[0], NULL);
  struct phml_expression *result = is_relation ? NULL : operands.at[last];
  for (int i = last - 1; i >= 0; i--)
    if (is_relation)
      {
        struct phml_expression *pair
            = operation (at, name, operands.at[i], operands.at[i + 1]);
        result = result ? operation (at, "and", pair, result) : pair;
      }
    else
      result = operation (at, name, operands.at[i], result);
  return result;
}

/* The one expression in ELEMENT.  */

static struct phml_expression *
read_content (const xmlNode *element)
{
  const xmlNode *child = phml_xml_child (element, NULL);
  if (!child || phml_xml_find (child->next, NULL))
    phml_fail (phml_xml_where (element), "<%s> must hold one expression",
               element->name);
  return read_expression (child);
}

static struct phml_expression *
read_number (const xmlNode *cn)
{
  const xmlNode *separator = phml_xml_child (cn, "sep");

  if (*phml_xml_attribute (cn, "base")
      && !phml_xml_attribute_is (cn, "base", "10"))
    phml_fail (phml_xml_where (cn), "numbers must be in base 10");
  if (!separator)
    return number (cn, phml_xml_number (cn, phml_xml_text (cn)));

  const char *first = phml_xml_text (separator->prev);
  const char *second = phml_xml_text (separator->next);
  if (phml_xml_attribute_is (cn, "type", "rational"))
    return number (cn,
                   phml_xml_number (cn, first) / phml_xml_number (cn, second));
  if (phml_xml_attribute_is (cn, "type", "e-notation"))
    return number (
        cn, phml_xml_number (cn, ncx_arena_format ("%se%s", first, second)));
  phml_fail (phml_xml_where (cn), "numbers of type '%s' are not supported",
             phml_xml_attribute (cn, "type"));
}

/* Delay (x, d) is x as it was d ago, and DeltaTime (x) as it was a step ago.
 */

static struct phml_expression *
read_call (const xmlNode *function, operand_list operands)
{
  const char *name = phml_xml_text (function);
  struct phml_location where = phml_xml_where (function);

  if (strstr (name, "_variate"))
    phml_fail (where, "stochastic equations are not supported: '%s'", name);
  if (strcmp (name, "DeltaTime") == 0)
    NCX_PUSH (operands, leaf (function, PHML_TIME_STEP));
  else if (strcmp (name, "Delay") != 0)
    phml_fail (where, "the function '%s' is not supported", name);

  if (operands.count != 2)
    phml_fail (where, "'%s' has the wrong number of arguments", name);
  if (operands.at[0]->form == PHML_TIME)
    return operation (function, "minus", operands.at[0], operands.at[1]);
  if (operands.at[0]->form != PHML_NAME)
    phml_fail (where, "the first argument of '%s' must be a quantity", name);
  return make (function, PHML_DELAY, operands.at[0], operands.at[1], NULL);
}

static struct phml_expression *
read_apply (const xmlNode *apply)
{
  const xmlNode *head = phml_xml_child (apply, NULL), *qualifier = NULL;
  if (!head)
    phml_fail (phml_xml_where (apply), "<apply> is empty");
  if (phml_xml_is (head, "diff"))
    phml_fail (phml_xml_where (head),
               "a derivative may stand only on the left of an equation");

  operand_list operands = { 0 };
  PHML_FOR_EACH_CHILD (child, apply, NULL)
    if ((phml_xml_is (head, "log") && phml_xml_is (child, "logbase"))
        || (phml_xml_is (head, "root") && phml_xml_is (child, "degree")))
      qualifier = child;
    else if (child != head)
      NCX_PUSH (operands, read_expression (child));

  if (phml_xml_is (head, "csymbol") || phml_xml_is (head, "ci"))
    return read_call (head, operands);
  if (phml_xml_is (head, "mean"))
    return operation (head, "divide", combine (head, "plus", operands),
                      number (head, operands.count));
  if (qualifier && phml_xml_is (head, "log"))
    return operation (head, "divide", combine (head, "ln", operands),
                      operation (head, "ln", read_content (qualifier), NULL));
  if (qualifier)
    {
      NCX_PUSH (operands, operation (head, "divide", number (head, 1),
                                     read_content (qualifier)));
      return combine (head, "power", operands);
    }
  return combine (head, (const char *)head->name, operands);
}

/* The choice among PIECE and the pieces after it, in PIECEWISE.  */

static struct phml_expression *
read_pieces (const xmlNode *piecewise, const xmlNode *piece)
{
  if (!piece)
    {
      const xmlNode *otherwise = phml_xml_child (piecewise, "otherwise");
      return otherwise ? read_content (otherwise) : number (piecewise, NAN);
    }
  const xmlNode *value = phml_xml_child (piece, NULL);
  const xmlNode *condition = value ? phml_xml_find (value->next, NULL) : NULL;
  if (!condition)
    phml_fail (phml_xml_where (piece),
               "<piece> needs a value and a condition");
  return make (piece, PHML_CHOICE, read_expression (condition),
               read_expression (value),
               read_pieces (piecewise, phml_xml_find (piece->next, "piece")));
}

static struct phml_expression *
read_expression (const xmlNode *element)
{
  if (phml_xml_is (element, "apply"))
    return read_apply (element);
  if (phml_xml_is (element, "cn"))
    return read_number (element);
  if (phml_xml_is (element, "piecewise"))
    return read_pieces (element, phml_xml_child (element, "piece"));
  if (phml_xml_is (element, "ci"))
    {
      const char *name = phml_xml_text (element);
      struct phml_expression *fresh
          = leaf (element, strcmp (name, "time") ? PHML_NAME : PHML_TIME);
      fresh->name = name;
      return fresh;
    }
  for (size_t i = 0; i < COUNT (constants); i++)
    if (phml_xml_is (element, constants[i].name))
      return number (element, constants[i].value);
  phml_fail (phml_xml_where (element), "<%s> is not supported in an equation",
             element->name);
}

/* Fill in EQUATION's target from LEFT, which is x or dx/dtime.  */

static void
read_target (const xmlNode *left, struct phml_equation *equation)
{
  const xmlNode *variable = phml_xml_child (left, "bvar");

  equation->is_rate = phml_xml_child (left, "diff") != NULL;
  if (equation->is_rate
      && (!variable || read_content (variable)->form != PHML_TIME))
    phml_fail (phml_xml_where (left),
               "only first derivatives by 'time' are supported");
  const xmlNode *name = equation->is_rate ? phml_xml_child (left, "ci") : left;
  if (!phml_xml_is (name, "ci"))
    phml_fail (phml_xml_where (left), "the left of an equation must be a "
                                      "quantity or its derivative");
  equation->target = phml_xml_text (name);
}

static struct phml_equation
read_math (const xmlNode *math)
{
  const xmlNode *apply = phml_xml_child (math, "apply");
  const xmlNode *eq = phml_xml_child (apply, "eq");
  const xmlNode *left = eq ? phml_xml_find (eq->next, NULL) : NULL;
  const xmlNode *right = left ? phml_xml_find (left->next, NULL) : NULL;

  if (!right || phml_xml_find (right->next, NULL)
      || phml_xml_find (apply->next, NULL))
    phml_fail (phml_xml_where (math), "<math> must hold one equation");
  struct phml_equation equation;
  read_target (left, &equation);
  equation.value = read_expression (right);
  return equation;
}

/* The equation that THIS_CASE and the cases after it make.  */

static struct phml_equation
read_cases (const xmlNode *this_case)
{
  struct phml_equation equation
      = phml_read_equation (phml_xml_required_child (this_case, "definition"));
  const xmlNode *condition
      = phml_xml_child (phml_xml_child (this_case, "condition"), "math");
  if (!phml_xml_child (condition, NULL))
    return equation;

  const xmlNode *next = phml_xml_find (this_case->next, "case");
  struct phml_equation rest = equation;
  if (next)
    rest = read_cases (next);
  else
    rest.value = leaf (this_case, PHML_NO_CASE);
  if (strcmp (rest.target, equation.target) != 0
      || rest.is_rate != equation.is_rate)
    phml_fail (phml_xml_where (next),
               "all cases of a case-set must have the same left side");
  equation.value = make (this_case, PHML_CHOICE, read_content (condition),
                         equation.value, rest.value);
  return equation;
}

struct phml_equation
phml_read_equation (const xmlNode *definition)
{
  const xmlNode *cases = phml_xml_child (definition, "case-set");

  if (cases)
    return read_cases (phml_xml_required_child (cases, "case"));
  return read_math (phml_xml_required_child (definition, "math"));
}
