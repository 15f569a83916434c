"""A graph drawn as DMRS: its predicates in a row, arguments above, and quantifiers' links below."""

from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.sax.saxutils import escape

from funcsem.graphs.formats.markup import printable
from funcsem.graphs.formats.predicates import properties, spelling
from funcsem.graphs.graph import NO_NODE, Graph, Link, Node, Sentence
from funcsem.progress import notice

MAX_GRAPHS = 100  # in one picture
_FONT, _LABEL_FONT = 13, 10  # pixels
_ASPECT = 0.61  # the width of a character of a monospaced font, for its height
_MARGIN, _GAP, _LEVEL, _PORT = 12, 18, 20, 9
_ABOVE, _BELOW = -1, 1
_COLOURS = {_ABOVE: "#1f5fa8", _BELOW: "#a8501f"}
_HALO = 'stroke="white" stroke-width="3" paint-order="stroke"'  # over a line that crosses a label
_UNDER = ("RSTR", "BODY", "MOD")


class _Arc(NamedTuple):
    link: Link
    side: int
    level: int


def _width(text: str, font: int = _FONT) -> float:
    return _ASPECT * font * sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _text(x: float, y: float, text: str, attributes: str = "", hint: str = "") -> str:
    title = f"<title>{escape(hint)}</title>" if hint else ""
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(printable(text))}{title}</text>'


def _label(x: float, y: float, text: str, colour: str) -> str:
    return _text(
        x, y, text, f'font-size="{_LABEL_FONT}" fill="{colour}" text-anchor="middle" {_HALO}'
    )


def _arrow(path: str, x: float, y: float, side: int, colour: str) -> str:
    """A line that ends at (x, y), coming from `side`. A marker would need an id in the page."""
    return (
        f'<path d="{path}" fill="none" stroke="{colour}"/>'
        f'<path d="M{x:.0f} {y:.0f}l-3 {7 * side}h6z" fill="{colour}"/>'
    )


def _name(node: Node) -> str:
    return spelling(node) + (f'("{node.constant}")' if node.constant else "")


def _arcs(graph: Graph) -> list[_Arc]:
    """Each link lies one level beyond the shorter ones that it overlaps."""
    levels = {side: [0] * (len(graph.nodes) + 1) for side in _COLOURS}  # between two nodes
    arcs = []
    for link in sorted(graph.links, key=lambda link: abs(link.source - link.target)):
        side = _BELOW if link.role in _UNDER else _ABOVE
        left, right = sorted(link[:2])
        right = max(right, left + 1)
        level = max(levels[side][left:right]) + 1
        levels[side][left:right] = [level] * (right - left)
        arcs.append(_Arc(link, side, level))
    return arcs


def _ports(graph: Graph, arcs: list[_Arc]) -> dict[tuple[int, int], float]:
    """How far each end (arc, 0 or 1) is from its node's middle. Higher arcs are further in."""
    ends: dict[tuple[int, int], list[tuple[float, int, int]]] = {(graph.top, _ABOVE): [(0, -1, 0)]}
    for number, (link, side, level) in enumerate(arcs):
        for end, (own, other) in enumerate(
            [(link.source, link.target), (link.target, link.source)]
        ):
            direction = 1 if other > own else -1
            ends.setdefault((own, side), []).append((direction / level, number, end))
    return {
        (number, end): _PORT * (place - (len(found) - 1) / 2)
        for found in ends.values()
        for place, (_, number, end) in enumerate(sorted(found))
    }


def _drawing(graph: Graph, caption: str) -> tuple[list[str], float, float]:
    """The elements, the width and the height."""
    arcs, names = _arcs(graph), list(map(_name, graph.nodes))
    ports = _ports(graph, arcs)
    # Wide enough for the label of a link between neighbours.
    widths = [
        max(_width(name), _width("ARG1/NEQ", _LABEL_FONT) + 2 * _PORT) + _GAP for name in names
    ]
    edges = list(accumulate(widths, initial=_MARGIN))
    middles = [edge + width / 2 for edge, width in zip(edges, widths, strict=False)]
    depth = {side: max((a.level for a in arcs if a.side == side), default=0) for side in _COLOURS}
    roof = _MARGIN + _LABEL_FONT + (2 * _FONT if caption else 0)
    row = roof + _LEVEL * (depth[_ABOVE] + 1) + _FONT
    base = {_ABOVE: row - _FONT - 1, _BELOW: row + 7}

    parts = [_text(_MARGIN, _MARGIN + _FONT, caption, 'fill="#555"')] if caption else []
    for at, (node, name) in enumerate(zip(graph.nodes, names, strict=True)):
        hint = " ".join([node.sort, *map(":".join, properties(node.features).items())]).strip()
        weight = ' font-weight="bold"' if at == graph.index else ""
        parts.append(_text(middles[at], row, name, f'text-anchor="middle"{weight}', hint))
    for number, (link, side, level) in enumerate(arcs):
        start, end = (
            middles[link.source] + ports[number, 0],
            middles[link.target] + ports[number, 1],
        )
        near, far, colour = base[side], base[side] + side * _LEVEL * level, _COLOURS[side]
        parts.append(_arrow(f"M{start:.0f} {near}V{far}H{end:.0f}V{near}", end, near, side, colour))
        y = far - 3 if side == _ABOVE else far + _LABEL_FONT + 1
        parts.append(_label((start + end) / 2, y, f"{link.role}/{link.post}", colour))
    if graph.top != NO_NODE:
        x, near = middles[graph.top] + ports[-1, 0], base[_ABOVE]
        parts.insert(0, _arrow(f"M{x:.0f} {roof + 3}V{near}", x, near, _ABOVE, "#777"))
        parts.append(_label(x, roof, "TOP", "#555"))
    width = max(edges[-1], _MARGIN + _width(caption)) + _MARGIN
    return parts, width, base[_BELOW] + _LEVEL * depth[_BELOW] + _LABEL_FONT + _MARGIN


def _picture(graphs: Iterable[tuple[Graph, str]]) -> str:
    groups, width, height = [], 0.0, 0.0
    for graph, caption in graphs:
        parts, own_width, own_height = _drawing(graph, caption)
        groups.append(f'<g transform="translate(0 {height:.0f})">{"".join(parts)}</g>')
        width, height = max(width, own_width), height + own_height
    picture = "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="monospace" font-size="{_FONT}">',
            '<rect width="100%" height="100%" fill="white"/>',
            *groups,
            "</svg>",
        ]
    )
    # In ASCII, it survives any terminal's encoding on its way to a file.
    return "".join(letter if letter.isascii() else f"&#{ord(letter)};" for letter in picture)


def draw(graph: Graph, caption: str = "") -> str:
    """An SVG picture of `graph` under `caption`. The index is bold, and features are tooltips."""
    return _picture([(graph, caption)])


def draw_all(sentences: Iterable[Sentence]) -> str:
    """One SVG picture of the first `MAX_GRAPHS` of `sentences`, each under its text."""
    drawn = list(islice(sentences, MAX_GRAPHS + 1))
    if drawn[MAX_GRAPHS:]:
        notice(f"Only the first {MAX_GRAPHS} are drawn. Choose others with --id or --containing.")
    return _picture((sentence.graph, sentence.text) for sentence in drawn[:MAX_GRAPHS])
