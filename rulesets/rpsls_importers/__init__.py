"""Reads a ruleset from a file that is not TOML, and writes TOML.

Every part of a file is accounted for, or the file is refused with the place and the cause. No
reader guesses, and none has a warning. Start reading at `files.read_file`.

    tables   rows of cells, from `sheet` (CSV), `workbook` (xlsx, ods) or `pages` (Markdown, HTML)
    data     dicts and lists, from `json_yaml`
    lists    lines that are all rules. The gesture family reads each sentence
    prose    the rules about some named gestures, among other text

A table is a `grid`, or has a rule on each row. Those rows, and the `entries` of data, become
`links`. `pairs` decides what the cells mean. All build a `draft.Draft`, which checks each result
against the others. `writing` goes the other way, for `rpsls new`.
"""
