/* Reading XML with libxml2.  Elements go by their local names, whatever their
   prefixes.  Functions that take an element also take NULL, for one that is
   missing, unless they must fail on it.  */

#ifndef NCX_PHML_XML_H
#define NCX_PHML_XML_H

#include <libxml/tree.h>

#include "phml/model.h"

/* Call VISIT on each grandchild of phml_file's root.  Only that element is in
   memory, so a file may be larger than memory.  */
void phml_xml_stream (void (*visit) (const xmlNode *, struct phml_model *),
                      struct phml_model *model);

/* The name of the module that is being read, for errors; or NULL.  */
extern const char *phml_xml_module;

struct phml_location phml_xml_where (const xmlNode *element);

bool phml_xml_is (const xmlNode *element, const char *name);

/* The first element among NODE and its later siblings that has NAME, or any
   name if that is NULL.  */
const xmlNode *phml_xml_find (const xmlNode *node, const char *name);

const xmlNode *phml_xml_child (const xmlNode *element, const char *name);
const xmlNode *phml_xml_required_child (const xmlNode *element,
                                        const char *name);

/* NOLINTBEGIN(bugprone-macro-parentheses): CHILD is a declarator.  */
#define PHML_FOR_EACH_CHILD(child, element, name)                             \
  for (const xmlNode *child = phml_xml_child (element, name); child;          \
       child = phml_xml_find (child->next, name))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The value of an attribute; empty if there is none.  It lasts as long as the
   element does.  */
const char *phml_xml_attribute (const xmlNode *element, const char *name);
bool phml_xml_attribute_is (const xmlNode *element, const char *name,
                            const char *value);

/* An attribute that must be there, and be a number from 0 up.  */
int phml_xml_id (const xmlNode *element, const char *name);

/* A copy of the text in NODE, without the white space around it.  */
const char *phml_xml_text (const xmlNode *node);

/* TEXT, which stands in ELEMENT, as a finite number.  */
double phml_xml_number (const xmlNode *element, const char *text);

#endif
