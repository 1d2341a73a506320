"""The map as SVG, which needs no style sheet, script or font file.

>>> from mag18 import Game
>>> 'id="hex-E12"' in draw_board(Game.new(players=3).state)
True

`docs/browser.md` lists the ids and attributes that a page may rely on.
"""

from mag18.svg.sheets import draw_board, draw_lay

__all__ = ["draw_board", "draw_lay"]
