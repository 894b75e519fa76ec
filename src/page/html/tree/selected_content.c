// The first <selectedcontent> in a <select> holds a copy of what the selected <option> holds.
#include "page/html/tree/builder.h"

void Builder_note_mirror(Builder *builder) {
    const Stack *stack = &builder->stack;
    uint32_t place = Stack_find(stack, TAG_SELECT);
    const Open *select = &stack->entries[place];
    bool nested = select->same_name || stack->current->same_name || Stack_find(stack, TAG_OPTION);
    if (place <= Stack_find(stack, TAG_TEMPLATE) || nested ||
        (builder->mirrors && builder->mirrors->select == select->node))
        return;
    Mirror *mirror = Arena_take(builder->arena, sizeof *mirror);
    *mirror = (Mirror){select->node, stack->current->node, builder->mirrors};
    builder->mirrors = mirror;
}

static bool is_element(const xmlNode *node, Tag tag) {
    return node->name == (const xmlChar *)tag_infos[tag].name &&
           Html_namespace(node) == NAMESPACE_HTML;
}

// Keeps the last option marked as selected, or else the first that is not disabled.
static void choose_option(const xmlNode *parent, bool disabled, const xmlNode **chosen) {
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (is_element(node, TAG_OPTION)) {
            if (Dom_attribute(node, "selected") ||
                (!*chosen && !disabled && !Dom_attribute(node, "disabled")))
                *chosen = node;
        } else if (!is_element(node, TAG_SELECT) && !is_element(node, TAG_DATALIST)) {
            choose_option(node, is_element(node, TAG_OPTGROUP) && Dom_attribute(node, "disabled"),
                          chosen);
        }
    }
}

static xmlNode *clone_deeply(Dom *dom, const xmlNode *node) {
    xmlNode *clone = Dom_clone(dom, node);
    for (node = node->children; node && dom->nodes <= HTML_MAX_NODES; node = node->next)
        Dom_insert((Place){clone, NULL}, clone_deeply(dom, node));
    return clone;
}

void Builder_fill_mirrors(Builder *builder) {
    for (const Mirror *mirror = builder->mirrors; mirror; mirror = mirror->next) {
        const xmlNode *option = NULL;
        choose_option(mirror->select, false, &option);
        if (option && !Dom_attribute(mirror->select, "multiple"))
            Dom_move_children(&builder->dom, clone_deeply(&builder->dom, option), mirror->content);
    }
}
