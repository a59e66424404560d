import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from warpwatch.text import listed, markdown_table, markdown_text

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


def shown(markdown):
    """The text of each paragraph or cell, and the kinds of block."""
    tokens = MARKDOWN.parse(markdown)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for parts in inlines for part in parts} <= {"text", "code_inline"}
    return ["".join(part.content for part in parts) for parts in inlines], {token.tag for token in tokens}


@given(st.text("a1 .)\\`*_[]()<>|$&;~#!=+-:", min_size=1, max_size=8), st.booleans())
def test_any_text_is_shown_as_typed_in_a_paragraph_and_in_a_table(text, always_code):
    markdown = markdown_text(text, always_code)
    assert shown(markdown) == ([text], {"p", ""})
    assert shown(markdown_table(["a", "b"], [[markdown, "end"]]))[0] == ["a", "b", text, "end"]


@pytest.mark.parametrize("text", ["@team", "#12", ":smile:", "$x$", "https://example.com", "www.example.com"])
def test_what_only_github_would_change_is_put_in_code(text):
    assert markdown_text(text) == f"`{text}`"


@pytest.mark.parametrize("text", ["a/zero_copy/n:8/manual_time", "-1.5 µs (+3%)", "2027-01-02T10:18:35+00:00"])
def test_ordinary_text_is_left_alone(text):
    assert markdown_text(text) == text


def test_words_are_listed_as_in_a_sentence():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
