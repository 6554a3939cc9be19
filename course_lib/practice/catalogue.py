"""Finding a lesson's exercises and questions by their numbers."""

import importlib
import pkgutil
from types import ModuleType

from course_lib.core.errors import InputError
from course_lib.practice import lessons
from course_lib.practice.exercise import Exercise
from course_lib.practice.questions import Question


def lesson_numbers() -> list[int]:
    """The lessons that have practice."""
    names = [module.name for module in pkgutil.iter_modules(lessons.__path__)]
    return sorted(int(name[-2:]) for name in names if name.startswith("lesson_"))


def _module(lesson: int) -> ModuleType:
    if lesson not in lesson_numbers():
        raise InputError(f"There is no practice for lesson {lesson!r}: try {lesson_numbers()}.")
    return importlib.import_module(f"{lessons.__name__}.lesson_{int(lesson):02d}")


def exercises(lesson: int) -> dict[str, Exercise]:
    """A lesson's exercises, by numbers such as ``"3.1"``."""
    return {f"{lesson}.{n}": each for n, each in enumerate(_module(lesson).EXERCISES, 1)}


def questions(lesson: int) -> list[Question]:
    """A lesson's quiz."""
    return _module(lesson).QUIZ


def exercise(number: str) -> Exercise:
    """The exercise with a number such as ``"3.1"``."""
    lesson = str(number).partition(".")[0]
    if not lesson.isdecimal():
        raise InputError(f'Give the exercise\'s number first, such as "3.1", not {number!r}.')
    found = exercises(int(lesson))
    if str(number) not in found:
        raise InputError(f"There is no exercise {number}. This lesson has {', '.join(found)}.")
    return found[str(number)]
