"""Bias and variance: when does a richer model lose?"""
