"""Finds plates that are worn by two different vehicles."""
