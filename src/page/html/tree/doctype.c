// The DOCTYPE states of the tokenizer, and the choice of quirks mode.
#include "page/html/tree/builder.h"

static const char *const quirky_prefixes[] = {
    "+//Silmaril//dtd html Pro v0r11 19970101//",
    "-//AS//DTD HTML 3.0 asWedit + extensions//",
    "-//AdvaSoft Ltd//DTD HTML 3.0 asWedit + extensions//",
    "-//IETF//DTD HTML 2.0 Level 1//",
    "-//IETF//DTD HTML 2.0 Level 2//",
    "-//IETF//DTD HTML 2.0 Strict Level 1//",
    "-//IETF//DTD HTML 2.0 Strict Level 2//",
    "-//IETF//DTD HTML 2.0 Strict//",
    "-//IETF//DTD HTML 2.0//",
    "-//IETF//DTD HTML 2.1E//",
    "-//IETF//DTD HTML 3.0//",
    "-//IETF//DTD HTML 3.2 Final//",
    "-//IETF//DTD HTML 3.2//",
    "-//IETF//DTD HTML 3//",
    "-//IETF//DTD HTML Level 0//",
    "-//IETF//DTD HTML Level 1//",
    "-//IETF//DTD HTML Level 2//",
    "-//IETF//DTD HTML Level 3//",
    "-//IETF//DTD HTML Strict Level 0//",
    "-//IETF//DTD HTML Strict Level 1//",
    "-//IETF//DTD HTML Strict Level 2//",
    "-//IETF//DTD HTML Strict Level 3//",
    "-//IETF//DTD HTML Strict//",
    "-//IETF//DTD HTML//",
    "-//Metrius//DTD Metrius Presentational//",
    "-//Microsoft//DTD Internet Explorer 2.0 HTML Strict//",
    "-//Microsoft//DTD Internet Explorer 2.0 HTML//",
    "-//Microsoft//DTD Internet Explorer 2.0 Tables//",
    "-//Microsoft//DTD Internet Explorer 3.0 HTML Strict//",
    "-//Microsoft//DTD Internet Explorer 3.0 HTML//",
    "-//Microsoft//DTD Internet Explorer 3.0 Tables//",
    "-//Netscape Comm. Corp.//DTD HTML//",
    "-//Netscape Comm. Corp.//DTD Strict HTML//",
    "-//O'Reilly and Associates//DTD HTML 2.0//",
    "-//O'Reilly and Associates//DTD HTML Extended 1.0//",
    "-//O'Reilly and Associates//DTD HTML Extended Relaxed 1.0//",
    "-//SQ//DTD HTML 2.0 HoTMetaL + extensions//",
    "-//SoftQuad Software//DTD HoTMetaL PRO 6.0::19990601::extensions to HTML 4.0//",
    "-//SoftQuad//DTD HoTMetaL PRO 4.0::19971010::extensions to HTML 4.0//",
    "-//Spyglass//DTD HTML 2.0 Extended//",
    "-//Sun Microsystems Corp.//DTD HotJava HTML//",
    "-//Sun Microsystems Corp.//DTD HotJava Strict HTML//",
    "-//W3C//DTD HTML 3 1995-03-24//",
    "-//W3C//DTD HTML 3.2 Draft//",
    "-//W3C//DTD HTML 3.2 Final//",
    "-//W3C//DTD HTML 3.2//",
    "-//W3C//DTD HTML 3.2S Draft//",
    "-//W3C//DTD HTML 4.0 Frameset//",
    "-//W3C//DTD HTML 4.0 Transitional//",
    "-//W3C//DTD HTML Experimental 19960712//",
    "-//W3C//DTD HTML Experimental 970421//",
    "-//W3C//DTD W3 HTML//",
    "-//W3O//DTD W3 HTML 3.0//",
    "-//WebTechs//DTD Mozilla HTML 2.0//",
    "-//WebTechs//DTD Mozilla HTML//",
};

// A missing identifier starts at NULL.
typedef struct {
    Slice name;
    Slice public_id;
    Slice system_id;
    bool force_quirks;
} Doctype;

// False if it is missing or lacks its closing quote.
static bool read_identifier(Slice *rest, Slice *identifier) {
    if (!Slice_take(rest, '"') && !Slice_take(rest, '\''))
        return false;
    *identifier = (Slice){rest->start, Slice_find(*rest, rest->start[-1])};
    bool closed = identifier->end < rest->end;
    *rest = Slice_skip_spaces((Slice){identifier->end + closed, rest->end});
    return closed;
}

// False if what follows the name is malformed.
static bool read_identifiers(Slice rest, Doctype *doctype) {
    bool public = Slice_starts_with(rest, "public");
    if (!public && !Slice_starts_with(rest, "system"))
        return rest.start == rest.end;
    rest.start += strlen("public");
    if (public && !read_identifier(&rest, &doctype->public_id))
        return false;
    return (public && rest.start == rest.end) || read_identifier(&rest, &doctype->system_id);
}

static bool is_quirky(const Doctype *doctype) {
    Slice public_id = doctype->public_id, system_id = doctype->system_id;
    if (doctype->force_quirks || !Slice_is(doctype->name, "html") ||
        Slice_is(system_id, "http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd"))
        return true;
    if (!public_id.start || Slice_starts_with(public_id, "-//W3C//DTD XHTML"))
        return false;
    if (Slice_starts_with(public_id, "-//W3C//DTD HTML 4.01 Frameset//") ||
        Slice_starts_with(public_id, "-//W3C//DTD HTML 4.01 Transitional//"))
        return system_id.start == system_id.end;
    for (size_t i = 0; i < G_N_ELEMENTS(quirky_prefixes); i++)
        if (Slice_starts_with(public_id, quirky_prefixes[i]))
            return true;
    return Slice_is(public_id, "-//W3O//DTD W3 HTML Strict 3.0//EN//") ||
           Slice_is(public_id, "-/W3C/DTD HTML 4.0 Transitional/EN") || Slice_is(public_id, "HTML");
}

static const char *copy_identifier(Arena *arena, Slice identifier) {
    return identifier.start ? Arena_string(arena, identifier) : NULL;
}

void Builder_read_doctype(Builder *builder, const Token *token) {
    Slice text = Slice_skip_spaces(Html_unescape(token->text, token->kind, builder->arena));
    Doctype doctype = {.name = {text.start, Bytes_find(text.start, text.end, Bytes_are_spaces)}};
    text.start = doctype.name.end;
    doctype.force_quirks = !read_identifiers(Slice_skip_spaces(text), &doctype);
    builder->quirks = is_quirky(&doctype);
    Dom_add_doctype(&builder->dom, Names_intern(builder->names, doctype.name)->text,
                    copy_identifier(builder->arena, doctype.public_id),
                    copy_identifier(builder->arena, doctype.system_id));
}
