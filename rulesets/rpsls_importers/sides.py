"""Works out from a grid's corner and titles whether its rows or its columns are the player."""

import re

from rpsls.present.text import fold

_PLAYER = r"you|your|me|my|i|user|human|winner|atk|att|atta[cq]\w*|ataq\w*|offen[sc]\w+|angr\w+"
_OPPONENT = (
    r"opponent\w*|opp|they|them|enemy|rival|other|computer|cpu|target|loser|def|defen\w+|"
    r"verteidig\w+|gegner|advers\w+|oponente"
)
_ROWS = r"\b(rows?|left|zeilen?|lignes?|filas?)\b"
_COLUMNS = r"\b(col|columns?|(?<=the )top|across|spalten?|colonnes?|columnas?)\b"
_LOSING = r"\b(taken|takes|received|weak\w*|resist\w*|los[set]+s?|beaten|defeated|by)\b"
# The marks between a corner's two labels: "You \ They", "Defence → Attack ↓"
_DIVIDER = r"\\+|/|\||\n|\b(?:vs|versus)\b|[→➡↓↴⬇]|->"


def side_of(text: str) -> int:
    """Return 1 if the text names the player, -1 if the opponent, and 0 if neither or both."""
    words = fold(text).replace("_", " ")
    is_opponent = re.search(rf"\b({_OPPONENT}|(p|player) ?(2|two|b))\b|{_COLUMNS}", words)
    is_player = re.search(rf"\b({_PLAYER}|p1|player(?! ?(2|two|b)\b) ?1?)\b|{_ROWS}", words)
    return bool(is_player) - bool(is_opponent)


def corner_side(corner: str) -> int | None:
    """Return 1 if the rows are the player, -1 if the columns are, 0 if the corner does not say.

    None means that it speaks of the sides in a way that is not known.
    """
    labels = [label for label in re.split(f"(?i){_DIVIDER}", corner) if re.search(r"\w", label)]
    if len(labels) < 2:
        points_across = bool(re.search("[→➡]|->", corner))
        if side_of(corner) == (-1 if points_across else 1):
            return 0
        return None if side_of(corner) or not is_usual(corner) else 0
    if re.search("([→➡]|->).*[↓↴⬇]", corner, re.DOTALL):
        labels.reverse()
    rows, columns = side_of(labels[0]), side_of(labels[-1])
    return None if rows == columns else rows or -columns


def is_usual(title: str, *, is_over_columns: bool = False) -> bool:
    """Return whether a title or a band leaves the rows as the player."""
    for clause in re.split(r"[,;.]| and ", fold(title)):
        has_rows, has_columns = re.search(_ROWS, clause), re.search(_COLUMNS, clause)
        side = side_of(re.sub(f"{_ROWS}|{_COLUMNS}", "", clause))
        if has_rows and has_columns:
            is_fine = has_rows.start() < has_columns.start() and side >= 0
        elif has_columns:
            is_fine = side < 0
        else:
            is_fine = side <= 0 if is_over_columns and not has_rows else side >= 0
        if not is_fine or re.search(_LOSING, clause.replace("made by", "")):
            return False
    return True
