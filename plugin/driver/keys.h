/* The options spelt --ncx-KEY[=VALUE].  */

#ifndef NCX_DRIVER_KEYS_H
#define NCX_DRIVER_KEYS_H

/* Fail, with a hint, unless OPTION is KEY[=VALUE] for a known key.  The plugin
   checks too, but a command that only links never loads it.  */
void ncx_key_check (const char *option);

/* The VALUE of OPTION if it is target=VALUE, or else NULL.  */
const char *ncx_key_target (const char *option);

void ncx_keys_describe (void);

#endif
