"""Surveys: asking one question of many deals, saving the answers as CSV, and summing them up.

A *measure* is the question, such as the best score under rule A. It gives a *row* for each deal.
The deals are split into *lots*, and the rows of one lot are a *chunk*. A *tally* keeps the running
totals of one measure's rows, and a *summary* has a tally for each measure.

Start with `run`, whose `Survey` is the one loop behind the commands and the Python functions. To
add a measure, follow one in `measures`, and list it in `csv_input` so that `report` can read it.
"""
