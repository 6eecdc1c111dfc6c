"""The Mistakes lab: how many mistakes, in any order?"""
