/* Reading the ports, quantities and equations of a module.  */

#ifndef NCX_PHML_READ_MODULE_H
#define NCX_PHML_READ_MODULE_H

#include "phml/xml.h"

void phml_read_module_contents (const xmlNode *element,
                                struct phml_module *module);

/* ELEMENT's unit-id, or PHML_NO_UNIT.  */
int phml_read_unit_id (const xmlNode *element);

#endif
