// The tag names that parsing treats specially, and the standard's sets of them. Any thread.
#pragma once

#include "page/html/bytes.h"

typedef enum {
    IS_SPECIAL = 1 << 0,
    IS_SCOPE = 1 << 1, // bounds "has an element in scope"
    IS_BLOCK = 1 << 2, // does no more than close an open <p>
    IS_HEADING = 1 << 3,
    IS_FORMATTING = 1 << 4,
    IS_IMPLIED_END = 1 << 5,
    IS_HEAD_CONTENT = 1 << 6, // follows the rules for "in head" wherever it is
    IS_TABLE_PART = 1 << 7,
    IS_TABLE_FRAME = 1 << 8, // what is misplaced in it goes before the table
    IS_RAW = 1 << 9,         // holds text and no markup
    IS_HTML_ONLY = 1 << 10,  // breaks out of SVG and MathML
    IS_OUTLINED = 1 << 11,
    IS_ASSET = 1 << 12,
    IS_CONTEXT = 1 << 13, // changes what the tags after it mean
    // SVG and MathML elements have these by Foreign_traits.
    IS_HTML_POINT = 1 << 14, // an HTML integration point
    IS_TEXT_POINT = 1 << 15, // a MathML text integration point
} TagTraits;

#define TAGS(X)                                                                                    \
    X(A, "a", IS_FORMATTING | IS_OUTLINED)                                                         \
    X(ADDRESS, "address", IS_SPECIAL | IS_BLOCK)                                                   \
    X(ANNOTATION_XML, "annotation-xml", 0)                                                         \
    X(APPLET, "applet", IS_SPECIAL | IS_SCOPE)                                                     \
    X(AREA, "area", IS_SPECIAL | IS_OUTLINED)                                                      \
    X(ARTICLE, "article", IS_SPECIAL | IS_BLOCK)                                                   \
    X(ASIDE, "aside", IS_SPECIAL | IS_BLOCK)                                                       \
    X(AUDIO, "audio", IS_ASSET)                                                                    \
    X(B, "b", IS_FORMATTING | IS_HTML_ONLY)                                                        \
    X(BASE, "base", IS_SPECIAL | IS_HEAD_CONTENT | IS_OUTLINED)                                    \
    X(BASEFONT, "basefont", IS_SPECIAL | IS_HEAD_CONTENT)                                          \
    X(BGSOUND, "bgsound", IS_SPECIAL | IS_HEAD_CONTENT)                                            \
    X(BIG, "big", IS_FORMATTING | IS_HTML_ONLY)                                                    \
    X(BLOCKQUOTE, "blockquote", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                              \
    X(BODY, "body", IS_SPECIAL | IS_HTML_ONLY)                                                     \
    X(BR, "br", IS_SPECIAL | IS_HTML_ONLY)                                                         \
    X(BUTTON, "button", IS_SPECIAL)                                                                \
    X(CAPTION, "caption", IS_SPECIAL | IS_SCOPE | IS_TABLE_PART)                                   \
    X(CENTER, "center", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                      \
    X(CODE, "code", IS_FORMATTING | IS_HTML_ONLY)                                                  \
    X(COL, "col", IS_SPECIAL | IS_TABLE_PART | IS_CONTEXT)                                         \
    X(COLGROUP, "colgroup", IS_SPECIAL | IS_TABLE_PART)                                            \
    X(DATALIST, "datalist", 0)                                                                     \
    X(DD, "dd", IS_SPECIAL | IS_IMPLIED_END | IS_HTML_ONLY)                                        \
    X(DESC, "desc", 0)                                                                             \
    X(DETAILS, "details", IS_SPECIAL | IS_BLOCK)                                                   \
    X(DIALOG, "dialog", IS_BLOCK)                                                                  \
    X(DIR, "dir", IS_SPECIAL | IS_BLOCK)                                                           \
    X(DIV, "div", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                            \
    X(DL, "dl", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                              \
    X(DT, "dt", IS_SPECIAL | IS_IMPLIED_END | IS_HTML_ONLY)                                        \
    X(EM, "em", IS_FORMATTING | IS_HTML_ONLY)                                                      \
    X(EMBED, "embed", IS_SPECIAL | IS_HTML_ONLY | IS_ASSET)                                        \
    X(FIELDSET, "fieldset", IS_SPECIAL | IS_BLOCK)                                                 \
    X(FIGCAPTION, "figcaption", IS_SPECIAL | IS_BLOCK)                                             \
    X(FIGURE, "figure", IS_SPECIAL | IS_BLOCK)                                                     \
    X(FONT, "font", IS_FORMATTING)                                                                 \
    X(FOOTER, "footer", IS_SPECIAL | IS_BLOCK)                                                     \
    X(FOREIGNOBJECT, "foreignobject", 0)                                                           \
    X(FORM, "form", IS_SPECIAL)                                                                    \
    X(FRAME, "frame", IS_SPECIAL | IS_OUTLINED)                                                    \
    X(FRAMESET, "frameset", IS_SPECIAL | IS_CONTEXT)                                               \
    X(H1, "h1", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(H2, "h2", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(H3, "h3", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(H4, "h4", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(H5, "h5", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(H6, "h6", IS_SPECIAL | IS_HEADING | IS_HTML_ONLY)                                            \
    X(HEAD, "head", IS_SPECIAL | IS_HTML_ONLY)                                                     \
    X(HEADER, "header", IS_SPECIAL | IS_BLOCK)                                                     \
    X(HGROUP, "hgroup", IS_SPECIAL | IS_BLOCK)                                                     \
    X(HR, "hr", IS_SPECIAL | IS_HTML_ONLY)                                                         \
    X(HTML, "html", IS_SPECIAL | IS_SCOPE | IS_OUTLINED)                                           \
    X(I, "i", IS_FORMATTING | IS_HTML_ONLY)                                                        \
    X(IFRAME, "iframe", IS_SPECIAL | IS_RAW | IS_OUTLINED)                                         \
    X(IMAGE, "image", IS_ASSET)                                                                    \
    X(IMG, "img", IS_SPECIAL | IS_HTML_ONLY | IS_ASSET)                                            \
    X(INPUT, "input", IS_SPECIAL)                                                                  \
    X(KEYGEN, "keygen", IS_SPECIAL)                                                                \
    X(LI, "li", IS_SPECIAL | IS_IMPLIED_END | IS_HTML_ONLY)                                        \
    X(LINK, "link", IS_SPECIAL | IS_HEAD_CONTENT | IS_ASSET)                                       \
    X(LISTING, "listing", IS_SPECIAL | IS_HTML_ONLY)                                               \
    X(MAIN, "main", IS_SPECIAL | IS_BLOCK)                                                         \
    X(MALIGNMARK, "malignmark", 0)                                                                 \
    X(MARQUEE, "marquee", IS_SPECIAL | IS_SCOPE)                                                   \
    X(MATH, "math", IS_CONTEXT)                                                                    \
    X(MENU, "menu", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                          \
    X(META, "meta", IS_SPECIAL | IS_HEAD_CONTENT | IS_HTML_ONLY | IS_OUTLINED)                     \
    X(MGLYPH, "mglyph", 0)                                                                         \
    X(MI, "mi", 0)                                                                                 \
    X(MN, "mn", 0)                                                                                 \
    X(MO, "mo", 0)                                                                                 \
    X(MS, "ms", 0)                                                                                 \
    X(MTEXT, "mtext", 0)                                                                           \
    X(NAV, "nav", IS_SPECIAL | IS_BLOCK)                                                           \
    X(NOBR, "nobr", IS_FORMATTING | IS_HTML_ONLY)                                                  \
    X(NOEMBED, "noembed", IS_SPECIAL | IS_RAW)                                                     \
    X(NOFRAMES, "noframes", IS_SPECIAL | IS_HEAD_CONTENT | IS_RAW)                                 \
    X(NOSCRIPT, "noscript", IS_SPECIAL)                                                            \
    X(OBJECT, "object", IS_SPECIAL | IS_SCOPE | IS_ASSET)                                          \
    X(OL, "ol", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                              \
    X(OPTGROUP, "optgroup", IS_IMPLIED_END)                                                        \
    X(OPTION, "option", IS_IMPLIED_END)                                                            \
    X(P, "p", IS_SPECIAL | IS_IMPLIED_END | IS_HTML_ONLY)                                          \
    X(PARAM, "param", IS_SPECIAL)                                                                  \
    X(PLAINTEXT, "plaintext", IS_SPECIAL | IS_RAW)                                                 \
    X(PRE, "pre", IS_SPECIAL | IS_HTML_ONLY)                                                       \
    X(RB, "rb", IS_IMPLIED_END)                                                                    \
    X(RP, "rp", IS_IMPLIED_END)                                                                    \
    X(RT, "rt", IS_IMPLIED_END)                                                                    \
    X(RTC, "rtc", IS_IMPLIED_END)                                                                  \
    X(RUBY, "ruby", IS_HTML_ONLY)                                                                  \
    X(S, "s", IS_FORMATTING | IS_HTML_ONLY)                                                        \
    X(SCRIPT, "script", IS_SPECIAL | IS_HEAD_CONTENT | IS_RAW | IS_ASSET)                          \
    X(SEARCH, "search", IS_SPECIAL | IS_BLOCK)                                                     \
    X(SECTION, "section", IS_SPECIAL | IS_BLOCK)                                                   \
    X(SELECT, "select", IS_SPECIAL | IS_SCOPE)                                                     \
    X(SELECTEDCONTENT, "selectedcontent", 0)                                                       \
    X(SMALL, "small", IS_FORMATTING | IS_HTML_ONLY)                                                \
    X(SOURCE, "source", IS_SPECIAL | IS_ASSET)                                                     \
    X(SPAN, "span", IS_HTML_ONLY)                                                                  \
    X(STRIKE, "strike", IS_FORMATTING | IS_HTML_ONLY)                                              \
    X(STRONG, "strong", IS_FORMATTING | IS_HTML_ONLY)                                              \
    X(STYLE, "style", IS_SPECIAL | IS_HEAD_CONTENT | IS_RAW)                                       \
    X(SUB, "sub", IS_HTML_ONLY)                                                                    \
    X(SUMMARY, "summary", IS_SPECIAL | IS_BLOCK)                                                   \
    X(SUP, "sup", IS_HTML_ONLY)                                                                    \
    X(SVG, "svg", IS_CONTEXT)                                                                      \
    X(TABLE, "table", IS_SPECIAL | IS_SCOPE | IS_TABLE_FRAME | IS_HTML_ONLY)                       \
    X(TBODY, "tbody", IS_SPECIAL | IS_TABLE_PART | IS_TABLE_FRAME)                                 \
    X(TD, "td", IS_SPECIAL | IS_SCOPE | IS_TABLE_PART)                                             \
    X(TEMPLATE, "template", IS_SPECIAL | IS_SCOPE | IS_HEAD_CONTENT | IS_CONTEXT)                  \
    X(TEXTAREA, "textarea", IS_SPECIAL | IS_RAW)                                                   \
    X(TFOOT, "tfoot", IS_SPECIAL | IS_TABLE_PART | IS_TABLE_FRAME)                                 \
    X(TH, "th", IS_SPECIAL | IS_SCOPE | IS_TABLE_PART)                                             \
    X(THEAD, "thead", IS_SPECIAL | IS_TABLE_PART | IS_TABLE_FRAME)                                 \
    X(TITLE, "title", IS_SPECIAL | IS_HEAD_CONTENT | IS_RAW)                                       \
    X(TR, "tr", IS_SPECIAL | IS_TABLE_PART | IS_TABLE_FRAME)                                       \
    X(TRACK, "track", IS_SPECIAL | IS_ASSET)                                                       \
    X(TT, "tt", IS_FORMATTING | IS_HTML_ONLY)                                                      \
    X(U, "u", IS_FORMATTING | IS_HTML_ONLY)                                                        \
    X(UL, "ul", IS_SPECIAL | IS_BLOCK | IS_HTML_ONLY)                                              \
    X(VAR, "var", IS_HTML_ONLY)                                                                    \
    X(VIDEO, "video", IS_ASSET)                                                                    \
    X(WBR, "wbr", IS_SPECIAL)                                                                      \
    X(XMP, "xmp", IS_SPECIAL | IS_RAW)

#define TAG_CONSTANT(constant, name, traits) TAG_##constant,
typedef enum { TAG_OTHER, TAGS(TAG_CONSTANT) TAG_COUNT } Tag;

typedef struct {
    char name[BYTES];
    uint32_t length;
    uint32_t traits;
} TagInfo;

extern const TagInfo tag_infos[TAG_COUNT];

ALWAYS_INLINE bool Tag_is(Tag tag, unsigned traits) {
    return tag_infos[tag].traits & traits;
}

// Must be called before Tag_find, and may be called again.
void Tags_prepare(void);

enum { TAG_SLOT_BITS = 12 };
extern uint8_t tag_slots[1 << TAG_SLOT_BITS];

// `key` is from Bytes_key.
ALWAYS_INLINE Tag Tag_find(Bytes key, size_t length) {
    for (size_t slot = Bytes_hash(key, TAG_SLOT_BITS);; slot = (slot + 1) % sizeof tag_slots) {
        Tag tag = tag_slots[slot];
        const TagInfo *info = &tag_infos[tag];
        if ((Bytes_equal(key, info->name) && info->length == length) || tag == TAG_OTHER)
            return tag;
    }
}
