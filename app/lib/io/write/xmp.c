#include "io/write/xmp.h"

#include <string.h>

#include "base/status.h"
#include "os/text_stream.h"

/* Bytes of the character at `text` if it is UTF-8 that XML allows, and not ASCII; else 0. */
static size_t wide_length(const uint8_t *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    const size_t length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool is_barred = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !is_barred ? length : 0;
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

static void put_notes(FILE *stream, const sr_notes *notes)
{
    if (notes->rating)
        fprintf(stream, "<xmp:Rating>%d</xmp:Rating>\n", notes->rating);
    if (notes->caption[0]) {
        fputs("<dc:description><rdf:Alt><rdf:li xml:lang='x-default'>", stream);
        put_text(stream, notes->caption, strlen(notes->caption));
        fputs("</rdf:li></rdf:Alt></dc:description>\n", stream);
    }
    if (!notes->keywords[0])
        return;
    fputs("<dc:subject><rdf:Bag>\n", stream);
    for (const char *word = notes->keywords; *word; word += strspn(word, "\n")) {
        const size_t length = strcspn(word, "\n");
        fputs("<rdf:li>", stream);
        put_text(stream, word, length);
        fputs("</rdf:li>\n", stream);
        word += length;
    }
    fputs("</rdf:Bag></dc:subject>\n", stream);
}

superres_status sr_make_xmp(const sr_picture *picture, char **packet, superres_error *error)
{
    const sr_notes *notes = &picture->reference->capture.notes;
    *packet = NULL;
    if (picture->options.strip || (!notes->rating && !notes->caption[0] && !notes->keywords[0]))
        return SUPERRES_OK;
    sr_text_stream text;
    FILE *stream = sr_text_open(&text);
    if (stream) {
        fputs("<?xpacket begin='\xef\xbb\xbf' id='W5M0MpCehiHzreSzNTczkc9d'?>\n"
              "<x:xmpmeta xmlns:x='adobe:ns:meta/'>\n"
              "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n"
              "<rdf:Description rdf:about='' xmlns:xmp='http://ns.adobe.com/xap/1.0/'\n"
              " xmlns:dc='http://purl.org/dc/elements/1.1/'>\n",
              stream);
        put_notes(stream, notes);
        fputs("</rdf:Description>\n</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end='w'?>", stream);
        *packet = sr_text_close(&text);
    }
    return *packet ? SUPERRES_OK
                   : sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory for the metadata");
}
