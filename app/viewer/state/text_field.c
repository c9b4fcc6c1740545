#include "viewer/state/text_field.h"

#include <stdio.h>
#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static size_t caret_after(const sr_text_field *field, int count)
{
    size_t at = field->caret;
    for (; count > 0 && field->text[at]; count--)
        do
            at++;
        while (continues_character(field->text[at]));
    for (; count < 0 && at > 0; count++)
        do
            at--;
        while (at > 0 && continues_character(field->text[at]));
    return at;
}

void sr_text_field_set(sr_text_field *field, const char *text)
{
    snprintf(field->text, sizeof field->text, "%s", text);
    field->caret = strlen(field->text);
    field->selected = false;
}

void sr_text_field_type(sr_text_field *field, const char *text)
{
    if (field->selected)
        sr_text_field_set(field, "");
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ')
        length++;
    if (strlen(field->text) + length >= sizeof field->text)
        return;
    char *at = field->text + field->caret;
    memmove(at + length, at, strlen(at) + 1);
    memcpy(at, text, length);
    field->caret += length;
}

void sr_text_field_move(sr_text_field *field, int count)
{
    if (field->selected)
        field->caret = count < 0 ? 0 : strlen(field->text);
    else
        field->caret = caret_after(field, count);
    field->selected = false;
}

void sr_text_field_erase(sr_text_field *field, int count)
{
    if (field->selected) {
        sr_text_field_set(field, "");
        return;
    }
    const size_t other = caret_after(field, count);
    const size_t from = count < 0 ? other : field->caret, to = count < 0 ? field->caret : other;
    memmove(field->text + from, field->text + to, strlen(field->text + to) + 1);
    field->caret = from;
}
