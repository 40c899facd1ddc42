"""What the rules do, counted in lines, so that a cost can be tested with no clock."""

import sys


def lines_run_by(action):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += event == "line" and "/puzzles/rules/" in frame.f_code.co_filename
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(earlier)
    return count
