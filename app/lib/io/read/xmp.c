#include "io/read/xmp.h"

#include <expat.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "io/read/directory.h"

/* Expat gives a name as its namespace, this, and its local part. */
#define SEPARATOR ' '
#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
#define DC "http://purl.org/dc/elements/1.1/ "
#define XMP "http://ns.adobe.com/xap/1.0/ "
#define EXIF "http://ns.adobe.com/exif/1.0/ "
#define TIFF "http://ns.adobe.com/tiff/1.0/ "
#define AUX "http://ns.adobe.com/exif/1.0/aux/ "
#define FIELD(name) offsetof(sr_xmp, name), sizeof((sr_xmp *)0)->name

typedef enum { TEXT, LIST, RATING, FLAG, MARK } form;

typedef struct {
    const char *name;
    form form;
    size_t offset, size; /* in sr_xmp */
    unsigned states;
} property;

static const property properties[] = {
    {DC "description", TEXT, FIELD(notes.caption), 1 << SR_NOTE_CAPTION},
    {DC "subject", LIST, FIELD(notes.keywords), 1 << SR_NOTE_KEYWORDS},
    {"http://ns.adobe.com/lightroom/1.0/ hierarchicalSubject", LIST, FIELD(notes.hierarchy),
     1 << SR_NOTE_KEYWORDS},
    {DC "title", TEXT, FIELD(notes.title), 1 << SR_NOTE_TITLE},
    {XMP "Label", TEXT, FIELD(notes.label), 1 << SR_NOTE_LABEL},
    {DC "creator", LIST, FIELD(notes.creators), 1 << SR_NOTE_CREATORS},
    {DC "rights", TEXT, FIELD(notes.rights), 1 << SR_NOTE_RIGHTS},
    {EXIF "GPSLatitude", TEXT, FIELD(latitude), 1 << SR_NOTE_POSITION},
    {EXIF "GPSLongitude", TEXT, FIELD(longitude), 1 << SR_NOTE_POSITION},
    {EXIF "GPSVersionID", MARK, 0, 0, 1 << SR_NOTE_POSITION}, /* often stays when the rest goes */
    {EXIF "GPSAltitude", TEXT, FIELD(altitude), 0},
    {EXIF "GPSAltitudeRef", TEXT, FIELD(is_below_sea), 0},
    {XMP "Rating", RATING, FIELD(notes.rating), 0},
    {AUX "DistortionCorrectionAlreadyApplied", FLAG, FIELD(notes.is_undistorted), 0},
    {AUX "VignetteCorrectionAlreadyApplied", FLAG, FIELD(notes.is_unvignetted), 0},
    {TIFF "Artist", TEXT, FIELD(artist), 0},
    {TIFF "Copyright", TEXT, FIELD(copyright), 0},
    {TIFF "Make", MARK, FIELD(is_whole), 0},
    {"http://ns.adobe.com/photoshop/1.0/ SidecarForExtension", MARK, FIELD(is_whole), 0},
    {"http://darktable.sf.net/ xmp_version", MARK, FIELD(is_whole), 0},
};

typedef struct {
    sr_xmp *xmp;
    const property *within;
    int depth, property_depth; /* a property of the picture lies just below an rdf:Description */
    bool is_default_language;
    char text[sizeof((sr_notes *)0)->caption + 4];
    size_t length;
} reading;

/* NULL for one that is of no interest. */
static const property *begin_property(sr_xmp *xmp, const char *name)
{
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        const property *known = &properties[i];
        if (strcmp(name, known->name) != 0)
            continue;
        xmp->stated |= known->states;
        xmp->states_rating |= known->form == RATING;
        memset((char *)xmp + known->offset, known->form == MARK, known->size);
        return known;
    }
    return NULL;
}

/* One that does not fit is left out whole. */
static void add_item(char *list, size_t size, const char *text)
{
    const size_t used = strlen(list), length = strlen(text);
    if (used + length + 2 > size)
        return;
    for (size_t i = 0; i < length; i++)
        list[used + i] = text[i] == '\n' ? ' ' : text[i];
    list[used + length] = '\n';
}

/* Of several texts the first counts, or the preferred one. */
static void take_value(sr_xmp *xmp, const property *known, const char *text, bool is_preferred)
{
    char *field = (char *)xmp + known->offset;
    const char *start = text + strspn(text, " \t\r\n");
    if (known->form == TEXT && (is_preferred || !*field)) {
        memset(field, 0, known->size);
        sr_copy_text(field, known->size, start, strlen(start));
    } else if (known->form == LIST && *start) {
        add_item(field, known->size, text);
    } else if (known->form == RATING && *start) {
        const long stars = strtol(start, NULL, 10);
        xmp->notes.rating = stars >= -1 && stars <= 5 ? (int)stars : 0;
    } else if (known->form == FLAG) {
        *(bool *)field = strncasecmp(start, "True", strlen("True")) == 0;
    }
}

static void begin_element(void *user, const XML_Char *name, const XML_Char **attributes)
{
    reading *job = user;
    job->depth++;
    job->length = 0;
    job->is_default_language = false;
    if (!job->property_depth && strcmp(name, RDF "Description") == 0)
        job->property_depth = job->depth + 1;
    for (; *attributes; attributes += 2) {
        const property *known =
            job->depth + 1 == job->property_depth ? begin_property(job->xmp, attributes[0]) : NULL;
        if (known)
            take_value(job->xmp, known, attributes[1], false);
        job->is_default_language |= strcmp(attributes[1], "x-default") == 0;
    }
    if (job->depth == job->property_depth)
        job->within = begin_property(job->xmp, name);
}

static void end_element(void *user, const XML_Char *name)
{
    reading *job = user;
    const bool ends_property = job->depth-- == job->property_depth;
    job->text[job->length] = '\0';
    if (job->within && (ends_property || strcmp(name, RDF "li") == 0))
        take_value(job->xmp, job->within, job->text, job->is_default_language);
    job->length = 0;
    job->is_default_language = false;
    if (ends_property)
        job->within = NULL;
}

static void add_text(void *user, const XML_Char *text, int length)
{
    reading *job = user;
    const size_t room = sizeof job->text - 1 - job->length;
    const size_t count = (size_t)length < room ? (size_t)length : room;
    memcpy(job->text + job->length, text, count);
    job->length += count;
}

void sr_parse_xmp(const char *packet, size_t size, sr_xmp *xmp)
{
    XML_Parser parser = size <= INT_MAX ? XML_ParserCreateNS(NULL, SEPARATOR) : NULL;
    if (!parser) {
        snprintf(xmp->fault, sizeof xmp->fault, "out of memory");
        return;
    }
    reading job = {.xmp = xmp};
    XML_SetUserData(parser, &job);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, add_text);
    if (XML_Parse(parser, packet, (int)size, XML_TRUE) != XML_STATUS_OK)
        snprintf(xmp->fault, sizeof xmp->fault, "line %lu, column %lu: %s",
                 (unsigned long)XML_GetCurrentLineNumber(parser),
                 (unsigned long)XML_GetCurrentColumnNumber(parser) + 1,
                 XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    if (!(xmp->stated & 1 << SR_NOTE_CREATORS))
        sr_copy_text(xmp->notes.creators, sizeof xmp->notes.creators, xmp->artist,
                     sizeof xmp->artist);
    if (!(xmp->stated & 1 << SR_NOTE_RIGHTS))
        sr_copy_text(xmp->notes.rights, sizeof xmp->notes.rights, xmp->copyright,
                     sizeof xmp->copyright);
}

/* Cameras pad their packets with what is no XML, so a fault means nothing here. */
void sr_read_xmp(const char *packet, size_t size, sr_notes *notes)
{
    if (!packet || size > SR_MAX_TAG_BYTES)
        return;
    sr_xmp xmp = {.notes = *notes};
    sr_parse_xmp(packet, size, &xmp);
    *notes = xmp.notes;
}
