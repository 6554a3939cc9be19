"""The parts of an assignment that a student must not see."""

import re

#: A line that opens or closes a solution, a hidden test or a marking guide.
MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
#: nbgrader puts these two kinds back into a submission before it is marked.
RESTORED = re.compile(r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*\n?", re.M | re.S)
