"""Joins the parts that follow Go code."""

from docstrata.diagrams.go import expressions, slicing, statements
from docstrata.diagrams.go.program import Program


class Interpreter(Program):
    evaluate = expressions.evaluate
    place = expressions.place
    declare = statements.declare
    run_init = slicing.run_init
