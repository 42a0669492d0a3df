"""Names and formulas for every number of a pass, in symbols and with the numbers put in."""
