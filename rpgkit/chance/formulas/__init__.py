"""Formulas, their proofs, and the working where there is none. Only this part needs symbols."""
