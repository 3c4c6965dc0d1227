/* For those who add sections of their own to the JSON report.  */

#ifndef NCX_DESCRIBE_REPORT_JSON_H
#define NCX_DESCRIBE_REPORT_JSON_H

#include "model/model.h"

#include <jansson.h>

/* TEXT may be any bytes, or NULL.  */
json_t *ncx_text_json (const char *text);
json_t *ncx_place_json (const struct ncx_place *place);

/* The report's member KEY, made by MAKE when it is first asked for.  */
json_t *ncx_report_section (const char *key, json_t *(*make) (void));

#endif
