#include "io/read/xmp.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/read/directory.h"

/* Expat gives a name as its namespace, this, and its local part. */
#define SEPARATOR ' '
#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
#define DC "http://purl.org/dc/elements/1.1/ "
#define RATING "http://ns.adobe.com/xap/1.0/ Rating"

typedef enum { NO_PROPERTY, IN_RATING, IN_CAPTION, IN_KEYWORDS } property;

typedef struct {
    sr_notes *notes;
    property within;
    int depth, property_depth; /* a property of the picture lies just below an rdf:Description */
    int items;                 /* of this property, so far */
    bool is_default_language;
    char text[sizeof((sr_notes *)0)->caption + 4];
    size_t length;
} reading;

static void take_rating(sr_notes *notes, const char *text)
{
    char *end;
    const long stars = strtol(text, &end, 10);
    if (end != text && stars >= -1 && stars <= 5)
        notes->rating = (int)stars;
}

/* One that does not fit is left out whole. */
static void take_keyword(reading *job)
{
    char *list = job->notes->keywords;
    const size_t used = job->items ? strlen(list) : 0;
    for (char *line_end = job->text; (line_end = strchr(line_end, '\n'));)
        *line_end = ' ';
    if (job->length == 0 || used + job->length + 2 > sizeof job->notes->keywords)
        return;
    snprintf(list + used, sizeof job->notes->keywords - used, "%s\n", job->text);
    job->items++;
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
        if (job->depth + 1 == job->property_depth && strcmp(attributes[0], RATING) == 0)
            take_rating(job->notes, attributes[1]);
        job->is_default_language |= strcmp(attributes[1], "x-default") == 0;
    }
    if (job->depth != job->property_depth)
        return;
    job->items = 0;
    job->within = strcmp(name, RATING) == 0             ? IN_RATING
                  : strcmp(name, DC "description") == 0 ? IN_CAPTION
                  : strcmp(name, DC "subject") == 0     ? IN_KEYWORDS
                                                        : NO_PROPERTY;
}

static void end_element(void *user, const XML_Char *name)
{
    reading *job = user;
    const bool is_item = strcmp(name, RDF "li") == 0;
    job->text[job->length] = '\0';
    if (job->within == IN_RATING)
        take_rating(job->notes, job->text);
    else if (job->within == IN_KEYWORDS && is_item)
        take_keyword(job);
    else if (job->within == IN_CAPTION && is_item &&
             (job->items++ == 0 || job->is_default_language))
        sr_copy_text(job->notes->caption, sizeof job->notes->caption, job->text, job->length);
    if (job->depth-- == job->property_depth)
        job->within = NO_PROPERTY;
}

static void add_text(void *user, const XML_Char *text, int length)
{
    reading *job = user;
    const size_t room = sizeof job->text - 1 - job->length;
    const size_t count = (size_t)length < room ? (size_t)length : room;
    memcpy(job->text + job->length, text, count);
    job->length += count;
}

/* Damage, or the padding at its end, stops the parser; what came before counts. */
void sr_read_xmp(const char *packet, size_t size, sr_notes *notes)
{
    XML_Parser parser =
        packet && size <= SR_MAX_TAG_BYTES ? XML_ParserCreateNS(NULL, SEPARATOR) : NULL;
    if (!parser)
        return;
    reading job = {.notes = notes};
    XML_SetUserData(parser, &job);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, add_text);
    XML_Parse(parser, packet, (int)size, XML_TRUE);
    XML_ParserFree(parser);
}

static void read_sidecar(const char *path, size_t stem_length, const char *ending, sr_notes *notes)
{
    char *name;
    sr_file file;
    if (asprintf(&name, "%.*s%s", (int)stem_length, path, ending) < 0)
        return;
    if (sr_file_open(name, &file, NULL) == SUPERRES_OK) {
        const size_t size = (size_t)file.identity.size;
        char *packet = file.identity.size <= SR_MAX_TAG_BYTES ? malloc(size + 1) : NULL;
        if (packet && sr_file_read(&file, 0, packet, size, NULL) == SUPERRES_OK)
            sr_read_xmp(packet, size, notes);
        free(packet);
        sr_file_close(&file);
    }
    free(name);
}

void sr_read_sidecars(const char *path, sr_notes *notes)
{
    const char *dot = strrchr(sr_path_name(path), '.');
    const size_t stems[] = {dot ? (size_t)(dot - path) : strlen(path), strlen(path)};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        read_sidecar(path, stems[i], ".XMP", notes);
        read_sidecar(path, stems[i], ".xmp", notes);
    }
}
