#include "page/html/foreign.h"

unsigned Foreign_traits(HtmlNamespace space, const Token *token, Arena *arena) {
    const unsigned boundary = IS_SPECIAL | IS_SCOPE;
    switch (token->tag) {
    case TAG_FOREIGNOBJECT:
    case TAG_DESC:
    case TAG_TITLE:
        return space == NAMESPACE_SVG ? boundary | IS_HTML_POINT : 0;
    case TAG_MI:
    case TAG_MO:
    case TAG_MN:
    case TAG_MS:
    case TAG_MTEXT:
        return space == NAMESPACE_MATHML ? boundary | IS_TEXT_POINT : 0;
    case TAG_ANNOTATION_XML: {
        Slice encoding = Token_attribute(token, "encoding", arena);
        bool html = Slice_is(encoding, "text/html") || Slice_is(encoding, "application/xhtml+xml");
        return space == NAMESPACE_MATHML ? boundary | (html ? IS_HTML_POINT : 0) : 0;
    }
    default:
        return 0;
    }
}

bool Foreign_ends_at(const Token *token) {
    if (token->type == TOKEN_END)
        return token->tag == TAG_BR || token->tag == TAG_P;
    if (token->tag == TAG_FONT)
        return Token_attribute(token, "color", NULL).start ||
               Token_attribute(token, "face", NULL).start ||
               Token_attribute(token, "size", NULL).start;
    return Tag_is(token->tag, IS_HTML_ONLY);
}
