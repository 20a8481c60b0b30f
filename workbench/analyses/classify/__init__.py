"""How well do these models predict this table's outcome?"""
