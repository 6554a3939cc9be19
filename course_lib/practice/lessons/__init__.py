"""One module for each lesson, ``lesson_NN.py``, holding the lists ``EXERCISES`` and ``QUIZ``."""
