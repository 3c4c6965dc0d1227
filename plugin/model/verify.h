/* Checking a body between the steps that rewrite it.  */

#ifndef NCX_MODEL_VERIFY_H
#define NCX_MODEL_VERIFY_H

#include "model/body.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is done after each step.  */
struct ncx_step_checks
{
  bool verifies; /* -fchecking.  */
  FILE *dump;    /* --ncx-dump=steps, or NULL.  */
};

extern struct ncx_step_checks ncx_step_checks;

/* The first rule of the model that BODY breaks, or NULL.  */
const char *ncx_body_verify (const struct ncx_body *body);

/* STEP has just rewritten BODY: dump it and verify it, if that is asked for.
   A broken body aborts, which GCC reports as an internal error.  */
void ncx_body_check_step (const struct ncx_body *body, const char *step);

#ifdef __cplusplus
}
#endif

#endif
