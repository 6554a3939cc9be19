"""``python -m course_lib.launch`` is ``clustering-course``, for where that is not on the PATH."""

from course_lib.launch.command import main

if __name__ == "__main__":
    main()
