#include "io/write/xmp.h"

#include <string.h>

#include "base/status.h"
#include "os/text_stream.h"
#include "os/utf8.h"

/* Bytes of the character at `text` if it is UTF-8 that XML allows, and not ASCII; else 0. */
static size_t wide_length(const uint8_t *text)
{
    const size_t length = text[0] < 0x80 ? 0 : sr_utf8_length((const char *)text);
    const bool is_no_character =
        length == 3 && text[0] == 0xef && text[1] == 0xbf && text[2] >= 0xbe;
    return is_no_character ? 0 : length;
}

/* A byte that is not UTF-8 is taken for Latin-1, which older programs put in EXIF. */
static void put_text(FILE *stream, const char *text, size_t length)
{
    for (const uint8_t *at = (const uint8_t *)text, *end = at + length; at < end;) {
        const size_t wide = wide_length(at);
        if (wide)
            fwrite(at, 1, wide, stream);
        else if (*at >= 0x80 || strchr("<>&\r", *at))
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at >= ' ' || *at == '\n' || *at == '\t' ? *at : ' ', stream);
        at += wide ? wide : 1;
    }
}

static void put_simple(FILE *stream, const char *name, const char *text)
{
    if (!*text)
        return;
    fprintf(stream, "<%s>", name);
    put_text(stream, text, strlen(text));
    fprintf(stream, "</%s>\n", name);
}

static void put_in_any_language(FILE *stream, const char *name, const char *text)
{
    if (!*text)
        return;
    fprintf(stream, "<%s><rdf:Alt><rdf:li xml:lang='x-default'>", name);
    put_text(stream, text, strlen(text));
    fprintf(stream, "</rdf:li></rdf:Alt></%s>\n", name);
}

static void put_list(FILE *stream, const char *name, const char *kind, const char *lines)
{
    if (!*lines)
        return;
    fprintf(stream, "<%s><rdf:%s>", name, kind);
    for (const char *item = lines; *item; item += strspn(item, "\n")) {
        const size_t length = strcspn(item, "\n");
        fputs("<rdf:li>", stream);
        put_text(stream, item, length);
        fputs("</rdf:li>", stream);
        item += length;
    }
    fprintf(stream, "</rdf:%s></%s>\n", kind, name);
}

static void put_notes(FILE *stream, const sr_notes *notes)
{
    if (notes->rating)
        fprintf(stream, "<xmp:Rating>%d</xmp:Rating>\n", notes->rating);
    put_simple(stream, "xmp:Label", notes->label);
    put_in_any_language(stream, "dc:title", notes->title);
    put_in_any_language(stream, "dc:description", notes->caption);
    put_in_any_language(stream, "dc:rights", notes->rights);
    put_list(stream, "dc:creator", "Seq", notes->creators);
    put_list(stream, "dc:subject", "Bag", notes->keywords);
    put_list(stream, "lr:hierarchicalSubject", "Bag", notes->hierarchy);
    put_simple(stream, "aux:DistortionCorrectionAlreadyApplied",
               notes->is_undistorted ? "True" : "");
    put_simple(stream, "aux:VignetteCorrectionAlreadyApplied", notes->is_unvignetted ? "True" : "");
}

static bool says_anything(const sr_notes *notes)
{
    bool says = notes->rating || notes->is_undistorted || notes->is_unvignetted;
    for (sr_note note = 0; note < SR_NOTE_POSITION; note++)
        says |= sr_has_note(notes, note);
    return says;
}

superres_status sr_make_xmp(const sr_picture *picture, char **packet, superres_error *error)
{
    const sr_notes *notes = &picture->reference->capture.notes;
    *packet = NULL;
    if (picture->options.strip || !says_anything(notes))
        return SUPERRES_OK;
    sr_text_stream text;
    FILE *stream = sr_text_open(&text);
    if (stream) {
        fputs("<?xpacket begin='\xef\xbb\xbf' id='W5M0MpCehiHzreSzNTczkc9d'?>\n"
              "<x:xmpmeta xmlns:x='adobe:ns:meta/'>\n"
              "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n"
              "<rdf:Description rdf:about='' xmlns:xmp='http://ns.adobe.com/xap/1.0/'\n"
              " xmlns:lr='http://ns.adobe.com/lightroom/1.0/'\n"
              " xmlns:aux='http://ns.adobe.com/exif/1.0/aux/'\n"
              " xmlns:dc='http://purl.org/dc/elements/1.1/'>\n",
              stream);
        put_notes(stream, notes);
        fputs("</rdf:Description>\n</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end='w'?>", stream);
        *packet = sr_text_close(&text);
    }
    return *packet ? SUPERRES_OK
                   : sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory for the metadata");
}
