"""The parts of the stage, which have the same names on the line and in the plane."""

from typing import NamedTuple


class Part(NamedTuple):
    name: str
    title: str


DISTRIBUTION = Part("distribution", "The distribution")
SAMPLES = Part("samples", "The samples")
KEY = Part("key", "The key to the samples")
TARGET = Part("target", "The target")
LEARNED = Part("learned", "The learned hypothesis")
ERROR = Part("error", "Its true error")
TRAINING = Part("training", "Its training error")
NOISY = Part("noisy", "Its error on noisy labels")
STRIP = Part("strip", "The ε-strips")
GUESS = Part("guess", "Your guess")
SCORE = Part("score", "The true error of your guess")
