/* The file is read from a descriptor and entities are refused, so libxml2
   never opens another file or the network.  */

#include "phml/xml.h"

#include <fcntl.h>
#include <libxml/xmlreader.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char white_space[] = " \t\r\n";

const char *phml_xml_module;

struct phml_location
phml_xml_where (const xmlNode *element)
{
  return (struct phml_location){ xmlGetLineNo (element), phml_xml_module };
}

static void
report_xml_error (void *data, const xmlError *error)
{
  (void)data;
  if (error->level >= XML_ERR_ERROR)
    phml_fail ((struct phml_location){ error->line, NULL }, "bad XML: %.*s",
               (int)strcspn (error->message, "\n"), error->message);
}

static void
check_root (const xmlNode *root)
{
  if (!phml_xml_is (root, "insilico-model") && !phml_xml_is (root, "phml"))
    phml_fail (phml_xml_where (root),
               "this is not a PHML model: its root is <%s>", root->name);
  const xmlDtd *declarations = root->doc->intSubset;
  if (declarations && (declarations->entities || declarations->pentities))
    phml_fail (phml_xml_where (root), "XML entities are not supported");
}

void
phml_xml_stream (void (*visit) (const xmlNode *, struct phml_model *),
                 struct phml_model *model)
{
  const struct phml_location nowhere = { 0 };
  int descriptor = open (phml_file, O_RDONLY);
  if (descriptor < 0)
    phml_fail (nowhere, "cannot open the model: %m");

  /* The handler's parameter is const only from libxml2 2.12 on.  */
  xmlSetStructuredErrorFunc (NULL, (xmlStructuredErrorFunc)report_xml_error);
  xmlTextReader *reader = xmlReaderForFd (
      descriptor, NULL, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES);
  int status = xmlTextReaderRead (reader);
  while (status > 0)
    {
      bool opens = xmlTextReaderNodeType (reader) == XML_READER_TYPE_ELEMENT;
      int depth = xmlTextReaderDepth (reader);
      if (opens && depth == 0)
        check_root (xmlTextReaderCurrentNode (reader));
      if (opens && depth == 2)
        {
          visit (xmlTextReaderExpand (reader), model);
          status = xmlTextReaderNext (reader);
        }
      else
        status = xmlTextReaderRead (reader);
    }
  if (status < 0)
    phml_fail (nowhere, "cannot read the model");
  xmlFreeTextReader (reader);
  close (descriptor);
}

bool
phml_xml_is (const xmlNode *element, const char *name)
{
  return element && xmlStrEqual (element->name, BAD_CAST name);
}

const xmlNode *
phml_xml_find (const xmlNode *node, const char *name)
{
  while (node
         && (node->type != XML_ELEMENT_NODE
             || (name && !phml_xml_is (node, name))))
    node = node->next;
  return node;
}

const xmlNode *
phml_xml_child (const xmlNode *element, const char *name)
{
  return element ? phml_xml_find (element->children, name) : NULL;
}

const xmlNode *
phml_xml_required_child (const xmlNode *element, const char *name)
{
  const xmlNode *child = phml_xml_child (element, name);
  if (!child)
    phml_fail (phml_xml_where (element), "<%s> lacks its <%s>", element->name,
               name);
  return child;
}

const char *
phml_xml_attribute (const xmlNode *element, const char *name)
{
  /* With no entities, a value is one text node.  */
  for (const xmlAttr *attribute = element ? element->properties : NULL;
       attribute; attribute = attribute->next)
    if (xmlStrEqual (attribute->name, BAD_CAST name) && attribute->children)
      return (const char *)attribute->children->content;
  return "";
}

bool
phml_xml_attribute_is (const xmlNode *element, const char *name,
                       const char *value)
{
  return strcmp (phml_xml_attribute (element, name), value) == 0;
}

int
phml_xml_id (const xmlNode *element, const char *name)
{
  const char *text = phml_xml_attribute (element, name);
  char *end;
  long id = strtol (text, &end, 10);

  if (end == text || end[strspn (end, white_space)] || id < 0 || id > INT_MAX)
    phml_fail (phml_xml_where (element),
               "<%s> needs a whole number as its %s, not '%s'", element->name,
               name, text);
  return (int)id;
}

const char *
phml_xml_text (const xmlNode *node)
{
  xmlChar *content = xmlNodeGetContent (node);
  const char *text = content ? (const char *)content : "";

  text += strspn (text, white_space);
  int length = (int)strlen (text);
  while (length > 0 && strchr (white_space, text[length - 1]))
    length--;
  text = ncx_arena_format ("%.*s", length, text);
  xmlFree (content);
  return text;
}

double
phml_xml_number (const xmlNode *element, const char *text)
{
  char *end;
  double number = strtod (text, &end);

  if (end == text || end[strspn (end, white_space)] || !isfinite (number))
    phml_fail (phml_xml_where (element), "'%s' in <%s> is not a number", text,
               element->name);
  return number;
}
