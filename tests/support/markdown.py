"""Awkward documents, and markdown-it-py's reading of them."""

from collections import Counter

from hypothesis import strategies as st
from markdown_it import MarkdownIt

COMMONMARK = MarkdownIt("commonmark")
WITH_TABLES = MarkdownIt("commonmark").enable(["table", "strikethrough"])

PREFIXES = [""] * 14 + [" ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "1. ", "2) ", "  - ", "> - ", "-\t"]
LINES = [
    *["", "", "", "", "text", "more text", "a\u2028# b", "a\f# b", "- [ ] 1.1 open", "- [x] 1.2 done", "-"],
    *["# One", "## Tasks", "## Tasks", "## Risks ##", "## Tasks <!-- c -->", "### Three", "##", "#no", "Tasks"],
    *["===", "---", "--", "***", "```", "```", "```py", "````", "~~~", "``` a`b", "[name]: /url"],
    *["<!--", "-->", "<!-- c -->", "<div>", "</div>", "<b>", "<pre>", "</pre>", "<?", "?>"],
]
PIECES = [
    *'\n\n\n\n   \t\r\\`|*_~#<>[]()!-+=&:a1."\x00\x1b\u202e\u2028\ufeff\xa0',
    *[
        "\n\n",
        "    ",
        "```",
        "``",
        "~~~",
        "<!--",
        "-->",
        "<b>",
        "<script>",
        "- ",
        "[ ] ",
        "[x] ",
        "- [ ] ",
        "## ",
        "> ",
    ],
    *["![a](b)", "[a](", "[a]: b", "<http://a", "&amp;", "---", "===", "\n-|-\n", "1. ", "word"],
]


@st.composite
def documents(draw):
    endings = draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"]]))
    line = st.tuples(st.sampled_from(PREFIXES), st.sampled_from(LINES), st.sampled_from(endings)).map("".join)
    text = draw(st.sampled_from(["", "\ufeff"])) + "".join(draw(st.lists(line, max_size=14)))
    return text.rstrip("\r\n") if draw(st.booleans()) else text


hostile = st.one_of(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), documents())


def reference_headings(text):
    tokens = COMMONMARK.parse(text.removeprefix("\ufeff"))
    return [
        (int(token.tag[1]), tokens[index + 1].content.split(), token.map[0] + 1)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0
    ]


def token_types(text, parser=COMMONMARK):
    tokens = parser.parse(text.removeprefix("\ufeff"))
    return Counter(each.type for token in tokens for each in [token, *(token.children or [])])
