#include "search.h"

#define NOT_CODE                                                                                   \
    "'\\\\?[\"()]'|"                                                                               \
    "\"[^\"\n]*\"?|//[^\n]*|/\\*.*?(\\*/|$)|#\\s*if\\s+0\\b.*?(#\\s*(el|endif)|$)"

Matches search(const char *text, const char *pattern, char *blanked)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, SEARCH_FLAGS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Matches matches = {0, -1, -1};
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); matches.count++) {
        int end = 0;
        g_match_info_fetch_pos(match, 0, &matches.last, &end);
        if (matches.count == 0)
            matches.first = matches.last;
        for (int i = matches.last; blanked && i < end; i++)
            blanked[i] = text[i] == '\n' ? '\n' : ' ';
        g_match_info_next(match, NULL);
    }
    return matches;
}

char *code_only(const char *text)
{
    char *code = g_strdup(text);
    search(text, NOT_CODE, code);
    return code;
}

bool may_use_swells(const char *code, const char *name)
{
    g_autofree char *word = g_strdup_printf("\\b%s\\b", name);
    Matches namespaces = search(code, "\\bswell\\b", NULL);
    return namespaces.count > 0 && search(code, word, NULL).last > namespaces.first;
}

int line_at(const char *text, int offset)
{
    int line = 1;
    for (int i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}
