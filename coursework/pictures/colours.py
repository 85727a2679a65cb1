"""Colours as turtle programs write them, checked and turned into colours of SVG."""

import re
from typing import Any

from coursework.support import InputError, quoted

NAMES = """
    aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue
    blueviolet brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk
    crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki
    darkmagenta darkolivegreen darkorange darkorchid darkred darksalmon darkseagreen
    darkslateblue darkslategray darkslategrey darkturquoise darkviolet deeppink deepskyblue
    dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro ghostwhite
    gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo ivory khaki
    lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan
    lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen
    lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen
    magenta maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen
    mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream
    mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered orchid
    palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum
    powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown
    seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen
    steelblue tan teal thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen
""".split()  # noqa: SIM905


def svg_colour(colour: Any, scale: float = 1) -> str:
    """Return `colour` as SVG writes it. It is a name, `#rrggbb`, or three numbers up to `scale`.

    >>> svg_colour("Forest Green"), svg_colour((1, 0.5, 0)), svg_colour("gray20")
    ('forestgreen', '#ff8000', '#333333')
    """
    match colour:
        case str():
            name = colour.lower().replace(" ", "")
            if grey := re.fullmatch(r"gr[ae]y(100|\d\d?)", name):
                return svg_colour([int(grey[1])] * 3, scale=100)
            if name in NAMES or re.fullmatch("#([0-9a-f]{3}){1,2}", name):
                return name
        case [int() | float(), int() | float(), int() | float()] if all(
            0 <= part <= scale for part in colour
        ):
            return "#" + "".join(f"{round(255 * part / scale):02x}" for part in colour)
    raise InputError(
        f"{quoted(colour)} is not a colour. Use a name such as 'forest green', a code such as "
        f"'#ff8000', or three numbers from 0 to {scale:g}."
    )
