"""Joins the parts that follow Python code."""

from docstrata.diagrams.python import expressions, statements
from docstrata.diagrams.python.program import Program


class Interpreter(Program):
    evaluate = expressions.evaluate
    assign = statements.assign
    run_block = statements.run_block
