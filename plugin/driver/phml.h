/* PHML models on the command line.  */

#ifndef NCX_DRIVER_PHML_H
#define NCX_DRIVER_PHML_H

#include "words.h"

bool ncx_phml_is_model (const char *file);

/* FILE's name without its folder and suffix, and then SUFFIX.  */
char *ncx_phml_rename (const char *file, const char *suffix);

/* Translate the model FILE, and append the arguments that make gcc read the
   result.  Exit if the model is wrong.  */
void ncx_phml_add_source (struct ncx_words *arguments, const char *file);

#endif
