"""Exercises that mark themselves, and quizzes. Each lesson's are in ``lessons/lesson_NN.py``."""

from course_lib.practice.comparing import groups, partition, partition_with_noise, unordered
from course_lib.practice.functions import FindTheBug, WriteFunction
from course_lib.practice.page import check, hint, quiz, solution
from course_lib.practice.questions import Question
from course_lib.practice.values import ByHand, Judge

__all__ = [
    "ByHand",
    "FindTheBug",
    "Judge",
    "Question",
    "WriteFunction",
    "check",
    "groups",
    "hint",
    "partition",
    "partition_with_noise",
    "quiz",
    "solution",
    "unordered",
]
