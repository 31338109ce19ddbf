"""A short message to a student, in a notebook that has none of the site's styles."""

from html import escape
from typing import Literal

from IPython.display import display

Kind = Literal["passed", "failed", "waiting"]

# The colours are only for the bar, so that the text suits a light and a dark theme.
_LOOKS = {"passed": ("✓", "#009E73"), "failed": ("✗", "#D55E00"), "waiting": ("○", "#888888")}


def notice(kind: Kind, headline: str, *lines: str) -> None:
    """Show a marked headline, and under it each line that is not empty. All of it stays text."""
    mark, colour = _LOOKS[kind]
    texts = [f"{mark} {headline}", *filter(None, lines)]
    html = (
        f'<p class="notice-{kind}" style="border-left: 4px solid {colour}; padding: 2px 10px">'
        f"<b>{escape(texts[0])}</b>{''.join(f'<br>{escape(text)}' for text in texts[1:])}</p>"
    )
    display({"text/plain": "\n".join(texts), "text/html": html}, raw=True)
